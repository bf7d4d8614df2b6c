package local

import (
	"context"
	"errors"
	"os"
	"path"
	"runtime"
)

// Sync implements [upload.Syncer]. It flushes the files at keys to disk, and their parent directories up to the root.
func (s *Store) Sync(ctx context.Context, keys ...string) error {
	isSynced := map[string]bool{}
	for _, key := range keys {
		if err := checkRequest(ctx, key); err != nil {
			return err
		}
		// The loop ends at the root, because path.Dir(".") is ".".
		for current := key; !isSynced[current]; current = path.Dir(current) {
			isSynced[current] = true
			isDirectory := current != key
			if err := syncPath(s.getPath(current), isDirectory); err != nil {
				return s.wrapError("sync", current, err)
			}
		}
	}
	return nil
}

// syncPath flushes the file or directory at nativePath to disk. On Windows it skips a directory,
// because only a handle that is open for writing can be flushed, and a directory cannot be opened for writing.
func syncPath(nativePath string, isDirectory bool) error {
	flag := os.O_RDONLY
	if runtime.GOOS == "windows" {
		if isDirectory {
			return nil
		}
		flag = os.O_RDWR
	}
	file, err := os.OpenFile(nativePath, flag, 0)
	if err != nil {
		return err
	}
	err = file.Sync()
	return errors.Join(err, file.Close())
}
