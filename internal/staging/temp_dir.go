package staging

import (
	"fmt"
	"os"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// CreateTempDir creates a private directory under parent, or under the system's temp directory if parent is "".
// Its name starts with a dot, so that engines skip it.
func CreateTempDir(parent string) (string, error) {
	return os.MkdirTemp(parent, ".s3hive-")
}

// ValidateTempDir returns a usage error if directory, the value of --temp-dir, is set and is not a directory.
func ValidateTempDir(directory string) error {
	if directory == "" {
		return nil
	}
	if info, err := os.Stat(directory); err != nil || !info.IsDir() {
		return fault.Usage("--temp-dir %s is not a directory", fault.Quote(directory)).WithHint("create it, or name another")
	}
	return nil
}

// createStagingTempDir creates the temp directory of a run. Unless options.TempDir is set, a store that can stage files
// without copying them chooses the parent. A dry run writes nothing to the store, so it does not ask.
func createStagingTempDir(options Options) (string, error) {
	parent := options.TempDir
	if store, ok := options.Store.(upload.TempDirer); ok && parent == "" && !options.DryRun {
		var err error
		parent, err = store.TempDir()
		if err != nil {
			return "", fmt.Errorf("make a temp directory: %w", err)
		}
	}
	directory, err := CreateTempDir(parent)
	if err != nil {
		return "", fault.Service("make a temp directory: %w", err).WithHint("name a writable directory with --temp-dir")
	}
	return directory, nil
}
