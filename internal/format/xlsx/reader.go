package xlsx

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/internal/value"
)

// blockSize is small enough for a block of rows to stay in the CPU cache.
const blockSize = 200 << 10

// Reader is the [format.Reader] of one sheet. Its splits are byte ranges of the temporary file that [Open] wrote,
// and its line numbers are the sheet's row numbers.
type Reader struct {
	rows               rowFile
	dataStart, dataEnd int64 // They are the offsets of the data rows in rows, without the header and the footer.
	rowCount           int64 // It includes the header.
	firstColumn        int   // It is the 0-based index of the table's leftmost column.
	layout             format.Layout
	totalLabel         string // It is the cell of the last row that denotes a total, or "".
}

var _ format.Reader = (*Reader)(nil)

// GetLayout implements format.Reader.
func (r *Reader) GetLayout() *format.Layout { return &r.layout }

// Total returns the label of the last row if it denotes a total, and the number of footer rows, which is then 1.
// Otherwise it returns "" and 0.
func (r *Reader) Total() (label string, rowCount int) {
	if r.totalLabel == "" {
		return "", 0
	}
	return strings.TrimSpace(r.totalLabel), 1
}

// estimateRowSize returns the number of bytes that row counts for in a block or a split.
// It adds one for each column, because the NULLs of missing cells take memory too.
func (r *Reader) estimateRowSize(row *sheetRow) int64 {
	return row.getEncodedSize() + int64(len(r.layout.Header))
}

// estimateTableSize returns about the sum of estimateRowSize over all rows.
func (r *Reader) estimateTableSize() int64 {
	return r.dataEnd - r.dataStart + r.rowCount*int64(len(r.layout.Header))
}

// ListSamples implements format.Reader.
func (r *Reader) ListSamples(ctx context.Context) ([]format.Split, error) {
	const (
		sampleSize  = 64 << 10
		sampleCount = 8
	)
	var samples []format.Split
	var position, nextSamplePosition int64
	for split, err := range r.GenerateSplits(ctx, format.SplitOptions{Size: sampleSize}) {
		if err != nil {
			return nil, err
		}
		if position >= nextSamplePosition {
			samples = append(samples, split)
			nextSamplePosition = position + r.estimateTableSize()/sampleCount
		}
		position += split.ByteCount
	}
	return samples, nil
}

// GenerateSplits implements format.Reader. Each split starts exactly at a row.
func (r *Reader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return func(yield func(format.Split, error) bool) {
		splitSize := max(options.ComputeBalancedSize(r.estimateTableSize()), 1)
		split := format.Split{Start: r.dataStart, End: r.dataStart, Line: r.layout.HeaderLine + 1, IsWholeSource: true}
		isStopped := false
		err := r.rows.forEachRow(ctx, r.dataStart, r.dataEnd, func(row *sheetRow) bool {
			if split.ByteCount >= splitSize {
				split.IsWholeSource = false
				isStopped = !yield(split, nil)
				split = format.Split{Start: row.offset, Line: int64(row.line)}
			}
			split.End = row.offset
			split.ByteCount += r.estimateRowSize(row)
			return !isStopped
		})
		if !isStopped {
			yield(split, err)
		}
	}
}

// Read implements format.Reader.
func (r *Reader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	extent := format.Extent{Start: split.Start, End: split.Start}
	block := &rowBlock{firstColumn: r.firstColumn, columns: make([][]load.Span, len(r.layout.Header))}
	var estimatedSize int64
	loadBlock := func() error {
		block.text = slices.Grow(block.text, value.Padding)
		err := loader.LoadBlock(block, loader.GetSourceFields(), int(estimatedSize))
		block.clearRows()
		estimatedSize = 0
		return err
	}

	var loadErr error
	err := r.rows.forEachRow(ctx, split.Start, min(split.End+1, r.dataEnd), func(row *sheetRow) bool {
		if row.offset > r.dataStart { // Empty rows before the first data row are not reported.
			for line := row.line - row.emptyRowsAbove; line < row.line; line++ {
				loader.SkipEmptyRow(int64(line))
			}
		}
		extent.End = row.offset + row.getEncodedSize()
		extent.LineCount = int64(row.line) + 1 - split.Line
		block.appendRow(row)
		estimatedSize += r.estimateRowSize(row)
		if estimatedSize >= blockSize {
			loadErr = loadBlock()
		}
		return loadErr == nil
	})
	if err != nil {
		return extent, err
	}
	if loadErr != nil {
		return extent, loadErr
	}
	return extent, loadBlock()
}
