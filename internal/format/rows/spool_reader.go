package rows

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

// spoolReader implements format.Reader for the spooled frames of a [Stream]. Its splits are byte ranges of whole
// frames, and the line of a row is its one-based number.
type spoolReader struct {
	frameLoader
	frames content.Content
}

// ListSamples implements format.Reader.
func (r *spoolReader) ListSamples(ctx context.Context) ([]format.Split, error) {
	return sampleFirstSplit(ctx, r)
}

// GenerateSplits implements format.Reader. It reads only the frame headers, and ends a split with the frame that makes it
// reach options.Size.
func (r *spoolReader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return func(yield func(format.Split, error) bool) {
		data, err := r.frames.Open(ctx)
		if err != nil {
			yield(format.Split{}, err)
			return
		}
		defer data.Close()
		split := format.Split{Line: 1}
		var splitRowCount int64
		for {
			var header [frameHeaderSize]byte
			_, err := data.ReadAt(header[:], split.Start+split.ByteCount)
			isEOF := err == io.EOF //nolint:errorlint // A wrapped io.EOF is a failure of the stream, not its end.
			if err != nil && !isEOF {
				yield(format.Split{}, err)
				return
			}
			if splitRowCount > 0 && (isEOF || split.ByteCount >= options.Size) {
				split.End = split.Start + split.ByteCount - 1
				if !yield(split, nil) {
					return
				}
				split = format.Split{Start: split.End + 1, Line: split.Line + splitRowCount}
				splitRowCount = 0
			}
			if isEOF {
				return
			}
			size, rowCount := parseFrameHeader(header[:])
			split.ByteCount += size
			splitRowCount += int64(rowCount)
		}
	}
}

// Read implements format.Reader. It passes the frames of split to loader one at a time.
func (r *spoolReader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	data, err := r.frames.Open(ctx)
	if err != nil {
		return format.Extent{}, err
	}
	defer data.Close()
	section := io.NewSectionReader(data, split.Start, split.ByteCount)
	var header [frameHeaderSize]byte
	var body []byte
	line := split.Line
	for offset := int64(0); offset < split.ByteCount && ctx.Err() == nil; {
		if _, err := io.ReadFull(section, header[:]); err != nil {
			return format.Extent{}, err
		}
		size, rowCount := parseFrameHeader(header[:])
		body = slices.Grow(body[:0], int(size))[:size-frameHeaderSize]
		if _, err := io.ReadFull(section, body); err != nil {
			return format.Extent{}, err
		}
		if err := r.loadFrame(loader, body, rowCount, line); err != nil {
			return format.Extent{}, err
		}
		offset += size
		line += int64(rowCount)
	}
	return format.Extent{}, ctx.Err()
}
