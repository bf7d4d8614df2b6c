package csv

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// maxFooterLines is the length of the longest footer for which a hint offers --skip-footer.
const maxFooterLines = 20

// buildQuoteHint returns the hint for a row with a quoting error: correction, followed by the flags that may help.
func (r *Reader) buildQuoteHint(row []byte, correction string) string {
	hints := []string{correction}
	if r.options.Escape == 0 && bytes.Contains(row, []byte{'\\', r.Quote}) {
		hints = append(hints, `give --escape '\' if a backslash escapes quotes`)
	}
	quoteFlag := fault.FormatReplacement("--quote", "none", formatCharacter(r.options.Quote))
	hints = append(hints, "give "+quoteFlag+" if quotes are plain text")
	return strings.Join(hints, "; ")
}

// buildCellCountHint returns the hint for a row with too few or too many cells: correction, followed by the flags
// that may help. remainder is the text from the start of row to the end of the file, or nil if that is not in memory.
func (r *Reader) buildCellCountHint(row, remainder []byte, correction string) string {
	hints := []string{correction}
	if line := r.alternativeHeaderLine; line > 0 {
		flag := fault.FormatReplacement("--skip-rows", strconv.FormatInt(line-1, 10), formatCount(r.options.SkipRows))
		hints = append(hints,
			fmt.Sprintf("give %s if line %d is the header, and no input has data above that line", flag, line))
	}
	if lineCount := r.countFooterLines(remainder); lineCount > 0 {
		current := r.options.SkipFooter
		flag := fault.FormatReplacement("--skip-footer", strconv.Itoa(current+lineCount), formatCount(current))
		hints = append(hints, "give "+flag+" if every input ends in such a footer")
	}
	for _, prefix := range []string{"#", "//"} {
		headerHasPrefix := len(r.layout.Header) > 0 && strings.HasPrefix(r.layout.Header[0], prefix)
		if r.options.Comment == "" && bytes.HasPrefix(row, []byte(prefix)) && !headerHasPrefix {
			flag := fault.FormatFlag("--comment-prefix", prefix)
			hints = append(hints, "give "+flag+" if all lines that start so are comments")
		}
	}
	return strings.Join(hints, "; ")
}

// buildExtraCellsHint returns the correction for a row with too many cells.
// It offers --delimiter only if the user did not set it.
func (r *Reader) buildExtraCellsHint() string {
	const hint = "put quotes around a cell that holds the delimiter"
	if r.options.Delimiter != 0 {
		return hint
	}
	return fmt.Sprintf("%s; give --delimiter CHAR if the delimiter is not %q", hint, r.Delimiter)
}

// countFooterLines returns the number of non-blank lines in text. It returns 0 if text is not a footer,
// because a line has enough cells to be a row, or because it has more than maxFooterLines lines.
func (r *Reader) countFooterLines(text []byte) int {
	lineCount := 0
	for line := range bytes.FieldsFuncSeq(text, isLineBreak) {
		cellCount := bytes.Count(bytes.TrimRight(line, r.emptyRowCutset), []byte{r.Delimiter}) + 1
		if cellCount >= r.minCellCount || lineCount == maxFooterLines {
			return 0
		}
		lineCount += countNonBlankLines(line)
	}
	return lineCount
}

// countNonBlankLines counts the lines of text as --skip-footer does: without those of only spaces and tabs.
func countNonBlankLines(text []byte) int {
	lineCount := 0
	for line := range bytes.FieldsFuncSeq(text, isLineBreak) {
		if len(bytes.Trim(line, " \t")) > 0 {
			lineCount++
		}
	}
	return lineCount
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

// buildEncodingHint returns the hint for text that contains NUL bytes and starts at the given offset of its file.
// In UTF-16 they are the high bytes of ASCII characters, so the parity of their offsets gives the byte order.
func buildEncodingHint(text []byte, offset int64) string {
	var countByParity [2]int
	for i, b := range text {
		if b == 0 {
			countByParity[(offset+int64(i))%2]++
		}
	}
	switch evenCount, oddCount := countByParity[0], countByParity[1]; {
	case oddCount > 2*evenCount:
		return "give --encoding utf-16le if it is text"
	case evenCount > 2*oddCount:
		return "give --encoding utf-16be if it is text"
	}
	return "save it as CSV in UTF-8"
}

// formatCharacter returns character as the value of a flag such as --delimiter, or "" if it is 0.
func formatCharacter(character byte) string {
	switch character {
	case 0:
		return ""
	case '\t':
		return "tab"
	}
	return string(rune(character))
}

// formatCount returns count as the value of a flag such as --skip-rows, or "" if it is 0.
func formatCount(count int) string {
	if count == 0 {
		return ""
	}
	return strconv.Itoa(count)
}
