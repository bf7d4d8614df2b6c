// Package local implements [upload.Store] on a directory of the local file system. Start at [New].
//
// A staged file is stored under _s3hive/, and Publish renames it. Like cp, the store does not flush its writes
// to disk until [Store.Sync] is called. No write or delete follows a symbolic link out of the root directory.
package local

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/s3hive/s3hive/upload"
)

const (
	// privatePrefix starts the keys of the temp directories and the lock file. They are not objects.
	privatePrefix = upload.ReservedDirectory + "/_local-"

	// The umask is applied to both modes.
	fileMode      fs.FileMode = 0o666
	directoryMode fs.FileMode = 0o777

	// maxMkdirAttempts limits the retries of a race with other processes, which remove empty directories.
	maxMkdirAttempts = 10
)

// Store is an [upload.Store] in a local directory.
type Store struct {
	location      upload.Location
	rootDirectory string
	// tempDirectoryKey is the key of the directory for staged and temporary files. It is unique to this Store,
	// so that Close never removes a directory that another Store is about to use.
	tempDirectoryKey string

	mu sync.Mutex
	// createdDirectories are the paths of the directories that TempDir created, outermost first.
	createdDirectories []string

	directoryNames directoryNameIndex
}

var (
	_ upload.Store     = (*Store)(nil)
	_ upload.TempDirer = (*Store)(nil)
	_ upload.Sweeper   = (*Store)(nil)
	_ upload.Syncer    = (*Store)(nil)
)

// New returns the store at location, which must be local. It does no I/O: the first write creates the directory.
func New(location upload.Location) *Store {
	return &Store{location: location, rootDirectory: location.Dir(), tempDirectoryKey: privatePrefix + rand.Text()}
}

// URL implements [upload.Store].
func (s *Store) URL() string { return s.location.String() }

// Check implements [upload.Store]. It verifies that the root directory is writable by creating the temp directory.
func (s *Store) Check(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := s.TempDir()
	return err
}

// getPath returns the absolute file path of key, which must be valid. The key "" is the root directory.
func (s *Store) getPath(key string) string {
	return filepath.Join(s.rootDirectory, filepath.FromSlash(key))
}

// checkRequest returns [upload.ErrInvalidKey] unless key is a clean path inside the root directory
// that does not start with privatePrefix. For a valid key it returns ctx.Err().
func checkRequest(ctx context.Context, key string) error {
	if err := upload.CheckKey(key); err != nil {
		return err
	}
	isClean := filepath.ToSlash(filepath.Clean(key)) == key
	if !filepath.IsLocal(key) || !isClean || strings.HasPrefix(key, privatePrefix) {
		return fmt.Errorf("%q: %w", key, upload.ErrInvalidKey)
	}
	return ctx.Err()
}

// runInRoot calls operation with the root directory opened as an [os.Root],
// which does not follow symbolic links out of that directory.
func (s *Store) runInRoot(operation func(*os.Root) error) error {
	root, err := os.OpenRoot(s.rootDirectory)
	if err != nil {
		return err
	}
	err = operation(root)
	return errors.Join(err, root.Close())
}
