package convert

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	utf16 "golang.org/x/text/encoding/unicode"
)

// The percentages of control characters from which the start of a file counts as binary.
// Compressed or random bytes have about 7%, and arrays of small integers consist mainly of them.
const (
	binaryControlPercent     = 2
	utf8BinaryControlPercent = 30 // for valid UTF-8, unless line 1 has both NUL and another control character
)

// maxRunesPerASCII is the maximum number of characters for each ASCII character in delimited text.
// Random UTF-16 has about 700.
const maxRunesPerASCII = 20

// isControl reports whether r is a control character that text files do not use. Those that they do use are
// white space, Hive's delimiters (0x01 to 0x03), and 0x1A to 0x1F: the DOS end of file, escape and the ASCII separators.
func isControl(r rune) bool {
	return r == 0 || r >= 0x04 && r <= 0x08 || r >= 0x0e && r <= 0x19
}

// isControlInUTF16 reports whether r satisfies isControl, or is one of the noncharacters that result when
// arbitrary bytes are decoded as UTF-16.
func isControlInUTF16(r rune) bool {
	return isControl(r) || unicode.Is(unicode.Noncharacter_Code_Point, r)
}

// isRareInUTF16 reports whether r satisfies isControlInUTF16, replaces an unpaired surrogate, or is for private use.
// Text may have those, but has ASCII characters between them.
func isRareInUTF16(r rune) bool {
	return isControlInUTF16(r) || r == utf8.RuneError || unicode.Is(unicode.Co, r)
}

// textSample is the start of a file, decoded to UTF-8.
type textSample struct {
	text []byte
	// isUTF8 says that the bytes were valid UTF-8 before they were decoded.
	isUTF8 bool
	// isUTF16 says that they were decoded as UTF-16.
	isUTF16 bool
	// dialectBytes are the delimiter, the quote and the escape, which may be control characters.
	dialectBytes []byte
}

// isBinary reports whether the sample has too many control characters to be text. Exports pad values
// with NUL, so NUL counts only if the first line has a control character too, or has NUL and either no delimiter
// or control characters after it.
func (s textSample) isBinary() bool {
	isSuspect := isControl
	switch {
	case s.isUTF16 && s.countASCII()*maxRunesPerASCII < utf8.RuneCount(s.text):
		isSuspect = isRareInUTF16
	case s.isUTF16:
		isSuspect = isControlInUTF16
	}
	var runeCount, controlCount, nulCount int
	var isPastFirstLine, firstLineHasNUL, firstLineHasControl, firstLineHasDelimiter bool
	for _, r := range string(s.text) {
		runeCount++
		switch {
		case r == '\n' || r == '\r':
			isPastFirstLine = true
		case strings.ContainsRune(",;|\t", r) || r != 0 && bytes.ContainsRune(s.dialectBytes, r):
			firstLineHasDelimiter = firstLineHasDelimiter || !isPastFirstLine
		case r == 0:
			nulCount++
			firstLineHasNUL = firstLineHasNUL || !isPastFirstLine
		case isSuspect(r):
			controlCount++
			firstLineHasControl = firstLineHasControl || !isPastFirstLine
		}
	}
	if firstLineHasControl || firstLineHasNUL && (controlCount > 0 || !firstLineHasDelimiter) {
		controlCount += nulCount
	}
	percent := binaryControlPercent
	if s.isUTF8 && !s.isUTF16 && (!firstLineHasNUL || !firstLineHasControl) {
		percent = utf8BinaryControlPercent
	}
	return controlCount > 1 && controlCount*100 >= percent*runeCount
}

// hasControlInFirstLine reports whether the first line has a control character that is not part of the dialect.
func (s textSample) hasControlInFirstLine() bool {
	firstLine, _, _ := bytes.Cut(s.text, []byte("\n"))
	return bytes.ContainsFunc(firstLine, func(r rune) bool {
		return r == 0 || isControl(r) && !bytes.ContainsRune(s.dialectBytes, r)
	})
}

// countASCII returns the number of printable ASCII characters and line feeds.
func (s textSample) countASCII() (count int) {
	for _, c := range s.text {
		if c == '\n' || c >= ' ' && c < utf8.RuneSelf {
			count++
		}
	}
	return count
}

// isUTF8Prefix reports whether head is valid UTF-8, of which the last character may be incomplete.
func isUTF8Prefix(head []byte) bool {
	for trimCount := range min(utf8.UTFMax, len(head)+1) {
		if utf8.Valid(head[:len(head)-trimCount]) {
			return true
		}
	}
	return false
}

// isMostlyASCII reports whether asciiCount characters are at least half of the code units in byteCount bytes of UTF-16.
func isMostlyASCII(asciiCount, byteCount int) bool { return asciiCount*4 >= byteCount }

// countSeparators returns the number of line feeds and commas in text.
func countSeparators(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte(","))
}

// detectUTF16 returns the name of the encoding if head is UTF-16 text without a byte order mark, or "".
func detectUTF16(head []byte) (name string) {
	firstLine := head
	if index := bytes.IndexByte(head, '\n'); index >= 0 {
		firstLine = head[:min(index+2, len(head))] // with both bytes of the line feed
	}
	if bytes.IndexByte(firstLine, 0) < 0 {
		return ""
	}
	var maxASCIICount int
	for _, candidate := range []struct {
		name  string
		order utf16.Endianness
	}{{"utf-16le", utf16.LittleEndian}, {"utf-16be", utf16.BigEndian}} {
		text, _ := utf16.UTF16(candidate.order, utf16.IgnoreBOM).NewDecoder().Bytes(head) // it replaces invalid units
		sample := textSample{text: text, isUTF16: true}
		asciiCount := sample.countASCII()
		hasLines := bytes.ContainsAny(text, "\r\n") || isMostlyASCII(asciiCount, len(head))
		// In UTF-8 text that merely has NULs, most separators would become halves of other characters.
		keepsSeparators := !isUTF8Prefix(head) || countSeparators(text)*4 >= countSeparators(head)*3
		isText := hasLines && keepsSeparators && !sample.isBinary() && !sample.hasControlInFirstLine()
		if isText && asciiCount > maxASCIICount {
			name = candidate.name
			maxASCIICount = asciiCount
		}
	}
	return name
}
