package content

import (
	"context"
	"io"
)

// ReopeningReader is an io.ReaderAt that opens Content for each read. It needs no Close, and holds no file descriptor
// between reads, so it suits readers that live as long as the input.
type ReopeningReader struct {
	Context context.Context // stored because io.ReaderAt takes no context
	Content Content
}

// ReadAt implements io.ReaderAt. It wraps any error of the content, except io.EOF, in a *ReadError.
func (r ReopeningReader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, io.ErrUnexpectedEOF // a corrupt footer points before the start of the file
	}
	data, err := r.Content.Open(r.Context)
	if err == nil {
		defer data.Close()
		n, err = data.ReadAt(p, offset)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // Only the unwrapped value means a clean end.
		err = &ReadError{err}
	}
	return n, err
}

// ReadError is an I/O failure of a source. It distinguishes that from malformed bytes, where a decoding library
// returns both kinds of error.
type ReadError struct{ Err error }

func (e *ReadError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *ReadError) Unwrap() error { return e.Err }

// NewSequentialReader returns a reader of c from its start to its end. If c is *Cached, the reader prefetches the next block.
func NewSequentialReader(ctx context.Context, c Content) io.Reader {
	return &sequentialReader{source: ReopeningReader{ctx, c}}
}

type sequentialReader struct {
	source ReopeningReader
	offset int64
}

func (s *sequentialReader) Read(p []byte) (int, error) {
	if cached, ok := s.source.Content.(*Cached); ok {
		cached.prefetchRange(s.offset, s.offset+remoteBlockSize)
	}
	n, err := s.source.ReadAt(p, s.offset)
	s.offset += int64(n)
	return n, err
}

// ReadFull reads from r until p is full or r returns an error, and returns that error unchanged, io.EOF included.
// io.ReadFull would report a short last block as io.ErrUnexpectedEOF, which r returns for truncated input.
func ReadFull(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var count int
		count, err = r.Read(p[n:])
		n += count
	}
	return n, err
}
