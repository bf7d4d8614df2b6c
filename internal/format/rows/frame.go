package rows

import (
	"encoding/binary"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
)

// A frame is a serialized batch of rows. Its header has the size of the whole frame and the row count. Each vector
// follows: the lengths of Def, Words and Bytes, the value of MaxValueSize, and then Def, Rep, Words and Bytes themselves.
// Every count is a little-endian uint32.
//
// The ledger identifies pushed rows by the hash of their frames, so this layout and the values of frameSize and runRows
// are part of its stored format. If one changes, rows that were already pushed are added a second time.
const (
	// frameSize is the size of the buffered levels and values at which a frame ends.
	frameSize = 192 << 10
	// runRows is the number of rows in a run. A frame ends with each run, so runs can be shredded independently.
	runRows = 2048

	frameHeaderSize = 2 * countSize
	countSize       = 4
	wordSize        = 8
)

// appendFrame appends to dst the frame of vectors, which hold rowCount rows.
func appendFrame(dst []byte, rowCount int, vectors []*column.Vector) []byte {
	start := len(dst)
	dst = binary.LittleEndian.AppendUint32(dst, 0) // The size is set below.
	dst = binary.LittleEndian.AppendUint32(dst, uint32(rowCount))
	for _, v := range vectors {
		for _, count := range [...]int{len(v.Def), len(v.Words), len(v.Bytes), v.MaxValueSize} {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(count))
		}
		for _, section := range [...][]byte{v.Def, v.Rep, column.WordsAsBytes(v.Words), v.Bytes} {
			dst = append(dst, section...)
		}
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start))
	return dst
}

// parseFrameHeader returns the size, including the header, and the row count of the frame that starts at frame[0].
func parseFrameHeader(frame []byte) (size int64, rowCount int) {
	return int64(binary.LittleEndian.Uint32(frame)), int(binary.LittleEndian.Uint32(frame[countSize:]))
}

// decodeFrameBody copies the levels and values of body, which is a frame without its header, into vectors.
// The vectors must be empty and have the leaves with which the frame was written.
func decodeFrameBody(vectors []column.Vector, body []byte) {
	readBytes := func(size int) []byte {
		section := body[:size]
		body = body[size:]
		return section
	}
	readCount := func() int { return int(binary.LittleEndian.Uint32(readBytes(countSize))) }
	for i := range vectors {
		v := &vectors[i]
		levelCount := readCount()
		wordCount := readCount()
		byteCount := readCount()
		v.MaxValueSize = readCount()
		v.Def = append(v.Def, readBytes(levelCount)...)
		if v.MaxRep > 0 {
			v.Rep = append(v.Rep, readBytes(levelCount)...)
		}
		v.Words = slices.Grow(v.Words, wordCount)[:wordCount]
		copy(column.WordsAsBytes(v.Words), readBytes(wordSize*wordCount))
		v.Bytes = append(v.Bytes, readBytes(byteCount)...)
	}
}
