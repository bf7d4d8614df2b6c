package ddl

import (
	"strings"
	"unicode"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// maxColumnCommentBytes is Glue's limit. That of a Hive metastore is one byte higher.
const maxColumnCommentBytes = 255

// SanitizeColumnComment returns text as a column comment that every catalog can store: one line of at most 255 bytes.
func SanitizeColumnComment(text string) string { return SanitizeLine(text, maxColumnCommentBytes) }

// SanitizeLine replaces each run of control characters inside text with a space, removes those at its ends,
// and truncates the result to maxBytes.
func SanitizeLine(text string, maxBytes int) string {
	return schema.TruncateUTF8(strings.Join(strings.FieldsFunc(text, isUnprintable), " "), maxBytes)
}

// isUnprintable reports whether a terminal or a line reader would interpret r instead of displaying it.
func isUnprintable(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == '\uFFFE' || r == '\uFFFF'
}

// validateNames returns a usage error for the first database, table, column or struct field name of table that is
// invalid: it contains a control character, or getRejectionReason returns a non-empty reason for it.
func validateNames(table schema.Table, getRejectionReason func(name string) string) error {
	names := []string{table.Name.Database, table.Name.Table}
	for _, column := range getColumnsAndKeys(table) {
		names = append(names, column.Name)
		names = appendFieldNames(names, column.Type)
	}
	for _, name := range names {
		reason := getRejectionReason(name)
		hint := "change the name, or choose another --dialect"
		if strings.ContainsFunc(name, isUnprintable) {
			reason = "it contains a control character"
			hint = "change the name"
		}
		if reason != "" {
			return fault.Usage("the name %s cannot be written in this dialect: %s", fault.Quote(name), reason).
				WithHint("%s", hint)
		}
	}
	return nil
}

// appendFieldNames appends the names of the nested fields of dataType to names, depth first.
func appendFieldNames(names []string, dataType schema.Type) []string {
	for _, field := range dataType.Fields {
		names = append(names, field.Name)
		names = appendFieldNames(names, field.Type)
	}
	return names
}
