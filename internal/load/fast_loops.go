package load

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// A fastLoop appends the cells of c from index i on to its vector. It returns the index of the first cell that needs
// the slow path, or len(c.Spans). It may read value.Padding bytes beyond a cell.
type fastLoop func(c *cellConverter, i int) (firstUnconverted int)

// selectFastLoop returns the loop for the field's current type, and the class of the non-NULL cells that it converts.
func (c *cellConverter) selectFastLoop() (fastLoop, infer.Class) {
	kind := c.spec.Type.Kind
	switch {
	case c.isVerbatim():
		if kind == schema.Varchar || c.plan.RejectNewlines && c.MayHaveNewlines {
			return (*cellConverter).convertNulls, infer.ClassText
		}
		// The statistics may become saturated within the block, so each call checks that.
		return func(c *cellConverter, i int) int {
			if c.canSkipClassification() {
				return c.copyStrings(i)
			}
			return c.convertNulls(i)
		}, infer.ClassText
	case kind == schema.Boolean:
		return (*cellConverter).convertBooleans, infer.ClassBool
	case kind.IsInteger():
		return (*cellConverter).convertIntegers, infer.ClassNumber
	case kind == schema.Double:
		return (*cellConverter).convertDoubles, infer.ClassNumber
	case kind == schema.Decimal:
		return (*cellConverter).convertDecimals, infer.ClassNumber
	case kind.IsTime() && c.rules.TimeLayouts != nil:
		return (*cellConverter).convertNulls, infer.ClassTime
	case kind.IsTime():
		return (*cellConverter).convertTimes, infer.ClassTime
	default:
		return (*cellConverter).convertNulls, infer.ClassNumber
	}
}

// getTextPointer returns the address of c.Text, from which the loops read without bounds checks.
func (c *cellConverter) getTextPointer() unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(c.Text))
}

// growWords returns the vector's words, extended by one element for each cell from index i on, and their original
// count. The caller must store the used prefix back in the vector.
func (c *cellConverter) growWords(i int) (words []uint64, count int) {
	count = len(c.vector.Words)
	return slices.Grow(c.vector.Words, len(c.Spans)-i)[:count+len(c.Spans)-i], count
}

// convertNulls is the fastLoop that accepts only NULLs, so that every value takes the slow path.
func (c *cellConverter) convertNulls(i int) (firstUnconverted int) {
	for ; i < len(c.Spans) && c.Spans[i].IsNull(); i++ {
		c.setNull(i)
	}
	return i
}

// convertBooleans is the fastLoop for true and false, in any letter case. The column's first boolean takes the slow
// path, which records it as an example.
func (c *cellConverter) convertBooleans(i int) (firstUnconverted int) {
	const (
		trueBytes     = 0x65757274   // "true", little-endian.
		falseBytes    = 0x65736c6166 // "false", little-endian.
		lowerCaseBits = 0x2020202020
		fiveByteMask  = 1<<40 - 1
	)
	if !c.node.Traits.HasAny(infer.IsBool) {
		return c.convertNulls(i)
	}
	words, count := c.growWords(i)
	text := c.getTextPointer()
	spans := c.Spans
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		// The length gives the value without a branch: 1 for four bytes, and 0 for five.
		isTrue := uint64(len("false") - span.Len())
		actual := (value.LoadWord(text, uint(span.Offset)) | lowerCaseBits) & fiveByteMask &^ (isTrue * 0xff << 32)
		if isTrue > 1 || actual != falseBytes-isTrue*(falseBytes-trueBytes) || !span.isUntyped() {
			break
		}
		words[count] = isTrue
		count++
	}
	c.vector.Words = words[:count]
	return i
}

// convertIntegers is the fastLoop for integers without a leading zero whose magnitude is below formats.integerLimit.
func (c *cellConverter) convertIntegers(i int) (firstUnconverted int) {
	words, count := c.growWords(i)
	text := c.getTextPointer()
	spans := c.Spans
	limit := c.formats.integerLimit
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		digits, length, sign := skipMinusSign(unsafe.Add(text, span.Offset), uint(span.Len()))
		var magnitude uint64
		var ok bool
		if length-1 < 8 {
			word := value.AlignDigits(value.LoadWord(digits, 0), length)
			magnitude = value.CombineDigits(word)
			ok = value.MaskNonDigits(word) == 0
		} else if length-1 < maxMantissaDigits {
			magnitude, ok = value.ParseDigits(digits, length)
		}
		if !ok || magnitude >= limit || magnitude < minIntegerByLength[length&31] || !span.isUntyped() {
			break
		}
		words[count] = (magnitude ^ -sign) + sign // This negates the magnitude if sign is 1.
		count++
	}
	c.vector.Words = words[:count]
	return i
}

// minIntegerByLength holds the smallest integer with each number of digits and no leading zero.
// Its length is a power of two, so that a masked index needs no bounds check.
var minIntegerByLength = func() (minimums [32]uint64) {
	copy(minimums[2:], value.Pow10[1:])
	return minimums
}()

// convertDoubles is the fastLoop for doubles. Once the column has had a mantissa of more than 15 digits, it uses the
// parseLongDoubles kernel, and convertPlainDoubles only for the cells that the kernel rejects.
func (c *cellConverter) convertDoubles(i int) (firstUnconverted int) {
	for c.formats.hasLongMantissa {
		words, count := c.growWords(i)
		separator := getDecimalSeparator(&c.spec)
		parsedCount := parseLongDoubles(words[count:], c.getTextPointer(), c.Spans[i:], &c.formats, separator)
		c.vector.Words = words[:count+parsedCount]
		i += parsedCount
		if i == len(c.Spans) {
			return i
		}
		next := c.convertPlainDoubles(i, i+1)
		if next == i {
			return i
		}
		i = next
	}
	return c.convertPlainDoubles(i, len(c.Spans))
}

// convertPlainDoubles is like a fastLoop that stops at index end. It accepts the plain numbers whose digit counts are
// in c.formats, and which a double holds unchanged.
func (c *cellConverter) convertPlainDoubles(i, end int) (firstUnconverted int) {
	words, count := c.growWords(i)
	text := c.getTextPointer()
	spans := c.Spans[:end]
	separator := getDecimalSeparator(&c.spec)
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		digits, length, sign := skipMinusSign(unsafe.Add(text, span.Offset), uint(span.Len()))
		mantissa, integerDigits, scale, ok := parsePlainNumber(digits, length, separator)
		if !ok || !span.isUntyped() || !c.formats.hasFormat(integerDigits, scale) {
			break
		}
		f := float64(int64(mantissa)) / value.Pow10Float[scale]
		if mantissa >= minLongMantissa {
			f, ok = value.DivideByPow10(mantissa, int(scale))
			if !ok || scale == 0 {
				break
			}
		}
		words[count] = math.Float64bits(f) | sign<<63
		count++
	}
	c.vector.Words = words[:count]
	return i
}

// convertDecimals is the fastLoop for plain numbers whose digit counts are in c.formats and fit the decimal type.
func (c *cellConverter) convertDecimals(i int) (firstUnconverted int) {
	t := c.spec.Type
	// Whether a long mantissa fits a double or a bigint depends on its digits. It needs the slow path until the
	// statistics exclude both types, unless the type is the user's choice.
	traits := c.node.Traits
	acceptsLong := c.spec.IsLenient() ||
		traits.HasAny(infer.ExceedsDouble) && traits.HasAny(infer.HasFraction|infer.ExceedsBigInt)
	text := c.getTextPointer()
	spans := c.Spans
	separator := getDecimalSeparator(&c.spec)
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		digits, length, sign := skipMinusSign(unsafe.Add(text, span.Offset), uint(span.Len()))
		mantissa, integerDigits, scale, ok := parsePlainNumber(digits, length, separator)
		if !ok || !span.isUntyped() || !c.formats.hasFormat(integerDigits, scale) {
			break
		}
		paddingDigits := uint(t.Scale) - scale // This wraps around if scale is too large.
		if mantissa >= minLongMantissa && !acceptsLong ||
			paddingDigits > maxMantissaDigits || int(integerDigits) > t.Precision-t.Scale {
			break
		}
		hi, lo := bits.Mul64(mantissa, value.Pow10[paddingDigits])
		if sign != 0 {
			hi, lo = value.Negate128(hi, lo)
		}
		c.vector.AppendDecimal(hi, lo)
	}
	return i
}

// convertTimes is the fastLoop for ISO 8601 dates and timestamps. It accepts a value only if the statistics already
// have its traits, and it needs no conversion from Rules.Timezone.
func (c *cellConverter) convertTimes(i int) (firstUnconverted int) {
	traits := c.node.Traits
	isDateColumn := c.spec.Type.Kind == schema.Date
	keepsLocalTime := c.rules.Timezone == nil || isDateColumn
	acceptsDate := traits.HasAny(infer.IsTime) && keepsLocalTime
	acceptsZoned := traits.HasAny(infer.HasZone) && !isDateColumn
	acceptsUnzoned := traits.HasAny(infer.LacksZone) && keepsLocalTime && !isDateColumn
	acceptsSubMillisecond := traits.HasAny(infer.SubMillisecond)
	unitsPerDay := int64(value.MicrosPerDay)
	if isDateColumn {
		unitsPerDay = 1
	}

	words, count := c.growWords(i)
	text := c.getTextPointer()
	spans := c.Spans
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		p := unsafe.Add(text, span.Offset)
		var units int64
		var ok, isZoned bool
		if span.Len() == len("2025-01-31") {
			units, ok = value.ParseISODate(p)
			units *= unitsPerDay
			ok = ok && acceptsDate
		} else {
			units, isZoned, ok = value.ParseISOTimestamp(p, uint(span.Len()))
			ok = ok && (isZoned && acceptsZoned || !isZoned && acceptsUnzoned) && (acceptsSubMillisecond || units%1000 == 0)
		}
		if !ok || span.Origin() == infer.OriginNullWord {
			break
		}
		words[count] = uint64(units)
		count++
	}
	c.vector.Words = words[:count]
	return i
}

// copyStrings is the fastLoop for text that needs no classification. It accepts all remaining cells, and records the
// length, for the statistics of the longest value, only of those above fixedCopySize bytes.
func (c *cellConverter) copyStrings(i int) (firstUnconverted int) {
	// A short value is copied with a fixed size, which needs neither a call nor a branch on its length.
	const fixedCopySize = 32
	spans := c.Spans
	size := fixedCopySize
	for _, span := range spans[i:] {
		size += lengthPrefixSize + span.Len()
	}
	offset := len(c.vector.Bytes)
	output := slices.Grow(c.vector.Bytes, size)[:offset+size]
	text := c.getTextPointer()
	for ; i < len(spans); i++ {
		span := spans[i]
		if span.IsNull() {
			c.setNull(i)
			continue
		}
		length := span.Len()
		entry := (*[lengthPrefixSize + fixedCopySize]byte)(output[offset:])
		binary.LittleEndian.PutUint32(entry[:], uint32(length))
		if length <= fixedCopySize {
			*(*[fixedCopySize]byte)(entry[lengthPrefixSize:]) = *(*[fixedCopySize]byte)(unsafe.Add(text, span.Offset))
		} else {
			copy(output[offset+lengthPrefixSize:], span.GetText(c.Text))
			c.recordLength(span.GetText(c.Text))
		}
		offset += lengthPrefixSize + length
	}
	c.vector.Bytes = output[:offset]
	return i
}

// lengthPrefixSize is the size of the length that precedes each value in column.Vector.Bytes.
const lengthPrefixSize = 4
