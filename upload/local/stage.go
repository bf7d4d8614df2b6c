package local

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/s3hive/s3hive/upload"
)

const (
	// partialExtension is appended to the name of a staged file while it is copied, so that it cannot be published.
	partialExtension = ".part"
	// copyChunkSize is the number of bytes that are copied between progress reports and cancellation checks.
	copyChunkSize = 8 << 20
)

// Stage implements [upload.Store]. It renames the file at path into the temp directory,
// or copies it if it is on another file system. The ID of the result is the key of the staged file.
func (s *Store) Stage(ctx context.Context, key, path string, options upload.StageOptions) (upload.Staged, error) {
	defer os.Remove(path)
	if err := checkRequest(ctx, key); err != nil {
		return upload.Staged{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return upload.Staged{}, s.wrapError("write", key, err)
	}
	id, partialFile, err := s.createTempFile(partialExtension)
	if err != nil {
		return upload.Staged{}, err
	}
	defer os.Remove(partialFile.Name())
	defer partialFile.Close()
	if err := s.checkDirectoryNames(key); err != nil {
		return upload.Staged{}, err
	}
	staged := upload.Staged{Key: key, ID: id, Size: info.Size()}
	if options.Started != nil {
		if err := options.Started(staged); err != nil {
			return upload.Staged{}, err
		}
	}
	reportProgress := options.Progress
	if reportProgress == nil {
		reportProgress = func(int64) {}
	}
	if err := moveFile(ctx, path, s.getPath(id), partialFile, reportProgress); err != nil {
		return upload.Staged{}, s.wrapError("write", key, err)
	}
	reportProgress(staged.Size)
	return staged, nil
}

// moveFile renames sourcePath to targetPath, and gives it the permissions of partialFile, which must be new and empty.
// If the rename fails, it copies the source into partialFile and renames that instead, without removing the source.
// It returns [upload.ErrUploadGone] if partialFile was removed during the copy.
func moveFile(
	ctx context.Context, sourcePath, targetPath string, partialFile *os.File, reportProgress func(int64),
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The mode of a new file reflects the umask, which Go cannot otherwise read without changing it.
	partialInfo, err := partialFile.Stat()
	if err != nil {
		return err
	}
	// Renaming over partialFile instead would make ext4 flush the whole file.
	if err := os.Rename(sourcePath, targetPath); err == nil {
		_ = os.Chmod(targetPath, partialInfo.Mode().Perm()) // Some file systems do not support modes.
		return nil
	}
	copyErr := copyFile(ctx, partialFile, sourcePath, reportProgress)
	if err := errors.Join(copyErr, partialFile.Close()); err != nil {
		return err
	}
	err = os.Rename(partialFile.Name(), targetPath)
	if isNotExist(err) {
		return upload.ErrUploadGone
	}
	return err
}

// copyFile copies the file at sourcePath to target. After each full chunk,
// it calls reportProgress with the total number of bytes copied, and stops if ctx is done.
func copyFile(ctx context.Context, target *os.File, sourcePath string, reportProgress func(int64)) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	var copiedBytes int64
	for ctx.Err() == nil {
		n, err := io.CopyN(target, source, copyChunkSize)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		copiedBytes += n
		reportProgress(copiedBytes)
	}
	return ctx.Err()
}
