package crawl

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// excludePattern is one glob of --exclude, with a record of what it has matched so far.
type excludePattern struct {
	glob       string
	hasMatched bool
	// suggestion is the likeliest correction of glob that has matched a key.
	suggestion string
	// candidates are the corrections that are likelier than suggestion, the likeliest first.
	candidates []string
}

// excludeFilter matches keys against the globs of --exclude.
type excludeFilter []excludePattern

// newExcludeFilter returns the filter for globs, which are relative to root. The corrections that it may suggest for a
// glob are: without a leading "./" or "/", without the path of root, and at any depth.
func newExcludeFilter(root upload.Location, globs []string) excludeFilter {
	filter := make(excludeFilter, len(globs))
	for i, glob := range globs {
		cleaned := strings.TrimPrefix(path.Clean("/"+glob), "/")
		_, relativeToRoot, _ := strings.Cut("/"+cleaned, "/"+path.Base(root.String())+"/")
		filter[i] = excludePattern{glob: glob, candidates: []string{cleaned, relativeToRoot, "**/" + cleaned}}
	}
	return filter
}

// matchKey reports whether a glob excludes key. It records the matches for describeUnmatchedGlobs.
func (f excludeFilter) matchKey(key string) bool {
	isExcluded := false
	for i := range f {
		pattern := &f[i]
		if matchesGlob(pattern.glob, key) {
			pattern.hasMatched = true
			isExcluded = true
		} else if !pattern.hasMatched {
			pattern.updateSuggestion(key)
		}
	}
	return isExcluded
}

// updateSuggestion makes the first of p.candidates that matches key, if any, the suggestion.
func (p *excludePattern) updateSuggestion(key string) {
	index := slices.IndexFunc(p.candidates, func(candidate string) bool { return matchesGlob(candidate, key) })
	if index >= 0 {
		p.suggestion = p.candidates[index]
		p.candidates = p.candidates[:index]
	}
}

// describeUnmatchedGlobs returns a warning for each glob that matched no key, with a correction if one did.
func (f excludeFilter) describeUnmatchedGlobs(root upload.Location) []string {
	var warnings []string
	for _, pattern := range f {
		if pattern.hasMatched {
			continue
		}
		warning := fmt.Sprintf("--exclude %s matches nothing; a glob starts below %s", fault.Quote(pattern.glob), root)
		if pattern.suggestion != "" {
			warning += fmt.Sprintf(": did you mean %s?", fault.Quote(pattern.suggestion))
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// matchesGlob reports whether glob matches key or a directory above it. As in Glue, "**.tmp" matches at any depth.
func matchesGlob(glob, key string) bool {
	if suffix, ok := strings.CutPrefix(glob, "**"); ok && !strings.HasPrefix(suffix, "/") {
		glob = "**/*" + suffix
	}
	return objkey.MatchesGlob(glob, key)
}

// warnIfExclusionAffectsGrouping adds a warning if the excluded files in contents.directory could have changed isOne,
// the result of isOneDataSet. Excluded files are never read, so it evaluates two cases: that their columns equal
// those of the other files, and that they differ.
func (l *listing) warnIfExclusionAffectsGrouping(
	contents directoryContents, tableDirectories map[string]bool, isOne bool,
) {
	if len(contents.subdirectories) == 0 {
		return
	}
	similar := contents
	similar.subdirectories = maps.Clone(contents.subdirectories)
	dissimilar := contents
	dissimilar.subdirectories = maps.Clone(contents.subdirectories)
	similarFiles := contents.subdirectories[slices.Min(slices.Collect(maps.Keys(contents.subdirectories)))]
	start, _ := slices.BinarySearch(l.excludedKeys, contents.directory)
	for _, key := range l.excludedKeys[start:] {
		relativePath, isInside := strings.CutPrefix(key, contents.directory)
		if !isInside {
			break
		}
		name, _, isNested := strings.Cut(relativePath, "/")
		if !isNested {
			similar.hasDirectFiles = true
			dissimilar.hasDirectFiles = true
		} else if similar.subdirectories[name] == nil {
			similar.subdirectories[name] = similarFiles
			dissimilar.subdirectories[name] = []*dataFile{{}}
		}
	}
	if similar.isOneDataSet(tableDirectories) == isOne && dissimilar.isOneDataSet(tableDirectories) == isOne {
		return
	}
	grouping := "is not one table"
	if isOne {
		grouping = "is one table"
	}
	level := getDirectoryLevel(contents.directory)
	l.warnings = append(l.warnings, fmt.Sprintf("%s %s, which --exclude may have changed; "+
		"--table-level %d makes its directories partitions, and --table-level %d makes them tables",
		l.getLocation(contents.directory), grouping, level, level+1))
}
