package crawl

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/s3hive/s3hive/schema"
)

// maxTableNameBytes is the length to which a generated table name is truncated, before its prefix and hash suffix.
const maxTableNameBytes = 128

// directoryContents is what decides whether a directory is one data set.
type directoryContents struct {
	directory string
	// subdirectories maps the name of each direct subdirectory to the files below it, at any depth.
	subdirectories map[string][]*dataFile
	// hasDirectFiles is set if a file is in the directory itself.
	hasDirectFiles bool
}

// groupFiles divides the profiled files into data sets, and gives each a table name that starts with tablePrefix.
// tableLevel, if positive, is the depth of every table's directory. crawledTables maps the names of earlier crawls'
// tables to their locations; those tables keep their directories and their names.
func (l *listing) groupFiles(tableLevel int, tablePrefix string, crawledTables map[string]string) []*dataSet {
	tableDirectories := map[string]bool{}
	for directory := range l.owners {
		tableDirectories[directory] = true
	}
	namesByDirectory := map[string]string{}
	usedNames := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(crawledTables)) {
		if directory, isInside := l.getRelativeDirectory(crawledTables[name]); isInside && l.hasData[directory] {
			tableDirectories[directory] = true
			namesByDirectory[directory] = name
			usedNames[name] = true
		}
	}
	hasNoContent := func(file *dataFile) bool { return file.Format == "" && file.RejectReason == "" }
	sets := l.splitDirectory("", slices.DeleteFunc(slices.Clone(l.files), hasNoContent), tableLevel, tableDirectories)

	// The data sets that are certain to be rejected are named last, so that they do not use the name of a table.
	var acceptable, rejected []*dataSet
	for _, set := range sets {
		if set.isStandaloneFile || set.isAboveTableLevel {
			rejected = append(rejected, set)
		} else {
			acceptable = append(acceptable, set)
		}
	}
	for _, set := range slices.Concat(acceptable, rejected) {
		set.tableName = namesByDirectory[set.directory]
		if set.tableName == "" || set.isStandaloneFile {
			set.tableName = set.generateTableName(tablePrefix, usedNames)
			usedNames[set.tableName] = true
		}
	}
	return sets
}

// generateTableName returns prefix followed by the cleaned ASCII name of the data set's directory, or of a standalone
// file and its directory. It appends a hash of the URL if that name is empty or the result is in usedNames.
func (s *dataSet) generateTableName(prefix string, usedNames map[string]bool) string {
	baseName := path.Base(s.getURL())
	if s.isStandaloneFile {
		baseName, _, _ = strings.Cut(baseName, ".")
		if s.directory != "" {
			baseName = path.Base(s.directory) + "_" + baseName
		}
	}
	dropNonASCII := func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}
	name := schema.TruncateUTF8(strings.Map(dropNonASCII, schema.CleanName(baseName)), maxTableNameBytes)
	if name == "" || usedNames[prefix+name] {
		hash := sha256.Sum256([]byte(s.getURL()))
		name += fmt.Sprintf("_%x", hash[:4])
	}
	return prefix + name
}

// getDirectoryLevel returns the depth of directory, where the root is 1.
func getDirectoryLevel(directory string) int { return strings.Count(directory, "/") + 1 }

// splitDirectory recursively divides files, which are all below directory, into unnamed data sets.
// tableDirectories is the set of directories that are already known to be tables.
func (l *listing) splitDirectory(
	directory string, files []*dataFile, tableLevel int, tableDirectories map[string]bool,
) []*dataSet {
	var directFiles []*dataFile
	subdirectories := map[string][]*dataFile{}
	for _, file := range files {
		if name, _, isNested := strings.Cut(file.Key[len(directory):], "/"); isNested {
			subdirectories[name] = append(subdirectories[name], file)
		} else {
			directFiles = append(directFiles, file)
		}
	}
	isOne := tableLevel == getDirectoryLevel(directory) || l.owners[directory] != ""
	if tableLevel == 0 && !isOne {
		contents := directoryContents{directory, subdirectories, len(directFiles) > 0}
		isOne = contents.isOneDataSet(tableDirectories)
		l.warnIfExclusionAffectsGrouping(contents, tableDirectories, isOne)
	}
	if len(files) > 0 && (isOne || len(subdirectories) == 0) {
		return []*dataSet{{listing: l, directory: directory, files: files, isAboveTableLevel: !isOne}}
	}
	var sets []*dataSet
	for _, file := range directFiles {
		sets = append(sets, &dataSet{listing: l, directory: directory, files: []*dataFile{file}, isStandaloneFile: true})
	}
	for _, name := range slices.Sorted(maps.Keys(subdirectories)) {
		sets = append(sets, l.splitDirectory(directory+name+"/", subdirectories[name], tableLevel, tableDirectories)...)
	}
	return sets
}

// isOneDataSet reports whether the subdirectories are partitions of one table, rather than separate data sets. They
// are if one is named key=value, if all are named like numbers or dates, or if their first files have the same format
// and columns. A known table in tableDirectories takes precedence over these rules.
func (c directoryContents) isOneDataSet(tableDirectories map[string]bool) bool {
	if len(c.subdirectories) == 0 || tableDirectories[c.directory] && !c.hasDirectFiles {
		return true
	}
	for tableDirectory := range tableDirectories {
		if tableDirectory != c.directory && strings.HasPrefix(tableDirectory, c.directory) {
			return false
		}
	}
	allNamesAreValues := true
	// The directories in the root are named after their data sets, even if those have the same columns.
	allSchemasMatch := c.directory != "" && len(c.subdirectories) > 1 && !c.hasDirectFiles
	var first *dataFile
	for name, files := range c.subdirectories {
		if _, _, isKeyValue := schema.ParsePartitionDirectory(name); isKeyValue {
			return true
		}
		if first == nil {
			first = files[0]
		}
		allNamesAreValues = allNamesAreValues && isPartitionValue(name)
		allSchemasMatch = allSchemasMatch && first.RejectReason == "" && first.Format == files[0].Format &&
			slices.Equal(first.getSortedColumnNames(), files[0].getSortedColumnNames())
	}
	return allNamesAreValues || allSchemasMatch
}

// isPartitionValue reports whether a directory's name looks like a number, date or time, such as "07" or "2025-Q1".
func isPartitionValue(name string) bool {
	return name != "" && name[0] <= '9' && strings.Trim(name, "0123456789-_.:TWQ") == ""
}
