package fault

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// QuoteArgument returns text as one word of a POSIX shell, for a hint that the user pastes.
// The result has no control characters, so [Printable] leaves it unchanged.
func QuoteArgument(text string) string {
	if Printable(text) != text {
		return quoteWithEscapes(text)
	}
	// zsh expands a leading "=", and a final "." would look like the end of the hint's sentence.
	isAmbiguous := strings.HasPrefix(text, "=") || strings.HasSuffix(text, ".")
	if text == "" || isAmbiguous || strings.ContainsFunc(text, needsQuotes) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}

// needsQuotes reports whether a shell may give r a special meaning outside quotes.
func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-=./:", r)
}

// quoteWithEscapes returns text in the shell's $'...' syntax, with an octal escape for each quote, each backslash and
// each byte that is not printable ASCII.
func quoteWithEscapes(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		if b >= utf8.RuneSelf || unicode.IsControl(rune(b)) || b == '\'' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return "$'" + quoted.String() + "'"
}

// FormatFlag returns a flag such as "--null" with its value, as the user types them in a shell.
func FormatFlag(flag, value string) string {
	if len(value) > 1 && value[0] == '-' {
		return flag + "=" + QuoteArgument(value) // as a separate argument, the value would be parsed as a flag
	}
	return flag + " " + QuoteArgument(value)
}

// FormatReplacement returns the same as [FormatFlag], and names the value that it replaces unless oldValue is empty.
func FormatReplacement(flag, value, oldValue string) string {
	if oldValue == "" {
		return FormatFlag(flag, value)
	}
	return FormatFlag(flag, value) + " in place of " + QuoteArgument(oldValue)
}
