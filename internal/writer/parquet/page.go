package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/bulk"
)

// A page costs a reader about as much time as 2,000 values, so the pages of consecutive batches are merged up to these
// limits. Larger pages would not fit the reader's CPU cache.
const (
	maxMergedPageSize   = 256 << 10
	maxMergedLevelCount = 128 << 10
)

// minCompressionSize is the number of value bytes that are worth one call of the compressor.
// The encoder buffers up to this many for each column.
const minCompressionSize = 24 << 10

// page is a data page that is encoded but not compressed. The RLE runs of its levels and indexes have no padding,
// so pages can be merged by concatenating each part.
type page struct {
	encoding         format.Encoding
	indexBitWidth    int // 0 unless the page is dictionary-encoded
	levelCount       int // the number of values and NULLs
	nullCount        int
	rep, def, values []byte
}

// openPage is a page into which further pages can be merged.
// Its values are those in compressedSpans, followed by those in page.values.
type openPage struct {
	page
	compressedSpans []span
	flushedSize     int // the size of compressedSpans before compression
}

// clearContents empties p, and keeps the allocated memory.
func (p *openPage) clearContents() {
	*p = openPage{
		page:            page{rep: p.rep[:0], def: p.def[:0], values: p.values[:0]},
		compressedSpans: p.compressedSpans[:0],
	}
}

// addPage merges next into the open page of chunk. It first finishes that page if it is full or incompatible.
// It keeps no reference to the memory of next.
func (e *Encoder) addPage(chunk *columnChunk, next *page) {
	open := &chunk.openPage
	isLarge := len(next.values) >= minCompressionSize
	isIncremental := e.codec.appendContinuation != nil
	isBoolean := chunk.Type == format.Boolean
	hasPaddingBits := isBoolean && (open.levelCount-open.nullCount)%8 != 0
	isFull := open.flushedSize+len(next.values) > maxMergedPageSize || open.levelCount >= maxMergedLevelCount ||
		isLarge && !isIncremental
	if hasPaddingBits || isFull || next.encoding != open.encoding || next.indexBitWidth != open.indexBitWidth {
		e.finishPage(chunk)
	}

	open.encoding = next.encoding
	open.indexBitWidth = next.indexBitWidth
	open.levelCount += next.levelCount
	open.nullCount += next.nullCount
	open.rep = append(open.rep, next.rep...)
	open.def = append(open.def, next.def...)
	switch {
	case isIncremental && (isLarge || next.indexBitWidth > 0 || isBoolean):
		// Buffering does not improve the compression of indexes and booleans.
		e.flushValues(open, next.values)
	case isLarge:
		// Borrow the values instead of copying them, which would leave a large buffer with the column.
		buffer := open.values
		open.values = next.values
		e.finishPage(chunk)
		open.values = buffer
	default:
		e.bufferValues(chunk, next.values)
	}
}

// bufferValues copies encoded values to the open page of chunk, and compresses the buffered ones once they reach
// minCompressionSize.
func (e *Encoder) bufferValues(chunk *columnChunk, values []byte) {
	open := &chunk.openPage
	if len(open.values) == 0 {
		// Allocate once, because growing the buffer gradually would produce as much garbage as its final size.
		open.values = bulk.Grow(&e.arena, open.values, min(8*len(values), minCompressionSize+len(values)))
	}
	open.values = append(open.values, values...)
	if len(open.values) < minCompressionSize {
		return
	}
	if e.codec.appendContinuation == nil {
		e.finishPage(chunk)
	} else {
		e.flushValues(open, nil)
	}
}

// flushValues compresses the buffered values of p and then extraValues into the store, and leaves p open.
// The codec must support continuations.
func (e *Encoder) flushValues(p *openPage, extraValues []byte) {
	start := e.store.getSize()
	e.store.data = e.codec.appendContinuation(e.store.data, p.values)
	e.store.data = e.codec.appendContinuation(e.store.data, extraValues)
	p.compressedSpans = append(p.compressedSpans, span{start, e.store.getSize()})
	p.flushedSize += len(p.values) + len(extraValues)
	p.values = p.values[:0]
}

// finishPage writes the open page of chunk to the store, and empties it. It does nothing if that page is empty.
func (e *Encoder) finishPage(chunk *columnChunk) {
	p := &chunk.openPage
	if p.levelCount == 0 {
		return
	}
	levels := e.levelsBuffer[:0]
	for _, encoded := range [...][]byte{p.rep, p.def} {
		if len(encoded) > 0 {
			levels = binary.LittleEndian.AppendUint32(levels, uint32(len(encoded)))
			levels = append(levels, encoded...)
		}
	}
	if p.indexBitWidth > 0 {
		levels = append(levels, byte(p.indexBitWidth))
	}
	chunk.spans = e.writePage(chunk.spans, chunk, levels, p, format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues:               int32(p.levelCount),
			Encoding:                p.encoding,
			DefinitionLevelEncoding: format.RLE,
			RepetitionLevelEncoding: format.RLE,
			Statistics:              format.Statistics{NullCount: int64(p.nullCount)},
		}),
	})
	e.levelsBuffer = levels
	p.clearContents()
}

// writeDictionaryPage writes the dictionary of chunk to the store, and appends the spans of that page to spans.
// It also adds the dictionary's minimum and maximum to chunk.bounds.
func (e *Encoder) writeDictionaryPage(spans []span, chunk *columnChunk) []span {
	entries := chunk.dictionary.getEntries(chunk.bounds)
	entryCount := len(chunk.dictionary.keys)
	chunk.bounds.appendBounds(entries)
	values := entries.consumePlain(&e.valuesBuffer, entryCount, true)
	return e.writePage(spans, chunk, nil, &openPage{page: page{values: values}}, format.PageHeader{
		Type: format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{
			NumValues: int32(entryCount),
			Encoding:  dictionaryEncoding,
		}),
	})
}

// writePage compresses levels and the buffered values of p into the store, followed by header with its sizes filled
// in. levels is everything that precedes the values. It adds the page's sizes to the totals of chunk, and appends
// the page's spans to spans in file order, with the header first.
func (e *Encoder) writePage(
	spans []span, chunk *columnChunk, levels []byte, p *openPage, header format.PageHeader,
) []span {
	if len(p.compressedSpans) > 0 {
		// The buffered values must follow the compressed ones, so they cannot be in the start of the page.
		e.flushValues(p, nil)
	}
	uncompressedSize := len(levels) + p.flushedSize + len(p.values)
	start := e.store.getSize()
	data, err := e.codec.appendStart(e.store.data, uncompressedSize, levels, p.values)
	e.recordError(err)
	e.store.data = data
	headerStart := e.store.getSize()

	header.UncompressedPageSize = int32(uncompressedSize)
	header.CompressedPageSize = int32(headerStart - start)
	for _, continuation := range p.compressedSpans {
		header.CompressedPageSize += int32(continuation.end - continuation.start)
	}
	e.headerBuffer.Reset()
	e.recordError(e.headerEncoder.Encode(&header))
	e.store.data = append(e.store.data, e.headerBuffer.Bytes()...)

	chunk.TotalUncompressedSize += int64(e.headerBuffer.Len() + uncompressedSize)
	chunk.TotalCompressedSize += int64(e.headerBuffer.Len()) + int64(header.CompressedPageSize)
	spans = append(spans, span{headerStart, e.store.getSize()}, span{start, headerStart})
	return append(spans, p.compressedSpans...)
}
