package csv

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/infer"
)

const (
	// detectableDelimiters is in order of preference: the less likely a character is to occur in a value, the earlier.
	detectableDelimiters = "\t;|,"

	// A candidate is evaluated on minSampleRows to maxSampleRows rows, counted from its header. Fewer rows are accepted
	// at the end of the file, or once the window has maxSampleSize bytes.
	minSampleRows = 4
	maxSampleRows = 40
	maxSampleSize = 4 << 20

	// decodedRowCount is the number of rows, counted from the header, whose cells are copied and classified.
	decodedRowCount = 3

	// headerNotFound is the value of candidate.headerIndex while parseCandidate has seen only title rows.
	headerNotFound = -1
)

// candidate is the start of a file as parsed with one dialect, with the statistics by which dialects are compared.
type candidate struct {
	dialect
	rows                 []sampleRow // It excludes comments and empty rows.
	headerIndex          int         // The rows before it are titles.
	minCellCount         int         // It is the number of cells that each data row must have.
	validRowCount        int         // It counts the rows after the header that match the header's width.
	hasUnpaddedDelimiter bool        // It refers to the header and the rows after it.
}

// sampleRow is one row of a candidate.
type sampleRow struct {
	start, end         int   // They are offsets in the window.
	lineOffset         int64 // It is the number of lines in the window before the row.
	lineCount          int64
	status             rowStatus
	hasPaddedDelimiter bool
	cellCount          int
	nonBlankCount      int
	usedWidth          int // It counts the cells up to and including the last non-blank one.

	// These fields are set only for title rows and the first decodedRowCount rows from the header.
	cells      []string
	typedCount int // It counts the cells that are numbers, dates or booleans.
}

// chooseCandidate parses window with each possible delimiter, and returns the best result. If d.Delimiter is not 0,
// it uses only that one. If no delimiter yields a table, the result has one column. noHeader disables the detection
// of title rows. chooseCandidate returns nil if window needs more of the file.
func chooseCandidate(p *rowParser, d dialect, window *content.Window, noHeader bool) *candidate {
	if d.Delimiter != 0 {
		c := parseCandidate(p, d, window, noHeader)
		if c != nil && c.headerIndex > 0 && !c.isTable(window.Data) {
			c.setHeader(0)
		}
		return c
	}

	var best, unclosed *candidate
	for _, delimiter := range []byte(detectableDelimiters) {
		if bytes.IndexByte(window.Data, delimiter) < 0 {
			continue
		}
		d.Delimiter = delimiter
		c := parsePaddedCandidate(p, d, window, noHeader)
		if c == nil {
			c = parseCandidate(p, d, window, noHeader)
		}
		if c == nil {
			return nil
		}
		if c.isTable(window.Data) && (best == nil || compareCandidates(c, best) > 0) {
			best = c
		}
		if len(c.rows) > 0 && c.rows[0].status == statusUnclosedQuote {
			unclosed = c
		}
	}
	// A quote that opens after a delimiter in the first row and never closes is a broken header, not part of one name.
	if chosen := cmp.Or(best, unclosed); chosen != nil {
		return chosen
	}
	d.Delimiter = noDelimiter
	return parseCandidate(p, d, window, true)
}

// parsePaddedCandidate is like parseCandidate, but treats a space after each delimiter as padding.
// It returns nil unless the header and all rows after it are padded, and at least one of those rows is valid.
func parsePaddedCandidate(p *rowParser, d dialect, window *content.Window, noTitles bool) *candidate {
	if !bytes.Contains(window.Data, []byte{d.Delimiter, ' '}) {
		return nil
	}
	d.isPadded = true
	c := parseCandidate(p, d, window, noTitles)
	if c == nil || c.hasUnpaddedDelimiter || c.validRowCount == 0 {
		return nil
	}
	if header := c.getHeader(); header.usedWidth < 2 || !header.hasPaddedDelimiter {
		return nil
	}
	return c
}

// parseCandidate parses the first rows of window with dialect d, and locates the header. Unless noTitles is set,
// leading rows that have a value only in their first cell are titles. It returns nil if window needs more of the file.
func parseCandidate(p *rowParser, d dialect, window *content.Window, noTitles bool) *candidate {
	c := &candidate{dialect: d, headerIndex: headerNotFound}
	p.setInput(&c.dialect, window.Data, window.EOF)
	var lineOffset int64
	for offset := 0; offset < len(window.Data) && c.countTableRows() < maxSampleRows; {
		row := parseSampleRow(p, offset, lineOffset)
		if row.status == statusNeedMoreInput {
			break
		}
		offset = row.end
		lineOffset += row.lineCount
		isEmpty := row.status == statusComplete && p.getUsedWidth() == 0
		if isEmpty || row.status == statusComment {
			continue
		}

		if c.headerIndex == headerNotFound || c.countTableRows() < decodedRowCount {
			row.decodeCells(p)
		}
		isTitle := !noTitles && row.status == statusComplete && row.usedWidth <= 1
		if c.headerIndex == headerNotFound && !isTitle {
			c.headerIndex = len(c.rows)
		}
		if c.headerIndex != headerNotFound && p.sawUnpaddedDelimiter {
			c.hasUnpaddedDelimiter = true
		}
		c.rows = append(c.rows, row)
	}

	// The first row is needed whatever its size.
	canReadMore := !window.EOF && (len(c.rows) == 0 || len(window.Data) < maxSampleSize)
	if canReadMore && c.countTableRows() < minSampleRows {
		return nil
	}
	if c.headerIndex == headerNotFound {
		c.headerIndex = 0
	} else if header := c.getHeader(); header.status == statusComplete && header.nonBlankCount < 2 {
		c.headerIndex = 0 // A header below titles has at least two names.
	}
	if len(c.rows) > 0 {
		c.setHeader(c.headerIndex)
	}
	return c
}

// parseSampleRow parses the row at offset start with p, and returns its statistics. lineOffset is the number of
// lines before the row.
func parseSampleRow(p *rowParser, start int, lineOffset int64) sampleRow {
	p.sawPaddedDelimiter = false
	p.sawUnpaddedDelimiter = false
	end, status := p.parseRow(start)
	row := sampleRow{
		start:              start,
		end:                end,
		lineOffset:         lineOffset,
		lineCount:          p.countLines(p.buffer[start:end]),
		status:             status,
		hasPaddedDelimiter: p.sawPaddedDelimiter,
		cellCount:          len(p.cells),
	}
	for i, cell := range p.cells {
		if !p.isBlankCell(cell) {
			row.nonBlankCount++
			row.usedWidth = i + 1
		}
	}
	return row
}

// decodeCells sets row.cells and row.typedCount from the row that p parsed last.
func (row *sampleRow) decodeCells(p *rowParser) {
	for _, cell := range p.cells {
		text := cell.GetText(p.buffer)
		row.cells = append(row.cells, string(text))
		if isTypedValue(text) {
			row.typedCount++
		}
	}
}

// isTypedValue reports whether text is a number, a date or a boolean under the default inference rules.
func isTypedValue(text []byte) bool { return new(infer.Rules).IsTypedValue(text) }

// getHeader returns the header row. c must have at least one row.
func (c *candidate) getHeader() *sampleRow { return &c.rows[c.headerIndex] }

// countTableRows returns the number of rows from the header on, or of all rows if no header has been found.
func (c *candidate) countTableRows() int { return len(c.rows) - max(c.headerIndex, 0) }

// setHeader makes c.rows[index] the header, and computes c.minCellCount and c.validRowCount from the rows after it.
func (c *candidate) setHeader(index int) {
	c.headerIndex = index
	header := c.getHeader()
	dataRows := c.rows[index+1:]

	c.minCellCount = max(header.usedWidth, 1)
	for _, row := range dataRows {
		if row.usedWidth <= header.cellCount {
			c.minCellCount = max(c.minCellCount, row.usedWidth)
		}
	}

	c.validRowCount = 0
	for _, row := range dataRows {
		if row.status == statusComplete && row.cellCount >= c.minCellCount && row.usedWidth <= header.cellCount {
			c.validRowCount++
		}
	}
}

// isTable reports whether the file is more plausibly a table with the delimiter of c than a single column whose
// values contain that character. text is the window from which c was parsed.
func (c *candidate) isTable(text []byte) bool {
	if len(c.rows) == 0 || c.getHeader().cellCount < 2 {
		return false
	}
	if c.headerIndex == 0 {
		return true
	}

	header := c.getHeader()
	lastTitle := c.rows[c.headerIndex-1]
	dataRows := c.rows[c.headerIndex+1:]
	titleHasDelimiters := lastTitle.cellCount > 1
	blankLineFollowsTitle := lastTitle.lineOffset+lastTitle.lineCount < header.lineOffset
	if titleHasDelimiters || blankLineFollowsTitle {
		return len(dataRows) == 0 || c.validRowCount > 0 || c.endsWithUniformRows()
	}

	// The title may be the name of a single column, and the header a value such as `1,5`, `Jan 31, 2025` or
	// `Smith, John`.
	const maxPhraseParts = 3
	rawHeader := trimLineTerminator(text[header.start:header.end])
	if len(dataRows) == 0 || isTypedValue(rawHeader) {
		return false
	}
	isPhrase := header.cellCount <= maxPhraseParts &&
		bytes.Count(rawHeader, []byte{c.Delimiter, ' '}) == header.cellCount-1
	firstRowIsTyped := dataRows[0].typedCount > 0
	if isPhrase && (!firstRowIsTyped || header.typedCount > 0) {
		return false
	}
	majorityIsValid := 2*c.validRowCount > len(dataRows)
	return majorityIsValid || c.endsWithUniformRows() || firstRowIsTyped && c.validRowCount > 0
}

// endsWithUniformRows reports whether the last three or four rows after the header all have the same cell count,
// greater than 1. Such rows form a table even if the header has another width.
func (c *candidate) endsWithUniformRows() bool {
	const minRows, maxRows = 3, 4
	rows := c.rows[max(c.headerIndex+1, len(c.rows)-maxRows):]
	if len(rows) < minRows || rows[0].cellCount < 2 {
		return false
	}
	return !slices.ContainsFunc(rows, func(row sampleRow) bool { return row.cellCount != rows[0].cellCount })
}

// compareCandidates returns a positive number if a is the more plausible candidate, a negative number if b is,
// and 0 for a tie.
func compareCandidates(a, b *candidate) int {
	aWidth := a.getHeader().usedWidth
	bWidth := b.getHeader().usedWidth
	return cmp.Or(
		cmp.Compare(min(aWidth, 2), min(bWidth, 2)),                   // The header has several columns.
		cmp.Compare(min(a.validRowCount, 1), min(b.validRowCount, 1)), // There is a valid row.
		cmp.Compare(a.getValidRowRatio(), b.getValidRowRatio()),
		cmp.Compare(b.headerIndex, a.headerIndex), // Fewer titles are better.
		cmp.Compare(a.getTypedCellRatio(), b.getTypedCellRatio()),
		cmp.Compare(aWidth, bWidth),
	)
}

// getValidRowRatio returns the fraction of the rows from the header on that are valid. The header counts as valid.
func (c *candidate) getValidRowRatio() float64 {
	return float64(c.validRowCount+1) / float64(c.countTableRows())
}

// getTypedCellRatio returns the fraction of non-blank cells that are numbers, dates or booleans in the first data
// row, or in the header if there is no data row.
func (c *candidate) getTypedCellRatio() float64 {
	row := c.rows[min(c.headerIndex+1, len(c.rows)-1)]
	return float64(row.typedCount) / float64(max(row.nonBlankCount, 1))
}

// findAlternativeHeader returns a row after the header that may be the real header, or nil. Such a row contains only
// names, and has the same cell count as all rows after it. text is the window from which c was parsed.
func (c *candidate) findAlternativeHeader(text []byte) *sampleRow {
	lastIndex := len(c.rows) - 1
	cellCount := c.rows[lastIndex].cellCount
	index := lastIndex
	for index > c.headerIndex && c.rows[index-1].cellCount == cellCount {
		index--
	}
	row := &c.rows[index]
	if index == c.headerIndex || index == lastIndex || cellCount < 2 || row.nonBlankCount < cellCount {
		return nil
	}
	for cell := range bytes.SplitSeq(text[row.start:row.end], []byte{c.Delimiter}) {
		if isTypedValue(bytes.Trim(cell, "\"\r\n")) {
			return nil
		}
	}
	return row
}
