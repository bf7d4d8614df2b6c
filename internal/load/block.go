package load

import "slices"

// Block is a sequence of consecutive rows of a source. Row indexes start at 0.
type Block interface {
	// GetRowCount returns the number of rows.
	GetRowCount() int
	// GetCells returns the cells for fields[i] of the call to Loader.LoadBlock. They need to stay valid only until the
	// next call, and the loader may modify their spans.
	GetCells(i int) Cells
	// GetLine returns the line on which a row starts, counted from the Line of the split that is being read.
	GetLine(row int) int64
	// GetRawRow returns the source text of a row.
	GetRawRow(row int) []byte
}

// filteredBlock is a Block that has a subset of the rows of another.
type filteredBlock struct {
	source Block
	rows   []int // The indexes of the rows in source, in ascending order.
	buffer Cells // The last result of GetCells, whose memory is reused.
}

func (b *filteredBlock) GetRowCount() int         { return len(b.rows) }
func (b *filteredBlock) GetLine(row int) int64    { return b.source.GetLine(b.rows[row]) }
func (b *filteredBlock) GetRawRow(row int) []byte { return b.source.GetRawRow(b.rows[row]) }

// GetCells returns the spans and levels of field i that belong to b.rows. It does not support Cells.Values.
func (b *filteredBlock) GetCells(i int) Cells {
	all := b.source.GetCells(i)
	filtered := Cells{
		Text:            all.Text,
		Spans:           b.buffer.Spans[:0],
		Def:             b.buffer.Def[:0],
		Rep:             b.buffer.Rep[:0],
		MayHaveNewlines: all.MayHaveNewlines,
	}
	var cursor rowCursor
	for cellIndex, span := range all.Spans {
		row := cursor.findRow(&all, cellIndex)
		if _, isIncluded := slices.BinarySearch(b.rows, row); !isIncluded {
			continue
		}
		filtered.Spans = append(filtered.Spans, span)
		if len(all.Def) > 0 {
			filtered.Def = append(filtered.Def, all.Def[cellIndex])
		}
		if len(all.Rep) > 0 {
			filtered.Rep = append(filtered.Rep, all.Rep[cellIndex])
		}
	}
	b.buffer = filtered
	return filtered
}
