package writer

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"

	"github.com/klauspost/compress/gzip"

	"github.com/s3hive/s3hive/internal/bulk"
	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/spill"
	parquetwriter "github.com/s3hive/s3hive/internal/writer/parquet"
)

// Part is an encoded batch: a Parquet row group, lines of text, or serialized rows that are grouped by partition.
type Part struct {
	data     []byte // the text, the serialized rows, or the buffer of rowGroup
	rowCount int
	rowGroup parquetwriter.RowGroup
	runs     []Run

	// These are set only for serialized rows, which have no runs.
	segments       []partitionSegment
	lastSourceName string
}

// RowCount returns the number of rows in the part.
func (p *Part) RowCount() int { return p.rowCount }

// getEncodedSize returns the number of bytes that the part adds to a file.
func (p *Part) getEncodedSize() int64 {
	return cmp.Or(p.rowGroup.Metadata.TotalCompressedSize, int64(len(p.data)))
}

// Encoder holds the memory that one goroutine reuses to encode parts. The zero value is ready to use.
type Encoder struct {
	parquet    *parquetwriter.Encoder
	gzip       *gzip.Writer
	textBuffer []byte // the text before compression

	classifier rowClassifier
	scatterer  column.Scatterer
}

// IsStreaming reports whether the rows of a part can be encoded incrementally, while they are loaded.
// Otherwise they must all be in the batch that is passed to [Output.EncodePart].
func (o *Output) IsStreaming() bool {
	return o.options.Encoding == Parquet && len(o.options.PartitionBy) == 0 && !o.options.EnableChecksums
}

// BeginPart starts a part for about inputSize bytes of input, if the output is streaming, and otherwise returns nil.
// The returned function encodes rows ahead of [Output.EncodePart]; its parameters are those of
// [parquetwriter.Encoder.AddBatch]. overflow is emptied, and then receives the pages that do not fit in memory,
// so the caller must keep it open until the part is written.
func (o *Output) BeginPart(e *Encoder, inputSize int64, overflow *spill.Log) func(*column.Batch, float64) {
	if !o.IsStreaming() {
		return nil
	}
	overflow.Close() // It is not empty if this input is being converted again.
	overflow.Dir = o.tempDir
	o.beginRowGroup(e, int(min(inputSize, parquetwriter.MaxBufferSize)), overflow)
	return e.parquet.AddBatch
}

// EncodePart returns the part for batch, whose rows came from sources. If the output is streaming, the part starts
// with the rows that e received since [Output.BeginPart]. If it only computes checksums, the part is empty.
// A value that the output cannot represent gives an [UnsupportedValueError].
func (o *Output) EncodePart(e *Encoder, batch *column.Batch, sources SourceRanges) (Part, error) {
	if o.isChecksumOnly {
		return Part{}, nil
	}
	if o.partitioner != nil {
		return o.partitioner.splitBatch(o.acquireBuffer(0), e, sources, batch)
	}
	return o.encodeBatch(e, batch, sources.buildRuns())
}

// encodeBatch encodes batch in the file format, and returns it as a part with the given runs.
func (o *Output) encodeBatch(e *Encoder, batch *column.Batch, runs []Run) (part Part, err error) {
	if o.textEncoder == nil {
		part, err = o.encodeRowGroup(e, batch)
	} else {
		part, err = o.encodeText(e, batch)
	}
	part.runs = runs
	return part, err
}

// encodeRowGroup encodes batch as a Parquet row group or, if the output is streaming, as the end of the open one.
func (o *Output) encodeRowGroup(e *Encoder, batch *column.Batch) (Part, error) {
	if !o.IsStreaming() {
		o.beginRowGroup(e, batch.Size(), nil)
	}
	e.parquet.AddBatch(batch, 1)
	group, err := e.parquet.FinishRowGroup()
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError {
		err = WrapTempFileError(err)
	}
	return Part{data: group.GetBuffer(), rowCount: int(group.Metadata.NumRows), rowGroup: group}, err
}

// beginRowGroup starts a row group in e.parquet, which it creates if needed. bufferSize is the expected size of the
// pages, and overflow, which may be nil, receives those that do not fit in memory.
func (o *Output) beginRowGroup(e *Encoder, bufferSize int, overflow *spill.Log) {
	if e.parquet == nil {
		e.parquet = parquetwriter.NewEncoder(o.getParquetOptions())
	}
	e.parquet.BeginRowGroup(o.acquireBuffer(bufferSize), overflow)
}

func (o *Output) getParquetOptions() parquetwriter.Options {
	return parquetwriter.Options{Compression: o.options.Compression, Int96: o.options.Timestamps == "int96"}
}

// encodeText encodes batch as lines of text, and compresses them if the options specify gzip.
func (o *Output) encodeText(e *Encoder, batch *column.Batch) (part Part, err error) {
	part.rowCount = batch.RowCount
	buffer := o.acquireBuffer(batch.Size())
	if o.options.Compression != "gzip" {
		part.data, err = o.textEncoder.AppendRows(buffer[:0], batch)
		if err != nil {
			return part, UnsupportedValueError{err}
		}
		return part, nil
	}
	e.textBuffer, err = o.textEncoder.AppendRows(e.textBuffer[:0], batch)
	if err != nil {
		return part, UnsupportedValueError{err}
	}
	part.data, err = e.compressGzip(buffer, e.textBuffer)
	return part, err
}

// compressGzip overwrites dst with text as one gzip member, and returns it.
// Every engine reads concatenated members as one file.
func (e *Encoder) compressGzip(dst, text []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst[:0])
	if e.gzip == nil {
		e.gzip = gzip.NewWriter(nil)
	}
	e.gzip.Reset(out)
	_, err := e.gzip.Write(text)
	err = errors.Join(err, e.gzip.Close())
	return out.Bytes(), err
}

// acquireBuffer returns a released buffer of any length and capacity or, if there is none, a new one with the given
// capacity.
func (o *Output) acquireBuffer(capacity int) []byte {
	select {
	case buffer := <-o.freeBuffers:
		return buffer
	default:
		return bulk.Make(capacity)
	}
}

// releaseBuffer makes buffer available to acquireBuffer, or drops it if the free list is full.
func (o *Output) releaseBuffer(buffer []byte) {
	select {
	case o.freeBuffers <- buffer:
	default:
	}
}
