package content

import (
	"context"
	"io"
	"math"
)

const (
	// maxAlignedSize is the size from which Fill does not round its read up to a BlockSize, so that the limit on
	// the size of a row is exact.
	maxAlignedSize = 16 << 20
	// windowPadding is the number of spare bytes in the capacity of Window.Data, beyond twice its length.
	windowPadding = 128
)

// Window is a buffer that slides forward over content. It reuses its memory from one Open to the next.
type Window struct {
	// Data holds the bytes that were read and not yet skipped. Its capacity is at least twice its length
	// plus 128, and the caller may use the bytes past the length as scratch space.
	Data []byte
	// Offset is the position of Data[0] in the content.
	Offset int64
	// EOF reports that Data extends to the end of the content, or to the limit given to Open.
	EOF bool

	handle ReaderAtCloser
	reader io.Reader
	buffer []byte
}

// Open opens c and positions an empty window at the offset start. Cached content is prefetched up to prefetchEnd.
// The bytes from the offset limit on are not read, unless limit is 0. After a successful call the caller calls Close.
func (w *Window) Open(ctx context.Context, c Content, start, prefetchEnd, limit int64) error {
	handle, err := c.Open(ctx)
	if err != nil {
		return err
	}
	if limit == 0 {
		limit = math.MaxInt64
	}
	w.handle = handle
	w.Data = w.buffer[:0]
	w.Offset = start
	w.EOF = false
	w.reader = io.NewSectionReader(w.handle, start, max(limit-start, 0))
	if cached, ok := c.(*Cached); ok {
		cached.prefetchRange(start, prefetchEnd)
	}
	return nil
}

// Close closes the content that Open opened, and keeps the buffer.
func (w *Window) Close() { _ = w.handle.Close() }

// Fill reads until Data has at least size bytes or EOF is set. It may move Data, which invalidates slices of it.
func (w *Window) Fill(size int) error {
	if w.EOF || len(w.Data) >= size {
		return nil
	}
	if size >= BlockSize && size < maxAlignedSize {
		size += int(-(w.Offset + int64(size)) & (BlockSize - 1)) // ends the read at a multiple of BlockSize
	}
	if len(w.buffer) < 2*size+windowPadding {
		w.buffer = make([]byte, 2*(size+BlockSize)+windowPadding)
	}
	keptSize := copy(w.buffer, w.Data)
	n, err := ReadFull(w.reader, w.buffer[keptSize:size])
	w.Data = w.buffer[:keptSize+n]
	if err == io.EOF { //nolint:errorlint // Only the unwrapped value means a clean end.
		w.EOF = true
		return nil
	}
	return err
}

// Skip drops the first n bytes of Data, and advances Offset by n.
func (w *Window) Skip(n int) {
	w.Data = w.Data[n:]
	w.Offset += int64(n)
}
