package local

import (
	"context"
	"errors"
	"os"
	"path"

	"github.com/s3hive/s3hive/upload"
)

// Delete implements [upload.Store]. As in S3, deleting the last file in a directory also removes the directory.
func (s *Store) Delete(ctx context.Context, keys ...string) error {
	var keyErrors []error
	for _, key := range keys {
		if err := s.deleteObject(ctx, key); err != nil {
			keyErrors = append(keyErrors, &upload.KeyError{Key: key, Err: err})
		}
	}
	return errors.Join(keyErrors...)
}

// deleteObject removes the file at key, and then its empty parent directories.
// It does nothing if key does not exist or is a directory.
func (s *Store) deleteObject(ctx context.Context, key string) error {
	if err := checkRequest(ctx, key); err != nil {
		return err
	}
	err := s.runInRoot(func(root *os.Root) error {
		info, err := root.Lstat(key)
		if err != nil || info.IsDir() {
			return err
		}
		defer removeEmptyParents(root, key)
		return root.Remove(key)
	})
	if err != nil && !isNotExist(err) {
		return s.wrapError("change", "", err)
	}
	return nil
}

// removeEmptyParents removes the parent directories of key, innermost first, until one is not empty
// or cannot be removed. It never removes root itself.
func removeEmptyParents(root *os.Root, key string) {
	for directory := path.Dir(key); directory != "."; directory = path.Dir(directory) {
		info, err := root.Lstat(directory)
		if err != nil || !info.IsDir() {
			return
		}
		if err := root.Remove(directory); err != nil {
			return
		}
	}
}
