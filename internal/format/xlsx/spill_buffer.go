package xlsx

import (
	"bufio"
	"os"
	"slices"
)

// spillBuffer is an append-only byte sequence with random access.
// It keeps the first memoryLimit bytes in memory, and the rest in a temporary file in tempDir.
type spillBuffer struct {
	tempDir     string
	memoryLimit int

	memory     []byte
	file       *os.File // It is nil until memory is full.
	fileWriter *bufio.Writer
}

// appendBytes appends data to b. It creates the temporary file when the memory limit is first exceeded.
func (b *spillBuffer) appendBytes(data []byte) error {
	memorySize := min(len(data), b.memoryLimit-len(b.memory))
	b.memory = append(b.memory, data[:memorySize]...)
	if memorySize == len(data) {
		return nil
	}
	if b.file == nil {
		file, err := os.CreateTemp(b.tempDir, "strings-")
		if err != nil {
			return err
		}
		b.file = file
		b.fileWriter = bufio.NewWriterSize(file, blockSize)
	}
	_, err := b.fileWriter.Write(data[memorySize:])
	return err
}

// readRange appends to dst the size bytes of b that start at offset. The range must lie within b.
func (b *spillBuffer) readRange(dst []byte, offset int64, size int) ([]byte, error) {
	memorySize := int64(len(b.memory))
	if offset < memorySize {
		chunk := b.memory[offset:min(offset+int64(size), memorySize)]
		dst = append(dst, chunk...)
		offset += int64(len(chunk))
		size -= len(chunk)
	}
	if size == 0 {
		return dst, nil
	}
	if err := b.fileWriter.Flush(); err != nil {
		return dst, err
	}
	dst = slices.Grow(dst, size)[:len(dst)+size]
	_, err := b.file.ReadAt(dst[len(dst)-size:], offset-memorySize)
	return dst, err
}

// Close deletes the temporary file, if there is one.
func (b *spillBuffer) Close() {
	if b.file != nil {
		b.file.Close()
		os.Remove(b.file.Name())
	}
}
