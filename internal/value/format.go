package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"time"

	"github.com/s3hive/s3hive/schema"
)

// AppendWord appends the text of word, an element of column.Vector.Words of the given kind, to dst.
// The format is the one that Hive and Trino parse.
func AppendWord(dst []byte, kind schema.Kind, word uint64) []byte {
	switch kind {
	case schema.Boolean:
		return strconv.AppendBool(dst, word != 0)
	case schema.Float:
		return appendFloat(dst, math.Float64frombits(word), 32)
	case schema.Double:
		return appendFloat(dst, math.Float64frombits(word), 64)
	case schema.Date:
		return appendDate(dst, int64(word))
	case schema.Timestamp:
		return appendTimestamp(dst, int64(word))
	default:
		return strconv.AppendInt(dst, int64(word), 10)
	}
}

// appendFloat appends the shortest text that identifies f as a float of bitSize bits. A finite value always gets
// a decimal point or an exponent, so that its type is inferred as double again.
func appendFloat(dst []byte, f float64, bitSize int) []byte {
	// Magnitudes outside this range are formatted with an exponent.
	const minFixedPoint, maxFixedPoint = 1e-6, 1e15
	magnitude := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case magnitude >= maxFixedPoint || magnitude < minFixedPoint && f != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bitSize)
	case f == math.Trunc(f):
		return append(strconv.AppendFloat(dst, f, 'f', -1, bitSize), ".0"...)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
}

// appendTwoDigits appends n, which is between 0 and 99, with a leading zero if it is below 10.
func appendTwoDigits(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

// appendDate appends days since 1970-01-01 as YYYY-MM-DD.
func appendDate(dst []byte, days int64) []byte {
	year, month, day := time.Unix(days*secondsPerDay, 0).UTC().Date()
	dst = appendTwoDigits(dst, year/100)
	dst = appendTwoDigits(dst, year%100)
	dst = appendTwoDigits(append(dst, '-'), int(month))
	return appendTwoDigits(append(dst, '-'), day)
}

// appendTimestamp appends micros since 1970-01-01 as YYYY-MM-DD hh:mm:ss, followed by the fraction of the second,
// if there is one, without trailing zeros.
func appendTimestamp(dst []byte, micros int64) []byte {
	days, timeOfDay := SplitTimestamp(micros)
	seconds := int(timeOfDay / MicrosPerSecond)
	fraction := int(timeOfDay % MicrosPerSecond)
	dst = appendDate(dst, days)
	dst = appendTwoDigits(append(dst, ' '), seconds/3600)
	dst = appendTwoDigits(append(dst, ':'), seconds/60%60)
	dst = appendTwoDigits(append(dst, ':'), seconds%60)
	if fraction == 0 {
		return dst
	}
	dst = appendTwoDigits(append(dst, '.'), fraction/10000)
	dst = appendTwoDigits(dst, fraction/100%100)
	dst = appendTwoDigits(dst, fraction%100)
	return bytes.TrimRight(dst, "0")
}

// AppendDuration appends count times unit as hours, minutes and seconds, such as -36:00:00.500. unit must divide a
// second. A fraction has 3, 6 or 9 digits, the fewest that hold it, so that the text does not depend on unit.
func AppendDuration(dst []byte, count int64, unit time.Duration) []byte {
	magnitude := uint64(count)
	if count < 0 {
		dst = append(dst, '-')
		magnitude = -magnitude
	}
	unitsPerSecond := uint64(time.Second / unit)
	seconds := magnitude / unitsPerSecond
	if seconds < 10*3600 {
		dst = append(dst, '0')
	}
	dst = strconv.AppendUint(dst, seconds/3600, 10)
	dst = appendTwoDigits(append(dst, ':'), int(seconds/60%60))
	dst = appendTwoDigits(append(dst, ':'), int(seconds%60))
	nanos := int(magnitude%unitsPerSecond) * int(unit)
	if nanos != 0 {
		dst = append(dst, '.')
	}
	for ; nanos != 0; nanos = nanos % 1e6 * 1000 {
		group := nanos / 1e6
		dst = appendTwoDigits(append(dst, byte('0'+group/100)), group%100)
	}
	return dst
}

// AppendDecimal appends a decimal with exactly scale digits after the point.
// unscaled is its value times 10^scale, in 16 big-endian bytes of two's complement.
func AppendDecimal(dst, unscaled []byte, scale int) []byte {
	hi := binary.BigEndian.Uint64(unscaled)
	lo := binary.BigEndian.Uint64(unscaled[8:])
	if int64(hi) < 0 {
		hi, lo = Negate128(hi, lo)
		dst = append(dst, '-')
	}
	// Fill digits from the right: first with the low 19 decimal digits, then with the others.
	highDigits, remaining := bits.Div64(hi, lo, 1e19)
	var digits [39]byte
	start := len(digits)
	for ; remaining > 0 || highDigits > 0 || len(digits)-start <= scale; remaining /= 10 {
		if start == len(digits)-maxUint64Digits {
			remaining = highDigits
			highDigits = 0
		}
		start--
		digits[start] = byte('0' + remaining%10)
	}
	pointIndex := len(digits) - scale
	dst = append(dst, digits[start:pointIndex]...)
	if scale > 0 {
		dst = append(dst, '.')
		dst = append(dst, digits[pointIndex:]...)
	}
	return dst
}
