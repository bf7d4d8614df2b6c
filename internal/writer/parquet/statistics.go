package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// maxBoundSize is the size in bytes beyond which a minimum or a maximum is truncated, to keep the footer small.
const maxBoundSize = 64

// appendBounds appends the minimum and the maximum of values to v, which has the same type.
// It appends nothing if values is empty or of the type INT96, which has no statistics.
func (v *valueList) appendBounds(values valueList) {
	switch {
	case values.isEmpty() || v.physicalType == format.Int96:
	case len(values.words) > 0:
		// A NaN becomes one of the bounds, so computeStatistics still detects it.
		minValue, maxValue, _ := findWordBounds(v.physicalType, values.words)
		v.words = append(v.words, minValue, maxValue)
	default:
		findBounds := findByteArrayBounds
		if v.physicalType == format.FixedLenByteArray {
			findBounds = findDecimalBounds
		}
		minValue, maxValue := findBounds(values.bytes)
		vector := column.Vector{Bytes: v.bytes}
		vector.AppendBytes(minValue)
		vector.AppendBytes(maxValue)
		v.bytes = vector.Bytes
	}
}

// computeStatistics returns chunk statistics with nullCount and the bounds of v, by which an engine may skip the
// chunk. It omits the bounds if engines disagree about the sort order: for INT96, and if v contains a NaN.
func (v *valueList) computeStatistics(nullCount int64) format.Statistics {
	statistics := format.Statistics{NullCount: nullCount}
	switch {
	case v.isEmpty() || v.physicalType == format.Int96:
	case v.physicalType == format.ByteArray:
		minValue, maxValue := findByteArrayBounds(v.bytes)
		statistics.MinValue, statistics.MaxValue = truncateBounds(minValue, maxValue, v.logicalType.Kind)
	case v.physicalType == format.FixedLenByteArray:
		minValue, maxValue := findDecimalBounds(v.bytes)
		start := len(minValue) - getDecimalSize(v.logicalType.Precision)
		statistics.MinValue = slices.Clone(minValue[start:])
		statistics.MaxValue = slices.Clone(maxValue[start:])
	default:
		if minValue, maxValue, ok := findWordBounds(v.physicalType, v.words); ok {
			statistics.MinValue = appendPlainWords(nil, v.physicalType, []uint64{minValue})
			statistics.MaxValue = appendPlainWords(nil, v.physicalType, []uint64{maxValue})
			// Hive 2 reads only the deprecated fields.
			statistics.Min = statistics.MinValue
			statistics.Max = statistics.MaxValue
		}
	}
	return statistics
}

// findWordBounds returns the minimum and the maximum of words, which must not be empty, in the sort order of
// physicalType. ok is false if words contains a NaN.
func findWordBounds(physicalType format.Type, words []uint64) (minValue, maxValue uint64, ok bool) {
	if physicalType == format.Float || physicalType == format.Double {
		return findFloatBounds(words)
	}
	minValue, maxValue = findIntegerBounds(words)
	return minValue, maxValue, true
}

// findIntegerBounds returns the minimum and the maximum of words, compared as signed integers.
func findIntegerBounds(words []uint64) (minValue, maxValue uint64) {
	low := int64(math.MaxInt64)
	high := int64(math.MinInt64)
	for _, word := range words {
		low = min(low, int64(word))
		high = max(high, int64(word))
	}
	return uint64(low), uint64(high)
}

// findFloatBounds returns the minimum and the maximum of words, which are the bits of float64 values. As Parquet
// requires, a minimum of zero is -0 and a maximum of zero is +0. If words contains a NaN, then so do the bounds,
// and ok is false.
func findFloatBounds(words []uint64) (minValue, maxValue uint64, ok bool) {
	// Inverting all but the sign bit of negative floats makes them sort as integers. The function is its own inverse.
	toggleSortKey := func(word int64) int64 { return word ^ int64(uint64(word>>63)>>1) }
	minKey := int64(math.MaxInt64)
	maxKey := int64(math.MinInt64)
	for _, word := range words {
		key := toggleSortKey(int64(word))
		minKey = min(minKey, key)
		maxKey = max(maxKey, key)
	}
	low := math.Float64frombits(uint64(toggleSortKey(minKey)))
	high := math.Float64frombits(uint64(toggleSortKey(maxKey)))
	if low == 0 {
		low = math.Copysign(0, -1)
	}
	if high == 0 {
		high = 0 // This replaces -0.
	}
	return math.Float64bits(low), math.Float64bits(high), !math.IsNaN(low) && !math.IsNaN(high)
}

// loadSortPrefix returns the first eight bytes of value, padded with zeros, as an integer with the same sort order.
func loadSortPrefix(value []byte) uint64 {
	if cap(value) < 8 {
		value = append(make([]byte, 0, 8), value...)
	}
	return binary.BigEndian.Uint64(value[:8]) &^ (math.MaxUint64 >> (8 * uint(len(value))))
}

// findByteArrayBounds returns the lexicographic minimum and maximum of one or more length-prefixed values.
func findByteArrayBounds(values []byte) (minValue, maxValue []byte) {
	minValue, values = column.CutValue(values)
	maxValue = minValue
	minPrefix := loadSortPrefix(minValue)
	maxPrefix := minPrefix
	for len(values) > 0 {
		var value []byte
		value, values = column.CutValue(values)
		prefix := loadSortPrefix(value)
		if prefix <= minPrefix && bytes.Compare(value, minValue) < 0 {
			minValue = value
			minPrefix = prefix
		} else if prefix >= maxPrefix && bytes.Compare(value, maxValue) > 0 {
			maxValue = value
			maxPrefix = prefix
		}
	}
	return minValue, maxValue
}

// truncateBounds returns copies of minValue and maxValue, shortened to about maxBoundSize bytes so that they still
// enclose the originals. Text is truncated between characters, and a truncated maximum has its last character
// incremented. Both results are nil if a binary value is too long, or if no character can be incremented.
func truncateBounds(minValue, maxValue []byte, kind schema.Kind) (lower, upper []byte) {
	// An empty bound must not be nil, which means that it is missing.
	if len(minValue) <= maxBoundSize && len(maxValue) <= maxBoundSize {
		return append([]byte{}, minValue...), append([]byte{}, maxValue...)
	}
	if kind == schema.Binary {
		return nil, nil
	}
	truncateText := func(text []byte) string {
		return schema.TruncateUTF8(string(text[:min(len(text), maxBoundSize+1)]), maxBoundSize)
	}
	lower = []byte(truncateText(minValue))
	if len(maxValue) <= maxBoundSize {
		return lower, append([]byte{}, maxValue...)
	}
	runes := []rune(truncateText(maxValue))
	for last := len(runes) - 1; last >= 0; last-- {
		runes[last]++
		if utf8.ValidRune(runes[last]) {
			return lower, []byte(string(runes[:last+1]))
		}
	}
	return nil, nil
}

// findDecimalBounds returns the minimum and the maximum of one or more length-prefixed 16-byte decimals.
func findDecimalBounds(values []byte) (minValue, maxValue []byte) {
	compareDecimals := func(a, b []byte) int {
		if order := cmp.Compare(int64(binary.BigEndian.Uint64(a)), int64(binary.BigEndian.Uint64(b))); order != 0 {
			return order
		}
		return cmp.Compare(binary.BigEndian.Uint64(a[8:]), binary.BigEndian.Uint64(b[8:]))
	}
	minValue, values = column.CutValue(values)
	maxValue = minValue
	for len(values) > 0 {
		var decimal []byte
		decimal, values = column.CutValue(values)
		if compareDecimals(decimal, minValue) < 0 {
			minValue = decimal
		} else if compareDecimals(decimal, maxValue) > 0 {
			maxValue = decimal
		}
	}
	return minValue, maxValue
}
