package local

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/s3hive/s3hive/upload"
)

// lockKey is the key of the file whose lock serializes conditional writes across processes.
const lockKey = privatePrefix + "lock"

// Put implements [upload.Store]. It writes data to a temp file, and then renames or links that file to key.
func (s *Store) Put(ctx context.Context, key string, data []byte, condition upload.Condition) (upload.Version, error) {
	if err := checkRequest(ctx, key); err != nil {
		return "", err
	}
	tempKey, file, err := s.createTempFile("")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, writeErr := file.Write(data)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return "", s.wrapError("write", key, err)
	}
	var version upload.Version
	err = s.runInRoot(func(root *os.Root) (err error) {
		version, err = s.commitTempFile(root, tempKey, key, condition)
		return err
	})
	if err != nil {
		return "", s.wrapError("write", key, err)
	}
	return version, nil
}

// commitTempFile atomically makes the file at tempKey the object at key, and returns its version.
// It returns [upload.ErrPrecondition] if condition is false.
func (s *Store) commitTempFile(root *os.Root, tempKey, key string, condition upload.Condition) (upload.Version, error) {
	if condition.Absent() {
		version, err := setModTimeAfter(root, tempKey, time.Time{})
		if err != nil {
			return "", err
		}
		err = moveCreatingParents(root, tempKey, key, root.Link)
		if err == nil {
			return version, nil
		}
		if errors.Is(err, fs.ErrExist) {
			return "", upload.ErrPrecondition
		}
		// The file system may not support hard links, so fall back to the lock.
	}
	if condition != (upload.Condition{}) {
		unlock, err := lockedfile.MutexAt(s.getPath(lockKey)).Lock()
		if err != nil {
			return "", err
		}
		defer unlock()
	}
	return compareAndRename(root, tempKey, key, condition)
}

// compareAndRename renames tempKey to key and returns the new version, or returns [upload.ErrPrecondition] if
// the file at key does not satisfy condition. For a conditional write, the caller holds the lock at lockKey.
func compareAndRename(root *os.Root, tempKey, key string, condition upload.Condition) (upload.Version, error) {
	info, err := root.Stat(key)
	if err != nil && !isNotExist(err) {
		return "", err
	}
	exists := err == nil
	if condition.Absent() && exists {
		return "", upload.ErrPrecondition
	}
	if expected, ok := condition.Match(); ok && (!exists || getVersion(info) != expected) {
		return "", upload.ErrPrecondition
	}
	var previousModTime time.Time
	if exists {
		previousModTime = info.ModTime()
	}
	version, err := setModTimeAfter(root, tempKey, previousModTime)
	if err != nil {
		return "", err
	}
	return version, moveCreatingParents(root, tempKey, key, root.Rename)
}

// setModTimeAfter sets the modification time of the file at key to the current time, or to a time just after previous
// if that is later, and returns the resulting version. An object therefore never repeats a version,
// even if the file system's timestamps are coarse or the clock was set back.
func setModTimeAfter(root *os.Root, key string, previous time.Time) (upload.Version, error) {
	modTime := time.Now()
	for increment := time.Microsecond; increment < time.Minute; increment *= 10 {
		if err := root.Chtimes(key, time.Time{}, modTime); err != nil {
			return "", err
		}
		info, err := root.Stat(key)
		if err != nil {
			return "", err
		}
		if info.ModTime().After(previous) {
			return getVersion(info), nil
		}
		modTime = previous.Add(increment)
	}
	return "", errors.New("the file system does not store modification times")
}
