// Package content gives readers random access to the bytes of a source, as often as they need it.
//
// Start with a [Content]: [Fixed] for a file or an object, [Cached] for a remote object, or [Spool] for a stream.
// Read it with a [Window], with [NewSequentialReader] or with [ReopeningReader]. [Codecs] lists the supported compression formats.
package content

import (
	"context"
	"io"
	"math"
)

// BlockSize is the alignment, in bytes, of the start and the end of large reads.
const BlockSize = 64 << 10

// UntilEOF is the minSize that makes Content.Size wait for the end of the content.
const UntilEOF = math.MaxInt

// ReaderAtCloser is an opened Content. The caller closes it.
type ReaderAtCloser interface {
	io.ReaderAt
	io.Closer
}

// Content is a sequence of bytes that can be read at any offset, from several goroutines. It may still be growing.
type Content interface {
	// Open returns a reader of the bytes. A read blocks until the requested bytes have arrived.
	Open(ctx context.Context) (ReaderAtCloser, error)
	// Size blocks until minSize bytes have arrived or the content is complete, and returns the current size.
	// isFinal reports that the size will not grow.
	Size(ctx context.Context, minSize int64) (size int64, isFinal bool, err error)
	// IsRemote reports whether each read is a network request, so that a few large reads are fastest.
	IsRemote() bool
}

// Fixed is content whose size is known.
type Fixed struct {
	// Opener implements Open. It is called many times, from several goroutines.
	Opener func(ctx context.Context) (ReaderAtCloser, error)
	// Length is the size in bytes.
	Length int64
	// UsesNetwork is the result of IsRemote.
	UsesNetwork bool
}

// NewFixed returns local content of size bytes, which are read through r. It never closes r.
func NewFixed(r io.ReaderAt, size int64) Fixed {
	return Fixed{Length: size, Opener: func(context.Context) (ReaderAtCloser, error) { return NopCloser(r), nil }}
}

// Open implements Content.
func (f Fixed) Open(ctx context.Context) (ReaderAtCloser, error) { return f.Opener(ctx) }

// Size implements Content.
func (f Fixed) Size(context.Context, int64) (int64, bool, error) { return f.Length, true, nil }

// IsRemote implements Content.
func (f Fixed) IsRemote() bool { return f.UsesNetwork }

// NopCloser returns r with a Close method that does nothing.
func NopCloser(r io.ReaderAt) ReaderAtCloser { return nopCloser{r} }

type nopCloser struct{ io.ReaderAt }

func (nopCloser) Close() error { return nil }
