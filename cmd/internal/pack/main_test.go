package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// createInputDirectory returns a directory with an executable and an empty file, as a umask of 077 creates them.
func createInputDirectory(t *testing.T) string {
	t.Helper()
	directory := t.TempDir()
	requireNoError(t, os.WriteFile(filepath.Join(directory, "bootstrap"), []byte("abc"), 0o700))
	requireNoError(t, os.Mkdir(filepath.Join(directory, "docs"), 0o700))
	requireNoError(t, os.WriteFile(filepath.Join(directory, "docs", "empty.md"), nil, 0o600))
	return directory
}

// packAndRead runs the command, which must succeed, and returns the content of outputPath.
func packAndRead(t *testing.T, outputPath, inputPath string) []byte {
	t.Helper()
	requireNoError(t, runCommand([]string{outputPath, inputPath}))
	data, err := os.ReadFile(outputPath)
	requireNoError(t, err)
	return data
}

func decompressGzip(t *testing.T, data []byte) []byte {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(data))
	requireNoError(t, err)
	content, err := io.ReadAll(reader)
	requireNoError(t, err)
	return content
}

// listTarMembers returns the name, mode and content of each member of a .tar.gz archive.
func listTarMembers(t *testing.T, data []byte) []string {
	t.Helper()
	var members []string
	archive := tar.NewReader(bytes.NewReader(decompressGzip(t, data)))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return members
		}
		requireNoError(t, err)
		content, err := io.ReadAll(archive)
		requireNoError(t, err)
		members = append(members, fmt.Sprintf("%s %o %q", header.Name, header.Mode, content))
	}
}

// listZipMembers returns the name, mode and content of each member of a zip archive.
func listZipMembers(t *testing.T, data []byte) []string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	requireNoError(t, err)
	var members []string
	for _, member := range archive.File {
		content, err := fs.ReadFile(archive, member.Name)
		requireNoError(t, err)
		members = append(members, fmt.Sprintf("%s %o %q", member.Name, member.Mode(), content))
	}
	return members
}

func TestArchivesHaveRelativeNamesAndNormalizedModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no execute permission bit")
	}
	expected := []string{`bootstrap 755 "abc"`, `docs/empty.md 644 ""`}
	for name, listMembers := range map[string]func(*testing.T, []byte) []string{
		"a.tar.gz": listTarMembers,
		"a.zip":    listZipMembers,
	} {
		archive := packAndRead(t, filepath.Join(t.TempDir(), name), createInputDirectory(t))
		if actual := listMembers(t, archive); !slices.Equal(actual, expected) {
			t.Errorf("%s has the members %q, expected %q", name, actual, expected)
		}
	}
}

func TestGzipRoundTrip(t *testing.T) {
	data := packAndRead(t, filepath.Join(t.TempDir(), "a.gz"), filepath.Join(createInputDirectory(t), "bootstrap"))
	if actual := string(decompressGzip(t, data)); actual != "abc" {
		t.Errorf(`the content is %q, expected "abc"`, actual)
	}
}

func TestChecksumFileDoesNotListItself(t *testing.T) {
	// These are the standard SHA-256 test vectors for "abc" and the empty message.
	const expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  bootstrap\n" +
		"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855  docs/empty.md\n"
	directory := createInputDirectory(t)
	if actual := string(packAndRead(t, filepath.Join(directory, "checksums.txt"), directory)); actual != expected {
		t.Errorf("the checksums are\n%sexpected\n%s", actual, expected)
	}
}

func TestInvalidArgumentsLeaveNoOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		args            []string
		expectedMessage string
	}{
		{[]string{"a.zip"}, "OUTPUT INPUT"},
		{[]string{"a.rar", "."}, "a.rar has an unknown extension"},
		{[]string{"a.gz", "missing"}, "open missing"},
	} {
		if err := runCommand(test.args); err == nil || !strings.Contains(err.Error(), test.expectedMessage) {
			t.Errorf("%q: the error is %v, expected %q", test.args, err, test.expectedMessage)
		}
		if _, err := os.Stat(test.args[0]); err == nil {
			t.Errorf("%q: the output file exists", test.args)
		}
	}
}
