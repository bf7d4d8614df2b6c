package objkey

import "strings"

// IsHidden reports whether engines and s3hive skip a slash-separated key: its file name, or the name of a
// directory in it, starts with "_" or ".". A directory such as "_k=v" is a partition, and is not hidden.
// The key of a directory must end with "/".
func IsHidden(key string) bool {
	if strings.HasSuffix(key, "_$folder$") { // EMR's directory marker
		return true
	}
	for segment := range strings.SplitAfterSeq(key, "/") {
		isPartition := strings.HasSuffix(segment, "/") && strings.Contains(segment, "=")
		if strings.HasPrefix(segment, ".") || strings.HasPrefix(segment, "_") && !isPartition {
			return true
		}
	}
	return false
}

// EmptyDirectoryMarker is the name of the hidden file that keeps a directory without data files in existence.
const EmptyDirectoryMarker = "_s3hive-empty"
