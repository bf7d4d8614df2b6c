package rows

import (
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// frameWriter buffers shredded rows, and emits them as frames.
type frameWriter struct {
	shredder
	sourceName string // "" if it is not known
	columns    []fieldEncoder
	hashes     *frameHashes
	// emitFrame receives each frame, which is valid only during the call.
	emitFrame func(frame []byte) error

	rowCount        int64 // the rows of the source so far, including the buffered ones
	flushedRowCount int64 // the rows of the source before the first buffered one
	sizeBeforeRow   int   // the value of bufferedSize before the current row
	frameBuffer     []byte
}

// finishRow counts the row that was just shredded, and emits a frame if the buffer is full or the row ends a run.
// rowErr is the result of shredding the row; if it is not nil, finishRow returns it with the row's number as its line.
// A row that is larger than load.MaxRowSize is bad data.
func (w *frameWriter) finishRow(rowErr *fault.Error) error {
	w.rowCount++
	switch rowSize := w.bufferedSize - w.sizeBeforeRow; {
	case rowErr != nil:
		return rowErr.At(w.sourceName, w.rowCount)
	case rowSize > load.MaxRowSize:
		return fault.BadData("the row is larger than the limit of %d MB", load.MaxRowSize>>20).
			At(w.sourceName, w.rowCount).
			WithHint("store its large values elsewhere")
	case w.bufferedSize >= frameSize || w.rowCount%runRows == 0:
		return w.flushFrame()
	}
	w.sizeBeforeRow = w.bufferedSize
	return nil
}

// flushFrame serializes the buffered rows, records the hash of the frame and emits it. It does nothing if no row is
// buffered.
func (w *frameWriter) flushFrame() error {
	if w.rowCount == w.flushedRowCount {
		return nil
	}
	w.frameBuffer = appendFrame(w.frameBuffer[:0], int(w.rowCount-w.flushedRowCount), w.vectors)
	w.hashes.addFrame(w.flushedRowCount, w.frameBuffer)
	w.resetToRow(w.rowCount)
	return w.emitFrame(w.frameBuffer)
}

// resetToRow discards the buffered rows, and makes rowIndex the zero-based index of the next row.
func (w *frameWriter) resetToRow(rowIndex int64) {
	w.rowCount = rowIndex
	w.flushedRowCount = rowIndex
	w.bufferedSize = 0
	w.sizeBeforeRow = 0
	for _, v := range w.vectors {
		v.Clear()
	}
}

// buildLayout returns a layout with the names and the declared types of the columns.
func (w *frameWriter) buildLayout() *format.Layout {
	layout := &format.Layout{NamedColumnCount: len(w.columns), Types: make([]schema.Type, len(w.columns))}
	for i, c := range w.columns {
		layout.Header = append(layout.Header, c.name)
		layout.Types[i] = c.declaredType
	}
	return layout
}
