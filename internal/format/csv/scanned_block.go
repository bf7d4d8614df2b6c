package csv

import (
	"bytes"
	"math"
	"slices"

	"github.com/segmentio/asm/utf8"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/internal/scan"
)

// maxScanSize limits the input of one scan, and thereby the memory of scannedBlock.cellEnds.
// The window is larger only if it holds a row of about this size.
const maxScanSize = 4 << 20

// scannedBlock is the load.Block of the fast path: valid rows with equal cell counts, tokenized by the SIMD scanner.
type scannedBlock struct {
	rowParser // It holds the buffer and unescapes doubled quotes.
	summary   scan.Summary

	// cellEnds holds the offsets of the delimiters and newlines, so that cell i is the text between cellEnds[i] and
	// cellEnds[i+1]. cellEnds[0] is -1 in wrapping arithmetic.
	cellEnds    []uint32
	cellsPerRow int
	rowCount    int
	firstLine   int64
	columnSpans []load.Span // Cells reuses it for each column.

	// Line caches that buffer[:countedOffset] contains countedLines newlines.
	countedOffset int
	countedLines  int64
}

// scanRows tokenizes the complete rows at the start of the buffer: at most maxRows, and only those that start at or
// before the offset maxRowStart. It returns their size in bytes, or 0 if the caller must use the scalar parser.
func (b *scannedBlock) scanRows(r *Reader, maxRowStart int64, maxRows int) int {
	input := b.buffer[:b.inputSize]
	input = input[:bytes.LastIndexByte(input, b.Newline)+1]
	if len(input) > maxScanSize || b.escape != noEscape && bytes.IndexByte(input, b.escape) >= 0 {
		return 0
	}

	if minLength := len(input) + scan.Padding + 1; len(b.cellEnds) < minLength {
		b.cellEnds = make([]uint32, minLength+minLength/4)
	}
	b.cellEnds[0] = math.MaxUint32
	b.countedOffset = 0
	b.countedLines = 0
	b.summary = scan.FindCellEnds(input, b.SpecialBytes, b.cellEnds[1:])
	if b.summary.IsMalformed != 0 || b.summary.RowCount == 0 {
		return 0
	}

	b.cellsPerRow = 1
	for input[b.cellEnds[b.cellsPerRow]] != b.Newline {
		b.cellsPerRow++
	}
	if b.cellsPerRow < r.minCellCount || b.summary.CellCount/b.cellsPerRow != b.summary.RowCount {
		return 0
	}

	start := 0
	for b.rowCount = 0; b.rowCount < min(b.summary.RowCount, maxRows) && int64(start) <= maxRowStart; b.rowCount++ {
		ends := b.cellEnds[b.rowCount*b.cellsPerRow:][:b.cellsPerRow+1]
		end := int(ends[b.cellsPerRow])
		if input[end] != b.Newline {
			return 0 // The row has a different cell count.
		}
		if r.mayStartNonDataLine[input[start]] && !b.isDataRow(r, input[start:end]) {
			return 0
		}
		if b.cellsPerRow > r.columnCount && !r.isEmptyText(input[ends[r.columnCount]:end]) {
			return 0 // The row has a value after the last column.
		}
		start = end + 1
	}
	if !utf8.Valid(input[:start]) {
		return 0
	}
	return start
}

// isDataRow reports whether line is neither a comment nor an empty row.
// In a file of one column, an empty line is a data row, whose value is NULL.
func (b *scannedBlock) isDataRow(r *Reader, line []byte) bool {
	if len(b.commentPrefix) > 0 && bytes.HasPrefix(line, b.commentPrefix) {
		return false
	}
	return r.columnCount == 1 && b.cellsPerRow == 1 || !r.isEmptyText(line)
}

// getRowOffset returns the offset in the buffer at which the row with the given index starts.
func (b *scannedBlock) getRowOffset(row int) int { return int(b.cellEnds[row*b.cellsPerRow] + 1) }

// GetRowCount implements load.Block.
func (b *scannedBlock) GetRowCount() int { return b.rowCount }

// GetRawRow implements load.Block.
func (b *scannedBlock) GetRawRow(row int) []byte {
	return trimLineTerminator(b.buffer[b.getRowOffset(row):b.getRowOffset(row+1)])
}

// GetLine implements load.Block. It also accepts b.rowCount, for which it returns the line after the block.
// If quoted cells contain newlines, it counts on from the previous call, so ascending calls take linear time in total.
func (b *scannedBlock) GetLine(row int) int64 {
	if b.summary.LineCount == b.summary.RowCount {
		return b.firstLine + int64(row)
	}
	offset := b.getRowOffset(row)
	if offset < b.countedOffset {
		b.countedOffset = 0
		b.countedLines = 0
	}
	b.countedLines += int64(bytes.Count(b.buffer[b.countedOffset:offset], []byte{b.Newline}))
	b.countedOffset = offset
	return b.firstLine + b.countedLines
}

// GetCells implements load.Block. A column that the rows do not reach is NULL.
func (b *scannedBlock) GetCells(column int) load.Cells {
	b.columnSpans = slices.Grow(b.columnSpans[:0], b.rowCount)[:b.rowCount]
	spans := b.columnSpans
	buffer := b.buffer
	switch {
	case column >= b.cellsPerRow:
		clear(spans)
	case b.summary.HasQuote == 0 && column < b.cellsPerRow-1 && !b.isPadded:
		for row, cell := 0, column; row < len(spans); row, cell = row+1, cell+b.cellsPerRow {
			bounds := b.cellEnds[cell : cell+2 : cell+2]
			spans[row] = load.NewSpan(int(bounds[0]+1), int(bounds[1]), infer.OriginUnquoted)
		}
	default:
		b.fillTrimmedSpans(column)
	}
	return load.Cells{Text: buffer, Spans: spans, MayHaveNewlines: b.summary.HasQuote != 0}
}

// fillTrimmedSpans sets b.columnSpans to the cells of column, without their enclosing quotes, padding and
// carriage returns. It unescapes doubled quotes into the scratch area, overwriting those of the previous column.
func (b *scannedBlock) fillTrimmedSpans(column int) {
	spans := b.columnSpans
	buffer := b.buffer
	quote := b.Quote
	isLastColumn := column == b.cellsPerRow-1
	isPadded := b.isPadded && column > 0
	b.scratchEnd = b.inputSize

	for row, cell := 0, column; row < len(spans); row, cell = row+1, cell+b.cellsPerRow {
		bounds := b.cellEnds[cell : cell+2 : cell+2]
		start := int(bounds[0] + 1)
		end := int(bounds[1])
		if isLastColumn && end > start && buffer[end-1] == b.CarriageReturn {
			end--
		}
		if isPadded && buffer[start] == ' ' {
			start++
		}

		// quoteSize is a number so that the trimming and the origin need no branch.
		quoteSize := 0
		if buffer[start] == quote {
			quoteSize = 1
		}
		start += quoteSize
		end -= quoteSize
		if b.summary.HasEscapedQuote != 0 && quoteSize != 0 && bytes.IndexByte(buffer[start:end], quote) >= 0 {
			spans[row] = b.unescapeCell(start, end, infer.OriginQuoted)
		} else {
			spans[row] = load.NewSpan(start, end, infer.Origin(quoteSize)*infer.OriginQuoted)
		}
	}
}
