package load

import (
	"bytes"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// GetBOMLength returns the length in bytes of the UTF-8 byte order mark at the start of text, or 0 if there is none.
func GetBOMLength(text []byte) int {
	if bytes.HasPrefix(text, []byte(byteOrderMark)) {
		return len(byteOrderMark)
	}
	return 0
}

// IsProvenUTF8 reports whether head, the start of a file, excludes other encodings: it has a byte order mark, or its
// first line with a non-ASCII byte is valid UTF-8. It returns false if head is all ASCII.
func IsProvenUTF8(head []byte) bool {
	index := bytes.IndexFunc(head, func(r rune) bool { return r >= utf8.RuneSelf })
	if index < 0 {
		return false
	}
	line, _, _ := bytes.Cut(head[index:], []byte("\n"))
	return GetBOMLength(head) > 0 || utf8.Valid(line)
}
