package local

import (
	"os"
	"path"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

const directoryNameHint = "push to S3, or partition by another column"

// directoryNameIndex records the directories that exist or that the store will create.
// It is used only on a case-insensitive file system.
type directoryNameIndex struct {
	mu sync.Mutex
	// isListed has the keys of the directories whose entries were added to keysByFoldedKey.
	isListed        map[string]bool
	keysByFoldedKey map[string]string
}

// checkDirectoryNames returns a conflict if the file system would store a directory of key under a different name,
// such as an existing one in another letter case. The name of a partition directory is a column value of its rows,
// so engines would read a different value than was pushed. The temp directory must exist.
func (s *Store) checkDirectoryNames(key string) error {
	if runtime.GOOS == "windows" {
		if err := checkWindowsNames(key); err != nil {
			return err
		}
	}
	if !strings.Contains(key, "/") || !s.isCaseInsensitive() {
		return nil
	}
	index := &s.directoryNames
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.isListed == nil {
		index.isListed = map[string]bool{}
		index.keysByFoldedKey = map[string]string{}
	}
	directory := ""
	for name := range strings.SplitSeq(path.Dir(key), "/") {
		if !index.isListed[directory] {
			entries, err := os.ReadDir(s.getPath(directory))
			if err != nil && !isNotExist(err) {
				return s.wrapError("list", directory, err)
			}
			for _, entry := range entries {
				index.getOrAddKey(path.Join(directory, entry.Name()))
			}
			index.isListed[directory] = true
		}
		directory = path.Join(directory, name)
		existing := index.getOrAddKey(directory)
		if existing != directory {
			return fault.Conflict("%s and %s would be one directory on this file system",
				fault.Quote(existing), fault.Quote(directory)).WithHint(directoryNameHint)
		}
	}
	return nil
}

// getOrAddKey returns the recorded key that equals key apart from letter case and Unicode normalization,
// which macOS also ignores. If there is none, it records key and returns it. The caller holds index.mu.
func (index *directoryNameIndex) getOrAddKey(key string) string {
	foldedKey := strings.ToLower(strings.ToUpper(norm.NFC.String(key)))
	if existing, ok := index.keysByFoldedKey[foldedKey]; ok {
		return existing
	}
	index.keysByFoldedKey[foldedKey] = key
	return key
}

// isCaseInsensitive reports whether the temp directory can be found under a name in another letter case.
// It probes the file system, because every operating system can mount both kinds.
func (s *Store) isCaseInsensitive() bool {
	upperCaseName := strings.ToUpper(upload.ReservedDirectory)
	upperCaseKey := strings.Replace(s.tempDirectoryKey, upload.ReservedDirectory, upperCaseName, 1)
	_, err := os.Stat(s.getPath(upperCaseKey))
	return err == nil
}

// checkWindowsNames returns a conflict if a segment of key contains a character that Windows forbids,
// or ends in a dot or a space, which Windows removes. Hive's path escaping does not cover all of those.
func checkWindowsNames(key string) error {
	for name := range strings.SplitSeq(key, "/") {
		if strings.ContainsAny(name, `<>|"*?`) || strings.TrimRight(name, ". ") != name {
			return fault.Conflict("Windows cannot have a directory named %s", fault.Quote(name)).
				WithHint(directoryNameHint)
		}
	}
	return nil
}
