package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/load"
)

const readBufferSize = 64 << 10

// errTooLong means that a text, a tag or a row exceeds load.MaxRowSize.
var errTooLong = errors.New("a text is too long")

// xmlScanner is a pull parser for one XML part. It replaces encoding/xml, which is several times slower and buffers
// text of any length. Errors are sticky: after the first, which is kept in err, nextChild always returns false.
type xmlScanner struct {
	input *bufio.Reader
	err   error
	depth int // It is the number of open elements, including the current one.

	// These fields describe the current element, whose start tag was read last. They are valid until the next tag.
	name          []byte // It has no namespace prefix.
	attributes    []byte
	isSelfClosing bool

	tagBuffer, textBuffer []byte
}

func newXMLScanner(input io.Reader) *xmlScanner {
	return &xmlScanner{input: bufio.NewReaderSize(input, readBufferSize)}
}

// setError stores err in s.err unless an error is already stored. err may be nil.
// io.EOF becomes io.ErrUnexpectedEOF, because s never reads past the end of the root element.
func (s *xmlScanner) setError(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if s.err == nil {
		s.err = err
	}
}

// nextChild advances to the next child of the open element at depth, skipping deeper descendants.
// It returns false after that element's end tag, or after an error. Depth 0 denotes the document.
func (s *xmlScanner) nextChild(depth int) bool {
	for s.err == nil && s.depth >= depth {
		if s.nextTag(nil) && s.depth == depth+1 {
			return true
		}
	}
	return false
}

// isElement reports whether the current element has the given local name.
func (s *xmlScanner) isElement(name string) bool { return string(s.name) == name }

// appendText appends the unescaped text of the current element and its descendants to dst, and consumes the element's
// end tag. It sets errTooLong if dst grows beyond load.MaxRowSize.
func (s *xmlScanner) appendText(dst []byte) []byte {
	depth := s.depth
	for s.err == nil && s.depth >= depth {
		s.nextTag(&dst)
		if len(dst) > load.MaxRowSize {
			s.setError(errTooLong)
		}
	}
	return dst
}

// nextTag consumes the next tag, and reports whether it is a start tag. A self-closing element counts as two tags.
// If text is not nil, nextTag appends to it the unescaped text before the tag, and the content of a CDATA section.
func (s *xmlScanner) nextTag(text *[]byte) bool {
	if s.isSelfClosing {
		s.isSelfClosing = false
		s.depth--
		return false
	}
	s.textBuffer = s.appendThrough(s.textBuffer[:0], '<')
	if s.err != nil {
		return false
	}
	if text != nil {
		*text = s.appendUnescaped(*text, s.textBuffer[:len(s.textBuffer)-1])
	}
	s.readTag()
	if s.err != nil {
		return false
	}

	tag := s.tagBuffer[:len(s.tagBuffer)-1]
	switch s.tagBuffer[0] {
	case '/':
		s.depth--
		return false
	case '!', '?':
		if data, ok := bytes.CutPrefix(tag, []byte("![CDATA[")); ok && text != nil {
			*text = append(*text, data[:len(data)-len("]]")]...)
		}
		return false
	}

	tag, s.isSelfClosing = bytes.CutSuffix(tag, []byte("/"))
	var nameStart, nameEnd int
	for ; nameEnd < len(tag) && tag[nameEnd] > ' '; nameEnd++ {
		if tag[nameEnd] == ':' {
			nameStart = nameEnd + 1
		}
	}
	s.name = tag[nameStart:nameEnd]
	s.attributes = tag[nameEnd:]
	s.depth++
	return true
}

// appendThrough consumes the input up to and including the next delimiter, and appends it to dst.
// It sets s.err if the input ends first, or if dst becomes too long.
func (s *xmlScanner) appendThrough(dst []byte, delimiter byte) []byte {
	const maxEscapedSize = 2 * load.MaxRowSize // Entities make a text longer than its value.
	for {
		chunk, err := s.input.ReadSlice(delimiter)
		dst = append(dst, chunk...)
		switch {
		case len(dst) > maxEscapedSize:
			s.setError(errTooLong)
		case err == nil:
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		default:
			s.setError(err)
		}
		return dst
	}
}

// readTag reads the tag whose '<' was just consumed into s.tagBuffer, including its closing '>'.
// A '>' inside an attribute value, a comment or a CDATA section does not close the tag.
func (s *xmlScanner) readTag() {
	var openQuote byte
	s.tagBuffer = s.tagBuffer[:0]
	for s.err == nil {
		chunkStart := len(s.tagBuffer)
		s.tagBuffer = s.appendThrough(s.tagBuffer, '>')
		isClosed := true
		switch {
		case s.err != nil || s.tagBuffer[0] == '/':
		case bytes.HasPrefix(s.tagBuffer, []byte("!--")):
			isClosed = bytes.HasSuffix(s.tagBuffer, []byte("-->"))
		case bytes.HasPrefix(s.tagBuffer, []byte("![CDATA[")):
			isClosed = bytes.HasSuffix(s.tagBuffer, []byte("]]>"))
		default:
			for _, c := range s.tagBuffer[chunkStart:] {
				if c == openQuote {
					openQuote = 0
				} else if openQuote == 0 && (c == '"' || c == '\'') {
					openQuote = c
				}
			}
			isClosed = openQuote == 0
		}
		if isClosed {
			return
		}
	}
}

// cutAttribute returns the first attribute in attributes, and the text after it. name has no namespace prefix, and
// value is still escaped. name is empty if there is no complete attribute.
func cutAttribute(attributes []byte) (name, value, rest []byte) {
	var nameStart, nameEnd int
	for i, c := range attributes {
		switch {
		case c == '"' || c == '\'':
			size := bytes.IndexByte(attributes[i+1:], c)
			if size < 0 {
				return nil, nil, nil
			}
			return attributes[nameStart:nameEnd], attributes[i+1 : i+1+size], attributes[i+2+size:]
		case c <= ' ' || c == '=' || c == ':':
		case nameEnd == i:
			nameEnd++
		default: // A word starts. The last word before the quote is the name.
			nameStart = i
			nameEnd = i + 1
		}
	}
	return nil, nil, nil
}

// getAttribute returns the unescaped value of the current element's attribute localName, or "" if it has none.
func (s *xmlScanner) getAttribute(localName string) string {
	for name, value, rest := cutAttribute(s.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		if string(name) == localName {
			return string(s.appendUnescaped(nil, value))
		}
	}
	return ""
}

// isTrue reports whether value is one of the two forms of true in XML Schema.
func isTrue(value string) bool { return value == "1" || value == "true" }

// parseIndex parses text as a non-negative decimal number, such as a row number or the index of a style.
// Empty text is 0. If text is invalid or exceeds 2^30, parseIndex sets s.err and returns 0.
func (s *xmlScanner) parseIndex(text []byte) int {
	const maxIndex = 1 << 30
	var n int64
	for _, c := range text {
		digit := c - '0'
		n = n*10 + int64(digit)
		if digit > 9 || n > maxIndex {
			s.setError(fmt.Errorf("%.20q is not an index", text))
			return 0
		}
	}
	return int(n)
}

// appendUnescaped appends text to dst with its entities resolved and, as XML requires, with CR and CRLF replaced by LF.
// It sets s.err at an invalid entity.
func (s *xmlScanner) appendUnescaped(dst, text []byte) []byte {
	for {
		i := bytes.IndexAny(text, "&\r")
		if i < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:i]...)
		if text[i] == '\r' {
			dst = append(dst, '\n')
			text = bytes.TrimPrefix(text[i+1:], []byte("\n"))
			continue
		}

		name, rest, isTerminated := bytes.Cut(text[i+1:], []byte(";"))
		r, isValid := decodeEntity(name)
		if !isTerminated || !isValid {
			s.setError(fmt.Errorf("%.20q is not an XML entity", text[i:]))
			return dst
		}
		dst = utf8.AppendRune(dst, r)
		text = rest
	}
}

var predefinedEntities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// decodeEntity returns the character of the entity "&name;", which is predefined or numeric, or false if it is invalid.
func decodeEntity(name []byte) (rune, bool) {
	digits, isNumeric := bytes.CutPrefix(name, []byte("#"))
	if !isNumeric {
		r, ok := predefinedEntities[string(name)]
		return r, ok
	}
	base := 10
	if hexDigits, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits = hexDigits
		base = 16
	}
	const codePointBits = 21
	codePoint, err := strconv.ParseUint(string(digits), base, codePointBits)
	return rune(codePoint), err == nil && utf8.ValidRune(rune(codePoint))
}
