package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/encoding"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

var errPhysicalType = errors.New("its physical type does not match its logical type")

// The sizes in bytes of values of fixed length.
const (
	decimalSize   = 16 // in Vector.Bytes
	uuidSize      = 16
	halfFloatSize = 2
)

// storedInteger is an INT32 or an INT64 of a page.
type storedInteger interface{ int32 | uint32 | int64 }

// decoder converts the stored values of a leaf to its logical type and appends them to a vector.
// It does not append levels.
type decoder struct{ leafType }

// decodeValues appends the values of data at the indexes [start, end) to v. It returns errPhysicalType if the leaf's
// type cannot be stored as data is, and one of the value errors if the type cannot represent a value.
func (d decoder) decodeValues(v *column.Vector, data encoding.Values, start, end int) error {
	if start == end {
		return nil
	}
	kind := d.logical.Kind
	switch physical := data.Kind(); {
	case physical == encoding.Int32 && d.representation == unsignedInteger:
		return decodeIntegers(d, v, data.Uint32()[start:end])
	case physical == encoding.Int32:
		return decodeIntegers(d, v, data.Int32()[start:end])
	case physical == encoding.Int64:
		return decodeIntegers(d, v, data.Int64()[start:end])
	case physical == encoding.Int96 && d.representation == timestampText:
		d.decodeInt96Text(v, data.Int96()[start:end])
	case physical == encoding.Int96 && kind == schema.Timestamp:
		return d.decodeInt96Timestamps(v, data.Int96()[start:end])
	case physical == encoding.Boolean && kind == schema.Boolean:
		bits := data.Boolean()
		for i := start; i < end; i++ {
			v.Words = append(v.Words, uint64(bits[i/8]>>(i%8)&1))
		}
	case physical == encoding.Float && kind == schema.Float:
		decodeFloats(v, data.Float()[start:end])
	case physical == encoding.Double && kind == schema.Double:
		decodeFloats(v, data.Double()[start:end])
	case physical == encoding.ByteArray:
		bytes, offsets := data.ByteArray()
		return d.decodeByteArrays(v, start, end, func(i int) []byte { return bytes[offsets[i]:offsets[i+1]] })
	case physical == encoding.FixedLenByteArray:
		bytes, size := data.FixedLenByteArray()
		return d.decodeByteArrays(v, start, end, func(i int) []byte { return bytes[i*size : (i+1)*size] })
	default:
		return errPhysicalType
	}
	return nil
}

// extendWords lengthens v.Words by count elements and returns them. The caller must set each of them.
func extendWords(v *column.Vector, count int) []uint64 {
	start := len(v.Words)
	v.Words = slices.Grow(v.Words, count)[:start+count]
	return v.Words[start:]
}

// decodeFloats appends each of stored to v.Words, as the bits of a float64.
func decodeFloats[T float32 | float64](v *column.Vector, stored []T) {
	words := extendWords(v, len(stored))
	for i, f := range stored {
		words[i] = math.Float64bits(float64(f))
	}
}

// decodeIntegers converts stored, which must not be empty, to the logical type of d and appends the values to v.
func decodeIntegers[T storedInteger](d decoder, v *column.Vector, stored []T) error {
	switch kind := d.logical.Kind; {
	case kind == schema.Decimal:
		for _, n := range stored {
			var high uint64
			if n < 0 && d.representation != unsignedInteger {
				high = math.MaxUint64 // sign extension
			}
			v.AppendDecimal(high, uint64(n))
		}
	case d.representation.isTemporalText():
		return decodeTemporalText(d, v, stored)
	case d.representation == millisecondDate:
		return decodeMillisecondDates(v, stored)
	case d.representation == integerBoolean:
		for _, n := range stored {
			v.Words = append(v.Words, min(uint64(n), 1))
		}
	case kind == schema.Timestamp:
		words := extendWords(v, len(stored))
		for i, n := range stored {
			micros, err := d.convertToMicros(int64(n))
			if err != nil {
				return err
			}
			words[i] = uint64(micros)
		}
	case kind.IsInteger() || kind == schema.Date:
		words := extendWords(v, len(stored))
		for i, n := range stored {
			words[i] = uint64(n)
		}
		if kind != schema.Date {
			return nil
		}
		if int64(slices.Min(stored)) < value.MinDay || int64(slices.Max(stored)) > value.MaxDay {
			return errYearOutOfRange
		}
	default:
		return errPhysicalType
	}
	return nil
}

// decodeByteArrays converts the byte arrays that getValue returns for the indexes [start, end) to the logical type
// of d, and appends the values to v.
func (d decoder) decodeByteArrays(v *column.Vector, start, end int, getValue func(index int) []byte) error {
	for i := start; i < end; i++ {
		stored := getValue(i)
		switch kind := d.logical.Kind; {
		case d.representation == plainValue && kind == schema.String:
			v.AppendBytes(stored)
			if !utf8.Valid(stored) {
				return errInvalidUTF8
			}
		case kind == schema.Binary:
			v.AppendBytes(stored)
		case kind == schema.Decimal && len(stored) > 0:
			// Sign-extend the big-endian value to decimalSize bytes, or drop its leading sign bytes.
			var extended [decimalSize]byte
			for k := range extended {
				extended[k] = byte(int8(stored[0]) >> 7)
			}
			copy(extended[max(decimalSize-len(stored), 0):], stored[max(len(stored)-decimalSize, 0):])
			v.AppendBytes(extended[:])
		case d.representation == wideDecimal && len(stored) > 0:
			v.AppendBytes(formatDecimal(stored, d.scale))
		case d.representation == binaryUUID && len(stored) == uuidSize:
			v.AppendBytes(fmt.Appendf(nil, "%x-%x-%x-%x-%x",
				stored[:4], stored[4:6], stored[6:8], stored[8:10], stored[10:]))
		case (d.representation == unsignedInterval || d.representation == signedInterval) && len(stored) == intervalSize:
			v.AppendBytes(d.formatInterval(stored))
		case d.representation == halfFloat && len(stored) == halfFloatSize:
			v.Words = append(v.Words, math.Float64bits(decodeHalfFloat(binary.LittleEndian.Uint16(stored))))
		default:
			return errPhysicalType
		}
	}
	return nil
}

// formatDecimal returns the text of a decimal with scale fractional digits. unscaled is its unscaled value in
// big-endian two's complement, and must not be empty.
func formatDecimal(unscaled []byte, scale int) []byte {
	numerator := new(big.Int).SetBytes(unscaled)
	if isNegative := unscaled[0] >= 0x80; isNegative {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled)))
		numerator.Sub(numerator, modulus)
	}
	denominator := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return []byte(new(big.Rat).SetFrac(numerator, denominator).FloatString(scale))
}

// decodeHalfFloat returns the value of the IEEE 754 binary16 number with the given bits.
func decodeHalfFloat(bits uint16) float64 {
	const (
		fractionBits = 10
		implicitBit  = 1 << fractionBits
		maxExponent  = 31 // marks infinity and NaN
		exponentBias = 15
	)
	exponent := int(bits >> fractionBits & maxExponent)
	fraction := float64(bits & (implicitBit - 1))
	var magnitude float64
	switch {
	case exponent == 0: // subnormal
		magnitude = math.Ldexp(fraction, 1-exponentBias-fractionBits)
	case exponent != maxExponent:
		magnitude = math.Ldexp(implicitBit+fraction, exponent-exponentBias-fractionBits)
	case fraction == 0:
		magnitude = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Copysign(magnitude, float64(int16(bits)))
}
