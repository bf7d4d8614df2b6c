package xlsx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// sharedStringsMemoryLimit is the number of bytes of the shared strings that are kept in memory.
	sharedStringsMemoryLimit = 64 << 20

	// stringOffsetSize is the size of an element of sharedStrings.offsets. It suffices for maxUncompressedSize.
	stringOffsetSize = 4

	// escapeSize is the size of the escape by which OOXML encodes a character that XML cannot contain.
	escapeSize = len("_xHHHH_")
)

// sharedStrings is the workbook's table of strings, to which cells refer by index.
type sharedStrings struct {
	text         spillBuffer // It holds the concatenated strings.
	offsets      spillBuffer // It holds the offset in text of each string, and then the end of the last.
	count        int
	offsetBuffer []byte // appendString reuses it.
}

// newSharedStrings returns an empty table that keeps memoryLimit bytes in memory, and the rest in files in tempDir.
// The caller must close it.
func newSharedStrings(tempDir string, memoryLimit int) *sharedStrings {
	return &sharedStrings{
		text:    spillBuffer{tempDir: tempDir, memoryLimit: memoryLimit / 4 * 3},
		offsets: spillBuffer{tempDir: tempDir, memoryLimit: memoryLimit / 4},
	}
}

// readPart fills t, which must be empty, from the shared strings part partName of a.
func (t *sharedStrings) readPart(a *archive, partName string) error {
	encodedOffset := make([]byte, stringOffsetSize)
	if err := t.offsets.appendBytes(encodedOffset); err != nil {
		return err
	}
	var text []byte
	var offset uint32
	return a.walkPart(partName, maxUncompressedSize, func(s *xmlScanner) {
		if !s.isElement("si") {
			return
		}
		text = appendRichText(text[:0], s)
		t.count++
		offset += uint32(len(text))
		binary.LittleEndian.PutUint32(encodedOffset, offset)
		if err := t.text.appendBytes(text); err != nil {
			s.setError(err)
		} else if err := t.offsets.appendBytes(encodedOffset); err != nil {
			s.setError(err)
		}
	})
}

// appendString appends the string with the given 0-based index to dst. An index past the table is an error.
func (t *sharedStrings) appendString(dst []byte, index int) (_ []byte, err error) {
	if index >= t.count {
		return dst, fmt.Errorf("it has no shared string %d", index)
	}
	t.offsetBuffer, err = t.offsets.readRange(t.offsetBuffer[:0], stringOffsetSize*int64(index), 2*stringOffsetSize)
	if err != nil {
		return dst, err
	}
	start := binary.LittleEndian.Uint32(t.offsetBuffer)
	end := binary.LittleEndian.Uint32(t.offsetBuffer[stringOffsetSize:])
	return t.text.readRange(dst, int64(start), int(end-start))
}

// Close deletes the temporary files of t.
func (t *sharedStrings) Close() {
	t.text.Close()
	t.offsets.Close()
}

// appendRichText appends to dst the text of the current element of s, a shared or an inline string, and consumes that
// element. It concatenates the formatted runs, and omits phonetic runs, which are not part of the value.
func appendRichText(dst []byte, s *xmlScanner) []byte {
	for depth := s.depth; s.nextChild(depth); {
		if s.isElement("t") {
			dst = appendDecodedText(dst, s)
		} else if s.isElement("r") {
			for s.nextChild(depth + 1) {
				if s.isElement("t") {
					dst = appendDecodedText(dst, s)
				}
			}
		}
	}
	return dst
}

// appendDecodedText is like s.appendText, but also decodes the _xHHHH_ escapes in the appended text.
func appendDecodedText(dst []byte, s *xmlScanner) []byte {
	start := len(dst)
	dst = s.appendText(dst)
	decoded := decodeEscapes(dst[start:])
	return dst[:start+len(decoded)]
}

// decodeEscapes replaces each _xHHHH_ escape in text with its character, in place, and returns the shortened text.
// A surrogate pair is two escapes. The escape of a lone surrogate is left unchanged.
func decodeEscapes(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	dst := text[:0]
	for len(text) > 0 {
		r := parseEscape(text)
		size := escapeSize
		if utf16.IsSurrogate(r) {
			if combined := utf16.DecodeRune(r, parseEscape(text[escapeSize:])); combined != utf8.RuneError {
				r = combined
				size = 2 * escapeSize
			}
		}
		if utf8.ValidRune(r) {
			dst = utf8.AppendRune(dst, r)
			text = text[size:]
		} else {
			dst = append(dst, text[0])
			text = text[1:]
		}
	}
	return dst
}

// parseEscape returns the UTF-16 code unit of the _xHHHH_ escape at the start of text, or -1 if there is none.
func parseEscape(text []byte) rune {
	if len(text) < escapeSize || text[0] != '_' || text[1] != 'x' || text[escapeSize-1] != '_' {
		return -1
	}
	codeUnit, err := strconv.ParseUint(string(text[2:escapeSize-1]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(codeUnit)
}
