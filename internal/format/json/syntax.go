package json

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

const (
	// errorOffset is what a parsing method returns instead of an offset when it fails. parser.err holds the cause.
	errorOffset = -1

	// rowDepth is the nesting depth of a row's own object. The values of its keys have depth 0.
	rowDepth = -1

	// closerDistance added to '{' gives '}', and added to '[' gives ']'.
	closerDistance = '}' - '{'

	// caseBit is the bit in which 'E' differs from 'e', and '[' from '{'.
	caseBit = 0x20

	// lowBits and highBits have the lowest and the highest bit of each of eight bytes set.
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	unicodeEscapeSize = len(`\uXXXX`)
)

// parser reads JSON tokens from a buffer. Its methods take the offset of a token, and return the offset after it or
// errorOffset. A NUL sentinel after the input terminates every token, so the loops do not check the input's length.
type parser struct {
	// buffer holds the input in buffer[:inputSize], then the sentinel, then unescaped strings up to scratchEnd.
	buffer     []byte
	inputSize  int
	scratchEnd int
	atEOF      bool // The input extends to the end of the file.

	// err is the cause of the last errorOffset. If needMoreInput is set, it may be due only to the end of the buffer.
	err           *fault.Error
	needMoreInput bool
}

// setInput prepares p to parse input. It writes past the length of input, which must have the spare capacity that
// content.Window guarantees.
func (p *parser) setInput(input []byte, atEOF bool) {
	*p = parser{buffer: input[:cap(input)], inputSize: len(input), scratchEnd: len(input) + 1, atEOF: atEOF}
	p.buffer[p.inputSize] = 0
}

// setSyntaxError records that the input at offset is not what expected describes, and returns errorOffset.
// It sets p.needMoreInput if offset is so near the end of the buffer that the token may be incomplete.
func (p *parser) setSyntaxError(offset int, expected string) int {
	const (
		maxKeywordSize = len("-Infinity")
		maxExcerptSize = 20
	)
	p.needMoreInput = !p.atEOF && offset+maxKeywordSize > p.inputSize
	found := "the end of the file, which may be truncated"
	if offset < p.inputSize {
		found = fault.Quote(string(p.buffer[offset:min(offset+maxExcerptSize, p.inputSize)]))
	}
	p.err = fault.BadData("invalid JSON: expected %s, and found %s", expected, found).WithHint("correct the row")
	return errorOffset
}

// setError records err as an error that more input cannot resolve, and returns errorOffset.
func (p *parser) setError(err *fault.Error) int {
	p.err = err
	p.needMoreInput = false
	return errorOffset
}

// isOpeningBracket reports whether c is '{' or '['.
func isOpeningBracket(c byte) bool { return c|caseBit == '{' }

// skipSpace returns the offset of the first byte at or after offset that is not JSON white space.
func (p *parser) skipSpace(offset int) int {
	for c := p.buffer[offset]; c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); c = p.buffer[offset] {
		offset++
	}
	return offset
}

// findSpecialByte returns the offset of the first quote, backslash or control character at or after offset.
// It tests eight bytes at a time.
func (p *parser) findSpecialByte(offset int) int {
	for ; ; offset += 8 {
		word := binary.LittleEndian.Uint64(p.buffer[offset:])
		// A subtraction sets the high bit of a byte that it underflows. &^ word excludes non-ASCII bytes.
		matches := ((word ^ '"'*lowBits - lowBits) | (word ^ '\\'*lowBits - lowBits) | (word - ' '*lowBits)) &^
			word & highBits
		if matches != 0 {
			return offset + bits.TrailingZeros64(matches)/8
		}
	}
}

// parseString parses the string whose opening quote is at offset. It returns the span of its unescaped text, and the
// offset after the closing quote. A string with escapes is copied to the scratch area. Literal tabs are accepted.
func (p *parser) parseString(offset int) (load.Span, int) {
	offset++
	end := p.findSpecialByte(offset)
	if p.buffer[end] == '"' {
		return load.NewSpan(offset, end, infer.OriginString), end + 1
	}

	dst := p.buffer[:p.scratchEnd]
	for {
		dst = append(dst, p.buffer[offset:end]...)
		switch p.buffer[end] {
		case '"':
			span := load.NewSpan(p.scratchEnd, len(dst), infer.OriginString)
			p.scratchEnd = len(dst)
			return span, end + 1
		case '\t':
			dst = append(dst, '\t')
			offset = end + 1
		case '\\':
			dst, offset = p.appendUnescaped(dst, end)
			if offset == errorOffset {
				return load.Span{}, errorOffset
			}
		default:
			return load.Span{}, p.setSyntaxError(end, "a closing quote")
		}
		end = p.findSpecialByte(offset)
	}
}

// appendUnescaped decodes the escape sequence whose backslash is at offset, and appends the character to dst.
// It returns dst and the offset after the sequence. A surrogate pair is one sequence; a lone surrogate is an error.
func (p *parser) appendUnescaped(dst []byte, offset int) ([]byte, int) {
	const (
		escaped   = `"\/bfnrt`
		unescaped = "\"\\/\b\f\n\r\t"
	)
	if i := bytes.IndexByte([]byte(escaped), p.buffer[offset+1]); i >= 0 {
		return append(dst, unescaped[i]), offset + 2
	}

	r, ok := p.parseUnicodeEscape(offset)
	if !ok {
		return nil, p.setSyntaxError(offset, `an escape such as \n`)
	}
	offset += unicodeEscapeSize
	if utf16.IsSurrogate(r) {
		lowSurrogate, _ := p.parseUnicodeEscape(offset)
		r = utf16.DecodeRune(r, lowSurrogate)
		if r == utf8.RuneError {
			return nil, p.setSyntaxError(offset, "the other half of a surrogate pair")
		}
		offset += unicodeEscapeSize
	}
	return utf8.AppendRune(dst, r), offset
}

// parseUnicodeEscape returns the UTF-16 code unit of the sequence \uXXXX at offset, or false if there is none.
func (p *parser) parseUnicodeEscape(offset int) (rune, bool) {
	if offset+unicodeEscapeSize > p.inputSize || p.buffer[offset] != '\\' || p.buffer[offset+1] != 'u' {
		return 0, false
	}
	codeUnit, err := strconv.ParseUint(string(p.buffer[offset+2:offset+unicodeEscapeSize]), 16, 16)
	return rune(codeUnit), err == nil
}

// skipDigits returns the offset of the first byte at or after offset that is not an ASCII digit.
// It tests eight bytes at a time.
func (p *parser) skipDigits(offset int) int {
	for {
		// The XOR maps digits to 0 through 9, and the addition sets the high bit of each byte that is 10 or more.
		word := binary.LittleEndian.Uint64(p.buffer[offset:]) ^ '0'*lowBits
		digitCount := bits.TrailingZeros64((word+(0x80-10)*lowBits|word)&highBits) / 8
		offset += digitCount
		if digitCount < 8 {
			return offset
		}
	}
}

// parseLiteral parses the number or keyword at start, and returns its span and the offset after it.
// The span of null is the zero value.
func (p *parser) parseLiteral(start int) (load.Span, int) {
	digitsStart := start
	if p.buffer[digitsStart] == '-' {
		digitsStart++
	}
	end := p.skipDigits(digitsStart)
	if end == digitsStart {
		return p.parseKeyword(start)
	}

	isValid := p.buffer[digitsStart] != '0' || end == digitsStart+1 // JSON forbids leading zeros.
	if p.buffer[end] == '.' {
		digitsStart = end + 1
		end = p.skipDigits(digitsStart)
		isValid = isValid && end > digitsStart
	}
	if p.buffer[end]|caseBit == 'e' {
		digitsStart = end + 1
		if p.buffer[digitsStart] == '+' || p.buffer[digitsStart] == '-' {
			digitsStart++
		}
		end = p.skipDigits(digitsStart)
		isValid = isValid && end > digitsStart
	}
	if !isValid {
		p.setSyntaxError(start, "a number")
		p.needMoreInput = !p.atEOF && end == p.inputSize // A number can be longer than any keyword.
		return load.Span{}, errorOffset
	}
	return load.NewSpan(start, end, infer.OriginLiteral), end
}

// parseKeyword parses null, true or false at offset, or the NaN, Infinity or -Infinity that Python writes.
// It returns the keyword's span, which is the zero value for null, and the offset after it.
func (p *parser) parseKeyword(offset int) (load.Span, int) {
	rest := p.buffer[offset:]
	switch {
	case string(rest[:len("null")]) == "null":
		return load.Span{}, offset + len("null")
	case string(rest[:len("true")]) == "true":
		return load.NewSpan(offset, offset+len("true"), infer.OriginLiteral), offset + len("true")
	}
	for _, keyword := range [...]string{"false", "NaN", "Infinity", "-Infinity"} {
		if string(rest[:len(keyword)]) == keyword {
			return load.NewSpan(offset, offset+len(keyword), infer.OriginLiteral), offset + len(keyword)
		}
	}
	return load.Span{}, p.setSyntaxError(offset, "a value")
}

// parseScalar parses the string, number or keyword at offset, and returns its span and the offset after it.
func (p *parser) parseScalar(offset int) (load.Span, int) {
	if p.buffer[offset] == '"' {
		return p.parseString(offset)
	}
	return p.parseLiteral(offset)
}

// parseKey parses the object key at offset and the colon after it.
// It returns the span of the unescaped key, and the offset of the value.
func (p *parser) parseKey(offset int) (load.Span, int) {
	if p.buffer[offset] != '"' {
		return load.Span{}, p.setSyntaxError(offset, "a key in double quotes")
	}
	key, offset := p.parseString(offset)
	if offset == errorOffset {
		return key, errorOffset
	}
	offset = p.skipSpace(offset)
	if p.buffer[offset] != ':' {
		return key, p.setSyntaxError(offset, "a colon")
	}
	return key, p.skipSpace(offset + 1)
}

// findFirstMember returns the offset of the first member of the object or array that opens at offset, and true.
// If the object or array is empty, it returns the offset after it, and false.
func (p *parser) findFirstMember(offset int) (next int, hasMember bool) {
	closer := p.buffer[offset] + closerDistance
	offset = p.skipSpace(offset + 1)
	if p.buffer[offset] == closer {
		return offset + 1, false
	}
	return offset, true
}

// findNextMember returns the offset of the member that follows the value that ends at offset, and true.
// If closer follows instead, it returns the offset after closer, and false. An offset of errorOffset is passed on.
func (p *parser) findNextMember(offset int, closer byte) (next int, hasMember bool) {
	if offset == errorOffset {
		return errorOffset, false
	}
	offset = p.skipSpace(offset)
	switch p.buffer[offset] {
	case ',':
		return p.skipSpace(offset + 1), true
	case closer:
		return offset + 1, false
	}
	return p.setSyntaxError(offset, "a comma or "+string(closer)), false
}

// skipValue validates the value at offset, and returns the offset after it. depth is the number of objects and arrays
// that enclose the value, not counting the row; nesting beyond schema.MaxDepth is an error.
// It leaves no unescaped strings in the scratch area.
func (p *parser) skipValue(offset, depth int) int {
	opener := p.buffer[offset]
	if !isOpeningBracket(opener) {
		scratchEnd := p.scratchEnd
		_, offset = p.parseScalar(offset)
		p.scratchEnd = scratchEnd
		return offset
	}
	if depth >= schema.MaxDepth {
		err := fault.BadData("a value nests deeper than the limit of %d", schema.MaxDepth).WithHint("flatten it")
		return p.setError(err)
	}

	offset, hasMember := p.findFirstMember(offset)
	for hasMember {
		if opener == '{' {
			scratchEnd := p.scratchEnd
			_, offset = p.parseKey(offset)
			p.scratchEnd = scratchEnd
			if offset == errorOffset {
				break
			}
		}
		offset = p.skipValue(offset, depth+1)
		offset, hasMember = p.findNextMember(offset, opener+closerDistance)
	}
	return offset
}
