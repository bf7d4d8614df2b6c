package fault

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// FormatLocation formats file and line as the prefix of a message, such as "a.csv: line 3: ".
// It omits file if it is "", and line if it is not positive.
func FormatLocation(file string, line int64) string {
	var prefix string
	if file != "" {
		prefix = Printable(file) + ": "
	}
	if line > 0 {
		prefix += fmt.Sprintf("line %d: ", line)
	}
	return prefix
}

// Quote returns value as a Go string literal, for a message. A value of more than 60 runes is truncated to that
// length, and followed by "...".
func Quote(value string) string {
	const maxRuneCount = 60
	runeCount := 0
	for offset := range value {
		if runeCount == maxRuneCount {
			return strconv.Quote(value[:offset]) + "..."
		}
		runeCount++
	}
	return strconv.Quote(value)
}

// Printable returns text with a Go escape sequence for each character that a terminal would interpret: the control
// characters and the bidirectional controls. It replaces each byte of invalid UTF-8 with U+FFFD.
func Printable(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
