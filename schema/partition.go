package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// NullPartition is the value of a partition key that is NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partition is one directory of a partitioned table.
type Partition struct {
	// Values holds the unescaped value of each of the table's partition keys.
	Values []string `json:"values"`
	// Location is a URL. If it is empty, the partition is at its [FormatPartitionPath] below the table's location.
	Location string `json:"location,omitempty"`
}

// FormatPartitionPath returns the relative path "k=v/k=v" for keys and their values, escaped as Hive does it.
// It returns "" if there are no keys.
func FormatPartitionPath(keys []Column, values []string) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = escapePath(key.Name) + "=" + escapePath(values[i])
	}
	return strings.Join(parts, "/")
}

// PartitionLocation returns the URL of a partition's directory.
func (t Table) PartitionLocation(p Partition) string {
	if p.Location != "" {
		return p.Location
	}
	return strings.TrimRight(t.Location, "/") + "/" + FormatPartitionPath(t.PartitionKeys, p.Values)
}

// escapePath percent-encodes the control characters and the punctuation that Hive escapes in a partition path.
func escapePath(text string) string {
	var out []byte
	for _, c := range []byte(text) {
		if c < ' ' || c == unicode.MaxASCII || strings.IndexByte(`"#%'*/:=?\{[]^`, c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// ParsePartitionDirectory parses a path segment "k=v", and unescapes both parts.
// ok is false if name has no "=" or the key is empty.
func ParsePartitionDirectory(name string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(name, "=")
	return unescapePath(key), unescapePath(value), ok && key != ""
}

// unescapePath reverses escapePath. Like Hive, it keeps a "%" that is not followed by two hex digits.
func unescapePath(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
