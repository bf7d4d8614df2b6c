package load

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// errMismatchAllowed is a sentinel that storeCell returns under Plan.AllowMismatch. It avoids formatting a message for
// each value.
var errMismatchAllowed = new(fault.Error)

// storeCell appends cell i to the vector. text is its text, and cell its classification, which is not valid if
// canSkipClassification is true. A value that does not fit an inferred type sets c.isSpecStale, and one that does not
// fit a forced type returns an error.
func (c *cellConverter) storeCell(cell *infer.Cell, i int, text []byte) *fault.Error {
	t := &c.spec.Type
	switch {
	case c.plan.RejectNewlines && c.MayHaveNewlines && t.Kind != schema.Binary && bytes.ContainsAny(text, "\r\n"):
		return newNewlineError(c.name, text)
	case t.Kind == schema.Varchar && len(text) > t.Length && utf8.RuneCount(text) > t.Length:
		return c.handleMismatch(i, text)
	case c.isVerbatim():
		c.vector.AppendBytes(text)
		// A column that is a string only for lack of values may get a narrower type from its first value.
		c.isSpecStale = c.spec.Cause == infer.CauseNoValues && !c.plan.Final &&
			cell.Class != infer.ClassNull && !c.node.IsMixed()
		return nil
	case cell.Class == infer.ClassNull:
		c.defLevels[i] = c.nullDef
		return nil
	case t.Kind == schema.Timestamp && cell.Traits.HasAny(infer.InvalidInZone) && (c.spec.Forced || c.plan.Final):
		return newLocalTimeError(c.name, string(text), c.rules.Timezone)
	}
	if !c.appendParsedValue(cell) {
		return c.handleMismatch(i, text)
	}
	c.formats.addNumber(text, c.Spans[i], cell, &c.spec)
	return nil
}

// handleMismatch handles cell i, whose text does not fit the field's type. If the type is inferred, it sets
// c.isSpecStale and returns nil. Otherwise it returns errMismatchAllowed or the error for the user.
func (c *cellConverter) handleMismatch(i int, text []byte) *fault.Error {
	if !c.spec.Forced {
		c.isSpecStale = true
		return nil
	}
	if c.plan.AllowMismatch && c.spec.Inherited {
		return errMismatchAllowed
	}
	cause := &MismatchError{Column: c.name}
	if acceptsNullWords(c.Spans[i].Origin()) && infer.IsPlaceholder(string(text)) {
		cause.Placeholder = string(bytes.TrimSpace(text))
	}
	return newMismatchError(cause, fault.Quote(string(text)), &c.spec)
}

// appendParsedValue appends the value of cell to the vector of a field that is not text or binary.
// It appends nothing and returns false if the field's type cannot hold the value unchanged.
func (c *cellConverter) appendParsedValue(cell *infer.Cell) bool {
	t := &c.spec.Type
	var word uint64
	var ok bool
	switch {
	case t.Kind.IsNested():
		return false
	case t.Kind == schema.Boolean:
		ok = cell.Class == infer.ClassBool
		if cell.Bool {
			word = 1
		}
	case t.Kind.IsTime():
		word, ok = c.encodeTime(cell)
	case cell.Class != infer.ClassNumber && (cell.Class != infer.ClassCode || !c.spec.IsLenient()):
		return false
	case t.Kind == schema.Decimal:
		hi, lo, fits := cell.Number.ToDecimal(t.Precision, t.Scale)
		if fits {
			c.vector.AppendDecimal(hi, lo)
		}
		return fits
	case t.Kind.IsInteger():
		integer, fits := cell.Number.ToInt64()
		word = uint64(integer)
		// For a negative integer, ^integer is one less than the magnitude, which allows the type's minimum.
		isInRange := fits && max(integer, ^integer) <= getMaxInteger(t.Kind)
		// A value such as 1.0 makes an inferred column a double.
		ok = isInRange && (c.spec.Forced || !cell.Number.HasFraction || cell.Number.IsAmbiguous())
	default:
		bitSize := 64
		if t.Kind == schema.Float {
			bitSize = 32
		}
		var f float64
		f, ok = cell.Number.ToFloat(bitSize)
		word = math.Float64bits(f)
	}
	if ok {
		c.vector.Words = append(c.vector.Words, word)
	}
	return ok
}

// getMaxInteger returns the maximum value of an integer kind.
func getMaxInteger(kind schema.Kind) int64 {
	bitSize := 8 << (kind - schema.TinyInt)
	return 1<<(bitSize-1) - 1
}

// encodeTime returns cell as days since 1970 for a date field, or as microseconds for a timestamp field, converted from
// Rules.Timezone to UTC if it has no offset. It returns false if the cell is not a time or does not fit the field.
func (c *cellConverter) encodeTime(cell *infer.Cell) (uint64, bool) {
	t := cell.Time
	switch {
	case cell.Class != infer.ClassTime || t.IsTruncated && c.spec.Inherited:
		return 0, false
	case c.spec.Type.Kind == schema.Date:
		days, timeOfDay := value.SplitTimestamp(t.Micros)
		isMidnight := timeOfDay == 0 && !t.IsTruncated
		return uint64(days), !t.HasTimeOfDay || c.spec.Forced && isMidnight
	case c.rules.Timezone != nil && !t.HasZone:
		// If the zone lacks this time, the statistics have infer.InvalidInZone, and the final pass rejects the row.
		micros, _ := value.ConvertToUTC(t.Micros, c.rules.Timezone)
		return uint64(micros), true
	}
	return uint64(t.Micros), true
}
