package lazy_test

import (
	"testing"

	"github.com/s3hive/s3hive/internal/lazy"
)

func TestRegexpCompilesOnce(t *testing.T) {
	getRegexp := lazy.Regexp(`b+`)
	first := getRegexp()
	if actual := first.FindString("abbc"); actual != "bb" {
		t.Errorf("found %q, expected %q", actual, "bb")
	}
	if getRegexp() != first {
		t.Error("the second call compiled the pattern again")
	}
}

func TestRegexpCompilesOnFirstCall(t *testing.T) {
	getRegexp := lazy.Regexp(`(`)
	defer func() {
		if recover() == nil {
			t.Error("the first call did not panic for an invalid pattern")
		}
	}()
	getRegexp()
}
