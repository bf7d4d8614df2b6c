// Package bulk allocates the buffers of large conversions in huge pages, which are much faster to fault in,
// access and release. Call [Make] for one large buffer, and [Grow] with an [Arena] for many small slices.
package bulk

import (
	"sync"
	"unsafe"
)

const (
	cacheLineSize = 64
	hugePageSize  = 2 << 20

	// minHugeBufferSize is the smallest buffer for which Make requests huge pages.
	minHugeBufferSize = 4 * hugePageSize
	// blockSize is the size of the blocks that an Arena allocates slices from.
	blockSize = minHugeBufferSize

	// An Arena allocates its first block only after this many requests, for this many bytes in total.
	minArenaRequests = 128
	minArenaBytes    = hugePageSize / 2
	// maxArenaSliceSize limits the bytes that are wasted at the end of a block.
	maxArenaSliceSize = blockSize / 16
)

// Make returns an empty buffer with a capacity of size bytes. A large buffer is backed by huge pages if possible.
func Make(size int) []byte {
	buffer := make([]byte, size)
	if size >= minHugeBufferSize {
		adviseHugePages(buffer)
	}
	return buffer[:0]
}

// Arena allocates the many small slices of a wide table from shared blocks. A block stays allocated while any
// of its slices is reachable, so an Arena suits slices that are kept and reused. The zero value is ready to use.
// It is not safe for concurrent use.
type Arena struct {
	_              [0]sync.Mutex // makes go vet report a copy, which would allocate the same memory twice
	free           []byte        // the unallocated end of the current block
	requestCount   int
	requestedBytes int
}

// Grow returns a slice with the elements of s and at least the given total capacity. It returns s itself if s is
// large enough. Otherwise it allocates from arena, or from the heap if arena is nil or rejects the request.
func Grow[T uint8 | uint16 | uint32 | uint64](arena *Arena, s []T, capacity int) []T {
	if capacity <= cap(s) {
		return s
	}
	// The memory of s in a block is never reused, so grow geometrically to keep reallocations few.
	capacity = max(capacity, cap(s)*3/2)
	size := (capacity*int(unsafe.Sizeof(T(0))) + cacheLineSize - 1) &^ (cacheLineSize - 1)
	if arena == nil || !arena.shouldUseBlock(size) {
		// Unlike append, make does not touch the pages that are never used.
		return append(make([]T, 0, capacity), s...)
	}
	if size > len(arena.free) {
		arena.free = Make(blockSize)[:blockSize]
	}
	grown := unsafe.Slice((*T)(unsafe.Pointer(&arena.free[0])), capacity)
	arena.free = arena.free[size:]
	return grown[:copy(grown, s)]
}

// shouldUseBlock counts a request for size bytes, and reports whether to allocate it from a block.
// The first requests do not justify a block, and a large one would waste the end of a block.
func (a *Arena) shouldUseBlock(size int) bool {
	a.requestCount++
	a.requestedBytes += size
	return a.requestCount >= minArenaRequests && a.requestedBytes >= minArenaBytes && size <= maxArenaSliceSize
}
