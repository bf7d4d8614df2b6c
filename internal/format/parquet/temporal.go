package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/value"
)

const (
	nanosPerMicro = 1000
	secondsPerDay = 86_400
	millisPerDay  = 1000 * secondsPerDay
)

// convertToMicros converts the timestamp n, which counts d.unit since 1970, to microseconds. It returns an error if
// n is outside the years 1 to 9999, or is finer than a microsecond and d.truncatesNanos is false.
// It is called for each value, and is just within the compiler's inlining budget.
func (d decoder) convertToMicros(n int64) (int64, error) {
	switch d.unit {
	case time.Nanosecond:
		nanos := n % nanosPerMicro
		n = n/nanosPerMicro + nanos>>63 // The shift gives -1 for a negative remainder, which rounds n down.
		if nanos != 0 && !d.truncatesNanos {
			return 0, errSubMicrosecond
		}
	case time.Millisecond, time.Second:
		// Clamping prevents an overflow, and leaves the value outside the range.
		factor := int64(d.unit) / nanosPerMicro
		n = max(min(n, math.MaxInt64/factor), math.MinInt64/factor) * factor
	}
	if !value.IsTimestampInRange(n) {
		return 0, errYearOutOfRange
	}
	return n, nil
}

// splitInt96 returns the days since 1970 and the nanoseconds since midnight of an INT96 timestamp.
func splitInt96(n deprecated.Int96) (days, nanos int64) {
	const unixEpochJulianDay = 2440588
	return int64(int32(n[2])) - unixEpochJulianDay, int64(n[1])<<32 | int64(n[0])
}

// decodeInt96Timestamps appends each of stored to v.Words as microseconds since 1970.
// It returns the same errors as convertToMicros.
func (d decoder) decodeInt96Timestamps(v *column.Vector, stored []deprecated.Int96) error {
	words := extendWords(v, len(stored))
	for i, n := range stored {
		days, nanos := splitInt96(n)
		micros := days*value.MicrosPerDay + nanos/nanosPerMicro
		words[i] = uint64(micros)
		if days < value.MinDay || days > value.MaxDay || !value.IsTimestampInRange(micros) {
			return errYearOutOfRange
		}
		if nanos%nanosPerMicro != 0 && !d.truncatesNanos {
			return errSubMicrosecond
		}
	}
	return nil
}

// decodeInt96Text appends the text of each timestamp of stored to v, for any year and with every fractional digit.
func (d decoder) decodeInt96Text(v *column.Vector, stored []deprecated.Int96) {
	for _, n := range stored {
		days, nanos := splitInt96(n)
		// The sum overflows as Spark's does when it writes a year near the limit of its microseconds.
		timestamp := time.UnixMicro(days*value.MicrosPerDay + nanos/nanosPerMicro).Add(time.Duration(nanos % nanosPerMicro))
		v.AppendBytes(d.appendTimestamp(nil, timestamp))
	}
}

// isTemporalText reports whether r is a date, a time, a timestamp, a duration or a period that is decoded as text.
func (r representation) isTemporalText() bool {
	switch r {
	case timeOfDay, integerDuration, numpyDuration, pandasPeriod, dateText, timestampText:
		return true
	default:
		return false
	}
}

// decodeTemporalText appends to v the text that appendTemporalText gives for each of stored.
func decodeTemporalText[T storedInteger](d decoder, v *column.Vector, stored []T) error {
	var text []byte
	for _, n := range stored {
		var err error
		text, err = d.appendTemporalText(text[:0], int64(n))
		if err != nil {
			return err
		}
		v.AppendBytes(text)
	}
	return nil
}

// appendTemporalText appends to dst the text of the stored integer n, as the date, time, timestamp, duration or period
// that d.representation specifies. It returns an error for NaT, and for a period that cannot be formatted.
func (d decoder) appendTemporalText(dst []byte, n int64) ([]byte, error) {
	switch d.representation {
	case pandasPeriod:
		return d.frequency.appendPeriod(dst, n)
	case dateText:
		return time.Unix(n*secondsPerDay, 0).UTC().AppendFormat(dst, time.DateOnly), nil
	case timestampText:
		seconds, fraction := divideFloor(n, int64(time.Second/d.unit))
		return d.appendTimestamp(dst, time.Unix(seconds, fraction*int64(d.unit))), nil
	case numpyDuration:
		if n == math.MinInt64 {
			return nil, errNotATime
		}
	case timeOfDay:
		// A value outside one day is formatted as a duration, because a time of day would wrap around.
		if n >= 0 && n < int64(24*time.Hour/d.unit) {
			return time.Unix(0, n*int64(d.unit)).UTC().AppendFormat(dst, "15:04:05.999999999"), nil
		}
	default:
	}
	return value.AppendDuration(dst, n, d.unit), nil
}

// appendTimestamp appends timestamp to dst in UTC, without trailing zeros in its fraction.
// It adds "Z" if the leaf has instants and d.marksUTC is set.
func (d decoder) appendTimestamp(dst []byte, timestamp time.Time) []byte {
	dst = timestamp.UTC().AppendFormat(dst, "2006-01-02 15:04:05.999999999")
	if d.isUTC && d.marksUTC {
		return append(dst, 'Z')
	}
	return dst
}

// decodeMillisecondDates appends each Arrow date64 of stored to v.Words as days since 1970.
// It returns an error for a value that is outside the years 1 to 9999 or is not midnight.
func decodeMillisecondDates[T storedInteger](v *column.Vector, stored []T) error {
	for _, n := range stored {
		days, millis := divideFloor(int64(n), millisPerDay)
		if days < value.MinDay || days > value.MaxDay {
			return errYearOutOfRange
		}
		if millis != 0 {
			return errPartialDay
		}
		v.Words = append(v.Words, uint64(days))
	}
	return nil
}

// intervalSize is the size of Parquet's INTERVAL: months, days and milliseconds, each in four little-endian bytes.
const intervalSize = 12

// formatInterval returns the text of the INTERVAL stored, such as "14 months 1 day 02:00:00". The three parts are not
// added up, because neither a month nor a day has a fixed length.
func (d decoder) formatInterval(stored []byte) []byte {
	readPart := func(index int) int64 {
		part := binary.LittleEndian.Uint32(stored[4*index:])
		if d.representation == signedInterval {
			return int64(int32(part))
		}
		return int64(part)
	}
	var text []byte
	for index, unitName := range []string{"month", "day"} {
		switch count := readPart(index); count {
		case 0:
		case 1, -1:
			text = fmt.Appendf(text, "%d %s ", count, unitName)
		default:
			text = fmt.Appendf(text, "%d %ss ", count, unitName)
		}
	}
	return value.AppendDuration(text, readPart(2), time.Millisecond)
}

// divideFloor divides and rounds toward negative infinity, so that remainder is in [0, divisor) even for a negative
// dividend. divisor must be positive.
func divideFloor(dividend, divisor int64) (quotient, remainder int64) {
	quotient = dividend / divisor
	remainder = dividend % divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}
