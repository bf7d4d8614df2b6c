package load

import (
	"math"
	"unsafe"

	"github.com/s3hive/s3hive/internal/value"
)

// A doublesKernel parses doubles that are printed at full precision. It stores the bits of the cell spans[i] of text in
// words[i], and returns the number of cells that it parsed. It stops at a cell that
//   - is not 9 to 24 bytes after its sign, with separator among the first eight,
//   - has digit counts that are not in formats, or a value that a double may change, or
//   - ends within the first vectorSize bytes of text.
type doublesKernel func(words []uint64, text unsafe.Pointer, spans []Span, formats *numberFormats, separator byte) int

// vectorSize is the size of an AVX2 register. The assembly kernel loads one byte more than that, backwards from the end
// of a cell.
const vectorSize = 32

// parseLongDoubles is the fastest kernel for this CPU.
var parseLongDoubles = listDoublesKernels()[0]

// parseLongDoublesGo is the portable doublesKernel, and the reference for the assembly.
func parseLongDoublesGo(words []uint64, text unsafe.Pointer, spans []Span, formats *numberFormats, separator byte) int {
	for i, span := range spans {
		digits, length, sign := skipMinusSign(unsafe.Add(text, span.Offset), uint(span.Len()))
		hasLongLength := length-minLongLength <= maxLongLength-minLongLength
		if !hasLongLength || !span.isUntyped() || int(span.Offset)+span.Len() <= vectorSize {
			return i
		}
		mantissa, integerDigits, ok := value.ParseLongMantissa(digits, length, separator)
		scale := length - integerDigits - 1
		leadingZero := uint((*(*byte)(digits)^'0')-1) >> 7 // 1 if the first digit is 0, and 0 for other digits.
		if !ok || leadingZero*integerDigits > 1 || !formats.hasFormat(integerDigits-leadingZero, scale) {
			return i
		}
		f, isExact := value.DivideRounded(mantissa, value.Pow10Float[scale])
		if !isExact {
			return i
		}
		words[i] = math.Float64bits(f) | sign<<63
	}
	return len(spans)
}
