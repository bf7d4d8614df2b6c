package cli

import (
	"errors"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
)

func TestNormalizeArgs(t *testing.T) {
	// An empty expected value means a usage error.
	for args, expected := range map[string]string{
		"version":                         "--version",
		"-h":                              "--help",
		"help push":                       "push --help",
		"push a --table t -h":             "push --help",
		"push a -o json - --widen":        "push --output=json --widen=true -- a -",
		"push --widen=0 -- --table b":     "push --widen=false -- --table b",
		"push --null -1 --null=--table a": "push --null=-1 --null=--table -- a",
		"":                                "",
		"psuh":                            "",
		"push --tabel t":                  "",
		"push --table":                    "",
		"push --table --widen":            "",
		"push --widen=yes":                "",
	} {
		normalized, err := normalizeArgs(newApp(newConsole(io.Discard, nil), ""), strings.Fields(args))
		actual := strings.Join(normalized, " ")
		if actual != expected || errors.Is(err, s3hive.ErrUsage) != (expected == "") {
			t.Errorf("%q: normalized to %q with error %v, expected %q", args, actual, err, expected)
		}
	}
}

func TestGetFlagValuesPrefersFlagsToVariables(t *testing.T) {
	t.Setenv("S3HIVE_FORMAT", "csv")
	t.Setenv("S3HIVE_OUTPUT", "text")
	actual, ok := GetFlagValues(strings.Fields("push a -o json --widen --comment a=b -- --table"))
	expected := map[string]string{"format": "csv", "output": "json", "widen": "true", "comment": "a=b"}
	if !ok || !maps.Equal(actual, expected) {
		t.Errorf("the values are %v, expected %v", actual, expected)
	}
}
