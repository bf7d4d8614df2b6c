package load

import (
	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
)

// MaxRowSize is the maximum size of a row in bytes, which is also Athena's limit.
const MaxRowSize = 32 << 20

// Span holds a cell's byte range in Cells.Text and its origin. The zero value is NULL.
type Span struct {
	Offset          uint32
	lengthAndOrigin uint32 // The origin is in the bits from originShift up.
}

const (
	originShift = 28
	lengthMask  = 1<<originShift - 1
	// untypedLimit is the smallest lengthAndOrigin of a cell that cannot be parsed as every type.
	untypedLimit = uint32(infer.OriginNullWord) << originShift
)

// NewSpan returns the span of Cells.Text[start:end].
func NewSpan(start, end int, origin infer.Origin) Span {
	return Span{uint32(start), uint32(end-start) | uint32(origin)<<originShift}
}

// Len returns the length of the cell's text in bytes.
func (s Span) Len() int { return int(s.lengthAndOrigin & lengthMask) }

// Origin returns how the source represents the cell.
func (s Span) Origin() infer.Origin { return infer.Origin(s.lengthAndOrigin >> originShift) }

// IsNull reports whether the cell is empty and unquoted, which is NULL in a column of any type.
func (s Span) IsNull() bool { return s.lengthAndOrigin == 0 }

// GetText returns the part of text that s refers to, without copying it.
func (s Span) GetText(text []byte) []byte { return text[s.Offset : int(s.Offset)+s.Len()] }

// isUntyped reports whether the cell's origin allows its text to be parsed as any type.
func (s Span) isUntyped() bool { return s.lengthAndOrigin < untypedLimit }

// Cells holds the cells of one leaf column in a block.
type Cells struct {
	// Text must be valid UTF-8 within each span, and must have value.Padding bytes of capacity after each.
	Text  []byte
	Spans []Span
	// Def and Rep hold the definition and repetition level of each span. Def may be empty for a top-level scalar
	// column, and Rep is empty for a leaf that is in no array or map.
	Def, Rep []uint8
	// MayHaveNewlines may be false only if no cell contains a line break.
	MayHaveNewlines bool
	// Values, if not nil, replaces the other fields. It holds values that already have the leaf's type.
	Values *column.Vector
}

// rowCursor maps cell indexes to row indexes, which differ for a leaf in an array or a map.
type rowCursor struct{ cell, row int }

// findRow returns the index of the row that contains cells.Spans[cellIndex].
// cellIndex must not decrease from one call to the next.
func (c *rowCursor) findRow(cells *Cells, cellIndex int) int {
	if len(cells.Rep) == 0 {
		return cellIndex
	}
	for ; c.cell < cellIndex; c.cell++ {
		if cells.Rep[c.cell+1] == 0 {
			c.row++
		}
	}
	return c.row
}
