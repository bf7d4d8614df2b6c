package cli

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
)

const (
	// columnGap separates the columns of a table.
	columnGap = "  "
	// maxColumnWidth is the maximum width to which cells are padded, in terminal columns.
	maxColumnWidth = 120
	// The sample that determines the column widths ends when it exceeds either of these limits.
	maxSampleRows  = 1000
	maxSampleBytes = 1 << 20
)

// tableRowWriter writes an aligned table, with column widths that it computes from a sample of the first rows.
// A wider cell is never truncated, and shifts the rest of its line.
type tableRowWriter struct {
	*lineBuffer
	columns []engine.Column
	widths  []int
	// sampleRows buffers the header and the first rows. It is nil after they are written.
	sampleRows  [][]string
	sampleBytes int
}

func (w *tableRowWriter) Columns(columns []engine.Column) error {
	if len(columns) == 0 {
		return nil
	}
	w.columns = columns
	w.widths = make([]int, len(columns))
	w.sampleRows = [][]string{}
	return w.Row(buildHeaderRow(columns))
}

func (w *tableRowWriter) Row(cells []*string) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = "NULL"
		if cell != nil {
			row[i] = fault.Printable(*cell)
		}
	}
	if w.sampleRows == nil {
		return w.writeLine(row)
	}
	for i, text := range row {
		w.widths[i] = max(w.widths[i], min(runewidth.StringWidth(text), maxColumnWidth))
		w.sampleBytes += len(text)
	}
	w.sampleRows = append(w.sampleRows, row)
	if len(w.sampleRows) > maxSampleRows || w.sampleBytes > maxSampleBytes {
		return w.flushRows()
	}
	return nil
}

// flushRows ends the sample, writes it with a line of dashes below the header, and emits all buffered lines.
func (w *tableRowWriter) flushRows() error {
	if w.sampleRows != nil {
		separatorRow := make([]string, len(w.widths))
		for i, width := range w.widths {
			separatorRow[i] = strings.Repeat("-", width)
		}
		rows := slices.Insert(w.sampleRows, 1, separatorRow)
		w.sampleRows = nil
		for _, row := range rows {
			if err := w.writeLine(row); err != nil {
				return err
			}
		}
	}
	return w.lineBuffer.flushRows()
}

// writeLine writes row with numeric columns aligned right and the others left. It adds no trailing padding.
func (w *tableRowWriter) writeLine(row []string) error {
	for i, text := range row {
		if i > 0 {
			w.buffer.WriteString(columnGap)
		}
		padding := strings.Repeat(" ", max(w.widths[i]-runewidth.StringWidth(text), 0))
		switch {
		case isNumeric(w.columns[i]):
			text = padding + text
		case i < len(row)-1:
			text += padding
		}
		w.buffer.WriteString(text)
	}
	return w.endLine()
}
