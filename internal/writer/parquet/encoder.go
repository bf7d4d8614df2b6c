// Package parquet encodes column batches as Parquet. Call [NewEncoder] on each goroutine that encodes row groups.
// To assemble a file, write [Magic] and the row groups, add each row group to a [Footer], and write that last.
package parquet

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/bulk"
	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/spill"
)

// maxPageSize is the approximate limit of a page's values, in bytes before compression. A larger vector is split.
const maxPageSize = 2 << 20

// noDictionaryOffset is the dictionary offset of a chunk without a dictionary, until Footer.AddRowGroup replaces it.
// Zero cannot mean that, because it is a valid offset within a row group.
const noDictionaryOffset = -1

// dictionaryEncoding is the name of the encoding in version 1 pages, and the only one that old readers know.
const dictionaryEncoding = format.PlainDictionary //nolint:staticcheck // See above.

// Options are the settings that all row groups of a file share.
type Options struct {
	Compression string // "snappy", "zstd", "gzip" or "none"
	Int96       bool   // store timestamps as INT96, which Hive 2 requires, instead of INT64 microseconds
}

// Encoder encodes batches as row groups. It compresses each batch immediately, so a row group takes at most its
// compressed size in memory, and a batch can be small enough for the CPU cache. It is not safe for concurrent use.
type Encoder struct {
	options       Options
	codec         codec
	headerBuffer  bytes.Buffer
	headerEncoder *thrift.Encoder // writes page headers to headerBuffer

	// The state of the current row group.
	store    pageStore
	rowCount int64
	chunks   []columnChunk
	err      error // the first error, which FinishRowGroup returns

	// Memory that is reused.
	arena            bulk.Arena
	freeDictionaries []dictionary // empty ones that a column rejected, for the next column to try
	indexes          []int32
	repBuffer        []byte
	defBuffer        []byte
	valuesBuffer     []byte
	levelsBuffer     []byte
}

// columnChunk is the state of one leaf column in the current row group.
type columnChunk struct {
	format.ColumnMetaData
	bounds     valueList // the minimum and the maximum of each batch that is not dictionary-encoded
	spans      []span    // the finished data pages, in file order
	openPage   openPage
	nullCount  int64
	dictionary dictionary
	isPlain    bool // further batches are not dictionary-encoded
}

// NewEncoder returns an encoder with the given options. Call [Encoder.BeginRowGroup] first.
func NewEncoder(options Options) *Encoder {
	e := &Encoder{options: options, codec: newCodec(options.Compression)}
	e.headerEncoder = thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&e.headerBuffer))
	return e
}

// BeginRowGroup starts a row group in the memory of buffer, which it overwrites and grows as needed.
// Pages beyond the memory limit go to overflow, which must be empty. If overflow is nil, all stay in memory.
func (e *Encoder) BeginRowGroup(buffer []byte, overflow *spill.Log) {
	// appendSnappyElements needs these leading bytes, which belong to no span.
	buffer = slices.Grow(buffer[:0], snappyPrefixSize)[:snappyPrefixSize]
	e.store = pageStore{data: buffer, overflow: overflow}
	e.rowCount = 0
	e.err = nil
}

// AddBatch appends the rows of batch to the row group. growthFactor is the expected final row count of the group,
// divided by its row count including batch; it determines whether a dictionary is worthwhile.
// [Encoder.FinishRowGroup] returns any error.
func (e *Encoder) AddBatch(batch *column.Batch, growthFactor float64) {
	if e.rowCount == 0 {
		e.resetChunks(batch)
	}
	e.rowCount += int64(batch.RowCount)
	if batch.RowCount <= 0 {
		return
	}
	dictionaryMemory := e.sumDictionaryMemory()
	for i := range batch.Vectors {
		e.addVector(&e.chunks[i], &batch.Vectors[i], growthFactor)
		e.recordError(e.store.spillExcess(dictionaryMemory))
	}
}

// FinishRowGroup writes the remaining pages, and returns the row group or the first error since it began.
// [Encoder.AddBatch] must have been called at least once, if only with an empty batch.
func (e *Encoder) FinishRowGroup() (RowGroup, error) {
	dictionaryMemory := e.sumDictionaryMemory()
	metadata := format.RowGroup{NumRows: e.rowCount, Columns: make([]format.ColumnChunk, len(e.chunks))}
	var spans []span
	for i := range e.chunks {
		chunk := &e.chunks[i]
		e.finishPage(chunk)
		chunkOffset := metadata.TotalCompressedSize
		chunk.DictionaryPageOffset = noDictionaryOffset
		chunk.DataPageOffset = chunkOffset
		if chunk.dictionary.valueCount > 0 {
			dataPagesSize := chunk.TotalCompressedSize
			spans = e.writeDictionaryPage(spans, chunk)
			chunk.DictionaryPageOffset = chunkOffset
			chunk.DataPageOffset += chunk.TotalCompressedSize - dataPagesSize
		}
		spans = append(spans, chunk.spans...)

		chunk.Statistics = chunk.bounds.computeStatistics(chunk.nullCount)
		chunk.Encoding = append(chunk.Encoding, format.RLE) // the encoding of the levels
		metadata.Columns[i].MetaData = chunk.ColumnMetaData
		metadata.TotalByteSize += chunk.TotalUncompressedSize
		metadata.TotalCompressedSize += chunk.TotalCompressedSize
		e.recordError(e.store.spillExcess(dictionaryMemory))
	}
	group := RowGroup{Metadata: metadata, store: e.store, spans: spans}
	e.store = pageStore{}
	if e.err != nil {
		return group, fmt.Errorf("encode a Parquet row group: %w", e.err)
	}
	return group, nil
}

// recordError keeps err, which may be nil, unless the row group already has an error.
func (e *Encoder) recordError(err error) {
	if e.err == nil {
		e.err = err
	}
}

// sumDictionaryMemory returns the number of bytes that the dictionaries of all chunks have allocated.
func (e *Encoder) sumDictionaryMemory() (size int) {
	for i := range e.chunks {
		size += e.chunks[i].dictionary.getMemorySize()
	}
	return size
}

// resetChunks prepares an empty chunk for each vector of batch, in the memory of the previous row group's chunks.
func (e *Encoder) resetChunks(batch *column.Batch) {
	if len(e.chunks) != len(batch.Vectors) {
		e.chunks = make([]columnChunk, len(batch.Vectors))
	}
	for i := range e.chunks {
		chunk := &e.chunks[i]
		v := &batch.Vectors[i]
		physicalType := e.options.getPhysicalType(v.Type.Kind)
		chunk.ColumnMetaData = format.ColumnMetaData{Type: physicalType, PathInSchema: v.Path, Codec: e.codec.id}
		chunk.bounds = valueList{
			physicalType: physicalType,
			logicalType:  v.Type,
			words:        chunk.bounds.words[:0],
			bytes:        chunk.bounds.bytes[:0],
		}
		chunk.spans = chunk.spans[:0]
		chunk.nullCount = 0
		chunk.isPlain = physicalType == format.Boolean
		chunk.dictionary.clearEntries()
		chunk.openPage.clearContents()
	}
}

// addVector encodes the levels and values of v, with the chunk's dictionary if possible, and adds them to the pages
// of chunk. growthFactor is the argument of AddBatch.
func (e *Encoder) addVector(chunk *columnChunk, v *column.Vector, growthFactor float64) {
	valueCount := v.CountNonNull(v.Def)
	if len(v.Bytes) > 0 {
		v.Bytes = slices.Grow(v.Bytes, keySize) // dictionary.addByteArrays reads past the last value
	}
	values := valueList{physicalType: chunk.Type, logicalType: v.Type, words: v.Words, bytes: v.Bytes}
	chunk.NumValues += int64(len(v.Def))
	chunk.nullCount += int64(len(v.Def) - valueCount)

	var indexes []int32
	if !chunk.isPlain && valueCount > 0 {
		indexes = e.indexValues(chunk, values, valueCount, growthFactor)
	}
	encoding := dictionaryEncoding
	encodedSize := 2 * valueCount // An index has at most 16 bits.
	if indexes == nil {
		encodedSize = len(v.Bytes) + 8*len(v.Words)
		chunk.bounds.appendBounds(values)
		// Some readers reject a dictionary-encoded page after a PLAIN one, even if that has only NULLs.
		// So a vector of NULLs stays dictionary-encoded as long as the dictionary is in use.
		if keepsDictionary := valueCount == 0 && !chunk.isPlain && chunk.dictionary.valueCount > 0; !keepsDictionary {
			encoding = format.Plain
			chunk.isPlain = true
		}
	}
	if !slices.Contains(chunk.Encoding, encoding) {
		chunk.Encoding = append(chunk.Encoding, encoding)
	}

	pageCount := encodedSize/maxPageSize + 1
	levelsPerPage := len(v.Def)/pageCount + 1
	remainingCount := valueCount
	for start := 0; start < len(v.Def); {
		end := min(start+levelsPerPage, len(v.Def))
		for end < len(v.Rep) && v.Rep[end] != 0 { // A page must end at the end of a row.
			end++
		}
		pageValueCount := remainingCount
		if end < len(v.Def) {
			pageValueCount = v.CountNonNull(v.Def[start:end])
		}
		remainingCount -= pageValueCount

		next := page{encoding: encoding, levelCount: end - start, nullCount: end - start - pageValueCount}
		if v.MaxRep > 0 {
			next.rep = e.encodeLevels(&e.repBuffer, v.Rep[start:end], v.MaxRep)
		}
		next.def = e.encodeLevels(&e.defBuffer, v.Def[start:end], v.MaxDef)
		if encoding == format.Plain {
			next.values = values.consumePlain(&e.valuesBuffer, pageValueCount, remainingCount == 0)
		} else {
			next.indexBitWidth = max(bits.Len(uint(len(chunk.dictionary.keys)-1)), 1)
			next.values = e.encodeIndexes(indexes[:pageValueCount], next.indexBitWidth)
			indexes = indexes[pageValueCount:]
		}
		e.addPage(chunk, &next)
		start = end
	}
}

// indexValues adds the count values to the dictionary of chunk, updates chunk.isPlain, and returns their indexes,
// which are valid until the next call. It returns nil if the dictionary rejects the values.
func (e *Encoder) indexValues(chunk *columnChunk, values valueList, count int, growthFactor float64) []int32 {
	if last := len(e.freeDictionaries) - 1; last >= 0 && chunk.dictionary.slots == nil {
		chunk.dictionary = e.freeDictionaries[last]
		e.freeDictionaries = e.freeDictionaries[:last]
	}
	e.indexes = slices.Grow(e.indexes[:0], count)[:count]
	expectedTotal := int(growthFactor * float64(chunk.NumValues-chunk.nullCount))
	isIndexed, isFull := chunk.dictionary.addValues(&e.arena, values, e.indexes, expectedTotal)
	chunk.isPlain = isFull
	if isIndexed {
		return e.indexes
	}
	if chunk.dictionary.valueCount == 0 {
		e.freeDictionaries = append(e.freeDictionaries, chunk.dictionary)
		chunk.dictionary = dictionary{}
	}
	return nil
}

// encodeLevels overwrites *buffer with the RLE encoding of levels, which are at most maxLevel, and returns it.
func (e *Encoder) encodeLevels(buffer *[]byte, levels []uint8, maxLevel uint8) []byte {
	encoded, err := (&rle.Encoding{BitWidth: bits.Len8(maxLevel)}).EncodeLevels(*buffer, levels)
	e.recordError(err)
	*buffer = encoded
	return encoded
}

// encodeIndexes overwrites e.valuesBuffer with the RLE encoding of dictionary indexes, and returns it.
func (e *Encoder) encodeIndexes(indexes []int32, bitWidth int) []byte {
	encoded, err := (&rle.Encoding{BitWidth: bitWidth}).EncodeInt32(e.valuesBuffer, indexes)
	e.recordError(err)
	e.valuesBuffer = encoded
	return encoded
}
