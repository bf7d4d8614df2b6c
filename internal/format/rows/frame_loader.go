package rows

import (
	"context"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// frameLoader decodes the frames of one source and passes them to a load.Loader.
type frameLoader struct {
	layout      *format.Layout
	storedTypes []schema.Type
	leaves      []column.Leaf
	// writerVectors are the vectors of the frameWriter, which may still be appending to them.
	// Only their fields IsUTC and IsNumericText, which do not change, may be read.
	writerVectors []*column.Vector
}

// newFrameLoader returns a loader for frames that have the columns of writer.
func newFrameLoader(writer *frameWriter) frameLoader {
	l := frameLoader{layout: writer.buildLayout(), writerVectors: writer.vectors}
	var columns []schema.Column
	for _, c := range writer.columns {
		l.storedTypes = append(l.storedTypes, c.storedType)
		columns = append(columns, schema.Column{Type: c.storedType})
	}
	l.leaves = column.ListLeaves(columns)
	return l
}

// GetLayout implements format.Reader.
func (l *frameLoader) GetLayout() *format.Layout { return l.layout }

// loadFrame decodes body, which is a frame without its header, and passes its rowCount rows to loader.
// firstLine is the one-based number of the first row.
func (l *frameLoader) loadFrame(loader *load.Loader, body []byte, rowCount int, firstLine int64) error {
	batch := loader.ResetTypedBatch(l.leaves)
	batch.RowCount = rowCount
	decodeFrameBody(batch.Vectors, body)
	for i, v := range l.writerVectors {
		batch.Vectors[i].IsUTC = v.IsUTC
		batch.Vectors[i].IsNumericText = v.IsNumericText
	}
	return loader.LoadTypedBatch(l.storedTypes, firstLine, len(body))
}

// sampleFirstSplit returns the first split of reader, of about frameSize bytes, as its only sample.
// It returns nil if reader has no rows.
func sampleFirstSplit(ctx context.Context, reader format.Reader) ([]format.Split, error) {
	for split, err := range reader.GenerateSplits(ctx, format.SplitOptions{Size: frameSize}) {
		return []format.Split{split}, err
	}
	return nil, nil
}
