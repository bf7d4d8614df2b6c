package parquet

import (
	"context"
	"sync"
)

// cursorExchange passes cursors between the goroutines that read consecutive splits. A column chunk can be read only
// from its start, so a split that ends inside a row group sends each cursor to the next split, which follows it leaf
// by leaf. The zero value is ready for use.
type cursorExchange struct {
	mu       sync.Mutex
	channels map[cursorPosition]chan *chunkCursor
}

// cursorPosition identifies a cursor by its leaf and by the next row that it reads, counted from the start of the file.
type cursorPosition struct {
	leafIndex int
	rowIndex  int64
}

// getChannel returns the channel for position, and creates it on first use. It buffers one cursor.
func (e *cursorExchange) getChannel(position cursorPosition) chan *chunkCursor {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.channels == nil {
		e.channels = map[cursorPosition]chan *chunkCursor{}
	}
	if e.channels[position] == nil {
		e.channels[position] = make(chan *chunkCursor, 1)
	}
	return e.channels[position]
}

// sendCursor stores cursor for the split that starts at position. It does not block: if a cursor is already stored
// there, because the same rows were read twice, it drops the new one.
func (e *cursorExchange) sendCursor(position cursorPosition, cursor *chunkCursor) {
	select {
	case e.getChannel(position) <- cursor:
	default:
	}
}

// receiveCursor waits for the cursor that the preceding split sends for position, and removes it from the exchange.
// It returns ctx.Err() if ctx ends first. The caller of Read must cancel ctx when the preceding split fails.
func (e *cursorExchange) receiveCursor(ctx context.Context, position cursorPosition) (*chunkCursor, error) {
	select {
	case cursor := <-e.getChannel(position):
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.channels, position)
		return cursor, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// discardCursors drops the cursors that were sent and not received.
func (e *cursorExchange) discardCursors() {
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.channels)
}
