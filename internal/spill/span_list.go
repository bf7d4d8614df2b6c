package spill

import (
	"encoding/binary"
	"slices"
)

const (
	// encodedSpanSize is the size of a span's Offset, Size and RowCount in little-endian order.
	encodedSpanSize = 8 + 4 + 4
	// pageSize is how many bytes of encoded spans a SpanList appends to the log at once.
	pageSize = 64 * encodedSpanSize
)

// SpanList is an ordered list of spans. It stores all but the last few in the log itself, because shuffled input
// gives every partition one span for each input range. The zero value is an empty list.
type SpanList struct {
	pageOffsets []int64 // the offsets of the full pages in the log
	lastPage    []byte  // the encoded spans that do not fill a page yet
}

// Add appends span to the list, and may write to log. Every call on one list must pass the same log.
func (l *SpanList) Add(log *Log, span Span) error {
	l.lastPage = binary.LittleEndian.AppendUint64(l.lastPage, uint64(span.Offset))
	l.lastPage = binary.LittleEndian.AppendUint32(l.lastPage, span.Size)
	l.lastPage = binary.LittleEndian.AppendUint32(l.lastPage, span.RowCount)
	if len(l.lastPage) < pageSize {
		return nil
	}
	offset, err := log.Append(l.lastPage)
	l.pageOffsets = append(l.pageOffsets, offset)
	l.lastPage = l.lastPage[:0]
	return err
}

// ReadSpans returns all spans in the order in which they were added. log is the one that was passed to Add.
func (l *SpanList) ReadSpans(log *Log) ([]Span, error) {
	spans := make([]Span, 0, (len(l.pageOffsets)*pageSize+len(l.lastPage))/encodedSpanSize)
	var buffer []byte
	for _, offset := range l.pageOffsets {
		page, err := log.Read(Span{Offset: offset, Size: pageSize}, &buffer)
		if err != nil {
			return nil, err
		}
		spans = decodeSpans(spans, page)
	}
	return decodeSpans(spans, l.lastPage), nil
}

// decodeSpans appends the spans that are encoded in page to dst.
func decodeSpans(dst []Span, page []byte) []Span {
	for encoded := range slices.Chunk(page, encodedSpanSize) {
		dst = append(dst, Span{
			Offset:   int64(binary.LittleEndian.Uint64(encoded)),
			Size:     binary.LittleEndian.Uint32(encoded[8:]),
			RowCount: binary.LittleEndian.Uint32(encoded[12:]),
		})
	}
	return dst
}
