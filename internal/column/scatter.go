package column

import (
	"encoding/binary"
	"slices"
)

// Scatterer distributes the rows of a batch among buckets, and serializes each bucket as a serialized batch.
// The zero value is ready to use. It is not safe for concurrent use.
type Scatterer struct {
	rowCounts    []int32          // by bucket
	sizes        []serializedSize // by vector, then by bucket
	cursors      []writeCursor    // by bucket, for the current vector
	levelBuckets []int32          // the buffer of getLevelBuckets
}

// serializedSize is the header of one vector in one bucket.
type serializedSize struct{ levelCount, valuesSize uint32 }

// writeCursor holds the output offsets of a bucket's next definition level and next value.
type writeCursor struct{ defOffset, valueOffset int }

// Scatter overwrites dst with bucketCount consecutive serialized batches, and returns them and the end offset of each.
// Row i of vectors goes to the batch rowBuckets[i], and rows keep their order. [Batch.AppendSerialized] decodes a batch.
func (s *Scatterer) Scatter(
	dst []byte, vectors []Vector, rowBuckets []int32, bucketCount int,
) (serialized []byte, ends []int) {
	if bucketCount == 1 {
		dst = serializeVectors(dst, vectors)
		return dst, []int{len(dst)}
	}
	s.rowCounts = resizeAndClear(s.rowCounts, bucketCount)
	s.sizes = resizeAndClear(s.sizes, bucketCount*len(vectors))
	s.cursors = resizeAndClear(s.cursors, bucketCount)
	for _, bucket := range rowBuckets {
		s.rowCounts[bucket]++
	}

	// offsets holds each bucket's size at first, then its start, and advances to its end as vectors are written.
	offsets := make([]int, bucketCount)
	for i := range vectors {
		v := &vectors[i]
		sizes := s.sizes[i*bucketCount:][:bucketCount]
		s.measureVector(v, rowBuckets, sizes)
		for bucket, size := range sizes {
			offsets[bucket] += serializedHeaderSize + v.getLevelsSize(size.levelCount) + int(size.valuesSize)
		}
	}
	totalSize := 0
	for bucket, size := range offsets {
		offsets[bucket] = totalSize
		totalSize += size
	}

	dst = EnsureCapacity(dst[:0], totalSize)[:totalSize]
	for i := range vectors {
		v := &vectors[i]
		sizes := s.sizes[i*bucketCount:][:bucketCount]
		for bucket, size := range sizes {
			headerOffset := offsets[bucket]
			binary.LittleEndian.PutUint32(dst[headerOffset:], size.levelCount)
			binary.LittleEndian.PutUint32(dst[headerOffset+4:], size.valuesSize)
			defOffset := headerOffset + serializedHeaderSize
			valueOffset := defOffset + v.getLevelsSize(size.levelCount)
			s.cursors[bucket] = writeCursor{defOffset: defOffset, valueOffset: valueOffset}
			offsets[bucket] = valueOffset + int(size.valuesSize)
		}
		s.scatterVector(dst, v, s.getLevelBuckets(v, rowBuckets), sizes)
	}
	return dst, offsets
}

// resizeAndClear returns a slice of n zero values, in the memory of s if that is large enough.
func resizeAndClear[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// getLevelBuckets returns the bucket of each level of v, given the bucket of each row.
// The result is valid until the next call.
func (s *Scatterer) getLevelBuckets(v *Vector, rowBuckets []int32) []int32 {
	if v.MaxRep == 0 {
		return rowBuckets
	}
	s.levelBuckets = resizeAndClear(s.levelBuckets, len(v.Rep))
	row := -1
	for i, rep := range v.Rep {
		if rep == 0 {
			row++
		}
		s.levelBuckets[i] = rowBuckets[row]
	}
	return s.levelBuckets
}

// measureVector stores in sizes, which must be zeroed, how many levels and value bytes of v go to each bucket.
func (s *Scatterer) measureVector(v *Vector, rowBuckets []int32, sizes []serializedSize) {
	if hasOneWordPerRow := v.MaxRep == 0 && len(v.Words) == len(v.Def); hasOneWordPerRow {
		for bucket, rowCount := range s.rowCounts {
			sizes[bucket] = serializedSize{levelCount: uint32(rowCount), valuesSize: wordSize * uint32(rowCount)}
		}
		return
	}
	usesBytes := UsesBytes(v.Type.Kind)
	offset := 0
	for i, bucket := range s.getLevelBuckets(v, rowBuckets) {
		size := &sizes[bucket]
		size.levelCount++
		switch {
		case v.Def[i] != v.MaxDef: // A NULL has no value.
		case usesBytes:
			n := lengthPrefixSize + binary.LittleEndian.Uint32(v.Bytes[offset:])
			size.valuesSize += n
			offset += int(n)
		default:
			size.valuesSize += wordSize
		}
	}
}

// scatterVector copies each level and value of v to dst at the cursor of its bucket, and advances that cursor.
// levelBuckets is the result of getLevelBuckets, and sizes that of measureVector.
func (s *Scatterer) scatterVector(dst []byte, v *Vector, levelBuckets []int32, sizes []serializedSize) {
	usesBytes := UsesBytes(v.Type.Kind)
	cursors := s.cursors
	next := 0 // the index of the next value in v.Bytes or v.Words
	for i, bucket := range levelBuckets {
		cursor := &cursors[bucket]
		def := v.Def[i]
		dst[cursor.defOffset] = def
		if v.MaxRep > 0 {
			dst[cursor.defOffset+int(sizes[bucket].levelCount)] = v.Rep[i]
		}
		cursor.defOffset++
		switch {
		case def != v.MaxDef: // A NULL has no value.
		case usesBytes:
			end := next + lengthPrefixSize + int(binary.LittleEndian.Uint32(v.Bytes[next:]))
			cursor.valueOffset += copy(dst[cursor.valueOffset:], v.Bytes[next:end])
			next = end
		default:
			binary.LittleEndian.PutUint64(dst[cursor.valueOffset:], v.Words[next])
			cursor.valueOffset += wordSize
			next++
		}
	}
}
