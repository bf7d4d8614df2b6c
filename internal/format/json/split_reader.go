package json

import (
	"bytes"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

const (
	// maxBlockCells limits the memory of a block of short rows in a table with many columns.
	maxBlockCells = 1 << 20

	// maxGuessDistance is the number of bytes after which GuessRowStart stops searching for a row boundary.
	maxGuessDistance = 1 << 20
)

// splitReader passes the rows of one split to a loader. It implements format.RowParser.
type splitReader struct {
	*Reader
	*readBuffers
	firstLine int64 // It is the line on which the buffer starts.

	// getLineNumber caches that buffer[:countedOffset] contains countedLines newlines.
	countedOffset int
	countedLines  int64
}

// GuessRowStart implements format.RowParser. It returns the row start within the first match of r.boundaryPattern.
// Without a match in maxGuessDistance bytes or before the end of the file, it returns the end of the window.
func (r *splitReader) GuessRowStart(window *content.Window) int {
	if i := bytes.Index(window.Data, r.boundaryPattern); i >= 0 {
		return i + r.boundaryOffset
	}
	if window.EOF || len(window.Data) >= maxGuessDistance {
		return len(window.Data)
	}
	return -1
}

// getLineNumber returns the line of the byte at offset in the buffer.
// It counts on from the previous call, so calls with ascending offsets take linear time in total.
func (r *splitReader) getLineNumber(offset int) int64 {
	if offset < r.countedOffset {
		r.countedOffset = 0
		r.countedLines = 0
	}
	r.countedLines += countNewlines(r.buffer[r.countedOffset:offset])
	r.countedOffset = offset
	return r.firstLine + r.countedLines
}

// LoadRows implements format.RowParser.
func (r *splitReader) LoadRows(window *content.Window, maxRowStart, firstLine int64) (size int, lineCount int64, err error) {
	r.beginBlock(window, firstLine)
	fields := r.loader.GetLeafFields()
	if r.statisticsRoot != nil && r.loader.IsPlanInvalid() {
		r.root = r.statisticsRoot
		fields = nil
	}

	for size < r.inputSize && int64(size) <= maxRowStart {
		if rowCount := len(r.rowStarts); rowCount*len(fields) >= maxBlockCells || rowCount >= r.loader.GetRowLimit() {
			break
		}
		scratchEnd := r.scratchEnd
		end, next := r.shredRow(size)
		if next == errorOffset {
			r.truncateLeaves(len(r.rowStarts))
			r.scratchEnd = scratchEnd
			if r.needMoreInput {
				break
			}
			next, err = r.rejectRow(size)
			if err != nil {
				return 0, 0, err
			}
			if next == errorOffset {
				break
			}
		} else {
			r.rowStarts = append(r.rowStarts, size)
			r.rowEnds = append(r.rowEnds, end)
			if len(r.collector.pending) > 0 {
				if err := r.collector.applyPending(r.getLineNumber(size)); err != nil {
					return 0, 0, err
				}
			}
		}
		size = next
	}

	if err := r.loader.LoadBlock(shreddedBlock{r}, fields, size); err != nil {
		return 0, 0, err
	}
	return size, r.getLineNumber(size) - firstLine, nil
}

// beginBlock discards the rows of the previous block, and prepares r to parse window, which starts on firstLine.
func (r *splitReader) beginBlock(window *content.Window, firstLine int64) {
	r.setInput(window.Data, window.EOF)
	r.truncateLeaves(0)
	r.rowStarts = r.rowStarts[:0]
	r.rowEnds = r.rowEnds[:0]
	r.hasRawJSON = false
	r.firstLine = firstLine
	r.countedOffset = 0
	r.countedLines = 0
}

// shredRow appends the values of the row at offset start to the leaves, and returns the row's end and the start of the
// next row. On failure, next is errorOffset, and the caller must remove the partial row with truncateLeaves.
func (r *splitReader) shredRow(start int) (end, next int) {
	r.collector.pending = r.collector.pending[:0]
	if r.buffer[start] != '{' {
		return 0, r.setSyntaxError(start, "an object, since each row must name its columns")
	}
	end = r.shredStruct(r.root, start, 0)
	if end == errorOffset {
		return 0, errorOffset
	}
	if row := r.buffer[start:end]; !utf8.Valid(row) {
		return 0, r.setError(r.lines.NewInvalidUTF8Error(row))
	}
	return end, r.findNextRow(&r.parser, end)
}

// rejectRow passes the invalid row at offset start, whose error is r.err, to the loader's RejectRow, and returns the start
// of the next row. It returns errorOffset and a nil error if it needs more input to find that row. It returns an error
// if the plan allows no more rejected rows, or if the next row cannot be found.
func (r *splitReader) rejectRow(start int) (next int, err error) {
	rowErr := r.err
	line := r.getLineNumber(start)
	if r.loader.GetPlan().MaxRejects == 0 {
		return errorOffset, r.addRecoveryHint(rowErr, start).At(r.loader.GetSourceName(), line)
	}

	end, next := r.skipInvalidRow(start)
	if next == errorOffset {
		if r.needMoreInput {
			return errorOffset, nil
		}
		return errorOffset, rowErr.At(r.loader.GetSourceName(), line).
			WithHint("correct the file: in an array, the rows after a malformed one cannot be found")
	}
	if err := r.loader.RejectRow(rowErr, line, bytes.TrimSpace(r.buffer[start:end])); err != nil {
		return errorOffset, err
	}
	return next, nil
}

// skipInvalidRow returns the end of the invalid row at offset start, and the start of the next row. In an array, that
// requires the row to be well-formed JSON. On failure, next is errorOffset, and r.needMoreInput gives the reason.
func (r *splitReader) skipInvalidRow(start int) (end, next int) {
	if r.isArray {
		end = r.skipValue(start, rowDepth)
		if end == errorOffset {
			return 0, errorOffset
		}
	} else if i := bytes.Index(r.buffer[start:r.inputSize], r.resyncPattern); i >= 0 {
		end = start + i
	} else if r.atEOF {
		end = r.inputSize
	} else {
		r.needMoreInput = true
		return 0, errorOffset
	}
	return end, r.findNextRow(&r.parser, end)
}

// addRecoveryHint extends the hint of rowErr, the error of the row at offset start, with the flags that can help:
// --input-format if the file may not be JSON, and --rejects if later rows can be read. It returns rowErr.
func (r *splitReader) addRecoveryHint(rowErr *fault.Error, start int) *fault.Error {
	switch {
	case !r.startsWithObject && r.isArray:
		return rowErr.WithHint("write each row as an object")
	case !r.startsWithObject:
		rowErr.Hint += "; give --input-format csv if the file is delimited text"
		if !bytes.Contains(r.buffer[start:r.inputSize], []byte("\n{")) {
			return rowErr // No valid row follows.
		}
	case r.isArray:
		if _, next := r.skipInvalidRow(start); next == errorOffset && !r.needMoreInput {
			return rowErr // The later rows cannot be found.
		}
	}
	return load.AddRejectsHint(rowErr)
}

// shreddedBlock is the load.Block of the rows that reader has shredded since beginBlock.
type shreddedBlock struct{ reader *splitReader }

// GetRowCount implements load.Block.
func (b shreddedBlock) GetRowCount() int { return len(b.reader.rowStarts) }

// GetLine implements load.Block.
func (b shreddedBlock) GetLine(row int) int64 { return b.reader.getLineNumber(b.reader.rowStarts[row]) }

// GetRawRow implements load.Block.
func (b shreddedBlock) GetRawRow(row int) []byte {
	return b.reader.buffer[b.reader.rowStarts[row]:b.reader.rowEnds[row]]
}

// GetCells implements load.Block.
func (b shreddedBlock) GetCells(leaf int) load.Cells {
	r := b.reader
	r.padWithNulls(&r.leaves[leaf])
	cells := r.leaves[leaf]
	cells.Text = r.buffer

	// Only raw JSON and strings with escapes can contain line breaks.
	hasUnescapedStrings := r.scratchEnd > r.inputSize+1
	cells.MayHaveNewlines = r.hasRawJSON || hasUnescapedStrings
	return cells
}
