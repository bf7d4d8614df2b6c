package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

var errInjected = errors.New("injected failure")

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// assertUsageError checks that err is a usage error whose message contains expectedText.
func assertUsageError(t *testing.T, err error, expectedText string) {
	t.Helper()
	if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("actual %v, expected a usage error with %q", err, expectedText)
	}
}

// writeFile creates the file at the slash-separated path, and its parent directories.
func writeFile(t *testing.T, path, content string) {
	t.Helper()
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
}

// enterDirectoryWithFiles changes to a new temp directory that has a small CSV file at each of paths.
func enterDirectoryWithFiles(t *testing.T, paths ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range paths {
		writeFile(t, path, "v\n1\n")
	}
}

func parseLocation(t *testing.T, text string) upload.Location {
	t.Helper()
	location, err := upload.ParseLocation(text)
	requireNoError(t, err)
	return location
}

// openWorkingDirectory is a StoreOpener for which every bucket has the files of the working directory.
func openWorkingDirectory(context.Context, upload.Location) (upload.Store, error) {
	location, err := upload.NewLocalLocation(".")
	return local.New(location), err
}

// newFixedOpener returns a StoreOpener that returns store for every location.
func newFixedOpener(store upload.Store) StoreOpener {
	return func(context.Context, upload.Location) (upload.Store, error) { return store, nil }
}

// resolveNames returns the input of names, which is closed when the test ends.
func resolveNames(t *testing.T, options Options, names ...string) *Input {
	t.Helper()
	input, err := Resolve(t.Context(), openWorkingDirectory, Spec{Names: names}, options)
	requireNoError(t, err)
	t.Cleanup(input.Close)
	return input
}

// formatSourceNames returns the slash-separated names of the sources of input, joined by spaces.
func formatSourceNames(input *Input) string {
	var names []string
	for _, source := range input.Sources {
		names = append(names, filepath.ToSlash(source.Name))
	}
	return strings.Join(names, " ")
}
