package csv

import (
	"bytes"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// rowStatus is the result of parsing one row.
type rowStatus uint8

const (
	statusComplete       rowStatus = iota
	statusNeedMoreInput            // The row may continue past the end of the input buffer.
	statusUnclosedQuote            // A quoted cell is still open at the end of the file.
	statusTextAfterQuote           // Text follows the closing quote of a cell.
	statusComment                  // The line starts with the comment prefix.
)

// rowParser is the scalar parser. It handles all input that the SIMD scanner of package scan does not support,
// such as escapes, comments, empty lines and invalid rows.
type rowParser struct {
	*dialect

	// buffer holds the input in buffer[:inputSize], and unescaped copies of cells in buffer[inputSize:scratchEnd].
	buffer     []byte
	inputSize  int
	scratchEnd int
	atEOF      bool // The input extends to the end of the file.

	// cells are the cells of the row that parseRow parsed last, as spans of buffer.
	cells []load.Span

	// parseRow sets these two fields for the detection of padding, and never clears them. A delimiter that precedes
	// a quote or a line terminator sets neither.
	sawPaddedDelimiter   bool
	sawUnpaddedDelimiter bool
}

// setInput prepares p to parse input. The capacity of input must be at least twice its length, as content.Window
// guarantees, because p writes unescaped cells after the input.
func (p *rowParser) setInput(d *dialect, input []byte, atEOF bool) {
	*p = rowParser{
		dialect:    d,
		buffer:     input[:cap(input)],
		inputSize:  len(input),
		scratchEnd: len(input),
		atEOF:      atEOF,
		cells:      p.cells,
	}
}

// parseRow parses the row at offset start into p.cells, and returns the offset of the next row.
// After a quoting error, the next row is the line after the one that contains start.
func (p *rowParser) parseRow(start int) (next int, status rowStatus) {
	input := p.buffer[:p.inputSize]
	p.cells = p.cells[:0]
	if len(p.commentPrefix) > 0 && bytes.HasPrefix(input[start:], p.commentPrefix) {
		return p.skipLine(start, statusComment)
	}

	offset := start
	for {
		var cell load.Span
		if offset < len(input) && input[offset] == p.Quote {
			cell, offset, status = p.parseQuotedCell(offset + 1)
		} else {
			cell, offset = p.parseUnquotedCell(offset)
		}
		if status != statusComplete {
			return p.skipLine(start, status)
		}

		// One non-empty cell past the column limit is enough to reject the row, so no more are stored.
		if len(p.cells) <= schema.MaxColumns {
			p.cells = append(p.cells, cell)
		} else if !cell.IsNull() {
			p.cells[schema.MaxColumns] = cell
		}
		if offset == len(input) || input[offset] != p.Delimiter {
			return p.skipLine(offset, statusComplete)
		}

		offset++
		if p.isPadded && offset < len(input) && input[offset] == ' ' {
			offset++
			p.sawPaddedDelimiter = true
		} else if offset < len(input) && input[offset] != '\r' && input[offset] != '\n' && input[offset] != p.Quote {
			p.sawUnpaddedDelimiter = true
		}
	}
}

// skipLine returns the offset after the first line terminator (LF, CR or CRLF) at or after offset, and passes status
// through. It returns statusNeedMoreInput instead if the line or its terminator may continue past the input buffer.
func (p *rowParser) skipLine(offset int, status rowStatus) (int, rowStatus) {
	input := p.buffer[:p.inputSize]
	for offset < len(input) && input[offset] != '\n' && input[offset] != '\r' {
		offset++
	}
	switch rest := input[offset:]; {
	case !p.atEOF && (len(rest) == 0 || string(rest) == "\r"):
		return offset, statusNeedMoreInput
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return offset + len("\r\n"), status
	default:
		return min(offset+1, len(input)), status
	}
}

// parseUnquotedCell parses the cell at offset start. It returns the unescaped cell, and the offset of the delimiter
// or line terminator that terminates it. A cell that consists of the escape character and N is NULL.
func (p *rowParser) parseUnquotedCell(start int) (cell load.Span, end int) {
	input := p.buffer[:p.inputSize]
	hasEscapes := false
	for end = start; end < len(input); end++ {
		c := input[end]
		if c == p.Delimiter || c == '\n' || c == '\r' {
			break
		}
		if c == p.escape && end+1 < len(input) {
			hasEscapes = true
			end++
		}
	}
	switch {
	case !hasEscapes:
		return load.NewSpan(start, end, infer.OriginUnquoted), end
	case end-start == len(`\N`) && input[start+1] == 'N':
		return load.Span{}, end
	}
	return p.unescapeCell(start, end, infer.OriginUnquoted), end
}

// parseQuotedCell parses the cell whose opening quote is at offset start-1. It returns the unescaped cell, and the
// offset of the delimiter or line terminator that terminates it. Spaces after the closing quote are ignored.
// Both results are zero unless status is statusComplete.
func (p *rowParser) parseQuotedCell(start int) (cell load.Span, next int, status rowStatus) {
	input := p.buffer[:p.inputSize]
	end := start
	hasEscapes := false
	for {
		end = p.findQuoteOrEscape(end)
		if end >= len(input) {
			if p.atEOF {
				return load.Span{}, 0, statusUnclosedQuote
			}
			return load.Span{}, 0, statusNeedMoreInput
		}
		if input[end] == p.Quote && (end+1 == len(input) || input[end+1] != p.Quote) {
			break
		}
		end += 2 // Skip a doubled quote or an escape sequence.
		hasEscapes = true
	}

	next = end + 1
	for next < len(input) && input[next] == ' ' && p.Delimiter != ' ' {
		next++
	}
	switch {
	case next < len(input) && input[next] != p.Delimiter && input[next] != '\n' && input[next] != '\r':
		return load.Span{}, 0, statusTextAfterQuote
	case hasEscapes:
		return p.unescapeCell(start, end, infer.OriginQuoted), next, statusComplete
	}
	return load.NewSpan(start, end, infer.OriginQuoted), next, statusComplete
}

// findQuoteOrEscape returns the offset of the first quote or escape character at or after offset.
// If there is none, the result is at least p.inputSize.
func (p *rowParser) findQuoteOrEscape(offset int) int {
	input := p.buffer[:p.inputSize]
	if p.escape == noEscape && offset < len(input) {
		if i := bytes.IndexByte(input[offset:], p.Quote); i >= 0 {
			return offset + i
		}
		return len(input)
	}
	for offset < len(input) && input[offset] != p.Quote && input[offset] != p.escape {
		offset++
	}
	return offset
}

// controlEscapes maps the character after a backslash to the control character that MySQL and PostgreSQL mean by it.
var controlEscapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', '0': 0, 'b': '\b', 'f': '\f', 'v': '\v', 'Z': 0x1a}

// unescapeCell copies p.buffer[start:end] to the scratch area of the buffer, and returns the span of the copy.
// It resolves escape sequences and, if origin is infer.OriginQuoted, doubled quotes.
func (p *rowParser) unescapeCell(start, end int, origin infer.Origin) load.Span {
	src := p.buffer[start:end]
	dst := p.buffer[:p.scratchEnd]
	for len(src) > 0 {
		escapeIndex := bytes.IndexByte(src, p.escape)
		if escapeIndex < 0 {
			escapeIndex = len(src)
		}

		segment := src[:escapeIndex]
		for origin == infer.OriginQuoted {
			quoteIndex := bytes.IndexByte(segment, p.Quote)
			if quoteIndex < 0 {
				break
			}
			dst = append(dst, segment[:quoteIndex+1]...)
			segment = segment[quoteIndex+2:]
		}
		dst = append(dst, segment...)
		if escapeIndex+1 >= len(src) {
			dst = append(dst, src[escapeIndex:]...) // A trailing escape character is literal.
			break
		}

		c := src[escapeIndex+1]
		if control, ok := controlEscapes[c]; ok && p.escape == '\\' {
			c = control
		}
		dst = append(dst, c)
		src = src[escapeIndex+2:]
	}
	cell := load.NewSpan(p.scratchEnd, len(dst), origin)
	p.scratchEnd = len(dst)
	return cell
}

// getUsedWidth returns the number of cells in p.cells up to and including the last one that is quoted or not blank.
// It returns 0 for an empty row.
func (p *rowParser) getUsedWidth() int {
	width := 0
	for i, cell := range p.cells {
		if cell.Origin() == infer.OriginQuoted || !p.isBlankCell(cell) {
			width = i + 1
		}
	}
	return width
}

// isBlankCell reports whether cell is empty or contains only white space.
func (p *rowParser) isBlankCell(cell load.Span) bool {
	return len(bytes.TrimSpace(cell.GetText(p.buffer))) == 0
}

// hasValidCellCount reports whether p.cells has at least minCount cells, and only blank ones after the first maxCount.
func (p *rowParser) hasValidCellCount(minCount, maxCount int) bool {
	for _, cell := range p.cells[min(maxCount, len(p.cells)):] {
		if !p.isBlankCell(cell) {
			return false
		}
	}
	return len(p.cells) >= minCount
}

// countLines returns the number of line terminators in row, or 1 if it has none.
func (p *rowParser) countLines(row []byte) int64 {
	return int64(max(bytes.Count(row, []byte{p.Newline}), 1))
}

func trimLineTerminator(row []byte) []byte { return bytes.TrimRight(row, "\r\n") }
