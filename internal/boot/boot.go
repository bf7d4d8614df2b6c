// Package boot tunes the garbage collector, unless GOGC is set. Import it for its side effect.
//
// By default the collector runs often while the heap is small, and lets garbage grow as large as the buffered row
// groups when it is not. The setting affects the whole process, so only commands may import this package.
package boot

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// These sizes are in bytes.
const (
	minLiveHeap = 4 << 20
	targetHeap  = 150 << 20
	minGarbage  = 8 << 20
	maxGarbage  = 32 << 20
	// largeLiveHeap is reached with many workers or a very wide input, where saving memory would only cost time.
	largeLiveHeap = targetHeap * 4 / 3
)

func init() {
	if os.Getenv("GOGC") == "" {
		updateGCPercent(struct{}{})
	}
}

// updateGCPercent sets the GC percentage from the size of the live heap, and registers itself to run again after the
// next collection. It has a parameter because runtime.AddCleanup requires one.
func updateGCPercent(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(computeGCPercent(int64(samples[0].Value.Uint64())))
	// The object is unreachable at once, and too large for the tiny allocator, so the next collection frees it.
	runtime.AddCleanup(new([64]byte), updateGCPercent, struct{}{})
}

// computeGCPercent returns the garbage that may accumulate before the next collection, as a percentage of liveHeap,
// which is in bytes. It aims at a total of targetHeap, within the limits minGarbage and maxGarbage.
func computeGCPercent(liveHeap int64) int {
	liveHeap = max(liveHeap, minLiveHeap)
	garbage := min(max(targetHeap-liveHeap, minGarbage), maxGarbage)
	if liveHeap > largeLiveHeap {
		garbage = liveHeap / 2
	}
	return int(100 * garbage / liveHeap)
}
