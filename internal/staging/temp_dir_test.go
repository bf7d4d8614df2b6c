package staging_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/staging"
)

func TestValidateTempDir(t *testing.T) {
	f := newFixture(t)
	directory := t.TempDir()
	filePath := filepath.Join(directory, "file")
	f.requireNoError(os.WriteFile(filePath, nil, 0o666))
	for path, expectedErr := range map[string]error{
		"":                                  nil,
		directory:                           nil,
		filePath:                            fault.ErrUsage,
		filepath.Join(directory, "missing"): fault.ErrUsage,
	} {
		if err := staging.ValidateTempDir(path); !errors.Is(err, expectedErr) {
			t.Errorf("%q: actual %v, expected %v", path, err, expectedErr)
		}
	}
}

func TestNewChoosesParentOfTempDirectory(t *testing.T) {
	f := newFixture(t)
	storeParent, err := f.localStore.TempDir()
	f.requireNoError(err)
	explicitParent := t.TempDir()
	for name, test := range map[string]struct {
		options        staging.Options
		expectedParent string
	}{
		"explicit directory":      {staging.Options{Store: f.localStore, TempDir: explicitParent}, explicitParent},
		"store with TempDir":      {staging.Options{Store: f.localStore}, storeParent},
		"store without TempDir":   {staging.Options{Store: f.store}, os.TempDir()},
		"dry run ignores a store": {staging.Options{Store: f.localStore, DryRun: true}, os.TempDir()},
	} {
		stager, err := staging.New(test.options)
		f.requireNoError(err)
		stager.Close()
		if actual := stager.GetTempDir(); !strings.HasPrefix(actual, filepath.Join(test.expectedParent, ".s3hive-")) {
			t.Errorf("%s: actual %s, expected a hidden directory in %s", name, actual, test.expectedParent)
		}
	}
}

func TestNewSuggestsTempDirFlagAfterFailure(t *testing.T) {
	_, err := staging.New(staging.Options{TempDir: filepath.Join(t.TempDir(), "missing")})
	if !strings.Contains(fault.Hint(err), "--temp-dir") {
		t.Errorf("actual %v with the hint %q, expected --temp-dir in it", err, fault.Hint(err))
	}
}
