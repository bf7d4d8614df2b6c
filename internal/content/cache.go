package content

import (
	"container/list"
	"context"
	"io"
	"sync"
)

const (
	// firstBlockSize is small, because the start of every source is read before any rows are.
	firstBlockSize = 256 << 10
	// remoteBlockSize is the part size of most multipart uploads. S3 serves ranges that match the parts fastest.
	remoteBlockSize = 8 << 20
	// blocksPerWorker is the cache capacity for each concurrent reader, which includes prefetched blocks.
	blocksPerWorker = 3
)

// Cache holds the most recently used blocks of remote contents, so that a block is normally requested once.
// The zero value is ready to use, and is safe for concurrent use.
type Cache struct {
	// Workers is the number of concurrent readers. It determines the capacity.
	Workers int

	mu        sync.Mutex
	blocks    map[blockKey]*list.Element
	lru       list.List // of *block, the most recently used first
	byteCount int64
}

type blockKey struct {
	content *Cached
	start   int64
}

// block is a byte range of remote content. data and err are valid once ready is closed.
type block struct {
	blockKey
	data  []byte
	err   error
	ready chan struct{}
}

// insertBlock adds b, and evicts the least recently used blocks that exceed the capacity. The caller holds c.mu.
func (c *Cache) insertBlock(b *block) {
	if c.blocks == nil {
		c.blocks = map[blockKey]*list.Element{}
	}
	c.blocks[b.blockKey] = c.lru.PushFront(b)
	c.byteCount += int64(len(b.data))
	capacity := int64(blocksPerWorker*c.Workers+1) * remoteBlockSize
	for c.byteCount > capacity {
		evicted := c.lru.Remove(c.lru.Back()).(*block)
		c.byteCount -= int64(len(evicted.data))
		delete(c.blocks, evicted.blockKey)
	}
}

// Cached is remote content that is read through a Cache. Blocks are prefetched concurrently,
// because one connection is slower than one core.
type Cached struct {
	Fixed
	Cache *Cache
	// Context applies to all requests. It is not that of a reader, because several readers may wait for one request.
	Context context.Context
}

// Open implements Content.
func (c *Cached) Open(context.Context) (ReaderAtCloser, error) { return cachedData{c}, nil }

// requestBlock returns the block that contains offset, and starts to download it unless the cache has it.
// It does not wait for the download.
func (c *Cached) requestBlock(offset int64) *block {
	start := int64(0)
	end := int64(firstBlockSize)
	if offset >= firstBlockSize {
		blockIndex := offset / remoteBlockSize
		start = max(blockIndex*remoteBlockSize, firstBlockSize)
		end = (blockIndex + 1) * remoteBlockSize
	}
	key := blockKey{c, start}
	c.Cache.mu.Lock()
	defer c.Cache.mu.Unlock()
	if element := c.Cache.blocks[key]; element != nil {
		c.Cache.lru.MoveToFront(element)
		return element.Value.(*block)
	}
	b := &block{blockKey: key, data: make([]byte, min(end, c.Length)-start), ready: make(chan struct{})}
	c.Cache.insertBlock(b)
	go func() {
		defer close(b.ready)
		n, err := ReopeningReader{c.Context, c.Fixed}.ReadAt(b.data, b.start)
		if n < len(b.data) {
			b.err = err
		}
	}()
	return b
}

// prefetchRange starts to download the blocks that overlap the bytes from start up to end.
func (c *Cached) prefetchRange(start, end int64) {
	for start < min(end, c.Length) {
		b := c.requestBlock(start)
		start = b.start + int64(len(b.data))
	}
}

type cachedData struct{ *Cached }

func (cachedData) Close() error { return nil }

func (d cachedData) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		position := offset + int64(n)
		if position >= d.Length {
			return n, io.EOF
		}
		b := d.requestBlock(position)
		<-b.ready
		if b.err != nil {
			return n, b.err
		}
		n += copy(p[n:], b.data[position-b.start:])
	}
	return n, nil
}
