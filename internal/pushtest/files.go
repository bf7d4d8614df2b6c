package pushtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/internal/objkey"
)

// WriteFile writes content to path, creating its parent directories, and returns path.
func WriteFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// ReadFile returns the content of the file at path.
func ReadFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// ListTree returns the slash-separated relative paths of all files and directories below directory, in lexical order.
func ListTree(t *testing.T, directory string) []string {
	t.Helper()
	var paths []string
	err := fs.WalkDir(os.DirFS(directory), ".", func(path string, _ fs.DirEntry, err error) error {
		if path != "." {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// ListFiles is ListTree without the directories.
func ListFiles(t *testing.T, directory string) []string {
	t.Helper()
	return slices.DeleteFunc(ListTree(t, directory), func(path string) bool {
		info, err := os.Stat(filepath.Join(directory, path))
		return err != nil || info.IsDir()
	})
}

// ListDataFiles returns the keys of the objects that an engine reads, which are those that are not hidden.
func (e *Environment) ListDataFiles() []string {
	e.Helper()
	return slices.DeleteFunc(ListFiles(e.T, e.StoreDirectory), objkey.IsHidden)
}

// WriteObject writes content under key directly into the store, as another tool would.
func (e *Environment) WriteObject(key, content string) {
	e.Helper()
	WriteFile(e.T, filepath.Join(e.StoreDirectory, key), content)
}

// CopyIntoStore copies the contents of directory into the store.
func (e *Environment) CopyIntoStore(directory string) {
	e.Helper()
	if err := os.CopyFS(e.StoreDirectory, os.DirFS(directory)); err != nil {
		e.Fatal(err)
	}
}
