package crawl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// dataSet is a group of files that becomes one table or one rejection.
type dataSet struct {
	listing   *listing
	directory string
	files     []*dataFile // at least one
	tableName string      // without a database
	// isStandaloneFile is set for one file in a directory that also has the directories of other data sets.
	isStandaloneFile bool
	// isAboveTableLevel is set for a directory without subdirectories at a depth less than Request.TableLevel.
	isAboveTableLevel bool
}

// getLocation returns the location of the data set's directory or, for a standalone file, of that file.
func (s *dataSet) getLocation() upload.Location {
	if s.isStandaloneFile {
		return s.listing.getLocation(s.files[0].Key)
	}
	return s.listing.getLocation(s.directory)
}

func (s *dataSet) getURL() string { return s.getLocation().String() }

// hasUnsupportedTableFormat reports whether the directory is a table of a format such as Delta Lake, whose metadata decides
// which files have valid rows. A push of its files would be as wrong as a table over them.
func (s *dataSet) hasUnsupportedTableFormat() bool {
	owner := s.listing.owners[s.directory]
	return owner != "" && owner != toolName
}

// isPushedText reports whether the data set is a text table that s3hive pushed.
func (s *dataSet) isPushedText() bool {
	return s.listing.owners[s.directory] == toolName && s.files[0].Format != convert.FormatParquet
}

// hasExcludedFiles reports whether a glob excluded a file below the data set's URL.
func (s *dataSet) hasExcludedFiles() bool {
	isInDirectory := func(key string) bool { return strings.HasPrefix(key, s.directory) }
	return !s.isStandaloneFile && slices.ContainsFunc(s.listing.excludedKeys, isInDirectory)
}

// validateFiles returns the reason why no table can read the data set, judging by its owner, its position in the
// directory tree, and the reject reasons and formats of its files. It returns nil if there is none.
func (s *dataSet) validateFiles() error {
	switch {
	case s.hasUnsupportedTableFormat():
		return fmt.Errorf("it is a table of %s, whose files cannot be read correctly without its metadata",
			s.listing.owners[s.directory])
	case s.isPushedText():
		return errors.New("it is a text table that s3hive pushed, with escapes and no header")
	case s.isAboveTableLevel:
		level := getDirectoryLevel(s.directory)
		return fault.Usage("the directory is at level %d, and has no directories for --table-level to make tables of",
			level).WithHint("--table-level %d, or no --table-level", level)
	case s.isStandaloneFile:
		return errors.New("the file is a sibling of the directories of other data, " +
			"and a table reads every file in its directory")
	}
	first := s.files[0]
	for _, file := range s.files {
		if file.RejectReason != "" {
			return errors.New(file.RejectReason)
		}
		if file.Format != first.Format {
			return fmt.Errorf("the formats are mixed: %s is %s, and %s is %s",
				first.Key, first.Format, file.Key, file.Format)
		}
	}
	return nil
}
