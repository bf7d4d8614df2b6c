package source

import (
	"context"
	"errors"
	"io"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/parallel"
)

// The largest read that ComputeHash makes for blocks that no conversion has read.
const (
	maxLocalReadSize  = 4 * hashBlockSize
	maxRemoteReadSize = 8 << 20
)

// EnableHashing makes every later read of the source contribute to its content hash, so that a source that is converted
// is not read again for it. Call it before ComputeHash, and before a stream is spooled. It does nothing if ContentHash
// is set, or for typed rows, which hash themselves.
func (s *Source) EnableHashing() {
	if s.ContentHash != "" || s.HasTypedRows() {
		return
	}
	hasher := new(contentHasher)
	s.hasher = hasher
	if openStream := s.OpenStream; openStream != nil {
		s.OpenStream = func() (io.ReadCloser, error) {
			stream, err := openStream()
			return hashingStream{io.TeeReader(stream, hasher), stream}, err
		}
		return
	}
	hasher.size = s.Size
	openFile := s.Open
	s.Open = func(ctx context.Context) (convert.ReaderAtCloser, error) {
		file, err := openFile(ctx)
		return hashingFile{file, hasher}, err
	}
}

type hashingStream struct {
	io.Reader
	io.Closer
}

type hashingFile struct {
	convert.ReaderAtCloser
	hasher *contentHasher
}

func (f hashingFile) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := f.ReaderAtCloser.ReadAt(buffer, offset)
	f.hasher.addBlocks(buffer[:n], offset, f.hasher.size)
	return n, err
}

// ComputeHashes calls ComputeHash on several of sources at a time.
func ComputeHashes(ctx context.Context, sources []*Source) error {
	return parallel.ForEach(sources, func(source *Source) error { return source.ComputeHash(ctx) })
}

// ComputeHash sets ContentHash, unless it is set. It reads the blocks of a file that no conversion has read,
// and waits for the end of a spooled stream.
func (s *Source) ComputeHash(ctx context.Context) error {
	switch {
	case s.ContentHash != "":
		return nil
	case s.HasTypedRows():
		hash, err := s.HashRows(ctx)
		if err != nil {
			return err
		}
		s.ContentHash = hash
		return nil
	case s.OpenStream != nil:
		if err := s.WaitForSpool(ctx); err != nil {
			return err
		}
		s.hasher.addStreamBlock(s.hasher.partialBlock)
	default:
		readErr := s.readUnhashedBlocks(ctx)
		if s.HasChanged != nil && s.HasChanged() {
			return convert.NewSourceChangedError(s.Name)
		}
		if readErr != nil {
			return readErr
		}
	}
	s.ContentHash = s.hasher.formatSum()
	return nil
}

// readUnhashedBlocks reads each run of blocks that the hasher lacks. It opens the file only if there is one.
func (s *Source) readUnhashedBlocks(ctx context.Context) error {
	maxReadSize := int64(maxLocalReadSize)
	if s.IsRemote {
		maxReadSize = maxRemoteReadSize
	}
	var file convert.ReaderAtCloser
	var buffer []byte
	for start := int64(0); start < s.Size && ctx.Err() == nil; start += hashBlockSize {
		end := start
		for end-start < maxReadSize && s.hasher.needsBlock(end) {
			end += hashBlockSize
		}
		if end == start {
			continue
		}
		if file == nil {
			var err error
			file, err = s.Open(ctx)
			if err != nil {
				return err
			}
			defer file.Close()
			buffer = make([]byte, min(maxReadSize, s.Size))
		}
		if _, err := file.ReadAt(buffer[:min(end, s.Size)-start], start); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return ctx.Err()
}
