// Package rows reads the typed rows of a Go program: structs, or the result of a NewSQLStream query. It shreds them into column
// vectors, which it serializes as frames.
//
// Call [NewSlice] for a slice, whose frames are built when they are read. Call [NewStructStream] for an iterator or
// [NewSQLStream] for a query. The frames of a [Stream] are spooled like the bytes of any other stream.
package rows

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
)

// Source is a source of typed rows: a [Stream] or a [Slice].
type Source interface {
	// Open returns the reader of the rows. For a Stream, frames must have the bytes that [Stream.Start] returned.
	Open(frames content.Content) format.Reader
	// Hash returns a hash of the column names, the column types and the rows. A Stream must have been read to its end.
	// A Stream and a Slice of the same rows have the same hash.
	Hash(ctx context.Context) (string, error)
}

// Stream is a source of typed rows that can be iterated only once.
type Stream struct {
	frameWriter
	// encodeRows shreds each row of the source and then calls finishRowUnlessStopped. It returns the first error.
	encodeRows func() error
	pipeWriter *io.PipeWriter

	producerMu sync.Mutex // held by the goroutine of Start, which runs the caller's code
	pipeReader *io.PipeReader
	isStopped  atomic.Bool
}

// newStream returns a Stream that writes its frames to a pipe. The caller sets its columns and encodeRows.
func newStream() *Stream {
	s := new(Stream)
	s.pipeReader, s.pipeWriter = io.Pipe()
	s.hashes = newFrameHashes()
	s.emitFrame = func(frame []byte) error {
		_, err := s.pipeWriter.Write(frame)
		return err
	}
	return s
}

var errStopped = errors.New("the iteration stopped before the last row")

// Start iterates the rows on a new goroutine, and returns a reader of their frames. An error or a panic during the
// iteration is returned by that reader; the error of Start is always nil. Start must be called at most once.
func (s *Stream) Start() (io.ReadCloser, error) {
	go func() {
		s.producerMu.Lock()
		defer s.producerMu.Unlock()
		err := errStopped // This value remains if the caller's code calls runtime.Goexit.
		defer func() {
			// The caller cannot recover a panic on this goroutine, so the process would exit without aborting its uploads.
			if panicValue := recover(); panicValue != nil {
				err = NewPanicError(panicValue)
			}
			s.pipeWriter.CloseWithError(err)
		}()
		err = s.writeFrames()
		if err == io.EOF { //nolint:errorlint // The pipe would report an unwrapped io.EOF as a successful end.
			err = fmt.Errorf("the rows ended with the error %w", err)
		}
	}()
	return s.pipeReader, nil
}

// NewPanicError returns an error with panicValue and the current stack trace. Call it in the deferred function that
// recovered panicValue, so that the trace includes the code that panicked.
func NewPanicError(panicValue any) error {
	return fmt.Errorf("panic: %v\n%s", panicValue, debug.Stack())
}

// Stop ends the iteration after the current row, and waits until the goroutine of Start no longer runs the caller's
// code. It always returns nil.
func (s *Stream) Stop() error {
	s.isStopped.Store(true)
	s.pipeReader.CloseWithError(errStopped)
	s.producerMu.Lock()
	defer s.producerMu.Unlock()
	return nil
}

// Open implements [Source].
func (s *Stream) Open(frames content.Content) format.Reader {
	return &spoolReader{newFrameLoader(&s.frameWriter), frames}
}

// Hash implements [Source].
func (s *Stream) Hash(context.Context) (string, error) {
	hash, _ := s.hashes.computeHash(s.buildLayout())
	return hash, nil
}

// writeFrames shreds all rows and writes their frames, including the last partial one, to the pipe.
func (s *Stream) writeFrames() error {
	if err := s.encodeRows(); err != nil {
		return err
	}
	return s.flushFrame()
}

// finishRowUnlessStopped returns errStopped if Stop was called, and otherwise the result of finishRow(rowErr).
func (s *Stream) finishRowUnlessStopped(rowErr *fault.Error) error {
	if s.isStopped.Load() {
		return errStopped
	}
	return s.finishRow(rowErr)
}
