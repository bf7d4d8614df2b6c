package fault_test

import (
	"os/exec"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestQuoteArgumentRoundTripsThroughBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	for _, text := range []string{
		"", "plain", "größe=string", "a b", "it's", `\N`, "#N/A", "*", "?", "~", "$HOME", "`id`", "a;b", "v=decimal(9,2)",
		"v=array<int>", "!", "{a,b}", "tab\t1", "line\nbreak", "\x1b[31m'\\", "\u202e", "\xff",
	} {
		quoted := fault.Printable(fault.QuoteArgument(text))
		output, err := exec.CommandContext(t.Context(), "bash", "-c", "printf '<%s>' "+quoted).Output()
		if err != nil || string(output) != "<"+text+">" {
			t.Errorf("%q is quoted as %s, which bash parses as %q (error %v)", text, quoted, output, err)
		}
	}
}
