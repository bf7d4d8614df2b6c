package crawl

import (
	"bytes"
	"slices"

	"github.com/s3hive/s3hive/internal/value"
)

// valueClassifier determines the types as which a SerDe can read a value. Its fields are reusable parse buffers.
type valueClassifier struct {
	number value.Number
	time   value.Time
}

// recordCell adds cell, a cell of delimited text that is not NULL, to column.
func (c *valueClassifier) recordCell(column *columnProfile, cell []byte) {
	if column.hasText() {
		return
	}
	flags := onlyString
	trimmed := bytes.TrimSpace(cell)
	switch {
	case len(trimmed) == 0 || isNullText(trimmed):
	case bytes.EqualFold(trimmed, []byte("true")) || bytes.EqualFold(trimmed, []byte("false")):
		flags = onlyString &^ notBoolean
		column.Flags |= sawTypedValue
	case c.number.Parse(trimmed, false):
		flags = c.classifyNumber(column, trimmed)
		column.Flags |= sawTypedValue
	case c.time.Parse(trimmed, false):
		flags = classifyTime(trimmed)
		column.Flags |= sawTypedValue
	default:
		column.Flags |= sawText
	}
	if len(trimmed) != len(cell) {
		flags = onlyString // The SerDe does not trim white space.
	}
	column.Flags |= sawScalar | flags
	if flags == onlyString && column.FirstUnparsedValue == "" && !column.hasText() {
		column.FirstUnparsedValue = string(cell)
	}
}

// isNullText reports whether the non-empty cell is "#N/A", or one of "NA", "N/A", "NULL" and "None" in any case.
func isNullText(cell []byte) bool {
	if string(cell) == "#N/A" {
		return true
	}
	mayBeNull := cell[0] > '9' && len(cell) <= len("null")
	return mayBeNull && slices.Contains([]string{"na", "n/a", "null", "none"}, string(bytes.ToLower(cell)))
}

// classifyNumber returns the flags of the types as which the SerDe cannot read text, which c.number has just parsed.
// It also records the number's digit counts and kind of decimal point in column.
func (c *valueClassifier) classifyNumber(column *columnProfile, text []byte) valueFlags {
	number := &c.number
	if number.NaN || number.Inf {
		if name := string(text); name == "NaN" || name == "Infinity" || name == "-Infinity" {
			return onlyString &^ notDouble
		}
		return onlyString
	}
	mayBeIdentifier := number.IsIdentifier || number.HasBareExponent
	if mayBeIdentifier || len(bytes.Trim(text, "0123456789+-.eE")) > 0 || bytes.Count(text, []byte(".")) > 1 {
		return onlyString
	}
	switch number.Separators {
	case value.DecimalPoint:
		column.Flags |= sawDecimalPoint
	case value.AmbiguousPoint:
		column.Flags |= sawAmbiguousPoint
	default:
	}
	flags := onlyString
	if _, isInteger := number.ToInt64(); isInteger && !number.HasFraction {
		flags &^= notBigInt
	}
	if _, isExact := number.ToFloat(64); isExact {
		flags &^= notDouble
	}
	if !bytes.ContainsAny(text, "eE") {
		flags &^= notDecimal
		column.MaxIntegerDigits = max(column.MaxIntegerDigits, number.PointIndex)
		column.MaxScale = max(column.MaxScale, number.Scale)
	}
	return flags
}

// classifyTime returns the flags of the types as which the SerDe cannot read text, judging only by its layout.
// The SerDe reads "2006-01-02" as a date, and "2006-01-02 15:04:05" with up to 6 fractional digits as a timestamp.
func classifyTime(text []byte) valueFlags {
	const (
		layout          = "0000-00-00 00:00:00.000000" // "0" stands for any digit.
		dateLength      = len("0000-00-00")
		timestampLength = len("0000-00-00 00:00:00")
	)
	if len(text) > len(layout) {
		return onlyString
	}
	for i, b := range text {
		if b != layout[i] && (layout[i] != '0' || b < '0' || b > '9') {
			return onlyString
		}
	}
	switch {
	case len(text) == dateLength:
		return onlyString &^ notDate
	case len(text) == timestampLength || len(text) > timestampLength+len("."):
		return onlyString &^ notTimestamp
	}
	return onlyString
}
