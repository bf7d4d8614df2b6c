package objkey_test

import (
	"testing"

	"github.com/s3hive/s3hive/internal/objkey"
)

func TestGlobMatchesKeyOrAncestorDirectory(t *testing.T) {
	for _, test := range []struct {
		glob, key string
		expected  bool
	}{
		{"*.csv", "a.csv", true},
		{"*.csv", "d/a.csv", false},
		{"**/*.csv", "d/e/a.csv", true},
		{"d", "d/e/a.csv", true},
		{"d/", "d/e/a.csv", true},
		{"*/e", "d/e/a.csv", true},
		{"e", "d/e/a.csv", false},
		{"d", "data/a.csv", false},
		{"*", "", false},
	} {
		if actual := objkey.MatchesGlob(test.glob, test.key); actual != test.expected {
			t.Errorf("glob %q, key %q: actual %t, expected %t", test.glob, test.key, actual, test.expected)
		}
	}
}

func TestEscapeGlobMatchesLiterally(t *testing.T) {
	for key, otherKey := range map[string]string{"a*": "ab", "a?": "ab", "[ab]": "a", "{a,b}": "a", `a\b`: "ab"} {
		glob := objkey.EscapeGlob(key)
		if !objkey.MatchesGlob(glob, key) || objkey.MatchesGlob(glob, otherKey) {
			t.Errorf("glob %q must match %q and not %q", glob, key, otherKey)
		}
	}
}
