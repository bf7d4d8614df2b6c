package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

func TestWindowsNamesOfPartitions(t *testing.T) {
	for value, expectedConflict := range map[string]bool{
		"2025-01-02 10:00:00": false, `a\b/c*?"`: false, "NUL": false, " a.b": false, "a\n": false,
		"a<b": true, "a>b": true, "a|b": true, "Inc.": true, "a ": true,
	} {
		key := schema.FormatPartitionPath([]schema.Column{{Name: "k"}}, []string{value}) + "/f.parquet"
		if err := checkWindowsNames(key); errors.Is(err, fault.ErrConflict) != expectedConflict {
			t.Errorf("checkWindowsNames(%q) = %v", key, err)
		}
	}
}

func TestDirectoriesThatDifferOnlyInCase(t *testing.T) {
	directory := t.TempDir()
	location, err := upload.NewLocalLocation(directory)
	requireNoError(t, err)
	store := New(location)
	defer store.Close()
	stageEmptyFile := func(key string) error {
		_, err := store.Stage(t.Context(), key, writeTempFile(t, ""), upload.StageOptions{})
		return err
	}
	requireNoError(t, os.MkdirAll(filepath.Join(directory, "y=1", "city=Paris"), directoryMode))
	requireNoError(t, store.Check(t.Context()))

	// A case-sensitive file system allows the key. A symbolic link then simulates a case-insensitive one.
	upperCasePath := filepath.Join(directory, "_S3HIVE")
	if _, err := os.Stat(upperCasePath); errors.Is(err, fs.ErrNotExist) {
		requireNoError(t, stageEmptyFile("y=1/city=paris/f"))
		requireNoError(t, os.Symlink(upload.ReservedDirectory, upperCasePath))
	}
	for _, test := range []struct {
		key         string
		expectedErr error
	}{
		{"y=1/city=paris/f", fault.ErrConflict},
		{"y=1/city=Paris/f", nil},
		{"y=2/city=paris/f", nil},
		{"y=2/city=PARIS/f", fault.ErrConflict},
		{"Y=2/city=Rome/f", fault.ErrConflict},
		{"y=2/city=Li\u00e8ge/f", nil},
		{"y=2/city=Lie\u0300ge/f", fault.ErrConflict},
	} {
		if err := stageEmptyFile(test.key); !errors.Is(err, test.expectedErr) {
			t.Errorf("Stage(%q) returned %v, expected %v", test.key, err, test.expectedErr)
		}
	}
}
