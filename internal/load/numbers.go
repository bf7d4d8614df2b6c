package load

import (
	"math/bits"
	"unsafe"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
)

const (
	// maxMantissaDigits is the number of decimal digits that always fit a uint64.
	maxMantissaDigits = 19
	// minLongMantissa is the smallest mantissa with more than 15 digits. A double holds every smaller one unchanged.
	minLongMantissa = 1e15
	// maxExactInteger is the limit up to which a double holds every integer.
	maxExactInteger = 1 << 53

	// value.ParseLongMantissa parses texts of minLongLength to maxLongLength bytes.
	minLongLength = 9
	maxLongLength = 24
)

// numberFormats records the digit counts of the plain numbers that the slow path has stored in a field. Another number
// with the same counts before and after the decimal separator also fits the field and adds nothing to its statistics,
// so a fast loop may convert it.
type numberFormats struct {
	// scaleMasks has a bit for each recorded scale, indexed by the number of integer digits. "0" has 0 integer digits.
	scaleMasks [maxMantissaDigits + 1]uint32
	// hasLongMantissa means that a recorded number had more than 15 digits.
	hasLongMantissa bool
	// integerLimit is the exclusive upper bound of the magnitudes that convertIntegers may accept.
	integerLimit uint64
}

// hasFormat reports whether a number with these digit counts was recorded.
func (f *numberFormats) hasFormat(integerDigits, scale uint) bool {
	return f.scaleMasks[integerDigits]>>(scale&31)&1 != 0
}

// addNumber records the digit counts of text, which the slow path has classified as cell and stored with spec.
// It ignores a cell that is not a plain number (see parsePlainNumber), or that may also be a time.
func (f *numberFormats) addNumber(text []byte, span Span, cell *infer.Cell, spec *infer.ParseSpec) {
	if cell.Class != infer.ClassNumber || !span.isUntyped() || cell.Traits.HasAny(infer.NumericTime) {
		return
	}
	digits, length, _ := skipMinusSign(unsafe.Pointer(unsafe.SliceData(text)), uint(len(text)))
	mantissa, integerDigits, scale, ok := parsePlainNumber(digits, length, getDecimalSeparator(spec))
	if !ok {
		return
	}
	f.scaleMasks[integerDigits] |= 1 << scale
	f.hasLongMantissa = f.hasLongMantissa || mantissa >= minLongMantissa
	if spec.Type.Kind.IsInteger() && scale == 0 {
		maxMagnitude := min(value.Pow10[max(integerDigits, 1)]-1, uint64(getMaxInteger(spec.Type.Kind)))
		if !cell.Traits.HasAny(infer.ExceedsDouble) {
			maxMagnitude = min(maxMagnitude, maxExactInteger) // A larger integer would add that trait.
		}
		f.integerLimit = max(f.integerLimit, maxMagnitude+1)
	}
}

func getDecimalSeparator(spec *infer.ParseSpec) byte {
	if spec.DecimalComma {
		return ','
	}
	return '.'
}

// skipMinusSign returns the n bytes at p without a leading minus sign. sign is 1 if there was one, and otherwise 0.
func skipMinusSign(p unsafe.Pointer, n uint) (digits unsafe.Pointer, length uint, sign uint64) {
	if *(*byte)(p) == '-' {
		sign = 1
	}
	return unsafe.Add(p, sign), n - uint(sign), sign
}

// parsePlainNumber parses the n bytes at p as up to 19 digits, with no redundant leading zero and an optional separator
// between two of them. It returns all digits as one integer, and their counts before and after the separator, where an
// integer part of "0" has no digits. It may read value.Padding bytes beyond the text.
func parsePlainNumber(p unsafe.Pointer, n uint, separator byte) (mantissa uint64, integerDigits, scale uint, ok bool) {
	// The unsigned subtractions wrap around, so that each comparison checks both ends of a range.
	if n-1 < 8 {
		word := value.AlignDigits(value.LoadWord(p, 0), n)
		if nonDigits := value.MaskNonDigits(word); nonDigits != 0 {
			separatorShift := uint(bits.TrailingZeros64(nonDigits)) & 56
			scale = 7 - separatorShift/8
			ok = byte(word>>separatorShift) == separator^'0' && scale-1 < n-2 && n > 2
			// Shift the integer digits over the separator, so that one CombineDigits converts all digits.
			integerMask := uint64(1)<<separatorShift - 1
			word = word&integerMask<<8 | word&^(integerMask<<8|0xff)
			integerDigits = n - scale - 1
			ok = ok && value.MaskNonDigits(word) == 0
		} else {
			integerDigits = n
			ok = true
		}
		mantissa = value.CombineDigits(word)
	} else {
		if n-minLongLength <= maxLongLength-minLongLength {
			mantissa, integerDigits, ok = value.ParseLongMantissa(p, n, separator)
		}
		if !ok {
			mantissa, integerDigits, ok = value.ParseMantissa(p, n, separator)
		}
		scale = max(n-integerDigits, 1) - 1
	}
	var leadingZero uint
	if *(*byte)(p) == '0' {
		leadingZero = 1
	}
	return mantissa, integerDigits - leadingZero, scale, ok && leadingZero*integerDigits <= 1
}
