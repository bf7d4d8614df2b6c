package local

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

// checkDirectory returns the result of Check for a store in directory.
func checkDirectory(t *testing.T, directory string) error {
	t.Helper()
	return openStore(t, directory).Check(t.Context())
}

func assertHint(t *testing.T, err error, expected string) {
	t.Helper()
	if hint := fault.Hint(err); !strings.Contains(hint, expected) {
		t.Errorf("the error %v has the hint %q, expected %q", err, hint, expected)
	}
}

func TestHintForAFileInThePath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no ENOTDIR")
	}
	filePath := writeTempFile(t, "")
	assertHint(t, checkDirectory(t, filepath.Join(filePath, "t")), "choose another --location")
	requireNoError(t, checkDirectory(t, filePath+"2"))
}

func TestHintForAReadOnlyDirectory(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permission bits are not enforced for root or on Windows")
	}
	directory := t.TempDir()
	requireNoError(t, os.Chmod(directory, 0o500))
	assertHint(t, checkDirectory(t, directory), "permissions")
	requireNoError(t, os.Chmod(directory, 0o700))
	requireNoError(t, checkDirectory(t, directory))
}
