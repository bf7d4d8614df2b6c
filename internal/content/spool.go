package content

import (
	"context"
	"errors"
	"os"
	"sync"
)

// Spool is a temp file to which a stream is copied. It can be read while it grows.
type Spool struct {
	file *os.File

	mu      sync.Mutex
	size    int64
	isFinal bool
	err     error
	changed chan struct{} // closed and replaced when any of the fields above changes
}

// NewSpool creates an empty spool file in dir. The caller calls CloseWithError, and then removes the file with its directory.
func NewSpool(dir string) (*Spool, error) {
	file, err := os.CreateTemp(dir, "spool-")
	return &Spool{file: file, changed: make(chan struct{})}, err
}

// Write appends p, and wakes the readers that wait for it. Only one goroutine may call it.
func (s *Spool) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size += int64(n)
	s.notifyReaders()
	return n, err
}

// CloseWithError marks the content as complete, and closes the file for writing. A non-nil err means that the stream failed,
// and readers receive it. Calls after the first have no effect.
func (s *Spool) CloseWithError(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isFinal {
		return
	}
	s.isFinal = true
	s.err = errors.Join(err, s.file.Close())
	s.notifyReaders()
}

// notifyReaders wakes the goroutines that are blocked in Size. The caller holds s.mu.
func (s *Spool) notifyReaders() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// Size implements Content. After the stream has failed, it always returns that error.
func (s *Spool) Size(ctx context.Context, minSize int64) (int64, bool, error) {
	for {
		s.mu.Lock()
		size := s.size
		isFinal := s.isFinal
		err := s.err
		changed := s.changed
		s.mu.Unlock()
		if isFinal || size >= minSize {
			return size, isFinal, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return size, false, ctx.Err()
		}
	}
}

// IsRemote implements Content.
func (s *Spool) IsRemote() bool { return false }

// Open implements Content.
func (s *Spool) Open(ctx context.Context) (ReaderAtCloser, error) {
	file, err := os.Open(s.file.Name())
	return spoolData{file, ctx, s}, err
}

// spoolData is an opened Spool, whose reads block until the requested bytes have been written.
type spoolData struct {
	*os.File
	ctx   context.Context // stored because io.ReaderAt takes no context
	spool *Spool
}

func (d spoolData) ReadAt(p []byte, offset int64) (int, error) {
	if _, _, err := d.spool.Size(d.ctx, offset+int64(len(p))); err != nil {
		return 0, err
	}
	return d.File.ReadAt(p, offset)
}
