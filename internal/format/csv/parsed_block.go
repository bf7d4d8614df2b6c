package csv

import "github.com/s3hive/s3hive/internal/load"

// parsedBlock is the load.Block of the slow path: the valid rows that the scalar parser has read.
type parsedBlock struct {
	rowParser
	columnCount int
	rows        []parsedRow
	allSpans    []load.Span // It holds columnCount cells for each row, in row-major order.
	columnSpans []load.Span // Cells reuses it for each column.
}

// parsedRow is the byte range of a row in the buffer, and the number of its first line.
type parsedRow struct {
	start, end int
	line       int64
}

// appendRow adds the row that parseRow parsed last, which is buffer[start:end] and starts on the given line.
// It truncates the row to columnCount cells, or pads it with NULLs.
func (b *parsedBlock) appendRow(start, end int, line int64) {
	b.rows = append(b.rows, parsedRow{start: start, end: end, line: line})
	cellCount := min(len(b.cells), b.columnCount)
	b.allSpans = append(b.allSpans, b.cells[:cellCount]...)
	b.allSpans = append(b.allSpans, make([]load.Span, b.columnCount-cellCount)...)
}

// GetRowCount implements load.Block.
func (b *parsedBlock) GetRowCount() int { return len(b.rows) }

// GetLine implements load.Block.
func (b *parsedBlock) GetLine(row int) int64 { return b.rows[row].line }

// GetRawRow implements load.Block.
func (b *parsedBlock) GetRawRow(row int) []byte {
	return trimLineTerminator(b.buffer[b.rows[row].start:b.rows[row].end])
}

// GetCells implements load.Block.
func (b *parsedBlock) GetCells(column int) load.Cells {
	b.columnSpans = b.columnSpans[:0]
	for i := column; i < len(b.allSpans); i += b.columnCount {
		b.columnSpans = append(b.columnSpans, b.allSpans[i])
	}
	return load.Cells{Text: b.buffer, Spans: b.columnSpans, MayHaveNewlines: true}
}
