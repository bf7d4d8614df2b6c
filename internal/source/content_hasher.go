package source

import (
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"
)

// hashBlockSize, the seeds and the format of the sum are part of ledger format 1.
const hashBlockSize = 64 << 10

// contentHasher hashes a source while it is converted. The hash is the sum of those of its blocks, each seeded with
// its index, so it does not depend on the order in which workers read them, or on how often.
type contentHasher struct {
	// size is that of a file or, for a stream, the number of bytes that are hashed.
	size int64
	// partialBlock holds the bytes of a stream that do not fill a block yet.
	partialBlock []byte

	mutex         sync.Mutex
	sum           xxh3.Uint128
	isBlockHashed []bool
}

// addBlocks hashes the blocks that data, which was read at offset, covers whole. The last block of a source of
// sourceSize bytes may be short. It is safe for concurrent use.
func (h *contentHasher) addBlocks(data []byte, offset, sourceSize int64) {
	firstStart := (offset + hashBlockSize - 1) / hashBlockSize * hashBlockSize
	for start := firstStart; start < sourceSize; start += hashBlockSize {
		end := min(start+hashBlockSize, sourceSize)
		if end > offset+int64(len(data)) {
			return
		}
		blockIndex := int(start / hashBlockSize)
		h.addBlockHash(blockIndex, xxh3.Hash128Seed(data[start-offset:end-offset], uint64(blockIndex)))
	}
}

// addBlockHash adds hash to the sum, unless that block is in it already.
func (h *contentHasher) addBlockHash(blockIndex int, hash xxh3.Uint128) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if blockIndex >= len(h.isBlockHashed) {
		h.isBlockHashed = append(h.isBlockHashed, make([]bool, blockIndex+1-len(h.isBlockHashed))...)
	}
	if h.isBlockHashed[blockIndex] {
		return
	}
	h.isBlockHashed[blockIndex] = true
	h.sum.Hi += hash.Hi
	h.sum.Lo += hash.Lo
}

// needsBlock reports whether a file has a block at offset that is not hashed yet.
func (h *contentHasher) needsBlock(offset int64) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	blockIndex := int(offset / hashBlockSize)
	return offset < h.size && (blockIndex >= len(h.isBlockHashed) || !h.isBlockHashed[blockIndex])
}

// Write hashes the next bytes of a stream.
func (h *contentHasher) Write(data []byte) (int, error) {
	for remaining := data; len(remaining) > 0; {
		n := min(hashBlockSize-len(h.partialBlock), len(remaining))
		block := remaining[:n]
		remaining = remaining[n:]
		if n < hashBlockSize {
			h.partialBlock = append(h.partialBlock, block...)
			block = h.partialBlock
		}
		if len(block) == hashBlockSize {
			h.addStreamBlock(block)
		}
	}
	return len(data), nil
}

// addStreamBlock hashes block as the next one of a stream, and clears partialBlock. Only the last block may be short.
func (h *contentHasher) addStreamBlock(block []byte) {
	end := h.size + int64(len(block))
	h.addBlocks(block, h.size, end)
	h.size = end
	h.partialBlock = h.partialBlock[:0]
}

// formatSum returns the content hash, once every block is hashed.
func (h *contentHasher) formatSum() string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return fmt.Sprintf("%016x%016x-%d", h.sum.Hi, h.sum.Lo, h.size)
}
