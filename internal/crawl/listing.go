package crawl

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// toolName identifies s3hive as the owner of a table directory, and as the value of crawledByProperty.
const toolName = "s3hive"

// dataFile is an object that engines would read. profileFiles sets its profileRecord.
type dataFile struct {
	upload.Object
	profileRecord
}

// listing is the contents of the crawled root. Keys and directories are relative to the root.
// A directory has the form "a/b/", and the root is "".
type listing struct {
	root  upload.Location
	files []*dataFile // sorted by key
	// excludedKeys are the sorted keys of the data files that a glob excluded.
	excludedKeys []string
	// hasData is the set of directories with a data file at any depth, excluded or not.
	hasData map[string]bool
	// owners maps each directory that a table format or s3hive manages as one table to the name of that owner.
	owners map[string]string
	// warnings are about globs that matched nothing and, after groupFiles, those that may have changed the grouping.
	warnings []string
}

// listFiles lists store, which is at root. It skips hidden and empty objects, and separates those that match one of
// excludeGlobs.
func listFiles(ctx context.Context, store upload.Store, root upload.Location, excludeGlobs []string) (*listing, error) {
	l := &listing{root: root, hasData: map[string]bool{}, owners: map[string]string{}}
	filter := newExcludeFilter(root, excludeGlobs)
	for object, err := range store.List(ctx, "") {
		if err != nil {
			return nil, err
		}
		isExcluded := filter.matchKey(object.Key)
		l.recordOwner(object.Key)
		if objkey.IsHidden(object.Key) || object.Size == 0 {
			continue
		}
		l.markAncestors(object.Key)
		if isExcluded {
			l.excludedKeys = append(l.excludedKeys, object.Key)
		} else {
			l.files = append(l.files, &dataFile{Object: object})
		}
	}
	l.warnings = filter.describeUnmatchedGlobs(root)
	slices.Sort(l.excludedKeys)
	slices.SortFunc(l.files, func(a, b *dataFile) int { return strings.Compare(a.Key, b.Key) })
	return l, nil
}

// getParentDirectory returns the directory that contains key, with a final slash, or "" for the root.
func getParentDirectory(key string) string {
	directory, _ := path.Split(key)
	return directory
}

// markAncestors adds every directory above the data file key to l.hasData.
func (l *listing) markAncestors(key string) {
	l.hasData[""] = true
	directory := getParentDirectory(key)
	for !l.hasData[directory] {
		l.hasData[directory] = true
		directory = getParentDirectory(strings.TrimSuffix(directory, "/"))
	}
}

// recordOwner adds a directory to l.owners if key is part of its table format metadata or of its s3hive ledger.
func (l *listing) recordOwner(key string) {
	if owner, directory, found := objkey.DetectTableFormat(key); found {
		l.owners[directory] = owner.Name
	} else if offset := strings.Index("/"+key, "/"+upload.ReservedDirectory+"/"); offset >= 0 {
		l.owners[key[:offset]] = toolName
	}
}

// getRelativeDirectory returns the directory that url names, and false if url is invalid or outside the root.
func (l *listing) getRelativeDirectory(url string) (string, bool) {
	location, err := upload.ParseLocation(url)
	if err != nil || !l.root.Contains(location) {
		return "", false
	}
	if l.root.Equal(location) {
		return "", true
	}
	relativePath, _ := l.root.RelativePath(location)
	return strings.TrimSuffix(relativePath, "/") + "/", true
}

// isDataMissing reports whether url is a directory within the root that has no data file.
// It returns false for a hidden directory, whose files the listing skips.
func (l *listing) isDataMissing(url string) bool {
	directory, isInside := l.getRelativeDirectory(url)
	return isInside && !l.hasData[directory] && !objkey.IsHidden(directory)
}

// getLocation returns the absolute location of relativePath, which is a key or a directory.
func (l *listing) getLocation(relativePath string) upload.Location {
	if relativePath == "" {
		return l.root
	}
	return l.root.Join(strings.TrimSuffix(relativePath, "/"))
}
