// Package spill buffers bytes in memory up to a limit, and beyond it in one temporary file.
// Declare a [Log], call [Log.Append] to store bytes and [Log.Read] to retrieve them, and close it afterwards.
// A [SpanList] records which parts of a log belong together.
package spill

import (
	"os"
	"slices"
	"sort"
)

// Log is an append-only byte store. One goroutine appends; afterwards any number of goroutines may read.
// The zero value writes everything to a file in the default temporary directory.
type Log struct {
	Dir         string // the directory of the temporary file
	MemoryLimit int64  // the maximum number of bytes to keep in memory

	chunks     []chunk
	memorySize int64 // the total size of chunks
	size       int64
	file       *os.File // holds the bytes from offset memorySize on; nil until it is needed
}

// chunk is the data of one Append call that is kept in memory.
type chunk struct {
	offset int64
	data   []byte
}

// Span is a byte range of a [Log] that holds RowCount encoded rows.
type Span struct {
	Offset   int64
	Size     uint32
	RowCount uint32
}

// Append stores a copy of data, and returns its offset in the log.
func (l *Log) Append(data []byte) (offset int64, err error) {
	offset = l.size
	l.size += int64(len(data))
	if l.size <= l.MemoryLimit {
		l.chunks = append(l.chunks, chunk{offset: offset, data: slices.Clone(data)})
		l.memorySize = l.size
		return offset, nil
	}
	if l.file == nil {
		l.file, err = os.CreateTemp(l.Dir, "s3hive-*.spill")
		if err != nil {
			return 0, err
		}
		// If the operating system can unlink an open file, even a killed process leaves no file behind.
		_ = os.Remove(l.file.Name())
	}
	_, err = l.file.Write(data)
	return offset, err
}

// Read returns the bytes of span, which must lie within the data of one Append call. Bytes in the file are read
// into *buffer, which grows as needed, so the result is valid only until *buffer is reused.
func (l *Log) Read(span Span, buffer *[]byte) ([]byte, error) {
	if span.Offset < l.memorySize {
		next := sort.Search(len(l.chunks), func(i int) bool { return l.chunks[i].offset > span.Offset })
		c := l.chunks[next-1]
		return c.data[span.Offset-c.offset:][:span.Size], nil
	}
	*buffer = slices.Grow((*buffer)[:0], int(span.Size))[:span.Size]
	_, err := l.file.ReadAt(*buffer, span.Offset-l.memorySize)
	return *buffer, err
}

// Close deletes the temporary file and resets l to the zero value, including Dir and MemoryLimit.
func (l *Log) Close() {
	if l.file != nil {
		_ = l.file.Close()
		_ = os.Remove(l.file.Name())
	}
	*l = Log{}
}
