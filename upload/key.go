package upload

import (
	"fmt"
	"strings"
)

// CheckKey returns [ErrInvalidKey] if key is empty, starts or ends with a slash, or has a "." or ".." segment.
// Any other key names an object under the root of a store.
func CheckKey(key string) error {
	if key == "" || key[0] == '/' || key[len(key)-1] == '/' || hasDotSegment(key) {
		return fmt.Errorf("%q: %w", key, ErrInvalidKey)
	}
	return nil
}

// CheckPrefix returns [ErrInvalidKey] unless some valid key starts with prefix.
func CheckPrefix(prefix string) error {
	if CheckKey(prefix+"x") != nil {
		return fmt.Errorf("%q: %w", prefix, ErrInvalidKey)
	}
	return nil
}

// hasDotSegment reports whether a segment of the slash-separated path is "." or "..".
func hasDotSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "." || segment == ".." {
			return true
		}
	}
	return false
}
