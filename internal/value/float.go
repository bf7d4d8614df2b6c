package value

import (
	"bytes"
	"math"
	"strconv"
)

const (
	// Every decimal with up to 15 significant digits round-trips through a normal float64.
	maxRoundTripDigits = 15
	roundTripLimit     = 1e15
	minNormalFloat64   = 0x1p-1022

	// Every integer up to these magnitudes is exact in the float type.
	maxExactInteger32 = 1 << 24
	maxExactInteger64 = 1 << 53

	float64ExponentMask = 0x7ff << 52
)

// MantissaLimit is the exclusive upper bound of a mantissa that DivideRounded converts.
// A smaller one fits an int64 even after it is rounded to a float64.
const MantissaLimit = 9e18

// Pow10Float holds the powers of ten that are exact in a float64.
var Pow10Float = [23]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// ToFloat returns the float of bitSize bits, 32 or 64, that is nearest to n. isLossless is true if f formats back
// to the digits of n. For a number that is written as an integer, it also requires that n is within the range in
// which the float type holds every integer.
func (n *Number) ToFloat(bitSize int) (f float64, isLossless bool) {
	scale := len(n.Digits) - n.PointIndex
	switch {
	case n.NaN:
		return math.NaN(), true
	case n.Inf:
		f = math.Inf(1)
		isLossless = true
	case len(n.Digits) == 0:
		isLossless = true
	case bitSize == 64 && len(n.Digits) <= maxUint64Digits && scale >= 0 && scale < len(Pow10Float):
		f, isLossless = DivideByPow10(decodeDigits(n.Digits), scale)
	}
	if !isLossless {
		f, isLossless = n.convertWithStrconv(bitSize)
	}
	if !n.HasFraction && !n.Inf {
		maxExactInteger := uint64(maxExactInteger64)
		if bitSize == 32 {
			maxExactInteger = maxExactInteger32
		}
		integer, fits := n.ToInt64()
		isLossless = isLossless && fits && uint64(max(integer, -integer)) <= maxExactInteger
	}
	if n.Negative {
		f = -f
	}
	return f, isLossless
}

// convertWithStrconv is the slow path of ToFloat. It returns the float of bitSize bits that is nearest to the
// absolute value of n, and whether that float formats back to n.Digits, either in its shortest form or with as
// many digits as n has.
func (n *Number) convertWithStrconv(bitSize int) (f float64, roundTrips bool) {
	var buffer [64]byte
	text := append(buffer[:0], '.')
	text = append(text, n.Digits...)
	text = append(text, 'e')
	text = strconv.AppendInt(text, int64(n.PointIndex), 10)
	f, err := strconv.ParseFloat(string(text), bitSize)
	if err != nil || f == 0 {
		return f, false
	}
	if bitSize == 64 && len(n.Digits) <= maxRoundTripDigits && f >= minNormalFloat64 {
		return f, true
	}
	for _, precision := range [...]int{-1, len(n.Digits) - 1} {
		text = strconv.AppendFloat(buffer[:0], f, 'e', precision, bitSize)
		mantissa := text[:bytes.IndexByte(text, 'e')] // "d" or "d.ddd"
		if mantissa[0] == n.Digits[0] && bytes.Equal(mantissa[min(2, len(mantissa)):], n.Digits[1:]) {
			return f, true
		}
	}
	return f, false
}

// DivideByPow10 returns the float64 nearest to mantissa / 10^scale, where scale is at most 22. ok is true if the
// result is known to format back to the digits of mantissa; otherwise the caller must use a slower conversion.
func DivideByPow10(mantissa uint64, scale int) (quotient float64, ok bool) {
	divisor := Pow10Float[scale]
	if mantissa < roundTripLimit {
		return float64(mantissa) / divisor, true
	}
	return DivideRounded(mantissa, divisor)
}

// DivideRounded returns the float64 nearest to mantissa / divisor, where divisor is an element of Pow10Float.
// Unlike a plain division, it is correct for a mantissa that is not exact in a float64. ok is true if the result is
// known to be the nearest and to format back to the digits of mantissa; otherwise it must not be used.
func DivideRounded(mantissa uint64, divisor float64) (quotient float64, ok bool) {
	// mantissa is exactly high + low. The quotient is close enough to leave a small remainder, so the last
	// remainder, which determines ok, is exact.
	high := float64(int64(mantissa))
	low := float64(int64(mantissa) - int64(high))
	reciprocal := 1 / divisor // does not depend on mantissa, so the CPU can compute it early
	quotient = high * reciprocal
	quotient = math.FMA(math.FMA(-quotient, divisor, high)+low, reciprocal, quotient)
	remainder := math.Abs(math.FMA(-quotient, divisor, high) + low)
	// Use the exponent of the preceding float64, because the spacing below a power of two is half as large.
	halfULP := math.Float64frombits((math.Float64bits(quotient)-1)&float64ExponentMask) * 0x1p-53
	return quotient, mantissa < MantissaLimit && remainder < 0.5 && remainder < halfULP*divisor
}
