// Package hivetext reads the files that s3hive wrote for a Hive text table. Call [Open].
package hivetext

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// blockSize is the approximate number of bytes that are parsed and loaded at a time.
const blockSize = 3 * content.BlockSize

// Reader is the format.Reader for one file. Each line that ends with a newline is a row. Line numbers do not count the
// header lines, so the first row is on line 1.
type Reader struct {
	lines   format.Lines
	layout  format.Layout
	columns []schema.Column
	storage schema.Storage
}

// Open returns a reader for c, a data file of table, without reading from it. name is used in errors.
func Open(name string, c content.Content, table *schema.Table) *Reader {
	r := &Reader{lines: format.Lines{Name: name, Content: c}, columns: table.Columns, storage: table.Storage}
	for _, column := range table.Columns {
		r.layout.Header = append(r.layout.Header, column.Name)
	}
	r.layout.NamedColumnCount = len(table.Columns)
	return r
}

// GetLayout implements format.Reader.
func (r *Reader) GetLayout() *format.Layout { return &r.layout }

// ListSamples implements format.Reader. It returns no samples, because the table gives the types.
func (r *Reader) ListSamples(context.Context) ([]format.Split, error) { return nil, nil }

// GenerateSplits implements format.Reader. It scans the whole file for line breaks, so that each split has exact boundaries
// and the number of its first row.
func (r *Reader) GenerateSplits(ctx context.Context, options format.SplitOptions) iter.Seq2[format.Split, error] {
	return func(yield func(format.Split, error) bool) {
		file := content.NewSequentialReader(ctx, r.lines.Content)
		buffer := make([]byte, content.BlockSize)
		split := format.Split{Line: 1}
		line := int64(1 - r.storage.HeaderLines) // The line that contains offset. It is below 1 in the header.
		var offset int64
		for {
			n, err := file.Read(buffer)
			for text := range bytes.Lines(buffer[:n]) {
				offset += int64(len(text))
				if text[len(text)-1] != '\n' {
					break // The line continues in the next buffer.
				}
				split.End = offset - 1
				split.ByteCount = offset - split.Start
				isHeaderLine := line < 1
				line++
				if !isHeaderLine && split.ByteCount < options.Size {
					continue
				}
				if !isHeaderLine && !yield(split, nil) {
					return
				}
				split = format.Split{Start: offset, Line: line}
			}
			if errors.Is(err, io.EOF) {
				if split.ByteCount > 0 {
					yield(split, nil)
				}
				return
			}
			if err != nil {
				yield(split, err)
				return
			}
		}
	}
}

// Read implements format.Reader.
func (r *Reader) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	parser := &rowParser{reader: r, loader: loader, block: rowBlock{spans: make([][]load.Span, len(r.columns))}}
	return r.lines.Read(ctx, new(content.Window), split, blockSize, parser)
}
