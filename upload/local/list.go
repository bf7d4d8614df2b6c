package local

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"strings"

	"github.com/s3hive/s3hive/upload"
)

// List implements [upload.Store]. A symbolic link is one object, even if its target is a directory.
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[upload.Object, error] {
	return func(yield func(upload.Object, error) bool) {
		if err := upload.CheckPrefix(prefix); err != nil {
			yield(upload.Object{}, err)
			return
		}
		err := s.walkDirectory(ctx, "", prefix, yield)
		if err != nil && !errors.Is(err, fs.SkipAll) {
			yield(upload.Object{}, s.wrapError("list", "", err))
		}
	}
}

// walkDirectory recursively yields the objects under directory whose keys start with prefix.
// A missing directory is empty. It returns fs.SkipAll if yield returns false.
func (s *Store) walkDirectory(
	ctx context.Context, directory, prefix string, yield func(upload.Object, error) bool,
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.getPath(directory))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		key := path.Join(directory, entry.Name())
		if strings.HasPrefix(key, privatePrefix) {
			continue
		}
		hasPrefix := strings.HasPrefix(key, prefix)
		var err error
		switch {
		case entry.IsDir() && (hasPrefix || strings.HasPrefix(prefix, key+"/")):
			err = s.walkDirectory(ctx, key, prefix, yield)
		case hasPrefix:
			err = s.yieldObject(key, entry, yield)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// yieldObject passes the metadata of the file at key to yield, and returns fs.SkipAll if yield returns false.
// It skips a file that was deleted after its entry was read.
func (s *Store) yieldObject(key string, entry fs.DirEntry, yield func(upload.Object, error) bool) error {
	info, err := os.Stat(s.getPath(key))
	if err != nil {
		// For a dangling symbolic link, use the metadata of the link itself.
		info, err = entry.Info()
	}
	if isNotExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if !yield(newObject(key, info), nil) {
		return fs.SkipAll
	}
	return nil
}
