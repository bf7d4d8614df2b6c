package schema

import (
	"path"
	"strings"
)

// ParsePartitionDirectories returns the key, in lower case and as a string column, and the value of each k=v directory
// in the slash-separated filePath, outermost first. It ignores the file's name and all other directories.
func ParsePartitionDirectories(filePath string) (keys []Column, values []string) {
	for directory := range strings.SplitSeq(path.Dir(filePath), "/") {
		if key, value, ok := ParsePartitionDirectory(directory); ok {
			keys = append(keys, Column{Name: strings.ToLower(key)})
			values = append(values, value)
		}
	}
	return keys, values
}
