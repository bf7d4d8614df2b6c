// Package lazy defers the initialization of package variables to their first use. That shortens the startup of the
// process, which a shell loop repeats for every file. Declare a regular expression with [Regexp].
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles pattern on its first call, and returns the same result on every call.
// That function is safe for concurrent use, and panics if pattern is invalid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
