package value

import "math/bits"

// maxUint64Digits is the largest number of decimal digits that always fit a uint64.
const maxUint64Digits = 19

// Pow10 holds the powers of ten that fit a uint64.
var Pow10 = [maxUint64Digits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// countLeadingDigits returns the number of ASCII digits at the start of text.
func countLeadingDigits(text []byte) int {
	for i, c := range text {
		if c-'0' > 9 {
			return i
		}
	}
	return len(text)
}

// decodeDigits returns the value of up to 19 ASCII digits, which it does not validate. It returns 0 for none.
func decodeDigits(digits []byte) (number uint64) {
	for _, c := range digits {
		number = number*10 + uint64(c-'0')
	}
	return number
}

// ToInt64 returns the value of n. ok is false if n is not an integer or does not fit an int64.
func (n *Number) ToInt64() (integer int64, ok bool) {
	if n.NaN || n.Inf || n.PointIndex > maxUint64Digits || n.PointIndex < len(n.Digits) {
		return 0, false
	}
	magnitude := decodeDigits(n.Digits) * Pow10[n.PointIndex-len(n.Digits)]
	if n.Negative {
		return -int64(magnitude), magnitude <= 1<<63
	}
	return int64(magnitude), magnitude < 1<<63
}

// ToDecimal returns n times 10^scale as the halves of a 128-bit two's complement integer.
// ok is false if decimal(precision,scale) cannot hold n exactly.
func (n *Number) ToDecimal(precision, scale int) (hi, lo uint64, ok bool) {
	if n.NaN || n.Inf {
		return 0, 0, false
	}
	if len(n.Digits) > 0 && (n.PointIndex > precision-scale || len(n.Digits)-n.PointIndex > scale) {
		return 0, 0, false
	}
	for i := range n.PointIndex + scale {
		var overflow, carry uint64
		overflow, lo = bits.Mul64(lo, 10)
		if i < len(n.Digits) {
			lo, carry = bits.Add64(lo, uint64(n.Digits[i]-'0'), 0)
		}
		hi = hi*10 + overflow + carry
	}
	if n.Negative {
		hi, lo = Negate128(hi, lo)
	}
	return hi, lo, true
}

// Negate128 returns the high and low halves of the two's complement of the 128-bit integer with the halves hi and lo.
func Negate128(hi, lo uint64) (uint64, uint64) {
	lo, borrow := bits.Sub64(0, lo, 0)
	return -hi - borrow, lo
}
