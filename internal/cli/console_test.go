package cli

import (
	"context"
	"strings"
	"testing"
)

func TestInterruptedReplacesTheEchoOnATerminal(t *testing.T) {
	var stderr strings.Builder
	con := newConsole(&stderr, nil)
	con.logError(context.Canceled, "")
	con.bars = newProgressBars(&stderr)
	con.logError(context.Canceled, "")
	if expected := "interrupted\n\r\x1b[Kinterrupted\n"; stderr.String() != expected {
		t.Errorf("printed %q, expected %q", stderr.String(), expected)
	}
}
