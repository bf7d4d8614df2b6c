// Package objkey classifies the slash-separated keys of objects, for both pushes and crawls. Call [IsHidden] to skip
// the keys that engines ignore, [DetectTableFormat] to find a foreign table, and [MatchesGlob] to filter keys.
package objkey

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchesGlob reports whether glob matches key or one of its ancestor directories. A trailing "/" in glob is ignored.
// The caller must have validated glob.
func MatchesGlob(glob, key string) bool {
	glob = strings.TrimSuffix(glob, "/")
	for end := len(key); end > 0; end = strings.LastIndexByte(key[:end], '/') {
		if doublestar.MatchUnvalidated(glob, key[:end]) {
			return true
		}
	}
	return false
}

// EscapeGlob returns the glob that matches key literally.
func EscapeGlob(key string) string {
	escaper := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	return escaper.Replace(key)
}
