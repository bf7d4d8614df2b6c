package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/upload"
)

// stagedIDPattern matches the ID of a staged file, which is its key in a temp directory.
// IDs are read from JSON and used as paths, so they must be validated.
var stagedIDPattern = lazy.Regexp(`^` + privatePrefix + `[A-Z2-7]+/[A-Z2-7]+$`)

// Publish implements [upload.Store]. It renames the staged file to its key.
func (s *Store) Publish(ctx context.Context, staged upload.Staged) error {
	if err := checkStagedRequest(ctx, staged); err != nil {
		return err
	}
	err := s.runInRoot(func(root *os.Root) error {
		return moveCreatingParents(root, staged.ID, staged.Key, root.Rename)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = s.checkAlreadyPublished(staged, err)
	}
	if err != nil {
		return s.wrapError("publish", staged.Key, err)
	}
	return nil
}

// checkAlreadyPublished determines the result of a Publish whose rename failed with renameErr. If the staged file
// still exists, it returns renameErr. Otherwise it returns nil if a file exists at staged.Key,
// and [upload.ErrUploadGone] if none does.
func (s *Store) checkAlreadyPublished(staged upload.Staged, renameErr error) error {
	if _, err := os.Lstat(s.getPath(staged.ID)); !isNotExist(err) {
		return renameErr
	}
	_, err := os.Lstat(s.getPath(staged.Key))
	if isNotExist(err) {
		return upload.ErrUploadGone
	}
	return err
}

// moveCreatingParents calls move, which is root.Rename or root.Link, with sourceKey and targetKey.
// If a parent directory of targetKey is missing, it creates it and retries.
// If sourceKey is missing, it removes the empty parents of targetKey and returns an error.
func moveCreatingParents(root *os.Root, sourceKey, targetKey string, move func(source, target string) error) error {
	err := move(sourceKey, targetKey)
	for attempt := 0; errors.Is(err, fs.ErrNotExist) && attempt < maxMkdirAttempts; attempt++ {
		if _, err := root.Lstat(sourceKey); err != nil {
			removeEmptyParents(root, targetKey)
			return err
		}
		err = root.MkdirAll(path.Dir(targetKey), directoryMode)
		if err == nil {
			err = move(sourceKey, targetKey)
		}
	}
	return err
}

// Abort implements [upload.Store]. It removes the staged file, and any partial copy of it.
func (s *Store) Abort(ctx context.Context, staged upload.Staged) error {
	if err := checkStagedRequest(ctx, staged); err != nil {
		return err
	}
	for _, key := range []string{staged.ID + partialExtension, staged.ID} {
		err := s.runInRoot(func(root *os.Root) error { return root.Remove(key) })
		if err != nil && !isNotExist(err) {
			return s.wrapError("abort", staged.Key, err)
		}
	}
	return nil
}

// checkStagedRequest returns [upload.ErrInvalidKey] if the ID or the key of staged is invalid, and otherwise ctx.Err().
func checkStagedRequest(ctx context.Context, staged upload.Staged) error {
	if !stagedIDPattern().MatchString(staged.ID) {
		return fmt.Errorf("the upload id %q: %w", staged.ID, upload.ErrInvalidKey)
	}
	return checkRequest(ctx, staged.Key)
}
