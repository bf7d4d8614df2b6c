package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// addDirectory adds, in lexical order, the files below directory that are not hidden and that pattern matches.
// A directory that does not exist has none.
func (in *Input) addDirectory(directory, pattern string) error {
	if err := ValidatePattern(pattern); err != nil {
		return err
	}
	if location, err := upload.NewLocalLocation(directory); err == nil && pattern == "" {
		in.directories = append(in.directories, location)
	}
	return fs.WalkDir(os.DirFS(directory), ".", func(relativePath string, entry fs.DirEntry, err error) error {
		switch {
		case relativePath == "." && (err == nil || errors.Is(err, fs.ErrNotExist)):
			return nil
		case err != nil:
			return fmt.Errorf("list %s: %w", directory, err)
		case entry.IsDir() && !mayContainMatch(pattern, relativePath):
			return fs.SkipDir
		case entry.IsDir() || objkey.IsHidden(relativePath) || !matchesPattern(pattern, relativePath):
			return nil
		}
		return in.addFile(filepath.Join(directory, filepath.FromSlash(relativePath)))
	})
}

// mayContainMatch reports whether a visible file below directory can match pattern, so that the walk must enter it.
func mayContainMatch(pattern, directory string) bool {
	if objkey.IsHidden(directory + "/") {
		return false
	}
	isPatternDeeper := strings.Contains(pattern, "**") || strings.Count(directory, "/") < strings.Count(pattern, "/")
	return isPatternDeeper || matchesPattern(pattern, directory)
}

// addFile adds a regular file, or a named pipe, which has no Location.
func (in *Input) addFile(path string) error {
	file, err := convert.NewFileSource(path)
	if err != nil {
		return err
	}
	source := &Source{Source: file}
	if file.OpenStream == nil {
		location, err := upload.NewLocalLocation(path)
		if err != nil {
			return err
		}
		source.Location = &location
	}
	in.Sources = append(in.Sources, source)
	return nil
}
