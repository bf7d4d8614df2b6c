package value

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// The functions in this file parse the most common formats eight bytes at a time, with SWAR (SIMD within a register)
// arithmetic. They reject every other format. A "digit word" is eight bytes of text XOR asciiZeros, so that each
// digit is a byte from 0 to 9, with the first in the lowest byte.

// Padding is how many readable bytes must follow a value that is passed by pointer, because the parsers read past it.
const Padding = 64

const (
	asciiZeros = 0x3030303030303030
	highBits   = 0x8080808080808080
)

// LoadWord returns the eight bytes at p+offset as a little-endian integer, without a bounds check.
func LoadWord(p unsafe.Pointer, offset uint) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

// MaskNonDigits takes eight bytes of text, each XOR '0', and returns zero only if all of them were digits.
// Otherwise the lowest set bit of the result is in the first byte that was not a digit.
func MaskNonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & highBits }

// AlignDigits converts the first n bytes of the text in word, 1 to 8, to the input of CombineDigits: it applies
// XOR '0' to them, drops the other bytes, and pads with leading zeros.
func AlignDigits(word uint64, n uint) uint64 { return (word ^ asciiZeros) << ((64 - 8*n) & 63) }

// CombineDigits returns the number whose eight decimal digits are the bytes of word, each from 0 to 9.
// The lowest byte is the most significant digit.
func CombineDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// ParseDigits parses the n bytes at p, 1 to 19, as an unsigned integer. ok is false if any is not a digit.
func ParseDigits(p unsafe.Pointer, n uint) (number uint64, ok bool) {
	offset := (n-1)&7 + 1 // The first word takes 1 to 8 digits, so that the others take exactly 8.
	word := AlignDigits(LoadWord(p, 0), offset)
	number = CombineDigits(word)
	nonDigits := MaskNonDigits(word)
	for ; offset < n; offset += 8 {
		word = LoadWord(p, offset) ^ asciiZeros
		number = number*1e8 + CombineDigits(word)
		nonDigits |= MaskNonDigits(word)
	}
	return number, nonDigits == 0
}

// ParseMantissa parses the n bytes at p as 1 to 19 digits with at most one decimal separator, the byte point,
// between them. It returns all digits as one integer, and the number of digits before the separator.
// ok is false for any other text.
func ParseMantissa(p unsafe.Pointer, n uint, point byte) (mantissa uint64, integerDigits uint, ok bool) {
	for integerDigits < n {
		digitCount := uint(bits.TrailingZeros64(MaskNonDigits(LoadWord(p, integerDigits)^asciiZeros))) / 8
		integerDigits += digitCount
		if digitCount < 8 {
			break
		}
	}
	if integerDigits >= n {
		mantissa, ok = ParseDigits(p, n)
		return mantissa, n, ok && n-1 < maxUint64Digits
	}
	scale := n - integerDigits - 1
	if integerDigits == 0 || scale == 0 || n > maxUint64Digits+1 || *(*byte)(unsafe.Add(p, integerDigits)) != point {
		return 0, 0, false
	}
	mantissa, _ = ParseDigits(p, integerDigits)
	fraction, ok := ParseDigits(unsafe.Add(p, integerDigits+1), scale)
	return mantissa*Pow10[scale] + fraction, integerDigits, ok
}

// ParseLongMantissa parses the n bytes at p, 9 to 24, as digits with the decimal separator point among the first
// eight bytes. Its results are those of ParseMantissa, but it has no loop, and leading zeros do not count towards
// the limit of 19 digits.
func ParseLongMantissa(p unsafe.Pointer, n uint, point byte) (mantissa uint64, integerDigits uint, ok bool) {
	first := LoadWord(p, 0) ^ asciiZeros
	pointShift := uint(bits.TrailingZeros64(MaskNonDigits(first))) & 56
	ok = byte(first>>pointShift) == point^'0' && pointShift > 0
	// Overwrite the separator by moving the integer digits up one byte.
	integerMask := uint64(1)<<pointShift - 1
	first = first&integerMask<<8 | first&^(integerMask<<8|0xff)

	secondLength := min(n-8, 8)
	thirdLength := max(n, 16) - 16
	second := AlignDigits(LoadWord(p, 8), secondLength)
	third := (LoadWord(p, 16) ^ asciiZeros) << (64 - 8*thirdLength) // A shift by 64 gives 0.

	// The other words hold n-8 digits, so the first may hold 19-(n-8) significant ones.
	mantissa = CombineDigits(first)
	ok = ok && MaskNonDigits(first)|MaskNonDigits(second)|MaskNonDigits(third) == 0 &&
		mantissa < Pow10[maxUint64Digits+8-n]
	mantissa = mantissa*Pow10[secondLength] + CombineDigits(second)
	return mantissa*Pow10[thirdLength] + CombineDigits(third), pointShift / 8, ok
}

// combineDigitPairs takes a word whose bytes are digits from 0 to 9, and returns one whose byte i is the two-digit
// number in bytes i and i+1.
func combineDigitPairs(word uint64) uint64 { return word*10 + word>>8 }

// ParseISODate parses the ten bytes at p as YYYY-MM-DD, and returns the days since 1970-01-01.
// ok is false if the text has another format or the date does not exist.
func ParseISODate(p unsafe.Pointer) (days int64, ok bool) {
	const (
		template = 0x2d30302d30303030 // "0000-00-"
		dashMask = 0xff0000ff00000000
	)
	yearMonth := LoadWord(p, 0) ^ template
	day := (LoadWord(p, 8) ^ asciiZeros) & 0xffff
	if MaskNonDigits(yearMonth)|MaskNonDigits(day)|yearMonth&dashMask != 0 {
		return 0, false
	}
	pairs := combineDigitPairs(yearMonth)
	year := uint32(pairs&0xff*100 + pairs>>16&0xff)
	month := uint32(pairs >> 40 & 0xff)
	return computeEpochDays(year, month, uint32(combineDigitPairs(day)&0xff))
}

// ParseISOTimestamp parses the n bytes at p as "YYYY-MM-DD hh:mm:ss", where a T may replace the space. A fraction
// of up to six digits may follow, and then a Z or an offset such as +01:00. It returns the microseconds since
// 1970-01-01, in UTC if hasZone is true. ok is false for any other text, and outside the years 1 to 9999.
func ParseISOTimestamp(p unsafe.Pointer, n uint) (micros int64, hasZone, ok bool) {
	const (
		template  = 0x30303a30303a3030 // "00:00:00"
		colonMask = 0x0000ff0000ff0000

		dateLength = uint(len("2025-01-31"))
		minLength  = uint(len("2025-01-31 12:30:00"))
		maxLength  = uint(len("2025-01-31 12:30:00.123456+01:00"))
	)
	if n-minLength > maxLength-minLength { // A smaller n wraps around.
		return 0, false, false
	}
	text := (*[maxLength]byte)(p)
	days, ok := ParseISODate(p)
	word := LoadWord(p, dateLength+1) ^ template
	pairs := combineDigitPairs(word)
	hour := pairs & 0xff
	minute := pairs >> 24 & 0xff
	second := pairs >> 48 & 0xff
	if !ok || text[dateLength] != ' ' && text[dateLength] != 'T' {
		return 0, false, false
	}
	if MaskNonDigits(word)|word&colonMask != 0 || hour > 23 || minute > 59 || second > 59 {
		return 0, false, false
	}
	micros = days*MicrosPerDay + int64(hour*3600+minute*60+second)*MicrosPerSecond

	index := minLength
	if n > index && text[index] == '.' {
		const fractionIndex = minLength + 1
		word = LoadWord(p, fractionIndex)
		digitCount := min(uint(bits.TrailingZeros64(MaskNonDigits(word^asciiZeros)))/8, n-fractionIndex)
		if digitCount-1 >= microsDigits { // A count of 0 wraps around.
			return 0, false, false
		}
		micros += int64(CombineDigits(AlignDigits(word, digitCount)) * Pow10[microsDigits-digitCount])
		index = fractionIndex + digitCount
	}
	if n-index < 2 {
		return micros, n > index, n == index || text[index] == 'Z'
	}

	word = (LoadWord(p, index+1) ^ template) & 0xffffffffff // hh:mm
	pairs = combineDigitPairs(word)
	hour = pairs & 0xff
	minute = pairs >> 24 & 0xff
	offset := int64(hour*60+minute) * 60 * MicrosPerSecond
	if text[index] == '+' {
		offset = -offset
	}
	ok = n-index == uint(len("+01:00")) && (text[index] == '+' || text[index] == '-') &&
		MaskNonDigits(word)|word&colonMask == 0 && hour <= maxZoneOffsetHours && minute <= 59
	return micros + offset, true, ok && IsTimestampInRange(micros+offset)
}
