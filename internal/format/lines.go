package format

import (
	"context"
	"iter"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

const (
	// minSampleSpacing is the minimum distance between samples, in multiples of the size of a sample.
	minSampleSpacing = 16
	// readAheadSize is the number of bytes read past the end of a split, which usually completes its last row.
	readAheadSize = 8 << 10
)

// Lines splits and reads the rows of line-based text. Positions are byte offsets in Content.
type Lines struct {
	// Name identifies the source in messages.
	Name    string
	Content content.Content
	// Start is the offset of the first row. End is the offset after the last row, or 0 for the end of Content.
	Start, End int64
	// Line is the line number of the first row.
	Line int64
	// HasQuotes says that the text is delimited, and that a quoted cell may span lines.
	HasQuotes bool
	// IsUTF8 is the result of load.IsProvenUTF8 for the start of the text.
	IsUTF8 bool
}

// getSize is Content.Size for the text that precedes l.End.
func (l Lines) getSize(ctx context.Context, minSize int64) (size int64, isFinal bool, err error) {
	if l.End > 0 {
		return l.End, true, nil
	}
	return l.Content.Size(ctx, minSize)
}

// GenerateSplits divides the text at byte offsets, without reading it, so every split but the first is speculative.
// It yields each split of a stream as soon as its bytes have arrived.
func (l Lines) GenerateSplits(ctx context.Context, options SplitOptions) iter.Seq2[Split, error] {
	return func(yield func(Split, error) bool) {
		splitSize := options.Size
		if size, isFinal, _ := l.getSize(ctx, 0); isFinal {
			splitSize = options.ComputeBalancedSize(size)
		}
		if splitSize > content.BlockSize {
			splitSize -= splitSize % content.BlockSize
		}
		split := Split{Start: l.Start, Line: l.Line}
		for {
			split.End = split.Start - split.Start%splitSize + splitSize
			size, _, err := l.getSize(ctx, split.End+1)
			isLast := size <= split.End
			split.ByteCount = min(split.End, size) - split.Start
			split.IsWholeSource = !split.IsSpeculative && isLast
			if !yield(split, err) || err != nil || isLast {
				return
			}
			split = Split{Start: split.End, IsSpeculative: true, Line: 1}
		}
	}
}

// ListSamples returns a split of the first 2*sampleSize bytes. If the text is large, up to maxExtraCount splits of
// sampleSize bytes follow, evenly spaced over the bytes that have arrived. Remote content has at most one of those.
func (l Lines) ListSamples(ctx context.Context, sampleSize int64, maxExtraCount int64) ([]Split, error) {
	size, _, err := l.getSize(ctx, 0)
	samples := []Split{{Start: l.Start, End: l.Start + 2*sampleSize, Line: l.Line}}
	if l.Content.IsRemote() {
		maxExtraCount = min(maxExtraCount, 1)
	}
	textSize := size - l.Start
	extraCount := min(maxExtraCount, textSize/(minSampleSpacing*sampleSize))
	for i := range extraCount {
		end := l.Start + textSize*(i+1)/extraCount
		samples = append(samples, Split{Start: end - sampleSize, End: end, IsSpeculative: true, Line: 1})
	}
	return samples, err
}

// RowParser parses the rows of Lines.
type RowParser interface {
	// GuessRowStart returns the index in window.Data at which the first row after its first byte probably starts,
	// or -1 if it needs more text.
	GuessRowStart(window *content.Window) int
	// LoadRows loads the complete rows at the start of window.Data that begin at or before the index maxStart.
	// firstLine is the line number of the first. It returns their size in bytes and the number of their
	// line terminators. A size of 0 requests more text.
	LoadRows(window *content.Window, maxStart, firstLine int64) (size int, lineCount int64, err error)
}

// Read slides window over split, about blockSize bytes at a time, and passes the text to parser.
// The Start of the returned extent is -1 if split is speculative and no row start was found.
func (l Lines) Read(
	ctx context.Context, window *content.Window, split Split, blockSize int, parser RowParser,
) (Extent, error) {
	extent := Extent{Start: -1}
	if err := window.Open(ctx, l.Content, split.Start, split.End, l.End); err != nil {
		return extent, err
	}
	defer window.Close()
	needsRowStart := split.IsSpeculative
	if !needsRowStart {
		extent.Start = split.Start
	}
	minFillSize := 0 // grows while the window holds no complete row
	for needsRowStart || window.Offset <= split.End {
		fillSize := int(min(int64(blockSize), split.End-window.Offset+readAheadSize))
		if err := window.Fill(max(minFillSize, fillSize)); err != nil {
			return extent, err
		}
		if err := ctx.Err(); err != nil {
			return extent, err
		}
		if len(window.Data) == 0 {
			break
		}
		var consumedSize int
		var lineCount int64
		if needsRowStart {
			consumedSize = parser.GuessRowStart(window)
			if consumedSize > 0 {
				needsRowStart = false
				extent.Start = window.Offset + int64(consumedSize)
			}
		} else {
			var err error
			consumedSize, lineCount, err = parser.LoadRows(window, split.End-window.Offset, split.Line+extent.LineCount)
			if err != nil {
				return extent, err
			}
		}
		switch {
		case consumedSize > 0:
			window.Skip(consumedSize)
			extent.LineCount += lineCount
			minFillSize = 0
		case len(window.Data) > load.MaxRowSize || window.EOF:
			return extent, l.NewRowTooLongError(split.Line + extent.LineCount)
		default:
			minFillSize = min(2*len(window.Data), load.MaxRowSize+1)
		}
	}
	extent.End = window.Offset
	return extent, nil
}

// NewRowTooLongError returns the error for a row that starts on the given line and exceeds load.MaxRowSize.
// If l.HasQuotes is set, the message names an unclosed quote as another possible cause.
func (l Lines) NewRowTooLongError(line int64) error {
	if !l.HasQuotes {
		return load.NewRowTooLongError(l.Name, line)
	}
	const hint = "shorten the row, which Athena cannot read either; " +
		"close the quote, or give --quote none if quotes are plain text here"
	return fault.BadData("the row is longer than the limit of %d MB, or a quote in it is never closed", load.MaxRowSize>>20).
		At(l.Name, line).WithHint(hint)
}

// NewInvalidUTF8Error returns the error for a row that is not valid UTF-8, which names the first invalid byte.
// row must not be empty. The caller adds the location.
func (l Lines) NewInvalidUTF8Error(row []byte) *fault.Error {
	for len(row) > 1 {
		r, size := utf8.DecodeRune(row)
		if r == utf8.RuneError && size == 1 {
			break
		}
		row = row[size:]
	}
	err := fault.BadData("the text is not UTF-8 (byte 0x%02X)", row[0])
	if l.IsUTF8 {
		return err.WithHint("correct the row, since the file starts as UTF-8")
	}
	return err.WithHint("name the file's encoding, such as --encoding windows-1252")
}
