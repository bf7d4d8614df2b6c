package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/uploadtest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openStore returns a store in directory, which is closed when the test ends.
func openStore(t *testing.T, directory string) *Store {
	t.Helper()
	location, err := upload.ParseLocation(directory)
	requireNoError(t, err)
	store := New(location)
	t.Cleanup(func() { store.Close() })
	return store
}

// writeTempFile writes content to a new file and returns its path.
func writeTempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	requireNoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// putObject writes "rows" to key unconditionally, and returns the version.
func putObject(t *testing.T, store *Store, key string) upload.Version {
	t.Helper()
	version, err := store.Put(t.Context(), key, []byte("rows"), upload.Condition{})
	requireNoError(t, err)
	return version
}

func assertPathExists(t *testing.T, path string, expected bool) {
	t.Helper()
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) == expected {
		t.Errorf("Lstat(%s) returned %v, expected existence to be %v", path, err, expected)
	}
}

func TestContract(t *testing.T) {
	uploadtest.RunContract(t, func(t *testing.T) uploadtest.Opener {
		root := t.TempDir()
		return func(directory string) upload.Store { return openStore(t, filepath.Join(root, directory)) }
	})
}

func TestWritesDoNotFollowALinkOutOfTheRoot(t *testing.T) {
	directory := t.TempDir()
	outsideDirectory := filepath.Dir(writeTempFile(t, ""))
	if err := os.Symlink(outsideDirectory, filepath.Join(directory, "link")); err != nil {
		t.Skip(err)
	}
	store := openStore(t, directory)
	if _, err := store.Put(t.Context(), "link/new", nil, upload.Condition{}); err == nil {
		t.Error("Put succeeded")
	}
	if err := store.Delete(t.Context(), "link/file"); err == nil {
		t.Error("Delete succeeded")
	}
	entries, err := os.ReadDir(outsideDirectory)
	requireNoError(t, err)
	if len(entries) != 1 || entries[0].Name() != "file" {
		t.Errorf("the outside directory contains %v, expected only its original file", entries)
	}
}

func TestInvalidKeysAndUploadIDsAreRejected(t *testing.T) {
	store := openStore(t, t.TempDir())
	for _, key := range []string{"", "a//b", "a/../b", "_s3hive/_local-lock"} {
		if _, err := store.Stat(t.Context(), key); !errors.Is(err, upload.ErrInvalidKey) {
			t.Errorf("Stat(%q) returned %v, expected ErrInvalidKey", key, err)
		}
	}
	putObject(t, store, "data")
	for _, id := range []string{"", "data", "_s3hive/_local-A/../../data"} {
		staged := upload.Staged{Key: "a", ID: id}
		if err := store.Publish(t.Context(), staged); !errors.Is(err, upload.ErrInvalidKey) {
			t.Errorf("Publish with the ID %q returned %v, expected ErrInvalidKey", id, err)
		}
		if err := store.Abort(t.Context(), staged); !errors.Is(err, upload.ErrInvalidKey) {
			t.Errorf("Abort with the ID %q returned %v, expected ErrInvalidKey", id, err)
		}
	}
	assertPathExists(t, store.getPath("data"), true)
}

func TestCloseRemovesOnlyTheDirectoriesThatItCreated(t *testing.T) {
	directory := t.TempDir()
	store := openStore(t, filepath.Join(directory, "db", "t"))
	requireNoError(t, store.Check(t.Context()))
	requireNoError(t, store.Close())
	assertPathExists(t, filepath.Join(directory, "db"), false)
	assertPathExists(t, directory, true)
}

func TestDeleteRemovesEmptyParentDirectories(t *testing.T) {
	store := openStore(t, t.TempDir())
	putObject(t, store, "y=1/m=1/a")
	putObject(t, store, "y=1/m=2/b")
	requireNoError(t, store.Sync(t.Context(), "y=1/m=1/a", "y=1/m=2/b"))

	// A directory is not an object, so its key has no effect.
	requireNoError(t, store.Delete(t.Context(), "y=1/m=1/a", "y=1/m=2"))
	assertPathExists(t, store.getPath("y=1/m=1"), false)
	assertPathExists(t, store.getPath("y=1/m=2/b"), true)
	requireNoError(t, store.Delete(t.Context(), "y=1/m=2/b"))
	assertPathExists(t, store.getPath("y=1"), false)
}

func TestOnlyStaleTempDirectoriesAreRemoved(t *testing.T) {
	directory := t.TempDir()
	staleDirectory, err := openStore(t, directory).TempDir()
	requireNoError(t, err)
	store := openStore(t, directory)
	recentDirectory, err := store.TempDir()
	requireNoError(t, err)
	putObject(t, store, "_s3hive/ledger/head")
	ledgerDirectory := store.getPath("_s3hive/ledger")
	for _, path := range []string{staleDirectory, ledgerDirectory} {
		requireNoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*time.Hour)))
	}

	requireNoError(t, store.Sweep(time.Hour))
	assertPathExists(t, staleDirectory, false)
	assertPathExists(t, recentDirectory, true)
	assertPathExists(t, ledgerDirectory, true)
}

func TestModificationTimeIncreasesAfterTheClockIsSetBack(t *testing.T) {
	store := openStore(t, t.TempDir())
	putObject(t, store, "a")
	futureTime := time.Now().Add(time.Hour).Truncate(time.Second)
	requireNoError(t, os.Chtimes(store.getPath("a"), time.Time{}, futureTime))

	version := putObject(t, store, "a")
	object, err := store.Stat(t.Context(), "a")
	requireNoError(t, err)
	if !object.Modified.After(futureTime) || object.Version != version {
		t.Errorf("Stat returned %+v, expected version %s and a time after %s", object, version, futureTime)
	}
}

func TestReadDetectsAModificationOfTheOpenFile(t *testing.T) {
	store := openStore(t, t.TempDir())
	reader, err := store.Open(t.Context(), upload.Object{Key: "a", Version: putObject(t, store, "a")})
	requireNoError(t, err)
	defer reader.Close()
	requireNoError(t, os.WriteFile(store.getPath("a"), []byte("other rows"), 0o600))
	if n, err := reader.ReadAt(make([]byte, 2), 0); n != 0 || !errors.Is(err, upload.ErrChanged) {
		t.Errorf("ReadAt = %d, %v, expected 0 and ErrChanged", n, err)
	}
}

func TestMoveFileCopiesIfRenameFails(t *testing.T) {
	content := strings.Repeat("x", copyChunkSize+1)
	sourcePath := writeTempFile(t, content)
	partialFile, err := os.Create(filepath.Join(t.TempDir(), "partial"))
	requireNoError(t, err)

	// The first rename fails, because the target's directory does not exist until the copy reports progress.
	targetPath := filepath.Join(t.TempDir(), "directory", "target")
	var reports []int64
	requireNoError(t, moveFile(t.Context(), sourcePath, targetPath, partialFile, func(copiedBytes int64) {
		reports = append(reports, copiedBytes)
		requireNoError(t, os.MkdirAll(filepath.Dir(targetPath), directoryMode))
	}))
	actual, err := os.ReadFile(targetPath)
	requireNoError(t, err)
	if string(actual) != content {
		t.Errorf("the target has %d bytes, expected a copy of %d", len(actual), len(content))
	}
	if !slices.Equal(reports, []int64{copyChunkSize}) {
		t.Errorf("the progress reports are %v, expected one of %d", reports, copyChunkSize)
	}
}
