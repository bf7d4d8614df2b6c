package hivetext

import (
	"bytes"
	"encoding/base64"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// rowParser implements format.RowParser for one split.
type rowParser struct {
	reader *Reader
	loader *load.Loader
	block  rowBlock
}

// GuessRowStart implements format.RowParser. It is never called, because all splits have exact boundaries.
func (p *rowParser) GuessRowStart(*content.Window) int { return -1 }

// LoadRows implements format.RowParser. It parses and loads the complete lines of w that start at or before the offset
// lastStart, and returns their size in bytes and their count.
func (p *rowParser) LoadRows(w *content.Window, lastStart, firstLine int64) (size int, lineCount int64, err error) {
	block := &p.block
	block.text = w.Data[len(w.Data):] // The unescaped cells go into the window's spare capacity.
	block.rawRows = block.rawRows[:0]
	block.firstLine = firstLine
	for i := range block.spans {
		block.spans[i] = block.spans[i][:0]
	}
	for line := range bytes.Lines(w.Data) {
		if line[len(line)-1] != '\n' || int64(size) > lastStart {
			break
		}
		size += len(line)
		row := line[:len(line)-1]
		block.rawRows = append(block.rawRows, row)
		for i := range block.spans {
			row = p.parseCell(i, row)
		}
	}
	return size, int64(len(block.rawRows)), p.loader.LoadBlock(block, p.loader.GetSourceFields(), size)
}

// parseCell appends the first cell of row to the given column of the block, and returns the text after its delimiter,
// or nil if it was the last cell. A nil row gives NULL, because a file lacks the columns that were added after it was
// written. The cells of a binary column are decoded from base64.
func (p *rowParser) parseCell(columnIndex int, row []byte) (rest []byte) {
	block := &p.block
	storage := &p.reader.storage
	start := len(block.text)
	end := 0
	for ; end < len(row) && row[end] != storage.Delimiter[0]; end++ {
		if end+1 < len(row) && storage.Escape != "" && row[end] == storage.Escape[0] {
			end++
		}
		block.text = append(block.text, row[end])
	}

	kind := p.reader.columns[columnIndex].Type.Kind
	if kind == schema.Binary {
		block.text, _ = base64.StdEncoding.AppendDecode(block.text[:start], row[:end])
	}
	origin := infer.OriginLiteral
	if kind.IsText() || kind == schema.Binary {
		origin = infer.OriginString
	}
	var span load.Span
	if row != nil && string(row[:end]) != storage.Null {
		span = load.NewSpan(start, len(block.text), origin)
	}
	block.spans[columnIndex] = append(block.spans[columnIndex], span)
	if end == len(row) {
		return nil
	}
	return row[end+1:]
}

// rowBlock implements load.Block for the rows that were parsed last.
type rowBlock struct {
	text      []byte        // The unescaped cells.
	spans     [][]load.Span // Indexed by column, then by row.
	rawRows   [][]byte
	firstLine int64
}

func (b *rowBlock) GetRowCount() int          { return len(b.rawRows) }
func (b *rowBlock) GetLine(row int) int64     { return b.firstLine + int64(row) }
func (b *rowBlock) GetRawRow(row int) []byte  { return b.rawRows[row] }
func (b *rowBlock) GetCells(i int) load.Cells { return load.Cells{Text: b.text, Spans: b.spans[i]} }
