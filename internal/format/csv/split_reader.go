package csv

import (
	"bytes"
	"strings"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
)

// splitReader passes the rows of one split to a loader. It implements format.RowParser.
type splitReader struct {
	*Reader
	*readBuffers
	loader *load.Loader
}

// GuessRowStart implements format.RowParser. The window may start inside a quoted cell, so GuessRowStart returns the offset of the
// first line at which several valid rows start. If it finds none, it returns the offset of the second line.
func (r *splitReader) GuessRowStart(window *content.Window) int {
	const (
		maxCandidateLines = 64
		validRowCount     = 6
	)
	p := &r.parsed.rowParser
	p.setInput(&r.dialect, window.Data, window.EOF)
	firstCandidate, status := p.skipLine(0, statusComplete)
	if status == statusNeedMoreInput {
		return -1
	}

	candidate := firstCandidate
	for i := 0; i < maxCandidateLines && status == statusComplete && candidate < len(window.Data); i++ {
		if r.hasValidRowsAt(candidate, validRowCount) {
			return candidate
		}
		candidate, status = p.skipLine(candidate, statusComplete)
	}
	return firstCandidate
}

// hasValidRowsAt reports whether the rowCount rows from offset on are all valid rows, empty rows or comments.
// If the input buffer ends earlier, the complete rows decide; an incomplete first row gives false.
func (r *splitReader) hasValidRowsAt(offset, rowCount int) bool {
	p := &r.parsed.rowParser
	p.scratchEnd = p.inputSize
	for i := 0; i < rowCount && offset < p.inputSize; i++ {
		next, status := p.parseRow(offset)
		if status == statusNeedMoreInput {
			return i > 0
		}
		if status != statusComment {
			// The last line of a multi-line quoted cell, parsed as a row, has an odd number of quotes.
			hasUnpairedQuote := r.escape == noEscape && bytes.Count(p.buffer[offset:next], []byte{r.Quote})%2 != 0
			hasWrongCellCount := p.getUsedWidth() > 0 && !p.hasValidCellCount(r.minCellCount, r.columnCount)
			if status != statusComplete || hasUnpairedQuote || hasWrongCellCount {
				return false
			}
		}
		offset = next
	}
	return true
}

// LoadRows implements format.RowParser. It tries the SIMD scanner, and falls back to the scalar parser.
func (r *splitReader) LoadRows(window *content.Window, maxRowStart, firstLine int64) (size int, lineCount int64, err error) {
	scanned := &r.scanned
	scanned.setInput(&r.dialect, window.Data, window.EOF)
	size = scanned.scanRows(r.Reader, maxRowStart, r.loader.GetRowLimit())

	var block load.Block
	if size > 0 {
		scanned.firstLine = firstLine
		lineCount = scanned.GetLine(scanned.rowCount) - firstLine
		block = scanned
	} else {
		size, lineCount, err = r.parseRows(window, maxRowStart, firstLine)
		if err != nil {
			return 0, 0, err
		}
		block = &r.parsed
	}

	hasLastRow := window.EOF && block.GetRowCount() > 0 && r.isEmptyText(window.Data[size:])
	if hasLastRow && r.columnCount > 1 {
		r.detectTotalRow(block.GetRawRow(block.GetRowCount()-1), window.Data)
	}
	return size, lineCount, r.loader.LoadBlock(block, r.loader.GetSourceFields(), size)
}

// detectTotalRow sets r.totalRow if the first non-empty cell of lastRow is a label such as "Total".
// text must contain lastRow and extend to the end of the file.
func (r *Reader) detectTotalRow(lastRow, text []byte) {
	firstCell, _, _ := bytes.Cut(bytes.TrimLeft(lastRow, r.emptyRowCutset), []byte{r.Delimiter})
	label := string(bytes.Trim(firstCell, `"'`))
	if !infer.IsTotalLabel(label) {
		return
	}
	footer := text[bytes.LastIndex(text, lastRow):]
	r.totalRow.Store(&totalRow{label: strings.TrimSpace(label), lineCount: countNonBlankLines(footer)})
}

// parseRows fills r.parsed with the valid rows at the start of window, using the scalar parser. It skips comments
// and empty rows, and passes invalid rows to the loader's RejectRow. Its parameters and results are those of Rows.
func (r *splitReader) parseRows(
	window *content.Window, maxRowStart, firstLine int64,
) (size int, lineCount int64, err error) {
	block := &r.parsed
	block.setInput(&r.dialect, window.Data, window.EOF)
	block.columnCount = r.columnCount
	block.allSpans = block.allSpans[:0]
	block.rows = block.rows[:0]

	for size < len(window.Data) && int64(size) <= maxRowStart && len(block.rows) < r.loader.GetRowLimit() {
		next, status := block.parseRow(size)
		if status == statusNeedMoreInput {
			break
		}
		row := window.Data[size:next]
		line := firstLine + lineCount
		var remainder []byte
		if window.EOF {
			remainder = window.Data[size:]
		}

		isEmpty := status == statusComplete && block.getUsedWidth() == 0
		switch {
		case status == statusComment:
		case isEmpty && len(block.cells) > 1:
			r.loader.SkipEmptyRow(line)
		case isEmpty && r.columnCount > 1:
			// A blank line is skipped without a report. In a file of one column it is a NULL instead.
		default:
			if rowErr := r.validateRow(&block.rowParser, row, remainder, status); rowErr == nil {
				block.appendRow(size, next, line)
			} else if err := r.loader.RejectRow(rowErr, line, trimLineTerminator(row)); err != nil {
				return 0, 0, err
			}
		}
		size = next
		lineCount += block.countLines(row)
	}
	return size, lineCount, nil
}
