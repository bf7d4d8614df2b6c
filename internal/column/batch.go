// Package column holds typed rows in memory in columnar form. Every reader fills a [Batch], and every writer
// consumes one. Call [ListLeaves] on the columns, pass the result to [Batch.Reset], and append to each [Vector].
package column

import "github.com/s3hive/s3hive/internal/bulk"

// Batch is a sequence of rows, stored as one vector for each leaf.
type Batch struct {
	RowCount int
	Vectors  []Vector
	arena    bulk.Arena
}

// Reset empties the batch and gives it one vector for each of leaves.
// It keeps the allocated memory if the number of leaves is unchanged.
func (b *Batch) Reset(leaves []Leaf) {
	b.RowCount = 0
	if len(b.Vectors) != len(leaves) {
		b.Vectors = make([]Vector, len(leaves))
	}
	for i, leaf := range leaves {
		b.Vectors[i].Leaf = leaf
		b.Vectors[i].Clear()
	}
}

// Size returns the number of bytes in the batch's levels and values.
func (b *Batch) Size() (size int) {
	for i := range b.Vectors {
		v := &b.Vectors[i]
		size += len(v.Def) + len(v.Rep) + wordSize*len(v.Words) + len(v.Bytes)
	}
	return size
}

// Reserve allocates enough capacity for every vector to grow to factor times its current length.
func (b *Batch) Reserve(factor float64) {
	for i := range b.Vectors {
		v := &b.Vectors[i]
		v.Def = growByFactor(&b.arena, v.Def, factor)
		v.Rep = growByFactor(&b.arena, v.Rep, factor)
		v.Words = growByFactor(&b.arena, v.Words, factor)
		v.Bytes = growByFactor(&b.arena, v.Bytes, factor)
	}
}

// growByFactor returns s with a capacity of at least factor times its length.
func growByFactor[T uint8 | uint64](arena *bulk.Arena, s []T, factor float64) []T {
	return growWithHeadroom(arena, s, int(float64(len(s))*factor))
}

// EnsureCapacity returns s with at least the given total capacity.
// If it reallocates s, it adds 25%, so capacity may be an estimate.
func EnsureCapacity[T uint8 | uint64](s []T, capacity int) []T {
	return growWithHeadroom(nil, s, capacity)
}

// growWithHeadroom returns s if it has the given capacity, and otherwise a copy with 25% more than that.
// The copy is allocated from arena, or from the heap if arena is nil.
func growWithHeadroom[T uint8 | uint64](arena *bulk.Arena, s []T, capacity int) []T {
	if capacity <= cap(s) {
		return s
	}
	return bulk.Grow(arena, s, capacity+capacity/4)
}
