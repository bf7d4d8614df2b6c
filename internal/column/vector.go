package column

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/s3hive/s3hive/schema"
)

const (
	wordSize         = 8  // the size of an element of Vector.Words
	lengthPrefixSize = 4  // the size of the length before each value in Vector.Bytes
	decimalSize      = 16 // the size of a decimal in Vector.Bytes, without its length
)

// Vector holds the values of one leaf. Def and Rep have an entry for each value and for each NULL;
// Words and Bytes hold only the values that are not NULL.
type Vector struct {
	Leaf
	Def []uint8 // definition levels
	Rep []uint8 // repetition levels; empty if MaxRep is 0
	// Words holds booleans as 0 or 1, integers, dates as days since 1970, timestamps as microseconds since 1970,
	// and floats and doubles as the bits of a float64.
	Words []uint64
	// Bytes holds text, binary values and decimals, each after its length in four little-endian bytes.
	// A decimal is its unscaled value in 16 big-endian bytes of two's complement.
	Bytes []byte
	// IsUTC is true if the timestamps of a typed source are instants, and false if they are wall-clock times.
	IsUTC bool
	// IsNumericText is true if the text of a typed source holds numbers whose decimal separator is a point.
	IsNumericText bool
	// MaxValueSize is the size of the longest value that was passed to AppendBytes.
	MaxValueSize int
}

// UsesBytes reports whether values of kind are stored in Vector.Bytes rather than in Vector.Words.
func UsesBytes(kind schema.Kind) bool {
	return kind.IsText() || kind == schema.Binary || kind == schema.Decimal
}

// CutValue returns the first value of values without its length prefix, and the bytes after it.
// values must be a non-empty part of Vector.Bytes that starts at a length prefix.
func CutValue(values []byte) (value, rest []byte) {
	end := lengthPrefixSize + int(binary.LittleEndian.Uint32(values))
	return values[lengthPrefixSize:end], values[end:]
}

// WordsAsBytes returns the memory of words, in the machine's byte order, without copying it.
func WordsAsBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), wordSize*len(words))
}

// AppendBytes appends value with its length prefix to v.Bytes. The caller appends the levels.
func (v *Vector) AppendBytes(value []byte) {
	v.Bytes = append(binary.LittleEndian.AppendUint32(v.Bytes, uint32(len(value))), value...)
	v.MaxValueSize = max(v.MaxValueSize, len(value))
}

// AppendDecimal appends the unscaled 128-bit decimal with the halves hi and lo to v.Bytes.
// The caller appends the levels.
func (v *Vector) AppendDecimal(hi, lo uint64) {
	prefixed := append(v.Bytes, decimalSize, 0, 0, 0) //nolint:gocritic // The result is stored in v.Bytes below.
	v.Bytes = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(prefixed, hi), lo)
}

// AppendNulls appends rowCount rows in which the top-level column is NULL.
func (v *Vector) AppendNulls(rowCount int) {
	v.Def = append(v.Def, make([]uint8, rowCount)...)
	if v.MaxRep > 0 {
		v.Rep = append(v.Rep, make([]uint8, rowCount)...)
	}
}

// MoveFrom appends the levels and values of source, which must have the same maximum levels and value
// representation as v. If v is empty, it swaps the value buffers instead of copying them, so afterwards only the
// levels of source are valid.
func (v *Vector) MoveFrom(source *Vector) {
	if len(v.Def) == 0 {
		v.Words, source.Words = source.Words, v.Words
		v.Bytes, source.Bytes = source.Bytes, v.Bytes
	} else {
		v.Words = append(v.Words, source.Words...)
		v.Bytes = append(v.Bytes, source.Bytes...)
	}
	v.Def = append(v.Def, source.Def...)
	v.Rep = append(v.Rep, source.Rep...)
}

// CountNonNull returns how many of the definition levels in def equal v.MaxDef, and so have a value.
func (v *Vector) CountNonNull(def []uint8) int { return bytes.Count(def, []byte{v.MaxDef}) }

// Clear removes all levels and values, and keeps the allocated memory.
func (v *Vector) Clear() {
	v.Def = v.Def[:0]
	v.Rep = v.Rep[:0]
	v.Words = v.Words[:0]
	v.Bytes = v.Bytes[:0]
	v.MaxValueSize = 0
}
