package xlsx

import (
	"bytes"
	"encoding/csv"

	"github.com/s3hive/s3hive/internal/load"
)

// rowBlock is a load.Block of consecutive rows of a sheet.
type rowBlock struct {
	firstColumn   int           // It is the index in the sheet of columns[0].
	text          []byte        // It holds the text of all cells.
	columns       [][]load.Span // It holds one span for each row, by column.
	lines         []int64       // It holds the number of each row in the sheet.
	hasLineBreaks bool
}

// clearRows removes all rows from b, and keeps its memory.
func (b *rowBlock) clearRows() {
	b.text = b.text[:0]
	b.lines = b.lines[:0]
	b.hasLineBreaks = false
	for i := range b.columns {
		b.columns[i] = b.columns[i][:0]
	}
}

// appendRow copies row to the end of b, with NULL in the columns where it has no cell.
func (b *rowBlock) appendRow(row *sheetRow) {
	for i := range b.columns {
		b.columns[i] = append(b.columns[i], load.Span{})
	}
	textStart := len(b.text)
	for rest := row.encodedCells; len(rest) > 0; {
		var c cell
		c, rest = cutCell(rest)
		// Only cells with empty text can be outside the table.
		if column := c.column - b.firstColumn; column >= 0 && column < len(b.columns) {
			b.columns[column][len(b.lines)] = load.NewSpan(len(b.text), len(b.text)+len(c.text), c.origin)
			b.text = append(b.text, c.text...)
		}
	}
	rowText := b.text[textStart:]
	b.hasLineBreaks = b.hasLineBreaks || bytes.IndexByte(rowText, '\n') >= 0 || bytes.IndexByte(rowText, '\r') >= 0
	b.lines = append(b.lines, int64(row.line))
}

// GetRowCount implements load.Block.
func (b *rowBlock) GetRowCount() int { return len(b.lines) }

// GetLine implements load.Block.
func (b *rowBlock) GetLine(row int) int64 { return b.lines[row] }

// GetCells implements load.Block.
func (b *rowBlock) GetCells(column int) load.Cells {
	return load.Cells{Text: b.text, Spans: b.columns[column], MayHaveNewlines: b.hasLineBreaks}
}

// GetRawRow implements load.Block. It formats the row as CSV, because the row's XML refers to other parts of the workbook.
func (b *rowBlock) GetRawRow(row int) []byte {
	cells := make([]string, len(b.columns))
	for i, spans := range b.columns {
		cells[i] = string(spans[row].GetText(b.text))
	}
	var output bytes.Buffer
	_ = csv.NewWriter(&output).WriteAll([][]string{cells}) // Writing to a bytes.Buffer cannot fail.
	return bytes.TrimSuffix(output.Bytes(), []byte("\n"))
}
