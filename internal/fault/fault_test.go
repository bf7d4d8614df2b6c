package fault_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestErrorMatchesOnlyItsKindAndCause(t *testing.T) {
	for _, test := range []struct{ err, expectedKind error }{
		{fault.Usage("%w", io.EOF), fault.ErrUsage},
		{fault.BadData("%w", io.EOF), fault.ErrBadData},
		{fault.Conflict("%w", io.EOF), fault.ErrConflict},
		{fault.Service("%w", io.EOF), io.EOF},
	} {
		wrapped := fmt.Errorf("push: %w", test.err)
		for _, target := range []error{fault.ErrUsage, fault.ErrBadData, fault.ErrConflict, io.EOF} {
			expected := errors.Is(target, test.expectedKind) || errors.Is(target, io.EOF)
			if actual := errors.Is(wrapped, target); actual != expected {
				t.Errorf("kind %q: errors.Is(%q) = %t, expected %t", test.expectedKind, target, actual, expected)
			}
		}
	}
}

func TestErrorMessageHasLocationAndNoHint(t *testing.T) {
	for _, test := range []struct {
		file     string
		line     int64
		expected string
	}{
		{"", 0, "cause"},
		{"a.csv", 0, "a.csv: cause"},
		{"", 3, "line 3: cause"},
		{"a\n.csv", 3, `a\n.csv: line 3: cause`},
	} {
		actual := fault.BadData("cause").At(test.file, test.line).WithHint("hint").Error()
		if actual != test.expected {
			t.Errorf("actual %q, expected %q", actual, test.expected)
		}
	}
}

func TestHintReturnsOutermostHint(t *testing.T) {
	inner := fault.BadData("cause").WithHint("inner %d", 1)
	for _, test := range []struct {
		err      error
		expected string
	}{
		{nil, ""},
		{io.EOF, ""},
		{fault.Usage("cause"), ""},
		{fault.Usage("%w", fmt.Errorf("read: %w", inner)), "inner 1"},
		{fault.Usage("%w", inner).WithHint("outer"), "outer"},
		{errors.Join(io.EOF, inner), "inner 1"},
		{fault.InvalidChoice("--mode", "APEND", "append", "overwrite"), `did you mean "append"?`},
		{fault.InvalidChoice("--mode", "xyz", "append", "overwrite"), ""},
		{fault.Usage("cause").WithHint("kept").Suggest("xyz", "glue"), "kept"},
		{fault.Usage("cause").Suggest("overwrit", "overwrite-partitions", "overwrite"), `did you mean "overwrite"?`},
	} {
		if actual := fault.Hint(test.err); actual != test.expected {
			t.Errorf("Hint(%v) = %q, expected %q", test.err, actual, test.expected)
		}
	}
}

func TestTextFormatting(t *testing.T) {
	longest := strings.Repeat("é", 60)
	for _, test := range []struct{ actual, expected string }{
		{fault.Quote(""), `""`},
		{fault.Quote("a\"\n\xff"), `"a\"\n\xff"`},
		{fault.Quote(longest), `"` + longest + `"`},
		{fault.Quote(longest + "x"), `"` + longest + `"...`},
		{fault.Printable(`größe 'a' \`), `größe 'a' \`},
		{fault.Printable("\x1b[0m\t\u202e"), `\x1b[0m\t\u202e`},
		{fault.FormatFlag("--null", "-"), "--null -"},
		{fault.FormatFlag("--null", "-1"), "--null=-1"},
		{fault.FormatFlag("--null", "n.a."), "--null 'n.a.'"},
		{fault.FormatReplacement("--type", "a=int", ""), "--type a=int"},
		{fault.FormatReplacement("--type", "a=int", "a=char(1)"), "--type a=int in place of 'a=char(1)'"},
		{fault.InvalidChoice("--mode", "x", "a", "b").Error(), `--mode takes one of: a b (got "x")`},
	} {
		if test.actual != test.expected {
			t.Errorf("actual %q, expected %q", test.actual, test.expected)
		}
	}
}
