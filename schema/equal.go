package schema

import (
	"maps"
	"slices"
)

// The methods in this file agree with a comparison of the encoding/json output, so a value that is read back from a
// ledger equals the value that was stored.

// Equal reports whether t and other have the same JSON encoding. Nil equals empty for PartitionKeys and Properties,
// which the encoding omits, but not for Columns.
func (t Table) Equal(other Table) bool {
	return equalText(t.Name.String(), other.Name.String()) &&
		equalText(t.Location, other.Location) &&
		(t.Columns == nil) == (other.Columns == nil) &&
		slices.EqualFunc(t.Columns, other.Columns, Column.Equal) &&
		slices.EqualFunc(t.PartitionKeys, other.PartitionKeys, Column.Equal) &&
		t.Storage.Equal(other.Storage) &&
		equalText(t.Comment, other.Comment) &&
		equalTextMaps(t.Properties, other.Properties)
}

// Equal reports whether c and other have the same name, type, header and comment.
func (c Column) Equal(other Column) bool {
	return equalText(c.Name, other.Name) && c.Type.Equal(other.Type) &&
		equalText(c.Header, other.Header) && equalText(c.Comment, other.Comment)
}

// SameColumns reports whether a and b have the same names and types, in the same order.
// Unlike [Column.Equal], it ignores headers and comments.
func SameColumns(a, b []Column) bool {
	return slices.EqualFunc(a, b, func(x, y Column) bool { return x.Name == y.Name && x.Type.Equal(y.Type) })
}

// Equal reports whether all fields of s and other are equal. To find out whether engines read two storages in the same
// way, use [SerDe.Equal].
func (s Storage) Equal(other Storage) bool {
	return s.Format == other.Format && s.HeaderLines == other.HeaderLines &&
		equalText(s.Delimiter, other.Delimiter) && equalText(s.Escape, other.Escape) &&
		equalText(s.Quote, other.Quote) && equalText(s.Null, other.Null)
}

// Equal reports whether all fields of h and other are equal. A nil map equals an empty one.
func (h ParseHints) Equal(other ParseHints) bool {
	return h.Conventions == other.Conventions && h.Empty == other.Empty &&
		equalTextMaps(h.Keys, other.Keys) && equalTextMaps(h.Units, other.Units)
}

// IsZero reports whether h holds no hint, so that its JSON encoding is {}.
func (h ParseHints) IsZero() bool { return h.Equal(ParseHints{}) }

// equalText reports whether a and b are equal after replaceInvalidUTF8.
func equalText(a, b string) bool { return a == b || replaceInvalidUTF8(a) == replaceInvalidUTF8(b) }

// equalTextMaps reports whether a and b have the same keys and values after replaceInvalidUTF8.
func equalTextMaps(a, b map[string]string) bool {
	if len(a) != len(b) {
		return false
	}
	normalizeMap := func(m map[string]string) map[string]string {
		normalized := make(map[string]string, len(m))
		for key, value := range m {
			normalized[replaceInvalidUTF8(key)] = replaceInvalidUTF8(value)
		}
		return normalized
	}
	return maps.Equal(a, b) || maps.Equal(normalizeMap(a), normalizeMap(b))
}

// replaceInvalidUTF8 replaces each byte that is not valid UTF-8 with U+FFFD, as encoding/json does.
func replaceInvalidUTF8(text string) string { return string([]rune(text)) }
