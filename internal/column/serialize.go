package column

import (
	"encoding/binary"
	"slices"
)

// For each vector, a serialized batch has a header, then Def, Rep and the values.
// The header holds the number of definition levels and the size of the values, in four little-endian bytes each.
const serializedHeaderSize = 8

// serializeVectors overwrites dst with vectors as one serialized batch, and returns it.
func serializeVectors(dst []byte, vectors []Vector) []byte {
	size := (&Batch{Vectors: vectors}).Size() + serializedHeaderSize*len(vectors)
	dst = EnsureCapacity(dst[:0], size)
	for i := range vectors {
		v := &vectors[i]
		dst = binary.LittleEndian.AppendUint32(dst, uint32(len(v.Def)))
		dst = binary.LittleEndian.AppendUint32(dst, uint32(len(v.Bytes)+wordSize*len(v.Words)))
		dst = append(dst, v.Def...)
		dst = append(dst, v.Rep...)
		dst = append(dst, v.Bytes...)
		for _, word := range v.Words {
			dst = binary.LittleEndian.AppendUint64(dst, word)
		}
	}
	return dst
}

// AppendSerialized appends the rowCount rows of a serialized batch from [Scatterer.Scatter].
// The vectors that were serialized must have the same leaves as b.
func (b *Batch) AppendSerialized(serialized []byte, rowCount int) {
	b.RowCount += rowCount
	for i := range b.Vectors {
		v := &b.Vectors[i]
		levelCount := binary.LittleEndian.Uint32(serialized)
		valuesSize := binary.LittleEndian.Uint32(serialized[4:])
		serialized = serialized[serializedHeaderSize:]

		levelsSize := v.getLevelsSize(levelCount)
		v.Def = append(v.Def, serialized[:levelCount]...)
		v.Rep = append(v.Rep, serialized[levelCount:levelsSize]...)
		values := serialized[levelsSize:][:valuesSize]
		serialized = serialized[levelsSize+len(values):]

		if UsesBytes(v.Type.Kind) {
			v.Bytes = append(v.Bytes, values...)
			continue
		}
		oldCount := len(v.Words)
		addedCount := len(values) / wordSize
		v.Words = slices.Grow(v.Words, addedCount)[:oldCount+addedCount]
		added := v.Words[oldCount:]
		for k := range added {
			added[k] = binary.LittleEndian.Uint64(values[wordSize*k:])
		}
	}
}

// getLevelsSize returns the serialized size of levelCount definition levels and, if v has any, their repetition levels.
func (v *Vector) getLevelsSize(levelCount uint32) int {
	if v.MaxRep > 0 {
		return 2 * int(levelCount)
	}
	return int(levelCount)
}
