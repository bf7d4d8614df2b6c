// Package parquet reads Parquet files through parquet-go, and maps their types to those that Hive and Athena read.
// Call [Open] to read the rows of a file, or [ReadFooter] for only its schema and row count.
package parquet

import (
	"context"
	"iter"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

const (
	remoteBufferSize = 1 << 20
	sampleRowCount   = 1000
)

// Reader implements format.Reader for a Parquet file. Its splits are ranges of zero-based row indexes, and the line
// of a row is its one-based number.
type Reader struct {
	name   string
	file   *parquet.File
	layout format.Layout
	leaves []leafColumn
	// batchLeaves describes the vector into which each element of leaves is decoded.
	batchLeaves []column.Leaf
	cursors     cursorExchange
}

// Open reads the footer of source and returns its reader. name identifies the file in messages.
// The error is a [content.ReadError] if source cannot be read, and bad data if the file is corrupt, has no columns,
// or has a column of an unsupported type.
func Open(ctx context.Context, name string, source content.Content) (r *Reader, err error) {
	r = &Reader{name: name}
	defer recoverAsBadData(name, &err)
	size, _, err := source.Size(ctx, content.UntilEOF)
	if err != nil {
		return r, &content.ReadError{Err: err}
	}
	bufferSize := content.BlockSize
	if source.IsRemote() {
		bufferSize = remoteBufferSize
	}
	r.file, err = parquet.OpenFile(content.ReopeningReader{Context: ctx, Content: source}, size,
		parquet.ReadBufferSize(bufferSize),
		parquet.SkipPageIndex(true),
		parquet.SkipBloomFilters(true),
		parquet.SkipMagicBytes(true))
	if err != nil {
		return r, err
	}
	mapper := schemaMapper{remaining: r.file.Metadata().Schema}
	root, err := mapper.popElement()
	if err != nil || root.NumChildren.V == 0 {
		return r, fault.BadData("%w", format.ErrEmpty).At(name, 0).WithHint("check the program that wrote it")
	}
	for range min(int(root.NumChildren.V), len(mapper.remaining)) {
		field, err := mapper.mapColumn()
		if err != nil {
			return r, newColumnError(field.Name, err).At(name, 0).WithHint("write the file without it")
		}
		r.layout.Header = append(r.layout.Header, field.Name)
		r.layout.Types = append(r.layout.Types, field.Type)
	}
	r.layout.NamedColumnCount = len(r.layout.Header)
	r.leaves = mapper.leaves
	r.applyMetadata()
	return r, nil
}

// GetLayout implements format.Reader.
func (r *Reader) GetLayout() *format.Layout { return &r.layout }

// countRows returns the sum of the row counts of the file's row groups.
func (r *Reader) countRows() (rowCount int64) {
	for _, group := range r.file.RowGroups() {
		rowCount += group.NumRows()
	}
	return rowCount
}

// ListSamples implements format.Reader. It returns one split with the first 1,000 rows.
func (r *Reader) ListSamples(context.Context) ([]format.Split, error) {
	return []format.Split{{End: min(r.countRows(), sampleRowCount) - 1, Line: 1}}, nil
}

// estimateRowSize returns the approximate size in bytes of a decoded row. The sizes in the footer count a dictionary
// value only once, so for a large file it also decodes a sample of the leaves of variable size, and sets their
// bytesPerRow.
func (r *Reader) estimateRowSize(ctx context.Context) int64 {
	const (
		fixedValueSize = 9 // one word and one definition level
		leafOverhead   = 6 // added for each leaf, since the sample omits those of fixed size
	)
	var uncompressedSize int64
	for _, group := range r.file.Metadata().RowGroups {
		uncompressedSize += group.TotalByteSize
	}
	rowCount := r.countRows()
	rowSize := max(uncompressedSize/max(rowCount, 1), fixedValueSize*int64(len(r.leaves)))
	if rowCount <= 10*sampleRowCount {
		return rowSize
	}
	var sample column.Batch
	sample.Reset(r.batchLeaves)
	for i, leaf := range r.batchLeaves {
		if column.UsesBytes(leaf.Type.Kind) || leaf.MaxRep > 0 {
			_ = r.readLeaf(ctx, &sample.Vectors[i], i, 0, sampleRowCount) // Read reports the same error later.
			r.leaves[i].bytesPerRow = len(sample.Vectors[i].Bytes)/sampleRowCount + 1
		}
	}
	return max(rowSize, int64(sample.Size()/sampleRowCount+leafOverhead*len(r.leaves)))
}

// GenerateSplits implements format.Reader. A split may start or end inside a row group.
func (r *Reader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return func(yield func(format.Split, error) bool) {
		totalRows := r.countRows()
		rowSize := r.estimateRowSize(ctx)
		rowsPerSplit := max(options.ComputeBalancedSize(totalRows*rowSize)/rowSize, 1)
		r.cursors.discardCursors() // Reading a sample leaves cursors that no split continues.
		for start := int64(0); start < totalRows; start += rowsPerSplit {
			rowCount := min(rowsPerSplit, totalRows-start)
			split := format.Split{
				Start:         start,
				End:           start + rowCount - 1,
				Line:          start + 1,
				ByteCount:     rowCount * rowSize,
				IsWholeSource: rowCount == totalRows,
			}
			if !yield(split, nil) {
				return
			}
		}
	}
}

// Read implements format.Reader. It decodes only the columns that loader has a field for. If split starts inside a
// row group, Read blocks on each leaf until the Read of the preceding split has finished that leaf, or ctx ends.
func (r *Reader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	batch := loader.ResetTypedBatch(r.batchLeaves)
	batch.RowCount = int(split.End + 1 - split.Start)
	for i, leaf := range r.batchLeaves {
		if loader.GetSourceFields()[leaf.ColumnIndex] == nil {
			continue
		}
		vector := &batch.Vectors[i]
		vector.IsUTC = r.leaves[i].isUTC
		if column.UsesBytes(vector.Type.Kind) {
			vector.Bytes = column.EnsureCapacity(vector.Bytes, batch.RowCount*r.leaves[i].bytesPerRow)
		} else {
			vector.Words = column.EnsureCapacity(vector.Words, batch.RowCount)
		}
		if err := r.readLeaf(ctx, vector, i, split.Start, split.End+1); err != nil {
			return format.Extent{}, err
		}
	}
	return format.Extent{}, loader.LoadTypedBatch(r.layout.Types, split.Line, int(split.ByteCount))
}

// readLeaf appends to vector the levels and values that the leaf at leafIndex has in the rows [start, end).
// If start is inside a row group, it waits for the cursor of the call that ended there. If end is inside one,
// it stores its own cursor for the next call.
func (r *Reader) readLeaf(ctx context.Context, vector *column.Vector, leafIndex int, start, end int64) (err error) {
	defer recoverAsBadData(r.name, &err)
	leaf := &r.leaves[leafIndex]
	if index := leaf.rangeIndex; index != nil {
		for row := start; row < end; row++ {
			vector.Def = append(vector.Def, vector.MaxDef)
			vector.Words = append(vector.Words, uint64(index.Start+row*index.Step))
		}
		return nil
	}
	var groupEnd int64
	for _, group := range r.file.RowGroups() {
		groupStart := groupEnd
		groupEnd += group.NumRows()
		readStart := max(groupStart, start)
		readEnd := min(groupEnd, end)
		if readStart >= readEnd {
			continue
		}
		var cursor *chunkCursor
		if readStart == groupStart {
			cursor = newChunkCursor(leaf, group.ColumnChunks()[leafIndex])
		} else {
			cursor, err = r.cursors.receiveCursor(ctx, cursorPosition{leafIndex, readStart})
			if err != nil {
				return err
			}
		}
		if err := cursor.readRows(vector, int(readEnd-readStart)); err != nil {
			return r.wrapValueError(err, leafIndex, start+1)
		}
		if readEnd == groupEnd {
			cursor.closePages()
		} else {
			r.cursors.sendCursor(cursorPosition{leafIndex, readEnd}, cursor)
		}
	}
	return nil
}
