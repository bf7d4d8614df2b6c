package uploadtest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/upload"
)

// fixture is the state of one test. Each of its methods stops the test on failure.
type fixture struct {
	*testing.T
	store     upload.Store
	openStore Opener
}

func (f fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) requireErrorIs(actual, expected error) {
	f.Helper()
	if !errors.Is(actual, expected) {
		f.Fatalf("the error is %v, expected %v", actual, expected)
	}
}

// writeTempFile writes data to a new file and returns its path.
func (f fixture) writeTempFile(data []byte) string {
	f.Helper()
	path := filepath.Join(f.TempDir(), "data")
	f.requireNoError(os.WriteFile(path, data, 0o600))
	return path
}

// stageFile stages data at key in f.store, and verifies that Stage removed the local file.
func (f fixture) stageFile(key string, data []byte) upload.Staged {
	f.Helper()
	path := f.writeTempFile(data)
	staged, err := f.store.Stage(f.Context(), key, path, upload.StageOptions{})
	f.requireNoError(err)
	_, err = os.Stat(path)
	f.requireErrorIs(err, os.ErrNotExist)
	return staged
}

// putObject writes content to key in store, unconditionally.
func (f fixture) putObject(store upload.Store, key, content string) {
	f.Helper()
	_, err := store.Put(f.Context(), key, []byte(content), upload.Condition{})
	f.requireNoError(err)
}

// requireListing lists prefix in store, verifies that the sorted keys equal expectedKeys, and returns the objects.
func (f fixture) requireListing(store upload.Store, prefix string, expectedKeys ...string) []upload.Object {
	f.Helper()
	var objects []upload.Object
	var actualKeys []string
	for object, err := range store.List(f.Context(), prefix) {
		f.requireNoError(err)
		objects = append(objects, object)
		actualKeys = append(actualKeys, object.Key)
	}
	slices.Sort(actualKeys)
	if !slices.Equal(actualKeys, expectedKeys) {
		f.Fatalf("List(%q) returned %q, expected %q", prefix, actualKeys, expectedKeys)
	}
	return objects
}
