package infer

import (
	"bytes"
	"slices"
	"time"

	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// Origin is how a source represents a cell. It limits the types that the cell's text may be parsed as.
type Origin uint8

// The origins. Their order matters: text with an origin up to OriginLiteral may be parsed as any type.
const (
	// OriginUnquoted is an unquoted cell of delimited text. An empty one represents NULL, for every source format.
	OriginUnquoted Origin = iota
	// OriginQuoted is a quoted cell of delimited text.
	OriginQuoted
	// OriginLiteral is a number, boolean or time of a typed source, formatted with a decimal point or in ISO 8601.
	OriginLiteral
	// OriginNullWord is a quoted cell that equals one of Rules.NullWords.
	OriginNullWord
	// OriginString is a JSON string or another typed string. It is text or a time.
	OriginString
	// OriginSheetText is a text cell of a spreadsheet. It is text, a time or a NULL word.
	OriginSheetText
	// OriginJSON is the source text of a JSON object or array.
	OriginJSON
)

// Class is the category of a single cell, regardless of the other cells in its column.
type Class uint8

// The classes.
const (
	// ClassNull is an empty or blank cell, or a NULL word such as NA. It is NULL unless the column's type is text.
	ClassNull Class = iota
	ClassBool
	ClassNumber
	ClassTime
	// ClassCode is a numeric text that conversion to a number would change, such as 007.
	ClassCode
	ClassText
	classCount
)

// Cell is one classified value. Of Bool, Number and Time, only the field that corresponds to Class is valid.
type Cell struct {
	Class  Class
	Traits Traits
	Bool   bool
	Number value.Number // Valid for ClassCode too.
	Time   value.Time
}

// ClassifyCell parses text into c. The caller must handle an empty unquoted cell itself, because that is always NULL.
// spec resolves ambiguous decimal separators and date orders. If spec is lenient, strings are parsed like quoted
// cells, and a boolean column also accepts t, f, y, n, yes, no, 1 and 0.
func (r *Rules) ClassifyCell(c *Cell, text []byte, origin Origin, spec *ParseSpec) {
	if spec.IsLenient() && (origin == OriginString || origin == OriginSheetText) {
		origin = OriginQuoted
	}
	isUntyped := origin <= OriginLiteral
	text = bytes.TrimSpace(text)
	switch {
	case origin == OriginJSON:
		c.Class = ClassText
		c.Traits = 0 // The reader has already recorded IsObject or IsArray in the node.
	case origin == OriginNullWord || origin != OriginString && r.isNull(text):
		c.Class = ClassNull
		c.Traits = 0
	case r.TimeLayouts != nil && r.classifyByLayout(c, text, origin, spec):
	case isUntyped && c.parseBool(text, spec.IsLenient() && spec.Type.Kind == schema.Boolean):
		c.Class = ClassBool
		c.Traits = IsBool
	case isUntyped && c.Number.Parse(text, spec.DecimalComma && origin != OriginLiteral):
		c.classifyNumber(origin)
	case c.Time.Parse(text, spec.MonthFirst):
		c.classifyTime(r.Timezone)
	default:
		c.Class = ClassText
		c.Traits = IsText
		if origin == OriginString {
			c.Traits |= InJSONString
		}
	}
}

// classifyByLayout parses text into c with the first matching layout of r.TimeLayouts, and reports whether one matched.
// A text that is also a number, such as 20250131, gets the trait NumericTime instead of IsTime or IsNumber, and has
// ClassTime only if the type of spec is a date or a timestamp.
func (r *Rules) classifyByLayout(c *Cell, text []byte, origin Origin, spec *ParseSpec) bool {
	if !slices.ContainsFunc(r.TimeLayouts, func(layout value.Layout) bool { return c.Time.ParseWithLayout(layout, text) }) {
		return false
	}
	c.classifyTime(r.Timezone)
	if origin > OriginLiteral || !c.Number.Parse(text, spec.DecimalComma && origin != OriginLiteral) {
		return true
	}

	timeTraits := c.Traits
	c.classifyNumber(origin)
	if c.Class == ClassCode {
		timeTraits |= NumericTimeCode
	}
	c.Traits = (c.Traits|timeTraits)&^kindTraits | NumericTime
	if spec.Type.Kind.IsTime() {
		c.Class = ClassTime
	}
	return true
}

// IsTypedValue reports whether text, as an unquoted cell, is a boolean, a finite number or a time.
func (r *Rules) IsTypedValue(text []byte) bool {
	var c Cell
	r.ClassifyCell(&c, text, OriginUnquoted, &ParseSpec{})
	return c.Class == ClassBool || c.Class == ClassTime || c.Class == ClassNumber && c.Traits.HasAny(IsFinite)
}

// MatchHeaderCell reports whether the header cell text is a valid value for a column with the given spec, which
// suggests that the header is a data row. isConclusive is false if the result says nothing about that: spec is nil
// or its type is text, binary or nested, or text is NULL, NaN or an infinity. If hasNoRows is set, spec is ignored,
// and every boolean, finite number or time is a conclusive match.
func (r *Rules) MatchHeaderCell(text []byte, spec *ParseSpec, hasNoRows bool) (isMatch, isConclusive bool) {
	if hasNoRows {
		return true, r.IsTypedValue(text)
	}
	if spec == nil {
		return false, false
	}
	kind := spec.Type.Kind
	if kind.IsText() || kind == schema.Binary || kind.IsNested() {
		return false, false
	}
	var c Cell
	r.ClassifyCell(&c, text, OriginUnquoted, spec)
	switch c.Class {
	case ClassBool:
		return kind == schema.Boolean, true
	case ClassNumber, ClassCode:
		return kind.IsNumber(), !c.Traits.HasAny(NonFinite)
	case ClassTime:
		return kind.IsTime(), true
	default:
		return false, c.Class != ClassNull
	}
}

// isNull reports whether the trimmed text is empty or one of the NULL words in effect.
func (r *Rules) isNull(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	if r.NullWords != nil {
		return slices.Contains(r.NullWords, string(text))
	}
	startsWithDigit := text[0]-'0' <= 9
	return len(text) <= maxDefaultNullWordLength && !startsWithDigit && equalFoldAny(text, defaultNullWords...)
}

// parseBool sets c.Bool, and reports whether text is true or false in any letter case.
// With isLenient, it also accepts t, f, y, n, yes, no, 1 and 0.
func (c *Cell) parseBool(text []byte, isLenient bool) bool {
	c.Bool = equalFoldAny(text, "true") || isLenient && equalFoldAny(text, "t", "yes", "y", "1")
	return c.Bool || equalFoldAny(text, "false") || isLenient && equalFoldAny(text, "f", "no", "n", "0")
}

var traitsBySeparators = [...]Traits{
	value.DecimalPoint:   ProvesPoint,
	value.DecimalComma:   ProvesComma,
	value.AmbiguousPoint: AmbiguousPoint,
	value.AmbiguousComma: AmbiguousComma,
	value.IPAddress:      MayBeIPAddress,
	value.SpaceGrouped:   SpaceGrouped,
}

// classifyNumber sets c.Class and c.Traits from the already parsed c.Number.
func (c *Cell) classifyNumber(origin Origin) {
	n := &c.Number
	if origin == OriginLiteral {
		// In a typed source, 12e3 is not an identifier, and 1.234 is not a thousand.
		n.HasBareExponent = false
		if n.IsAmbiguous() {
			n.Separators = value.DecimalPoint
		}
	}
	c.Class = ClassNumber
	c.Traits = IsNumber | traitsBySeparators[n.Separators]
	switch {
	case n.IsIdentifier:
		c.Class = ClassCode
		c.Traits = c.Traits&^IsNumber | IsCode
		return
	case n.NaN || n.Inf:
		c.Traits |= NonFinite
		return
	case n.IsAmbiguous():
		c.Traits |= IsFinite
		return
	case n.HasBareExponent:
		c.Traits |= IsFinite | UnsignedExponent
	case n.HasFraction:
		c.Traits |= IsFinite | HasFraction
	default:
		c.Traits |= IsFinite
		if _, fits := n.ToInt64(); !fits {
			c.Traits |= ExceedsBigInt
		}
	}
	if _, isExact := n.ToFloat(64); !isExact {
		c.Traits |= ExceedsDouble
	}
}

var traitsByDateOrder = [...]Traits{
	value.OrderDMY:       ProvesDMY,
	value.OrderMDY:       ProvesMDY,
	value.OrderAmbiguous: AmbiguousDateOrder,
}

// classifyTime sets c.Class and c.Traits from the already parsed c.Time. zone is Rules.Timezone, and may be nil.
func (c *Cell) classifyTime(zone *time.Location) {
	t := &c.Time
	c.Class = ClassTime
	c.Traits = IsTime | traitsByDateOrder[t.Order]
	switch {
	case t.HasZone:
		c.Traits |= HasZone
	case t.HasTimeOfDay:
		c.Traits |= LacksZone
	}
	if t.Micros%1000 != 0 {
		c.Traits |= SubMillisecond
	}
	if t.IsTruncated {
		c.Traits |= SubMicrosecond
	}
	if zone != nil && !t.HasZone {
		if _, ok := value.ConvertToUTC(t.Micros, zone); !ok {
			c.Traits |= InvalidInZone
		}
	}
}
