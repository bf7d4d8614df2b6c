package ddl

import (
	"fmt"

	"github.com/s3hive/s3hive/schema"
)

// For an invalid text, a cast rounds, overflows or returns NULL, depending on the engine.
// Each text is therefore matched against a pattern before it is cast.
const (
	integerPartPattern = `(?:0|[1-9][0-9]*)`
	leapDayPattern     = `(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29`
	monthDayPattern    = `(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])` +
		`|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`
	datePattern = `(?:[0-9]{4}-` + monthDayPattern + `|` + leapDayPattern + `)`
)

// minYearLiteral is the first full year of the Gregorian calendar. Engines disagree on earlier dates.
const minYearLiteral = "'1583'"

// floatLimits bounds the texts that convert to a floating-point type without loss.
type floatLimits struct {
	// safeDigits is the number of significant digits that always survive a round trip.
	safeDigits int
	// integerLimit is the magnitude from which the type cannot represent every integer.
	integerLimit int64
	// maxLength and exponentPattern exclude overflow and underflow.
	maxLength       int
	exponentPattern string
}

var (
	float32Limits = floatLimits{safeDigits: 6, integerLimit: 1 << 24, maxLength: 24, exponentPattern: "0?[0-9]"}
	float64Limits = floatLimits{safeDigits: 15, integerLimit: 1 << 53, maxLength: 100, exponentPattern: "[01]?[0-9]{1,2}"}
)

// CanParseType reports whether a [Job] can parse values of dataType from text.
func CanParseType(dataType schema.Type) bool {
	return !dataType.Kind.IsNested() && dataType.Kind != schema.Binary
}

// formatParse returns the expression that parses the expression text as dataType.
// Its value is NULL if the text is invalid or the conversion would lose information.
func (q queryBuilder) formatParse(text string, dataType schema.Type) string {
	switch dataType.Kind {
	case schema.String:
		return text
	case schema.Varchar:
		return formatConditional(fmt.Sprintf("length(%s) <= %d", text, dataType.Length), text)
	case schema.Boolean:
		lowerCase := "lower(" + text + ")"
		return formatConditional(q.formatInList(lowerCase, "true", "false"), lowerCase+" = 'true'")
	}
	trimmed := "trim(" + text + ")"
	if q.isTrino {
		trimmed = "trim(" + text + ", ' ')" // By default, Trino also trims other white space.
	}
	switch dataType.Kind {
	case schema.Float, schema.Double:
		return q.formatParseFloat(trimmed, dataType)
	case schema.Decimal:
		return q.formatParseDecimal(trimmed, dataType)
	case schema.Date:
		isValid := q.formatRegexpMatch(trimmed, datePattern) + " AND " + trimmed + " >= " + minYearLiteral
		return formatConditional(isValid, q.formatCast(trimmed, dataType))
	case schema.Timestamp:
		return q.formatParseTimestamp(trimmed, dataType)
	default:
		return q.formatParseInteger(trimmed, dataType)
	}
}

// formatParseInteger returns the expression that parses text as the integer type dataType.
// Its value is NULL for a text with a leading zero or plus sign, or outside the range of dataType.
func (q queryBuilder) formatParseInteger(text string, dataType schema.Type) string {
	bitCount := 8 << (dataType.Kind - schema.TinyInt)
	limit := uint64(1) << (bitCount - 1)
	wideType := schema.DecimalOf(schema.MaxPrecision, 0)
	minValue := q.formatCast(fmt.Sprintf("'-%d'", limit), wideType)
	maxValue := q.formatCast(fmt.Sprintf("'%d'", limit-1), wideType)
	isInRange := fmt.Sprintf("%s BETWEEN %s AND %s", q.formatCast(text, wideType), minValue, maxValue)
	isInteger := q.formatRegexpMatch(text, `0|-?[1-9][0-9]{0,18}`)
	return formatConditional(isInteger, formatConditional(isInRange, q.formatCast(text, dataType)))
}

// formatParseDecimal returns the expression that parses text as the decimal type dataType.
// Its value is NULL if the text has more significant digits on either side of the point than dataType allows.
func (q queryBuilder) formatParseDecimal(text string, dataType schema.Type) string {
	integerPart := "0"
	if integerDigits := dataType.Precision - dataType.Scale; integerDigits > 0 {
		integerPart = fmt.Sprintf("(?:0|[1-9][0-9]{0,%d})", integerDigits-1)
	}
	pattern := fmt.Sprintf(`-?%s(?:\.[0-9]{0,%d}0*)?`, integerPart, dataType.Scale)
	return formatConditional(q.formatRegexpMatch(text, pattern), q.formatCast(text, dataType))
}

// formatParseTimestamp returns the expression that parses text as an ISO 8601 date with an optional time and "Z".
// Its value is NULL for a year before 1583, or a fraction finer than the engine writes.
func (q queryBuilder) formatParseTimestamp(text string, dataType schema.Type) string {
	fractionDigits := 6
	if q.isAthena {
		fractionDigits = 3 // Athena writes milliseconds.
	}
	pattern := fmt.Sprintf(`%s(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,%d}0{0,3})?)?Z?)?`,
		datePattern, fractionDigits)
	isValid := q.formatRegexpMatch(text, pattern) + " AND " + text + " >= " + minYearLiteral
	return formatConditional(isValid, q.formatCast("replace(replace("+text+", 'T', ' '), 'Z', '')", dataType))
}

// formatParseFloat returns the expression that parses text as the float or double type dataType. It accepts NaN, the
// infinities, and a number that is within the type's floatLimits or has the significant digits that its parsed value
// prints with. For any other text its value is NULL.
func (q queryBuilder) formatParseFloat(text string, dataType schema.Type) string {
	limits := float64Limits
	if dataType.Kind == schema.Float {
		limits = float32Limits
	}
	formatSignificantDigits := func(number string) string {
		return q.formatRegexpRemove(q.formatRegexpRemove(number, `[eE].*|[-.]`), `\A0+|0+\z`)
	}
	value := q.formatCast(text, dataType)
	numberPattern := `-?` + integerPartPattern + `(?:\.[0-9]+)?(?:[eE][-+]?` + limits.exponentPattern + `)?`
	isNumber := fmt.Sprintf("%s AND length(%s) <= %d", q.formatRegexpMatch(text, numberPattern), text, limits.maxLength)
	isLargeInteger := fmt.Sprintf("%s AND abs(%s) >= %d",
		q.formatRegexpMatch(text, `-?[0-9]+`), value, limits.integerLimit)
	isLossless := fmt.Sprintf("length(%[1]s) <= %[2]d OR %[1]s = %[3]s",
		formatSignificantDigits(text), limits.safeDigits, formatSignificantDigits(q.formatStringCast(value)))
	formatSpecialCase := func(literal string, texts ...string) string {
		return " WHEN " + q.formatInList("lower("+text+")", texts...) + " THEN " + q.formatCast(literal, dataType)
	}
	return "CASE WHEN " + isNumber +
		" THEN CASE WHEN " + isLargeInteger + " THEN NULL WHEN " + isLossless + " THEN " + value + " END" +
		formatSpecialCase("'NaN'", "nan") +
		formatSpecialCase("'Infinity'", "inf", "+inf", "infinity", "+infinity") +
		formatSpecialCase("'-Infinity'", "-inf", "-infinity") + " END"
}
