package export_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestConvertStoresTimestampsAsInt64(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.parquet")
	input := pushtest.WriteCSVFiles(t, "at\n2025-01-31 09:15:00\n")
	if _, err := s3hive.Convert(t.Context(), nil, input, output, s3hive.ConvertOptions{}); err != nil {
		t.Fatal(err)
	}
	if kind := pushtest.ReadFirstColumnKind(t, output); kind != parquet.Int64 {
		t.Errorf("the column is stored as %s, expected INT64", kind)
	}
}

func TestConvertPermissions(t *testing.T) {
	directory := t.TempDir()
	output := filepath.Join(directory, "out.csv")
	assertOutputMode := func(description string, expected fs.FileMode) {
		t.Helper()
		_, err := s3hive.Convert(t.Context(), nil, pushtest.WriteNumberedFiles(t, 1), output, s3hive.ConvertOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if actual := getFileMode(t, output); actual != expected {
			t.Errorf("%s has the mode %v, expected %v", description, actual, expected)
		}
	}
	referenceFile := pushtest.WriteFile(t, filepath.Join(directory, "reference"), "")
	assertOutputMode("a new file", getFileMode(t, referenceFile))
	if err := os.Chmod(output, 0o640); err != nil {
		t.Fatal(err)
	}
	assertOutputMode("a replaced file", getFileMode(t, output))
}

func TestInterruptedConvertKeepsTheOldFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	directory := t.TempDir()
	output := pushtest.WriteFile(t, filepath.Join(directory, "out.parquet"), "old")
	options := s3hive.ConvertOptions{Input: s3hive.InputOptions{Progress: func(s3hive.Progress) { cancel() }}}

	_, err := s3hive.Convert(ctx, nil, pushtest.WriteNumberedFiles(t, 3), output, options)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Convert returned %v, expected %v", err, context.Canceled)
	}
	if content := pushtest.ReadFile(t, output); content != "old" {
		t.Errorf("the output has %q, expected its old content", content)
	}
	if files := pushtest.ListTree(t, directory); len(files) != 1 {
		t.Errorf("the directory has %q, expected only the output", files)
	}
}

func getFileMode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Mode()
}
