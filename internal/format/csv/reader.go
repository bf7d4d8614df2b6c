// Package csv reads delimited text. Call [Open], which detects the dialect and the header, and use the result as a
// [format.Reader].
//
// Each block of rows goes to the SIMD scanner of package scan first. If the block contains anything other than valid
// rows with equal cell counts, a scalar parser reads it instead and reports the errors.
package csv

import (
	"bytes"
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

// Reader is the [format.Reader] of one delimited file. Its splits are byte ranges of the file.
type Reader struct {
	dialect
	layout format.Layout
	lines  format.Lines // It covers the data rows, without the header and the footer.

	// A valid row has at least minCellCount cells, and only blank cells after the first columnCount.
	minCellCount int
	columnCount  int

	// emptyRowCutset holds the characters of which an empty row consists: white space and the delimiter.
	emptyRowCutset string
	// mayStartNonDataLine is true for each byte that can be the first of an empty row or of a comment.
	mayStartNonDataLine [256]bool

	// totalRow is nil unless Read has reached the last row and found the label of a total in it.
	totalRow atomic.Pointer[totalRow]

	// These fields are used only in the hints of errors.
	options               Options
	alternativeHeaderLine int64 // It is the line of the result of findAlternativeHeader, or 0.
}

// totalRow describes a last row whose first value is a label such as "Total".
type totalRow struct {
	label     string
	lineCount int // It counts the non-blank lines from the row to the end of the file.
}

// readBuffers is the reusable memory of one call of Open or Read.
type readBuffers struct {
	window  content.Window
	scanned scannedBlock
	parsed  parsedBlock
}

var bufferPool = sync.Pool{New: func() any { return new(readBuffers) }}

// GetLayout implements format.Reader.
func (r *Reader) GetLayout() *format.Layout { return &r.layout }

// Total returns the label of the last row if it denotes a total, and the number of non-blank lines from that row to
// the end of the file. Otherwise it returns "" and 0. The result is valid only after all splits have been read.
func (r *Reader) Total() (label string, lineCount int) {
	if total := r.totalRow.Load(); total != nil {
		return total.label, total.lineCount
	}
	return "", 0
}

// ListSamples implements format.Reader.
func (r *Reader) ListSamples(ctx context.Context) ([]format.Split, error) {
	const (
		minSampleSize       = 16 << 10
		sampleSizePerColumn = 128
		maxExtraSamples     = 8
	)
	sampleSize := max(minSampleSize, sampleSizePerColumn*r.columnCount)
	return r.lines.ListSamples(ctx, int64(sampleSize), maxExtraSamples)
}

// GenerateSplits implements format.Reader.
func (r *Reader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return r.lines.GenerateSplits(ctx, options)
}

// Read implements format.Reader.
func (r *Reader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	// A block, its cell offsets and the values of one column should fit in the L2 cache together.
	const (
		minBlockSize       = 3 * content.BlockSize
		maxBlockSize       = 1 << 20
		blockSizePerColumn = 512
	)
	blockSize := min(max(minBlockSize, blockSizePerColumn*r.columnCount), maxBlockSize)

	buffers := bufferPool.Get().(*readBuffers)
	defer bufferPool.Put(buffers)
	rowReader := &splitReader{Reader: r, readBuffers: buffers, loader: loader}
	return r.lines.Read(ctx, &buffers.window, split, blockSize, rowReader)
}

// isEmptyText reports whether text contains only white space and delimiters.
func (r *Reader) isEmptyText(text []byte) bool {
	return len(bytes.TrimLeft(text, r.emptyRowCutset)) == 0
}

// validateRow returns the error in the row that p parsed last, without a location, or nil if the row is valid.
// row is its raw text, and status is the result of parseRow. remainder is passed on to buildCellCountHint.
func (r *Reader) validateRow(p *rowParser, row, remainder []byte, status rowStatus) *fault.Error {
	switch {
	case !utf8.Valid(row):
		return r.lines.NewInvalidUTF8Error(row)
	case status == statusUnclosedQuote:
		return fault.BadData("a quote opens a cell and is never closed").
			WithHint("%s", r.buildQuoteHint(row, "close it"))
	case status == statusTextAfterQuote:
		return fault.BadData("a quoted cell has text after its closing quote, so a quote is missing or not doubled").
			WithHint("%s", r.buildQuoteHint(row, "double each quote inside the cell"))
	case len(p.cells) < r.minCellCount:
		return fault.BadData("the row has %d of %d cells: %s", len(p.cells), r.minCellCount, quoteRow(row)).
			WithHint("%s", r.buildCellCountHint(row, remainder, "complete the row"))
	case !p.hasValidCellCount(r.minCellCount, r.columnCount):
		return fault.BadData("the row has %d cells, and the table has %d columns: %s",
			p.getUsedWidth(), r.columnCount, quoteRow(row)).
			WithHint("%s", r.buildCellCountHint(row, nil, r.buildExtraCellsHint()))
	}
	return nil
}

// quoteRow formats the raw text of a row for an error message: quoted, truncated and without its line terminator.
func quoteRow(row []byte) string { return fault.Quote(string(trimLineTerminator(row))) }
