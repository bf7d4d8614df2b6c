package local

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// isNotExist reports whether err means that a path does not exist, which includes a parent that is not a directory.
func isNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// wrapError returns err with the prefix "<operation> <path of key>: ", and with a hint if the cause has a remedy.
// The key "" is the root directory. A permission error also wraps [upload.ErrDenied].
func (s *Store) wrapError(operation, key string, err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok && strings.Contains(filepath.ToSlash(pathErr.Path), privatePrefix) {
		err = pathErr.Err // The random name of a temp file is of no use to the user.
	}
	var hint string
	switch {
	case errors.Is(err, fs.ErrPermission):
		err = fmt.Errorf("%w (%w)", upload.ErrDenied, err)
		hint = "change the directory's permissions, or choose another --location"
	case errors.Is(err, syscall.ENOTDIR):
		hint = "a component of the path is not a directory: choose another --location"
	case errors.Is(err, syscall.ENOSPC):
		hint = "free some space, or choose another --location"
	case errors.Is(err, syscall.EROFS):
		hint = "choose another --location"
	}
	return fault.Service("%s %s: %w", operation, fault.Printable(s.getPath(key)), err).WithHint("%s", hint)
}
