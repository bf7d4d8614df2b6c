package rows

import (
	"context"
	"iter"
	"reflect"
	"sync"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

const (
	// sampleInterval is the distance between the rows from which the size of a run is estimated.
	sampleInterval = runRows / 8
	// maxSampleRowSize keeps the size of a run well below that of a row group.
	maxSampleRowSize = 4 << 10
	// maxSplitSize is well below the limit of the offsets in a vector.
	maxSplitSize = 2 << 30
)

// Slice is a source of structs that are all in memory, so that each worker shreds its own rows and nothing is spooled.
// It implements format.Reader. Its splits are ranges of row indexes that consist of whole runs.
type Slice struct {
	frameLoader
	name       string
	rows       reflect.Value
	hashes     *frameHashes
	writerPool sync.Pool // holds *frameWriter
	runSizes   []int64   // estimated size in bytes of each run
}

// NewSlice returns a Slice that reads rows, which are structs or pointers to them, without copying them. name identifies
// the source in messages. It returns nil if T is not supported, or if a sampled row is invalid or larger than 4 KiB.
// The caller must then use [NewStructStream], which reports the error, if there is one.
func NewSlice[T any](name string, rows []T) (s *Slice) {
	runCount := (len(rows) + runRows - 1) / runRows
	s = &Slice{name: name, rows: reflect.ValueOf(rows), hashes: newFrameHashes(), runSizes: make([]int64, runCount)}
	defer func() {
		if recover() != nil { // The stream reports the same panic, unless an earlier row fails.
			s = nil
		}
	}()
	writer := new(frameWriter)
	if err := writer.compileRowType(reflect.TypeFor[T]()); err != nil {
		return nil
	}
	for i := 0; i < len(rows); i += sampleInterval {
		writer.resetToRow(0)
		if err := writer.encodeRow(s.rows.Index(i)); err != nil || writer.bufferedSize > maxSampleRowSize {
			return nil
		}
		s.runSizes[i/runRows] += int64(writer.bufferedSize * min(sampleInterval, len(rows)-i))
	}
	s.frameLoader = newFrameLoader(writer)
	return s
}

// Size returns the estimated size in bytes of all frames.
func (s *Slice) Size() (total int64) {
	for _, size := range s.runSizes {
		total += size
	}
	return total
}

// Open implements [Source]. It ignores its argument and returns s.
func (s *Slice) Open(content.Content) format.Reader { return s }

// Hash implements [Source]. It shreds the rows from the first run that Read has not completed.
func (s *Slice) Hash(ctx context.Context) (string, error) {
	_, hashedRowCount := s.hashes.computeHash(s.layout)
	runStart := hashedRowCount / runRows * runRows
	err := s.shredRows(ctx, runStart, int64(s.rows.Len()), func([]byte) error { return nil })
	hash, _ := s.hashes.computeHash(s.layout)
	return hash, err
}

// ListSamples implements format.Reader.
func (s *Slice) ListSamples(ctx context.Context) ([]format.Split, error) {
	return sampleFirstSplit(ctx, s)
}

// GenerateSplits implements format.Reader.
func (s *Slice) GenerateSplits(_ context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return func(yield func(format.Split, error) bool) {
		targetSize := options.ComputeBalancedSize(s.Size())
		split := format.Split{Line: 1}
		for runIndex, runSize := range s.runSizes {
			split.ByteCount += runSize
			isLastRun := runIndex == len(s.runSizes)-1
			if split.ByteCount < targetSize && !isLastRun {
				continue
			}
			nextRow := int64(min((runIndex+1)*runRows, s.rows.Len()))
			split.End = nextRow - 1
			if !yield(split, nil) {
				return
			}
			split = format.Split{Start: nextRow, Line: nextRow + 1}
		}
	}
}

// Read implements format.Reader. A split that exceeds 2 GiB, because the sample missed its large rows, is bad data.
func (s *Slice) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	nextLine := split.Line
	var splitSize int64
	err := s.shredRows(ctx, split.Start, split.End+1, func(frame []byte) error {
		size, rowCount := parseFrameHeader(frame)
		splitSize += size
		if splitSize > maxSplitSize {
			return fault.BadData("a few rows near this one are far larger than the others").
				At(s.name, nextLine).
				WithHint("pass the rows with Seq")
		}
		firstLine := nextLine
		nextLine += int64(rowCount)
		return s.loadFrame(loader, frame[frameHeaderSize:], rowCount, firstLine)
	})
	return format.Extent{}, err
}

// shredRows encodes the rows at the indexes [start, end), records the hash of each frame, and passes it to emitFrame.
// start must be the first row of a run. It checks ctx after each frame, and returns a panic in a row's methods as an
// error.
func (s *Slice) shredRows(ctx context.Context, start, end int64, emitFrame func(frame []byte) error) (err error) {
	writer, _ := s.writerPool.Get().(*frameWriter)
	if writer == nil {
		writer = &frameWriter{sourceName: s.name, hashes: s.hashes}
		if err := writer.compileRowType(s.rows.Type().Elem()); err != nil {
			return err
		}
	}
	defer s.writerPool.Put(writer)
	defer func() {
		if panicValue := recover(); panicValue != nil { // The methods of a field are the caller's code.
			err = fault.Service("read it: %w", NewPanicError(panicValue)).At(s.name, writer.rowCount+1)
		}
	}()
	writer.emitFrame = func(frame []byte) error {
		if err := emitFrame(frame); err != nil {
			return err
		}
		return ctx.Err()
	}
	writer.resetToRow(start)
	for writer.rowCount < end {
		rowErr := writer.encodeRow(s.rows.Index(int(writer.rowCount)))
		if err := writer.finishRow(rowErr); err != nil {
			return err
		}
	}
	return writer.flushFrame()
}
