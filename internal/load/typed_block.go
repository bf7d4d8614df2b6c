package load

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// typedBlock is the Block that presents the vectors of a typed source as the cells of the plan's leaves.
type typedBlock struct {
	loader    *Loader
	batch     column.Batch
	firstLine int64
	fields    []*Field
	sources   []leafSource // One for each of fields.

	// The buffers behind the result of GetCells.
	cells Cells
	text  []byte

	// The name and the source type of the top-level column that bindColumn is in, for hints.
	columnName string
	columnType schema.Type
}

// leafSource says where a leaf of the plan gets its cells.
type leafSource struct {
	// vector supplies the values or, if ancestor is set, only the levels.
	vector *column.Vector
	// ancestor is nil unless the source lacks the leaf. It is then the innermost enclosing column that the source has.
	ancestor *Column
}

func (b *typedBlock) GetRowCount() int      { return b.batch.RowCount }
func (b *typedBlock) GetLine(row int) int64 { return b.firstLine + int64(row) }

// GetRawRow returns "row N", because a typed row has no source text.
func (b *typedBlock) GetRawRow(row int) []byte { return fmt.Appendf(nil, "row %d", b.GetLine(row)) }

// GetCells returns the source vector of b.fields[i] if the field can take it unchanged, and otherwise its values as text.
func (b *typedBlock) GetCells(i int) Cells {
	source := b.sources[i]
	field := b.fields[i]
	kind := source.vector.Type.Kind
	switch {
	case source.ancestor != nil:
		return b.buildNullCells(source.vector, source.ancestor, field.vector.MaxRep > 0)
	case b.canPassThrough(source.vector, field):
		return Cells{Values: source.vector}
	case kind.IsText() || kind == schema.Binary:
		return b.buildTextCells(source.vector)
	}
	return b.buildFormattedCells(source.vector)
}

// canPassThrough reports whether v can be appended to the vector of field without examining each value. That requires
// a forced type with the same representation, no time zone conversion, and no option that checks or removes rows.
func (b *typedBlock) canPassThrough(v *column.Vector, field *Field) bool {
	plan := b.loader.plan
	sourceKind := v.Type.Kind
	targetKind := field.spec.Type.Kind
	isIntegerWidening := sourceKind.IsInteger() && targetKind.IsInteger() && sourceKind <= targetKind
	hasSameEncoding := isIntegerWidening || v.Type.Equal(field.spec.Type)
	needsZoneConversion := sourceKind == schema.Timestamp && plan.Rules.Timezone != nil && !v.IsUTC
	needsRowChecks := plan.MaxRejects > 0 || plan.AllowMismatch || b.loader.ShouldOmit != nil
	needsTextChecks := sourceKind.IsText() && (plan.RejectNewlines || plan.Rules.CountRunes)
	return hasSameEncoding && field.spec.Forced && !needsZoneConversion && !needsRowChecks && !needsTextChecks
}

// buildNullCells returns the cells of a leaf that the source lacks: one NULL for each occurrence of ancestor, according
// to the levels of v. isRepeated says whether the leaf needs repetition levels.
func (b *typedBlock) buildNullCells(v *column.Vector, ancestor *Column, isRepeated bool) Cells {
	cells := Cells{Spans: b.cells.Spans[:0], Def: b.cells.Def[:0], Rep: b.cells.Rep[:0]}
	for i, def := range v.Def {
		var rep uint8
		if v.MaxRep > 0 {
			rep = v.Rep[i]
		}
		if rep > ancestor.Rep {
			continue // The entry repeats an array or a map inside the same occurrence.
		}
		cells.Spans = append(cells.Spans, Span{})
		cells.Def = append(cells.Def, min(def, ancestor.Def))
		if isRepeated {
			cells.Rep = append(cells.Rep, rep)
		}
	}
	b.cells = cells
	return cells
}

// resetSpans returns count NULL spans in the reused buffer.
func (b *typedBlock) resetSpans(count int) []Span {
	b.cells.Spans = slices.Grow(b.cells.Spans[:0], count)[:count]
	clear(b.cells.Spans)
	return b.cells.Spans
}

// buildTextCells returns cells that point into the Bytes of v, a text or binary vector.
func (b *typedBlock) buildTextCells(v *column.Vector) Cells {
	v.Bytes = slices.Grow(v.Bytes, value.Padding)
	origin := infer.OriginString
	if v.IsNumericText {
		origin = infer.OriginLiteral
	}
	spans := b.resetSpans(len(v.Def))
	offset := 0
	for i, def := range v.Def {
		if def == v.MaxDef {
			text, _ := column.CutValue(v.Bytes[offset:])
			start := offset + lengthPrefixSize
			offset = start + len(text)
			spans[i] = NewSpan(start, offset, origin)
		}
	}
	return Cells{Text: v.Bytes, Spans: spans, Def: v.Def, Rep: v.Rep, MayHaveNewlines: true}
}

// buildFormattedCells returns the booleans, numbers or times of v as literal cells. If Rules.Timezone is set, UTC
// timestamps get the suffix Z, so that they are not converted again.
func (b *typedBlock) buildFormattedCells(v *column.Vector) Cells {
	spans := b.resetSpans(len(v.Def))
	text := b.text[:0]
	words := v.Words
	decimals := v.Bytes
	needsUTCSuffix := v.IsUTC && b.loader.plan.Rules.Timezone != nil
	for i, def := range v.Def {
		if def != v.MaxDef {
			continue
		}
		start := len(text)
		if v.Type.Kind == schema.Decimal {
			var decimal []byte
			decimal, decimals = column.CutValue(decimals)
			text = value.AppendDecimal(text, decimal, v.Type.Scale)
		} else {
			text = value.AppendWord(text, v.Type.Kind, words[0])
			words = words[1:]
			if needsUTCSuffix {
				text = append(text, 'Z')
			}
		}
		spans[i] = NewSpan(start, len(text), infer.OriginLiteral)
	}
	b.text = slices.Grow(text, value.Padding)
	return Cells{Text: b.text, Spans: spans, Def: v.Def, Rep: v.Rep}
}
