package load

import (
	"bytes"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// Field is a loader's state for one leaf column.
type Field struct {
	node *infer.Node
	name string
	// spec starts as the plan's spec, and is inferred again whenever a value does not fit it.
	spec        infer.ParseSpec
	vector      *column.Vector
	formats     numberFormats
	lastBlockID int // The last block that supplied cells for the field.
}

// cellConverter converts the cells of one field in one block. A fast loop converts the cells that cannot change the
// traits or the digit counts of the statistics. It stops at any other cell, which takes the slow path through
// infer.Rules.ClassifyCell.
type cellConverter struct {
	*Field
	Cells
	plan      *Plan
	rules     *infer.Rules
	defLevels []uint8 // The part of vector.Def that corresponds to Spans.
	nullDef   uint8   // The definition level of a NULL leaf whose parent is not NULL.
	nullCount int64   // The number of calls to setNull.
	// isSpecStale means that the last cell did not fit the inferred type.
	isSpecStale bool
}

// setNull marks cell i as NULL, unless its level already says that an enclosing value is NULL or empty.
func (c *cellConverter) setNull(i int) {
	c.defLevels[i] = min(c.defLevels[i], c.nullDef)
	c.nullCount++
}

// convertCells appends cells to the vector of field and updates its statistics. block supplies line numbers.
// The errors of bad cells are appended to l.rowErrors; if the plan allows no rejects, it stops at the first.
func (l *Loader) convertCells(field *Field, cells *Cells, block Block) {
	if cells.Values != nil {
		field.appendVector(cells.Values)
		return
	}
	c := &l.converter
	*c = cellConverter{Field: field, Cells: *cells, plan: l.plan, rules: l.plan.Rules, nullDef: field.vector.MaxDef - 1}
	c.appendLevels()
	if c.rules.NullWords != nil {
		c.markNullWords()
	}
	loop, loopClass := c.selectFastLoop()
	var cursor rowCursor
	for i := 0; i < len(c.Spans); i++ {
		start := i
		earlierNullCount := c.nullCount
		i = loop(c, i)
		if loopClass != infer.ClassText {
			c.node.ClassCounts[loopClass] += int64(i-start) - (c.nullCount - earlierNullCount)
		}
		if i == len(c.Spans) {
			break
		}

		// Cell i takes the slow path.
		text := c.Spans[i].GetText(c.Text)
		row := cursor.findRow(cells, i)
		c.recordLength(text)
		if !c.canSkipClassification() {
			c.rules.ClassifyCell(&l.cell, text, c.Spans[i].Origin(), &c.spec)
			newTraits := c.node.CountCell(&l.cell)
			if newTraits != 0 {
				c.node.RecordTraits(newTraits, l.sourceName, block.GetLine(row), text)
			}
			c.node.AddWord(&l.cell, text)
		}
		err := c.storeCell(&l.cell, i, text)
		switch {
		case err == errMismatchAllowed:
			if !c.node.Traits.HasAny(infer.TypeMismatch) {
				c.node.RecordTraits(infer.TypeMismatch, l.sourceName, block.GetLine(row), text)
			}
		case err != nil:
			l.rowErrors = append(l.rowErrors, rowError{row, err})
			if l.plan.MaxRejects == 0 {
				return
			}
		}
		if c.isSpecStale {
			// Switch to the type that the statistics imply, so that the remaining cells can use a fast loop.
			l.blockInvalidatesPlan = true
			c.spec = c.rules.InferScalarSpec(c.node, c.rules.DecimalSeparator)
			c.formats = numberFormats{}
			c.isSpecStale = false
			loop, loopClass = c.selectFastLoop()
		}
	}
	c.node.CellCount += int64(len(c.Spans)) - c.nullCount
}

// appendVector moves the values of v, which already have the field's type, to the field's vector. Of the statistics,
// it updates only the cell count, the byte length and the trait infer.SubMillisecond.
func (f *Field) appendVector(v *column.Vector) {
	if v.Type.Kind == schema.Timestamp && !f.node.Traits.HasAny(infer.SubMillisecond) {
		if slices.ContainsFunc(v.Words, func(micros uint64) bool { return int64(micros)%1000 != 0 }) {
			f.node.Traits |= infer.SubMillisecond
		}
	}
	f.vector.MoveFrom(v)
	f.node.MaxByteLength = max(f.node.MaxByteLength, v.MaxValueSize)
	f.node.CellCount += int64(v.CountNonNull(v.Def))
}

// presentLevels is copied to fill in the definition levels of a top-level scalar column.
var presentLevels = bytes.Repeat([]byte{1}, 4096)

// appendLevels appends the levels of all cells to the vector, and sets c.defLevels.
// Cells without definition levels start as non-NULL.
func (c *cellConverter) appendLevels() {
	v := c.vector
	start := len(v.Def)
	v.Rep = append(v.Rep, c.Rep...)
	v.Def = append(v.Def, c.Def...)
	if len(c.Def) == 0 {
		v.Def = slices.Grow(v.Def, len(c.Spans))
		for remaining := len(c.Spans); remaining > 0; remaining -= len(presentLevels) {
			v.Def = append(v.Def, presentLevels[:min(remaining, len(presentLevels))]...)
		}
	}
	c.defLevels = v.Def[start:]
}

// markNullWords rewrites the spans that equal one of the --null words: a quoted cell gets infer.OriginNullWord, and
// any other becomes NULL. It must run before the fast loops, because such a word may be a valid number.
func (c *cellConverter) markNullWords() {
	for i, span := range c.Spans {
		origin := span.Origin()
		if !acceptsNullWords(origin) || !slices.Contains(c.rules.NullWords, string(span.GetText(c.Text))) {
			continue
		}
		if origin == infer.OriginQuoted {
			c.Spans[i] = NewSpan(int(span.Offset), int(span.Offset)+span.Len(), infer.OriginNullWord)
		} else {
			c.Spans[i] = Span{}
		}
	}
}

// acceptsNullWords reports whether --null applies to a cell with the given origin.
func acceptsNullWords(origin infer.Origin) bool {
	return origin <= infer.OriginQuoted || origin == infer.OriginSheetText
}

// recordLength adds the length of text to the statistics. It counts runes only if a varchar length depends on them.
func (c *cellConverter) recordLength(text []byte) {
	c.node.RecordLength(text, c.rules.CountRunes || c.spec.Type.Kind == schema.Varchar)
}

// isVerbatim reports whether the field's type is text or binary, whose cells are stored without parsing.
func (c *cellConverter) isVerbatim() bool {
	return c.spec.Type.Kind.IsText() || c.spec.Type.Kind == schema.Binary
}

// canSkipClassification reports whether the field is text or binary, and further cells can change neither its type nor
// the explanation of it.
func (c *cellConverter) canSkipClassification() bool {
	return c.isVerbatim() && (c.plan.Final || c.spec.Forced && !c.spec.Provisional || c.node.IsSaturated())
}
