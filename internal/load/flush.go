package load

import "math"

const (
	// targetFlushBytes is the input size of a batch that is still in the CPU cache when it is encoded.
	targetFlushBytes = 1 << 20
	// maxFlushBytes forces a flush if the rows are much larger than those of the first block.
	maxFlushBytes = 8 * targetFlushBytes
	// pageRowMultiple is DuckDB's vector size. DuckDB reads dictionary pages up to three times as fast if their row
	// count is a multiple of it.
	pageRowMultiple = 2048
	// reserveMargin allows for later rows that are larger than those of the first block.
	reserveMargin = 1.05
)

// GetRowLimit returns the maximum number of rows that the next block should have, so that the batch is flushed at a
// multiple of pageRowMultiple rows. It returns math.MaxInt if there is no limit.
func (l *Loader) GetRowLimit() int {
	if l.FlushBatch == nil || l.pageRowCount <= l.Batch.RowCount {
		return math.MaxInt
	}
	return l.pageRowCount - l.Batch.RowCount
}

// finishBlock accounts for a loaded block of blockBytes of input, and flushes the batch if it has reached the page size
// and more input is expected.
func (l *Loader) finishBlock(blockBytes int64) {
	growth := float64(l.expectedBytes) / float64(l.loadedBytes+blockBytes)
	if l.loadedBytes == 0 {
		l.sizeBatch(blockBytes, growth)
	}
	l.loadedBytes += blockBytes

	isFull := l.Batch.RowCount >= l.pageRowCount || l.loadedBytes-l.flushedBytes >= maxFlushBytes
	if l.FlushBatch != nil && growth > 1 && isFull {
		l.FlushBatch(&l.Batch, growth)
		l.flushedBytes = l.loadedBytes
		l.FlushedRowCount += l.Batch.RowCount
		l.Batch.Reset(l.plan.Leaves)
	}
}

// sizeBatch extrapolates from the first block, which had blockBytes of input, to set l.pageRowCount and to allocate
// the vectors in one step. growth is the ratio of the expected input size to blockBytes.
func (l *Loader) sizeBatch(blockBytes int64, growth float64) {
	targetRowCount := int(int64(l.Batch.RowCount) * max(targetFlushBytes, blockBytes) / blockBytes)
	l.pageRowCount = (targetRowCount/pageRowMultiple + 1) * pageRowMultiple
	factor := reserveMargin * growth
	if l.FlushBatch != nil {
		factor = min(growth, float64(l.pageRowCount)/float64(l.Batch.RowCount), maxFlushBytes/float64(blockBytes))
	}
	l.Batch.Reserve(factor)
}
