package s3

import (
	"io"
	"sync"
)

// progressReader reports how many bytes of a multipart upload were read.
// It counts each byte once, although signing and retries read a part repeatedly.
type progressReader struct {
	data           io.ReaderAt
	partSize       int64
	reportProgress func(totalBytes int64)

	mu          sync.Mutex
	bytesByPart []int64 // the highest offset that was read within each part
	totalBytes  int64
}

// newProgressReader wraps data, which has size bytes and is read in parts of partSize bytes.
// No read may span two parts.
func newProgressReader(data io.ReaderAt, size, partSize int64, reportProgress func(int64)) *progressReader {
	return &progressReader{
		data:           data,
		partSize:       partSize,
		reportProgress: reportProgress,
		bytesByPart:    make([]int64, size/partSize+1),
	}
}

// ReadAt reads from r.data, and calls r.reportProgress with the new total if it read bytes for the first time.
func (r *progressReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.data.ReadAt(p, offset)
	partIndex := offset / r.partSize
	endInPart := offset%r.partSize + int64(n)

	r.mu.Lock()
	defer r.mu.Unlock()
	if endInPart > r.bytesByPart[partIndex] {
		r.totalBytes += endInPart - r.bytesByPart[partIndex]
		r.bytesByPart[partIndex] = endInPart
		r.reportProgress(r.totalBytes)
	}
	return n, err
}
