package source

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

const globMetacharacters = "*?[{"

// addSpec adds the sources of spec. Each name must give at least one, and no two names the same one.
func (in *Input) addSpec(ctx context.Context, spec Spec) error {
	if spec.OpenSource != nil {
		opened, release, err := spec.OpenSource()
		if release != nil {
			in.closers = append(in.closers, release)
		}
		in.Sources = []*Source{{Source: opened}}
		return err
	}
	if len(spec.Names) == 0 {
		return fault.Usage("no input given").WithHint("name a file, a directory, a glob, an s3:// URL, or - for stdin")
	}
	for _, name := range spec.Names {
		previousCount := len(in.Sources)
		if err := in.addName(ctx, name); err != nil {
			return err
		}
		if len(in.Sources) == previousCount {
			return fault.Usage("there is no file to read").At(name, 0).
				WithHint("check the name; files and directories that start with _ or . are skipped")
		}
	}
	return in.validateUniqueSources()
}

func (in *Input) validateUniqueSources() error {
	isSeen := make(map[string]bool, len(in.Sources))
	for _, source := range in.Sources {
		id := source.Name
		if source.Location != nil {
			id = source.Location.Canonical()
		}
		if isSeen[id] {
			return fault.Usage("named twice, which would duplicate its rows").At(source.Name, 0).WithHint("name each input once")
		}
		isSeen[id] = true
	}
	return nil
}

// addName adds the sources of one path, glob or URL. A path that exists is never treated as a glob.
func (in *Input) addName(ctx context.Context, name string) error {
	if name == "-" {
		in.Sources = append(in.Sources, &Source{Source: convert.NewReaderSource("stdin", os.Stdin)})
		return nil
	}
	if strings.Contains(name, "://") {
		location, err := upload.ParseLocation(name)
		if err != nil {
			return fault.Usage("an input is not a file or an S3 URL: %w", err).
				WithHint("give a path or s3://bucket/key, or pipe the data into -")
		}
		if !location.IsLocal() {
			return in.addObjects(ctx, location, strings.HasSuffix(name, "/"))
		}
		name = location.Dir()
	}
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return in.addDirectory(name, "")
	case err != nil && strings.ContainsAny(name, globMetacharacters):
		directory, pattern := doublestar.SplitPattern(filepath.ToSlash(name))
		if directory == filepath.ToSlash(filepath.VolumeName(name)) { // "C:" alone is that drive's working directory.
			directory += "/"
		}
		return in.addDirectory(filepath.FromSlash(directory), pattern)
	}
	return in.addFile(name)
}

// matchesPattern reports whether the glob pattern matches relativePath or one of its parent directories.
// The pattern "" matches every path.
func matchesPattern(pattern, relativePath string) bool {
	return pattern == "" || objkey.MatchesGlob(pattern, relativePath)
}

// ValidatePattern returns a usage error if pattern is not a valid glob.
func ValidatePattern(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fault.Usage("%s is not a valid glob", fault.Quote(pattern)).WithHint("close each [ and {")
	}
	return nil
}
