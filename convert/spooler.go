package convert

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	rowsformat "github.com/s3hive/s3hive/internal/format/rows"
	"github.com/s3hive/s3hive/internal/writer"
)

const copyBufferSize = 4 * content.BlockSize

var copyBufferPool = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

// spooler copies streams to temp files in the background, so that their rows are converted as they arrive.
type spooler struct {
	parentDir string
	semaphore chan struct{} // holds one token for each stream that is being copied

	mu     sync.Mutex
	dir    string // empty until getDir creates it
	spools []*content.Spool
}

// getDir returns the spooler's private temp directory, which the first call creates.
func (s *spooler) getDir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		dir, err := os.MkdirTemp(s.parentDir, ".s3hive-")
		if err != nil {
			return "", writer.WrapTempFileError(err)
		}
		s.dir = dir
	}
	return s.dir, nil
}

// spoolStream starts to copy the stream that open returns to a temp file, and returns that file's growing content.
// It blocks while the maximum number of streams is being copied. An error of the stream reaches the content's
// readers through wrapError.
func (s *spooler) spoolStream(
	ctx context.Context, open func() (io.ReadCloser, error), wrapError func(error) error,
) (content.Content, error) {
	dir, err := s.getDir()
	if err != nil {
		return nil, err
	}
	select {
	case s.semaphore <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	spool, err := content.NewSpool(dir)
	if err != nil {
		<-s.semaphore
		return nil, writer.WrapTempFileError(err)
	}
	s.mu.Lock()
	s.spools = append(s.spools, spool)
	s.mu.Unlock()
	// Nothing waits for this goroutine, because a read of a terminal or a pipe cannot be interrupted.
	go func() {
		defer func() { <-s.semaphore }()
		spool.CloseWithError(copyToSpool(spool, open, wrapError))
	}()
	return spool, nil
}

// copyToSpool copies the whole stream that open returns to spool. It passes the errors and panics of the stream,
// but not the errors of the temp file, through wrapError.
func copyToSpool(spool *content.Spool, open func() (io.ReadCloser, error), wrapError func(error) error) (err error) {
	defer func() {
		// The stream may run the caller's code, and the caller cannot recover from a panic on this goroutine.
		if panicValue := recover(); panicValue != nil {
			err = wrapError(rowsformat.NewPanicError(panicValue))
		}
	}()
	stream, err := open()
	if err != nil {
		return wrapError(err)
	}
	defer stream.Close()
	buffer := copyBufferPool.Get().(*[copyBufferSize]byte)
	defer copyBufferPool.Put(buffer)
	for {
		n, readErr := stream.Read(buffer[:])
		if _, err := spool.Write(buffer[:n]); err != nil {
			return writer.WrapTempFileError(err)
		}
		if readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			return wrapError(readErr)
		}
	}
}

// spoolSource is spoolStream for source.OpenStream. Its errors are given the name of the source.
func (s *spooler) spoolSource(ctx context.Context, source Source) (content.Content, error) {
	return s.spoolStream(ctx, source.OpenStream, func(err error) error {
		rowErr, ok := err.(*fault.Error) //nolint:errorlint // A wrapped one comes from the caller's own code.
		if ok && rowErr.File == "" && source.rows != nil {
			return rowErr.At(source.Name, rowErr.Line)
		}
		return fault.Service("read it: %w", err).At(source.Name, 0)
	})
}

// removeSpools ends the copying of all streams, and removes the temp directory with everything in it.
func (s *spooler) removeSpools() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spool := range s.spools {
		spool.CloseWithError(errors.New("the input is closed"))
	}
	return os.RemoveAll(s.dir)
}

// Spool starts to copy s.OpenStream to a temp file in tempDir, and returns a source that can be opened many times.
// stop ends the copying and removes the file.
func (s Source) Spool(ctx context.Context, tempDir string) (_ Source, stop func() error, err error) {
	streamSpooler := &spooler{parentDir: tempDir, semaphore: make(chan struct{}, 1)}
	s.spool, err = streamSpooler.spoolSource(ctx, s)
	return s, streamSpooler.removeSpools, err
}

// WaitForSpool blocks until the whole stream has been copied, and returns its error. s must be a result of [Source.Spool].
func (s Source) WaitForSpool(ctx context.Context) error {
	_, _, err := s.spool.Size(ctx, content.UntilEOF)
	return err
}
