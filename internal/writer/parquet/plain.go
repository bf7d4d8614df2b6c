package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sys/cpu"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// An INT96 timestamp is the nanoseconds since midnight in eight bytes, followed by the Julian day number in four.
const (
	int96Size      = 12
	epochJulianDay = 2440588 // 1970-01-01
)

// valueList holds the non-NULL values of one column, in the representation of column.Vector.Words or Bytes.
type valueList struct {
	physicalType format.Type
	logicalType  schema.Type
	words        []uint64
	bytes        []byte
}

func (v *valueList) isEmpty() bool { return len(v.words)+len(v.bytes) == 0 }

// consumePlain removes the first count values from v, and returns them in the PLAIN encoding. isAll must be true only
// if no other values remain. The result is the memory of v if that already has the encoding, and otherwise
// overwrites *buffer.
func (v *valueList) consumePlain(buffer *[]byte, count int, isAll bool) (encoded []byte) {
	switch {
	case v.physicalType == format.ByteArray && isAll:
		encoded = v.bytes
		v.bytes = nil
	case v.physicalType == format.ByteArray:
		rest := v.bytes
		for range count {
			_, rest = column.CutValue(rest)
		}
		encoded = v.bytes[:len(v.bytes)-len(rest)]
		v.bytes = rest
	case v.physicalType == format.FixedLenByteArray:
		size := getDecimalSize(v.logicalType.Precision)
		encoded = (*buffer)[:0]
		for range count {
			var decimal []byte
			decimal, v.bytes = column.CutValue(v.bytes)
			encoded = append(encoded, decimal[len(decimal)-size:]...)
		}
		*buffer = encoded
	case (v.physicalType == format.Int64 || v.physicalType == format.Double) && !cpu.IsBigEndian:
		encoded = column.WordsAsBytes(v.words[:count])
		v.words = v.words[count:]
	default:
		encoded = appendPlainWords((*buffer)[:0], v.physicalType, v.words[:count])
		*buffer = encoded
		v.words = v.words[count:]
	}
	return encoded
}

// extendBuffer lengthens dst by size bytes, which it does not clear. It returns the whole slice and the added part.
func extendBuffer(dst []byte, size int) (extended, added []byte) {
	extended = slices.Grow(dst, size)[:len(dst)+size]
	return extended, extended[len(dst):]
}

// appendPlainWords appends words, which are elements of column.Vector.Words, in the PLAIN encoding of physicalType.
func appendPlainWords(dst []byte, physicalType format.Type, words []uint64) []byte {
	var out []byte
	switch physicalType {
	case format.Boolean:
		dst, out = extendBuffer(dst, (len(words)+7)/8)
		clear(out)
		for i, word := range words {
			out[i/8] |= byte(word) << (i % 8)
		}
	case format.Int32:
		dst, out = extendBuffer(dst, 4*len(words))
		for i, word := range words {
			binary.LittleEndian.PutUint32(out[4*i:], uint32(word))
		}
	case format.Float:
		for _, word := range words {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(math.Float64frombits(word))))
		}
	case format.Int96:
		dst, out = extendBuffer(dst, int96Size*len(words))
		for i, word := range words {
			days, micros := value.SplitTimestamp(int64(word))
			timestamp := (*[int96Size]byte)(out[int96Size*i:])
			binary.LittleEndian.PutUint64(timestamp[:], uint64(micros)*1000)
			binary.LittleEndian.PutUint32(timestamp[8:], uint32(days+epochJulianDay))
		}
	default:
		for _, word := range words {
			dst = binary.LittleEndian.AppendUint64(dst, word)
		}
	}
	return dst
}
