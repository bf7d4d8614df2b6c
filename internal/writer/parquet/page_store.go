package parquet

import "github.com/s3hive/s3hive/internal/spill"

// A row group keeps up to maxResidentSize bytes of pages in memory. It keeps fewer, down to minResidentSize, if its
// pages and dictionaries together would exceed maxRowGroupMemory.
const (
	minResidentSize   = 4 << 20
	maxResidentSize   = 32 << 20
	maxRowGroupMemory = 52 << 20
)

// MaxBufferSize is the largest useful capacity of the buffer for a row group that has an overflow log.
// It holds the pages that stay in memory, and those of one more typical vector.
const MaxBufferSize = maxResidentSize + maxPageSize

// minSpillSize is the number of bytes that are written to the overflow log at once. They are still in the CPU cache.
const minSpillSize = 256 << 10

// span is a range of offsets in a pageStore.
type span struct{ start, end int }

// pageStore holds the bytes of a row group in the order in which they were produced. The first residentSize bytes
// are at the start of data, the next spilledSize bytes are in overflow, and the others are at the end of data.
type pageStore struct {
	data         []byte
	overflow     *spill.Log // nil keeps all bytes in memory
	residentSize int        // 0 until the memory limit is reached
	spilledSize  int
}

// getSize returns the number of bytes in memory and in the overflow log, which is the offset of the next byte.
func (s *pageStore) getSize() int { return len(s.data) + s.spilledSize }

// spillExcess moves the bytes beyond the memory limit to the overflow log, once there are minSpillSize of them.
// dictionaryMemory is the size of the row group's dictionaries, which lowers that limit.
// It must be called only between spans, so that no span is partly in memory and partly in the log.
func (s *pageStore) spillExcess(dictionaryMemory int) error {
	limit := min(max(maxRowGroupMemory-dictionaryMemory, minResidentSize), maxResidentSize)
	if s.overflow != nil && s.residentSize == 0 && len(s.data) > limit {
		s.residentSize = len(s.data)
	}
	if s.residentSize == 0 || len(s.data) < s.residentSize+minSpillSize {
		return nil
	}
	excess := s.data[s.residentSize:]
	_, err := s.overflow.Append(excess)
	s.spilledSize += len(excess)
	s.data = s.data[:s.residentSize]
	return err
}

// readSpan returns the bytes of part. Spilled bytes are read into *buffer, and are valid until it is reused.
func (s *pageStore) readSpan(part span, buffer *[]byte) ([]byte, error) {
	switch {
	case part.start < s.residentSize:
		return s.data[part.start:part.end], nil
	case part.start < s.residentSize+s.spilledSize:
		spilled := spill.Span{Offset: int64(part.start - s.residentSize), Size: uint32(part.end - part.start)}
		return s.overflow.Read(spilled, buffer)
	default:
		return s.data[part.start-s.spilledSize : part.end-s.spilledSize], nil
	}
}
