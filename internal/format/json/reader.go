// Package json reads JSON Lines, concatenated objects, and arrays of objects. Call [Open], and use the result as a
// [format.Reader].
//
// Each object at the top level is a row, and its keys name the columns. Nested values are shredded into leaf columns
// with Parquet's definition and repetition levels.
package json

import (
	"bytes"
	"context"
	"iter"
	"sync"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

// Reader is the [format.Reader] of one JSON file. Its splits are byte ranges of the file.
type Reader struct {
	lines   format.Lines
	isArray bool // The rows are the elements of a top-level array.

	// boundaryPattern is the text around the start of the second row, by which GuessRowStart finds later rows.
	// The row starts at boundaryPattern[boundaryOffset].
	boundaryPattern []byte
	boundaryOffset  int

	// resyncPattern is the text that marks the end of an invalid row. It is not used if isArray is set.
	resyncPattern []byte

	// startsWithObject is false if the first row is not an object, in which case the file is probably not a JSON table.
	startsWithObject bool
}

// readBuffers is the reusable memory of one call of Open or Read.
type readBuffers struct {
	window content.Window
	shredder
	rowEnds []int // It holds the end offset of each row in shredder.rowStarts.
}

var bufferPool = sync.Pool{New: func() any { return new(readBuffers) }}

// Open reads the start of source, and detects how its rows are separated. name identifies the file in errors.
// If the file has no row, the error wraps format.ErrEmpty. Syntax errors are reported by Read.
func Open(ctx context.Context, name string, source content.Content) (*Reader, error) {
	buffers := bufferPool.Get().(*readBuffers)
	defer bufferPool.Put(buffers)
	window := &buffers.window
	if err := window.Open(ctx, source, 0, 0, 0); err != nil {
		return nil, err
	}
	defer window.Close()
	if err := window.Fill(content.BlockSize); err != nil {
		return nil, err
	}
	isUTF8 := load.IsProvenUTF8(window.Data)
	window.Skip(load.GetBOMLength(window.Data))

	p := &buffers.parser
	p.setInput(window.Data, window.EOF)
	start := p.skipSpace(0)
	r := &Reader{isArray: p.buffer[start] == '[', boundaryPattern: []byte("\n{"), boundaryOffset: 1}
	if r.isArray {
		start = r.findFirstArrayRow(p, start)
	} else {
		r.resyncPattern = []byte("\n")
	}
	if start == p.inputSize && window.EOF {
		return nil, fault.BadData("%w", format.ErrEmpty).At(name, 0).WithHint("check the program that wrote it")
	}

	r.lines = format.Lines{
		Name:    name,
		Content: source,
		Start:   window.Offset + int64(start),
		Line:    1 + countNewlines(window.Data[:start]),
		IsUTF8:  isUTF8,
	}
	r.startsWithObject = p.buffer[start] == '{'
	if r.startsWithObject {
		r.detectRowPatterns(p, start)
	}
	return r, nil
}

func countNewlines(text []byte) int64 { return int64(bytes.Count(text, []byte("\n"))) }

// findFirstArrayRow returns the offset of the first element of the array that opens at offset. It skips leading empty
// arrays, and returns the end of the input if the file has nothing else.
func (r *Reader) findFirstArrayRow(p *parser, offset int) int {
	offset = p.skipSpace(offset + 1)
	if p.buffer[offset] != ']' {
		return offset
	}
	if next := r.findNextRow(p, offset); next != errorOffset {
		return next
	}
	return offset // Read reports the error.
}

// detectRowPatterns sets r.resyncPattern and r.boundaryPattern from the first two rows, of which the first is the
// object at offset start. It keeps the defaults, which suit JSON Lines, if those rows are invalid or incomplete.
func (r *Reader) detectRowPatterns(p *parser, start int) {
	isPrettyPrinted := countNewlines(p.buffer[start:p.skipSpace(start+1)]) > 0
	if isPrettyPrinted && !r.isArray {
		r.resyncPattern = []byte("\n{")
	}

	firstEnd := p.skipValue(start, rowDepth)
	if firstEnd == errorOffset {
		return
	}
	secondStart := r.findNextRow(p, firstEnd)
	if secondStart == errorOffset || p.buffer[secondStart] != '{' {
		return
	}
	if !r.isArray && p.buffer[secondStart-1] == '\n' {
		return // The default pattern matches.
	}

	// The pattern extends from the closing brace of the first row to the first value of the second.
	if _, valueStart := p.parseKey(p.skipSpace(secondStart + 1)); valueStart != errorOffset {
		patternStart := firstEnd - 1
		r.boundaryPattern = bytes.Clone(p.buffer[patternStart:valueStart])
		r.boundaryOffset = secondStart - patternStart
	}
}

// findNextRow returns the offset of the row after the one that ends at offset, or the end of the input if that was the
// last row of the file. It returns errorOffset if the separator is invalid or incomplete.
func (r *Reader) findNextRow(p *parser, offset int) int {
	offset = p.skipSpace(offset)
	hasSeparator := p.buffer[offset] == ','
	if hasSeparator {
		offset = p.skipSpace(offset + 1)
	}

	inArray := r.isArray
	for inArray && p.buffer[offset] == ']' {
		offset = p.skipSpace(offset + 1)
		switch {
		case p.buffer[offset] == '[': // Another array follows, as in concatenated pages of an API.
			offset = p.skipSpace(offset + 1)
			hasSeparator = true
		case offset < p.inputSize:
			return p.setSyntaxError(offset, "the end of the file")
		default:
			inArray = false
		}
	}

	isIncomplete := offset == p.inputSize && (!p.atEOF || inArray)
	if isIncomplete || inArray && !hasSeparator {
		return p.setSyntaxError(offset, "a comma or ]")
	}
	return offset
}

// GetLayout implements format.Reader.
func (r *Reader) GetLayout() *format.Layout { return &format.Layout{IsKeyed: true} }

// ListSamples implements format.Reader. The first sample is larger than the others, so that it shows the order of
// nearly all keys.
func (r *Reader) ListSamples(ctx context.Context) ([]format.Split, error) {
	const (
		sampleSize           = 16 << 10
		firstSampleExtraSize = 128 << 10
	)
	maxExtraSamples := int64(4)
	if r.boundaryOffset > 1 {
		// A detected pattern may match inside a row, whose nested keys would then be taken for columns.
		maxExtraSamples = 0
	}
	samples, err := r.lines.ListSamples(ctx, sampleSize, maxExtraSamples)
	samples[0].End += firstSampleExtraSize // The first sample exists even if err is set.
	return samples, err
}

// GenerateSplits implements format.Reader.
func (r *Reader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return r.lines.GenerateSplits(ctx, options)
}

// Read implements format.Reader.
func (r *Reader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	const blockSize = 3 * content.BlockSize
	buffers := bufferPool.Get().(*readBuffers)
	defer bufferPool.Put(buffers)
	buffers.bindLoader(loader)
	return r.lines.Read(ctx, &buffers.window, split, blockSize, &splitReader{Reader: r, readBuffers: buffers})
}
