package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
)

// Excel stores a date or a time as a serial number: the days since the workbook's epoch.
const (
	millisPerDay = 24 * 60 * 60 * 1000

	// maxSerial is past the year 9999 in both date systems.
	maxSerial = 3e6

	// falseLeapDaySerial is 29 February 1900, which does not exist, but which the 1900 date system counts.
	falseLeapDaySerial = 60
)

const (
	// maxExactInteger is the magnitude from which a float64 cannot represent all integers.
	maxExactInteger = 1 << 53

	// minFixedPointValue is the smallest magnitude that is formatted without an exponent.
	minFixedPointValue = 1e-6
)

var (
	// epoch1900 is correct for the serial numbers after falseLeapDaySerial.
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// appendNumber appends to dst the value of a numeric cell: a number, a date, a time or a padded identifier, depending
// on format. It also returns the origin of that text. A value that format cannot display remains a number.
// It fails if stored is not a number.
func appendNumber(dst, stored []byte, format numberFormat, uses1904Epoch bool) ([]byte, infer.Origin, error) {
	// The digits of an integer are copied, because a float64 would round those past maxExactInteger.
	if format.kind == kindNumber && isCanonicalInteger(stored) {
		return append(dst, stored...), infer.OriginLiteral, nil
	}
	number, err := strconv.ParseFloat(string(stored), 64)
	if err != nil {
		return dst, infer.OriginUnquoted, fmt.Errorf("%.30q is not a number", stored)
	}

	magnitude := math.Abs(number)
	isExactInteger := number == math.Trunc(number) && magnitude < maxExactInteger
	switch {
	case format.kind == kindDigitMask && isCanonicalInteger(stored) && number > 0:
		return appendMaskedDigits(dst, string(stored), format.mask), infer.OriginSheetText, nil
	case format.kind == kindDigitMask && isExactInteger && number >= 0:
		return appendMaskedDigits(dst, strconv.FormatInt(int64(number), 10), format.mask), infer.OriginSheetText, nil
	case format.kind.isTemporal() && magnitude < maxSerial:
		millis := int64(math.Round(number * millisPerDay))
		if text, origin := appendSerialTime(dst, millis, format.kind, uses1904Epoch); origin != infer.OriginUnquoted {
			return text, origin, nil
		}
	}

	switch {
	case isExactInteger:
		return strconv.AppendInt(dst, int64(number), 10), infer.OriginLiteral, nil
	case magnitude >= minFixedPointValue && magnitude < maxExactInteger:
		return strconv.AppendFloat(dst, number, 'f', -1, 64), infer.OriginLiteral, nil
	}
	return strconv.AppendFloat(dst, number, 'e', -1, 64), infer.OriginLiteral, nil
}

// isCanonicalInteger reports whether text is an optional minus sign and digits, of which the first is not 0.
func isCanonicalInteger(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("-"))
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return len(text) > 0 && text[0] != '0'
}

// appendMaskedDigits appends mask to dst, with its placeholders replaced by digits, aligned to the right.
// Missing digits are zeros, and the first placeholder takes any excess: 1234 in the mask 0-00 gives 12-34.
func appendMaskedDigits(dst []byte, digits, mask string) []byte {
	placeholderCount := strings.Count(mask, digitPlaceholder)
	digits = strings.Repeat("0", max(placeholderCount-len(digits), 0)) + digits
	for i := range len(mask) {
		if mask[i] != digitPlaceholder[0] {
			dst = append(dst, mask[i])
			continue
		}
		placeholderCount--
		digitCount := len(digits) - placeholderCount
		dst = append(dst, digits[:digitCount]...)
		digits = digits[digitCount:]
	}
	return dst
}

// appendSerialTime appends to dst the date, timestamp or duration that is millis after the workbook's epoch, and
// returns its origin. If the calendar has no such day, it returns dst unchanged and infer.OriginUnquoted.
func appendSerialTime(dst []byte, millis int64, kind formatKind, uses1904Epoch bool) ([]byte, infer.Origin) {
	// A time-of-day format hides the days. Up to a year of them is taken for a sum of hours, and more for a date.
	const maxDurationMillis = 366 * millisPerDay
	isDayZero := millis >= 0 && millis < millisPerDay
	isDuration := kind == kindDuration ||
		kind == kindTimeOfDay && millis < maxDurationMillis ||
		kind == kindDateOrTime && isDayZero
	if isDuration {
		return appendDuration(dst, millis), infer.OriginSheetText
	}

	epoch := epoch1900
	switch days := millis / millisPerDay; {
	case uses1904Epoch:
		epoch = epoch1904
	case isDayZero: // Excel displays it as 0 January 1900.
		return dst, infer.OriginUnquoted
	case days == falseLeapDaySerial:
		dst = append(dst, "1900-02-29"...)
		if timeOfDay := millis % millisPerDay; timeOfDay != 0 {
			dst = append(dst, ' ')
			dst = appendDuration(dst, timeOfDay)
		}
		return dst, infer.OriginSheetText
	case days > 0 && days < falseLeapDaySerial:
		millis += millisPerDay
	}

	t := time.UnixMilli(epoch.UnixMilli() + millis).UTC()
	if t.Year() < 1 || t.Year() > 9999 {
		return dst, infer.OriginUnquoted
	}
	return appendDateOrTimestamp(dst, t, kind == kindTimestamp || kind == kindTimeOfDay), infer.OriginLiteral
}

// appendDateOrTimestamp appends t to dst as a date if it is midnight and forceTimestamp is false, and as a timestamp
// otherwise. A time of day that the cell's format hides is therefore preserved.
func appendDateOrTimestamp(dst []byte, t time.Time, forceTimestamp bool) []byte {
	if !forceTimestamp && t.UnixMilli()%millisPerDay == 0 {
		return t.AppendFormat(dst, time.DateOnly)
	}
	return t.AppendFormat(dst, "2006-01-02 15:04:05.999")
}

// appendDuration appends millis to dst as hours, minutes and seconds, such as 36:00:00.
func appendDuration(dst []byte, millis int64) []byte {
	return value.AppendDuration(dst, millis, time.Millisecond)
}

// isoLayouts are the forms of a cell of cellTypeDate.
var isoLayouts = [...]string{
	"2006-01-02T15:04:05", time.DateOnly, time.RFC3339, "2006-01-02T15:04", time.TimeOnly, "T15:04:05",
}

// appendISOTime appends to dst the value of a cell of cellTypeDate, in UTC and rounded to milliseconds, and returns its
// origin. kind is that of the cell's number format. If stored is not in one of isoLayouts, it is appended as text.
func appendISOTime(dst, stored []byte, kind formatKind) ([]byte, infer.Origin) {
	for _, layout := range isoLayouts {
		t, err := time.Parse(layout, string(stored))
		if err != nil {
			continue
		}
		isTimeOfDay := t.Year() == 0 || kind == kindTimeOfDay && t.Year() < 1900
		t = t.UTC().Round(time.Millisecond)
		if isTimeOfDay {
			midnight := t.Truncate(24 * time.Hour)
			return appendDuration(dst, t.Sub(midnight).Milliseconds()), infer.OriginSheetText
		}
		forceTimestamp := kind == kindTimestamp || kind != kindDate && layout != time.DateOnly
		return appendDateOrTimestamp(dst, t, forceTimestamp), infer.OriginLiteral
	}
	return append(dst, stored...), infer.OriginSheetText
}
