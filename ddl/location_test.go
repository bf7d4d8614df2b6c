package ddl_test

import (
	"testing"

	"github.com/s3hive/s3hive/ddl"
)

func TestSameLocation(t *testing.T) {
	for _, c := range []struct {
		a, b     string
		expected bool
	}{
		{"s3://b/t", "s3a://b/t/", true},
		{"s3n://b/t//", "s3://b/t", true},
		{"file:///data/t/", "/data/t", true},
		{"file:/data/t", "file:///data/t", true},
		{"s3://b/t", "s3://b/t2", false},
		{"s3://b/t", "s3://b/T", false},
		{"s3://b/t", "file:///b/t", false},
	} {
		if actual := ddl.SameLocation(c.a, c.b); actual != c.expected {
			t.Errorf("SameLocation(%q, %q) is %t, expected %t", c.a, c.b, actual, c.expected)
		}
	}
}
