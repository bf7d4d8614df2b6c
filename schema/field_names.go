package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// lastBMPRune is the last code point that fits one Java char.
const lastBMPRune = 0xFFFF

// CleanFieldName is [CleanName] for a field of a struct. Engines parse a struct's type string one Java char at
// a time, and accept neither a combining mark nor a letter beyond U+FFFF in a name. Each becomes "_u" and
// its code point in hex, so that keys which differ only in such characters keep different names.
func CleanFieldName(key string) string {
	var name strings.Builder
	for _, r := range CleanName(key) {
		if isFieldNameRune(r) {
			name.WriteRune(r)
		} else {
			fmt.Fprintf(&name, "_u%04x", r)
		}
	}
	return TruncateUTF8(name.String(), maxNameBytes)
}

// CleanFieldNames is [CleanNames] for the fields of a struct: it applies [CleanFieldName] to keys, and makes the
// results distinct from each other and from usedNames.
func CleanFieldNames(keys []string, usedNames ...string) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = CleanFieldName(key)
	}
	return CleanNames(names, usedNames...)
}

// IsFieldName reports whether engines can parse the type string of a struct with a field of this name.
func IsFieldName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !isFieldNameRune(r) && !strings.ContainsRune(" .$", r) })
}

// isFieldNameRune reports whether r is an underscore, or a letter or digit that fits one Java char.
func isFieldNameRune(r rune) bool {
	return r == '_' || r <= lastBMPRune && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// HasRenamedField reports whether the name of a struct field, at any depth, differs from its header by more
// than letter case.
func (t Type) HasRenamedField() bool {
	return slices.ContainsFunc(t.Fields, func(field Field) bool {
		return field.Header != "" && field.Name != strings.ToLower(field.Header) || field.Type.HasRenamedField()
	})
}
