package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/s3hive/s3hive/internal/bulk"
)

// A chunk falls back to the PLAIN encoding once its dictionary exceeds one of these limits.
const (
	maxDictionarySize    = 1 << 20 // in bytes; readers hold the whole dictionary page in memory
	maxDictionaryEntries = 60_000
)

const (
	// keySize is the size of the key and the key suffix of a byte array. A shorter value is stored in them directly.
	keySize = 16
	// lengthPrefixSize is the size of the length before each value in column.Vector.Bytes.
	lengthPrefixSize = 4

	// These multipliers spread the bits of a key and of its suffix.
	keyMultiplier    = 0x9e3779b97f4a7c15
	suffixMultiplier = 0xe7037ed1a0b428db

	// The number of elements in a cache line of 64 bytes.
	slotsPerCacheLine = 32
	keysPerCacheLine  = 8
)

// dictionary is a hash table that assigns indexes to the distinct values of a column chunk.
type dictionary struct {
	valueCount int      // the number of values that were indexed, including duplicates
	slots      []uint16 // open addressing with linear probing; 0 is empty, and otherwise an entry's index plus 1
	hashShift  uint     // 64 minus the base-2 logarithm of len(slots)

	keys []uint64 // by index: the value of a word, or the first half of the key of a byte array

	// These are empty for a column of words.
	keySuffixes []uint64 // by index: the second half of the key
	offsets     []uint32 // by index: the offset of the value in bytes
	bytes       []byte   // the distinct values, each with its length prefix

	prefetchSum uint64 // keeps the compiler from eliminating the loads of prefetchTables
}

// clearEntries removes all entries, and keeps the allocated memory.
func (d *dictionary) clearEntries() {
	d.valueCount = 0
	d.slots = d.slots[:0]
	d.keys = d.keys[:0]
	d.keySuffixes = d.keySuffixes[:0]
	d.offsets = d.offsets[:0]
	d.bytes = d.bytes[:0]
}

// getMemorySize returns the number of bytes that d has allocated.
func (d *dictionary) getMemorySize() int {
	return 2*cap(d.slots) + 8*(cap(d.keys)+cap(d.keySuffixes)) + 4*cap(d.offsets) + cap(d.bytes)
}

// getEntries returns the distinct values in index order, with the types of template. They share memory with d.
func (d *dictionary) getEntries(template valueList) valueList {
	entries := valueList{physicalType: template.physicalType, logicalType: template.logicalType}
	if len(d.offsets) > 0 {
		entries.bytes = d.bytes
	} else {
		entries.words = d.keys
	}
	return entries
}

// addValues inserts the values of one batch, and stores the index of each in indexes, which has one element for each.
// expectedTotal is the estimated number of values in the whole chunk. isIndexed is false if the batch must be encoded
// as PLAIN. isFull is true if the dictionary has, or is predicted to get, too many entries to take further batches.
// If that happens in the first batch, d is left empty.
func (d *dictionary) addValues(
	arena *bulk.Arena, values valueList, indexes []int32, expectedTotal int,
) (isIndexed, isFull bool) {
	// A dictionary saves too little if more than 40% of the values are distinct.
	maxEntries := min(expectedTotal*2/5, maxDictionaryEntries)
	isFirstBatch := d.valueCount == 0
	if !isFirstBatch && len(d.keys)+len(indexes) >= math.MaxUint16 {
		return false, true // An index might overflow a slot.
	}
	if len(d.slots) <= slotsPerCacheLine*len(indexes) {
		d.prefetchTables()
	}
	// The number of distinct values is estimated again after each sample of this many values.
	sampleSize := 8*int(math.Sqrt(float64(maxEntries))) + 8
	remainingBytes := values.bytes
	var expectedEntries int
	for start := 0; start < len(indexes); start += sampleSize {
		count := min(sampleSize, len(indexes)-start)
		oldEntryCount := len(d.keys)
		if minSlots := 2 * max(len(d.keys)+count, expectedEntries); minSlots > len(d.slots) {
			d.resizeTable(arena, 1<<bits.Len(uint(minSlots)-1))
		}
		if expectedEntries > cap(d.keys) {
			d.reserveEntries(arena, expectedEntries+expectedEntries/4)
		}
		if len(values.words) > 0 {
			d.addWords(values.words[start:start+count], indexes[start:])
		} else {
			remainingBytes = d.addByteArrays(remainingBytes, indexes[start:start+count])
		}
		d.valueCount += count
		if count == sampleSize {
			expectedEntries = int(d.estimateCardinality(len(d.keys)-oldEntryCount, count, expectedTotal))
		}
		isFull = len(d.keys) > maxEntries || len(d.bytes) > maxDictionarySize ||
			expectedEntries > maxEntries+maxEntries/4
		expectedEntries = min(expectedEntries, maxEntries)
		if isFull && isFirstBatch {
			d.clearEntries()
			return false, true
		}
	}
	return true, isFull
}

// prefetchTables loads the slots and keys into the CPU cache by reading them sequentially.
// The other columns have evicted them, so each random probe would otherwise be a cache miss.
func (d *dictionary) prefetchTables() {
	d.prefetchSum = sumWithStride(d.slots, slotsPerCacheLine) +
		sumWithStride(d.keys, keysPerCacheLine) + sumWithStride(d.keySuffixes, keysPerCacheLine)
}

// sumWithStride returns the sum of the elements of s whose index is a multiple of stride.
func sumWithStride[T uint16 | uint64](s []T, stride int) (sum uint64) {
	for i := 0; i < len(s); i += stride {
		sum += uint64(s[i])
	}
	return sum
}

// estimateCardinality predicts the number of entries after expectedTotal values, given that newCount of the last
// sampleSize values were new. It assumes a population of equally likely values, in which the probability of a
// duplicate is the fraction of the population that is already in the dictionary.
func (d *dictionary) estimateCardinality(newCount, sampleSize, expectedTotal int) float64 {
	known := float64(len(d.keys))
	population := max((known-float64(newCount)/2)*float64(sampleSize)/(float64(sampleSize-newCount)+0.5), known)
	return population - (population-known)*math.Exp(-float64(max(expectedTotal-d.valueCount, 0))/population)
}

// hashToSlot returns the index of the slot at which the probe sequence for key starts.
func (d *dictionary) hashToSlot(key uint64) int {
	return int((key ^ key>>32) * keyMultiplier >> (d.hashShift & 63))
}

// reserveEntries allocates capacity for count entries in total, of the average size of the existing ones.
func (d *dictionary) reserveEntries(arena *bulk.Arena, count int) {
	d.keys = bulk.Grow(arena, d.keys, count)
	if len(d.offsets) == 0 {
		return
	}
	d.keySuffixes = bulk.Grow(arena, d.keySuffixes, count)
	d.offsets = bulk.Grow(arena, d.offsets, count)
	averageSize := len(d.bytes) / len(d.offsets)
	d.bytes = bulk.Grow(arena, d.bytes, min(averageSize*count, maxDictionarySize))
}

// resizeTable rehashes all entries into slotCount slots. slotCount must be a power of two.
func (d *dictionary) resizeTable(arena *bulk.Arena, slotCount int) {
	d.slots = bulk.Grow(arena, d.slots[:0], slotCount)[:slotCount]
	d.hashShift = uint(64 - bits.TrailingZeros(uint(slotCount)))
	clear(d.slots)
	for i, key := range d.keys {
		if len(d.keySuffixes) > 0 {
			key += d.keySuffixes[i] * suffixMultiplier
		}
		slot := d.hashToSlot(key)
		for d.slots[slot] != 0 {
			slot = (slot + 1) & (slotCount - 1)
		}
		d.slots[slot] = uint16(i + 1)
	}
}

// addWords inserts the new values among words, and stores the dictionary index of words[i] in indexes[i].
// The table must have enough empty slots.
func (d *dictionary) addWords(words []uint64, indexes []int32) {
	slots := d.slots
	keys := d.keys
	indexes = indexes[:len(words)]
	for i, word := range words {
		slot := d.hashToSlot(word)
		for slots[slot] != 0 && keys[slots[slot]-1] != word {
			slot = (slot + 1) & (len(slots) - 1)
		}
		if slots[slot] == 0 {
			keys = append(keys, word)
			slots[slot] = uint16(len(keys))
		}
		indexes[i] = int32(slots[slot] - 1)
	}
	d.keys = keys
}

// prefixMasks[n] selects the first n bytes of two little-endian words.
var prefixMasks = func() (masks [keySize][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// addByteArrays inserts the new values among the first len(indexes) length-prefixed ones of values, stores the
// dictionary index of each in indexes, and returns the remaining values. The table must have enough empty slots,
// and values must have keySize bytes of spare capacity.
//
// A value shorter than keySize is its own key, with its length in the last byte. The key of a longer value is its
// hash, with a last byte that no such length has.
func (d *dictionary) addByteArrays(values []byte, indexes []int32) []byte {
	slots := d.slots
	for i := range indexes {
		head := (*[lengthPrefixSize + keySize]byte)(values[:lengthPrefixSize+keySize])
		length := int(binary.LittleEndian.Uint32(head[:]))
		end := lengthPrefixSize + length
		key := binary.LittleEndian.Uint64(head[lengthPrefixSize:]) & prefixMasks[length&(keySize-1)][0]
		suffix := binary.LittleEndian.Uint64(head[lengthPrefixSize+8:]) & prefixMasks[length&(keySize-1)][1]
		suffix |= uint64(length) << 56
		if length >= keySize {
			key = xxh3.Hash(values[lengthPrefixSize:end])
			suffix = math.MaxUint64
		}
		slot := d.hashToSlot(key + suffix*suffixMultiplier)
		for ; slots[slot] != 0; slot = (slot + 1) & (len(slots) - 1) {
			index := slots[slot] - 1
			if d.keys[index] == key && d.keySuffixes[index] == suffix &&
				(length < keySize || bytes.HasPrefix(d.bytes[d.offsets[index]:], values[:end])) {
				break
			}
		}
		if slots[slot] == 0 {
			d.keys = append(d.keys, key)
			d.keySuffixes = append(d.keySuffixes, suffix)
			d.offsets = append(d.offsets, uint32(len(d.bytes)))
			d.bytes = append(d.bytes, values[:end]...)
			slots[slot] = uint16(len(d.keys))
		}
		indexes[i] = int32(slots[slot] - 1)
		values = values[end:]
	}
	return values
}
