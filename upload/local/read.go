package local

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/s3hive/s3hive/upload"
)

// getVersion derives a version from the modification time and the size of a file.
// Like rsync and make, it assumes that the content is unchanged if this metadata is.
func getVersion(info fs.FileInfo) upload.Version {
	return upload.Version(fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size()))
}

func newObject(key string, info fs.FileInfo) upload.Object {
	return upload.Object{Key: key, Size: info.Size(), Version: getVersion(info), Modified: info.ModTime()}
}

// Get implements [upload.Store].
func (s *Store) Get(ctx context.Context, key string) ([]byte, upload.Version, error) {
	file, version, err := s.openFile(ctx, key, upload.ErrNotFound)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, "", s.wrapError("read", key, err)
	}
	return data, version, nil
}

// Stat implements [upload.Store]. It returns [upload.ErrNotFound] for a directory.
func (s *Store) Stat(ctx context.Context, key string) (upload.Object, error) {
	if err := checkRequest(ctx, key); err != nil {
		return upload.Object{}, err
	}
	info, err := os.Stat(s.getPath(key))
	if isNotExist(err) || (err == nil && info.IsDir()) {
		err = upload.ErrNotFound
	}
	if err != nil {
		return upload.Object{}, s.wrapError("read", key, err)
	}
	return newObject(key, info), nil
}

// openFile opens the file at key for reading, and also returns its version. The caller closes the file.
// If key does not exist or is a directory, the error wraps notFoundErr.
func (s *Store) openFile(ctx context.Context, key string, notFoundErr error) (*os.File, upload.Version, error) {
	if err := checkRequest(ctx, key); err != nil {
		return nil, "", err
	}
	file, err := openShared(s.getPath(key))
	if isNotExist(err) {
		err = notFoundErr
	}
	if err != nil {
		return nil, "", s.wrapError("read", key, err)
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = notFoundErr
	}
	if err != nil {
		_ = file.Close()
		return nil, "", s.wrapError("read", key, err)
	}
	return file, getVersion(info), nil
}

// openShared opens the file at path for reading, in a mode that lets other processes replace or delete it.
// On Windows, only a file that is opened through an [os.Root] has that mode.
func openShared(path string) (*os.File, error) {
	if runtime.GOOS == "windows" {
		file, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
		if err == nil {
			return file, nil
		}
	}
	return os.Open(path)
}

// Open implements [upload.Store].
func (s *Store) Open(ctx context.Context, object upload.Object) (upload.Reader, error) {
	file, version, err := s.openFile(ctx, object.Key, upload.ErrChanged)
	if err != nil {
		return nil, err
	}
	if version != object.Version {
		_ = file.Close()
		return nil, s.wrapError("read", object.Key, upload.ErrChanged)
	}
	return &objectReader{ctx: ctx, store: s, file: file, object: object}, nil
}

// objectReader is the [upload.Reader] of one version of a file.
type objectReader struct {
	ctx    context.Context // ReadAt has no context parameter.
	store  *Store
	file   *os.File
	object upload.Object
}

func (r *objectReader) Close() error { return r.file.Close() }

// ReadAt implements [io.ReaderAt]. Another process may modify the open file, so it checks
// the version after each read, and returns [upload.ErrChanged] if that differs.
func (r *objectReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, readErr := r.file.ReadAt(p, offset)
	info, err := r.file.Stat()
	if err == nil && getVersion(info) != r.object.Version {
		err = upload.ErrChanged
	}
	if err != nil {
		return 0, r.store.wrapError("read", r.object.Key, err)
	}
	return n, readErr
}
