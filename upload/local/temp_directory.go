package local

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/s3hive/s3hive/upload"
)

// TempDir implements [upload.TempDirer]. It creates the store's temp directory under _s3hive/, and returns its path.
func (s *Store) TempDir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	directory := s.getPath(s.tempDirectoryKey)
	var err error
	for range maxMkdirAttempts {
		err = s.createDirectoriesLocked(directory)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return "", s.wrapError("write to", "", err)
	}
	return directory, nil
}

// createDirectoriesLocked creates directory and its missing parents like os.MkdirAll,
// and appends each one that it creates to s.createdDirectories. The caller holds s.mu.
func (s *Store) createDirectoriesLocked(directory string) error {
	err := os.Mkdir(directory, directoryMode)
	if parent := filepath.Dir(directory); errors.Is(err, fs.ErrNotExist) && parent != directory {
		if err := s.createDirectoriesLocked(parent); err != nil {
			return err
		}
		err = os.Mkdir(directory, directoryMode)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	s.createdDirectories = append(s.createdDirectories, directory)
	return nil
}

// createTempFile returns a random key in the temp directory, and a new, empty file named key+extension,
// which is open for writing. The caller closes and removes the file.
func (s *Store) createTempFile(extension string) (key string, file *os.File, err error) {
	if _, err := s.TempDir(); err != nil {
		return "", nil, err
	}
	key = s.tempDirectoryKey + "/" + rand.Text()
	file, err = os.OpenFile(s.getPath(key+extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return "", nil, s.wrapError("write to", "", err)
	}
	return key, file, nil
}

// Sweep implements [upload.Sweeper]. It removes each temp directory
// that was not modified within maxAge, with its contents. It skips what it cannot list.
func (s *Store) Sweep(maxAge time.Duration) error {
	entries, _ := os.ReadDir(s.getPath(upload.ReservedDirectory))
	for _, entry := range entries {
		key := upload.ReservedDirectory + "/" + entry.Name()
		if !entry.IsDir() || !strings.HasPrefix(key, privatePrefix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || time.Since(info.ModTime()) <= maxAge {
			continue
		}
		if err := s.runInRoot(func(root *os.Root) error { return root.RemoveAll(key) }); err != nil {
			return s.wrapError("change", "", err)
		}
	}
	return nil
}

// Close implements [upload.Store]. It removes the directories that TempDir created, if they are empty.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, directory := range slices.Backward(s.createdDirectories) {
		_ = syscall.Rmdir(directory) // It fails for a directory that is not empty, which must remain.
	}
	s.createdDirectories = nil
	return nil
}
