package convert

import (
	"bytes"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
)

var (
	// firstTagPattern matches a start tag or a declaration after any comments,
	// and captures its name and its attributes.
	firstTagPattern = lazy.Regexp(`^(?s:<!--.*?-->\s*)*<([!?]?[A-Za-z_][\w:.-]*)(\s[^<>]*)?(?:/?>|$)`)
	// taggedCellPattern matches what follows the first tag in a header such as "<b>name</b>,qty".
	taggedCellPattern = lazy.Regexp(`^[^<>\r\n]*</\w+>"? *[,;|\t] *\S`)
	// leadingDelimiterPattern matches what follows it in a header such as "<DATE>,<OPEN>".
	leadingDelimiterPattern = lazy.Regexp(`^ *[,;|\t]`)
)

// htmlTags are the tags with which servers start an HTML page or fragment.
var htmlTags = []string{
	"html", "head", "body", "title", "meta", "link", "script", "style",
	"table", "div", "center", "pre", "p", "br", "h1", "h2", "h3",
}

// markupKind classifies the start of a text as HTML, XML or neither.
type markupKind struct {
	// language is "HTML", "XML", or "" for other text.
	language string
	// isDocument is false if the text may also be a column of XML values.
	isDocument bool
}

// detectMarkup classifies text, the decoded start of a file. It returns the zero value for other text,
// including a CSV header whose cells have angle brackets.
func detectMarkup(text []byte) markupKind {
	text = bytes.TrimLeft(text, "\ufeff \t\r\n")
	if !bytes.HasPrefix(text, []byte("<")) {
		return markupKind{}
	}
	text = bytes.ToLower(text)
	match := firstTagPattern().FindSubmatch(text)
	if match == nil {
		// A license or a style sheet in a comment may be longer than the text.
		if bytes.HasPrefix(text, []byte("<!--")) && !bytes.Contains(text, []byte("-->")) {
			return markupKind{language: "XML"}
		}
		return markupKind{}
	}
	name := string(match[1])
	rest := text[len(match[0]):]
	isClosed := bytes.Contains(rest, []byte("</"+name+">"))
	hasAttributes := bytes.Contains(match[2], []byte("="))
	hasMoreTags := bytes.Contains(rest, []byte("</")) || bytes.Contains(text, []byte("/>")) ||
		bytes.HasPrefix(bytes.TrimSpace(rest), []byte("<"))
	isDeclaration := strings.ContainsAny(name, "!?")
	switch {
	case isDeclaration && (bytes.Contains(match[2], []byte("html")) || bytes.Contains(rest, []byte("<html"))):
		return markupKind{language: "HTML", isDocument: true}
	case isDeclaration:
		return markupKind{language: "XML", isDocument: true}
	case taggedCellPattern().Match(rest), leadingDelimiterPattern().Match(rest) && !isClosed:
		return markupKind{}
	case name == "html", slices.Contains(htmlTags, name) && (hasMoreTags || hasAttributes):
		return markupKind{language: "HTML", isDocument: true}
	case hasMoreTags || hasAttributes:
		return markupKind{language: "XML", isDocument: name == "error" || bytes.Contains(match[2], []byte("xmlns"))}
	}
	return markupKind{}
}

// newError returns the bad-data error for the named file, which is markup of this kind.
func (m markupKind) newError(name string) error {
	hint := "if it is an error page, download the file again; otherwise " + exportHint
	if !m.isDocument {
		hint += "; --input-format csv reads it if it is delimited text"
	}
	return fault.BadData("it is %s, which s3hive does not read", m.language).At(name, 0).WithHint("%s", hint)
}

// startsWithTextAfterLines reports whether lineCount is positive, and the line after the first lineCount
// lines is delimited text and not markup.
// Delimited text may be wrapped in a few lines of tags, which --skip-rows skips.
func startsWithTextAfterLines(text []byte, lineCount int) bool {
	lines := bytes.Split(text, []byte("\n"))
	if lineCount == 0 || lineCount >= len(lines) {
		return false
	}
	return bytes.ContainsAny(lines[lineCount], ",;|\t") && !bytes.ContainsAny(lines[lineCount], "<{")
}
