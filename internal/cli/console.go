package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
)

// console receives all output of a command. It passes results to a callback, and writes messages to a log.
// It escapes the control characters in messages, which may come from files, flags or servers.
type console struct {
	log      io.Writer
	onResult func(Result) error
	bars     *progressBars // nil unless log is a terminal that can display them
}

func newConsole(log io.Writer, onResult func(Result) error) *console {
	con := &console{log: log, onResult: onResult}
	if isTerminal(log) && os.Getenv("TERM") != "dumb" {
		con.bars = newProgressBars(log)
	}
	return con
}

// getProgressCallback returns the callback that draws progress bars, or nil if the log cannot display them.
// The bars remain until the next result or message.
func (c *console) getProgressCallback() func(s3hive.Progress) {
	if c.bars == nil {
		return nil
	}
	return c.bars.updateBar
}

// emitResult erases the progress bars, and passes result to the callback.
func (c *console) emitResult(result Result) error {
	c.bars.eraseBars()
	return c.onResult(result)
}

// logLine erases the progress bars, and writes one formatted line with its control characters escaped.
func (c *console) logLine(format string, args ...any) {
	c.bars.eraseBars()
	_, _ = fmt.Fprintln(c.log, fault.Printable(fmt.Sprintf(format, args...)))
}

func (c *console) logWarnings(warnings []string) {
	for _, warning := range warnings {
		c.logLine("warning: %s", warning)
	}
}

// logError logs the error that ended a command, followed by hint unless that is empty.
// It logs a cancellation as "interrupted", with any cleanup failure, and logs nothing for errStdoutClosed.
func (c *console) logError(err error, hint string) {
	switch {
	case errors.Is(err, context.Canceled):
		c.bars.eraseInterruptEcho()
		if cleanupErr, ok := errors.AsType[*s3hive.CleanupError](err); ok {
			c.logLine("interrupted; %v", cleanupErr)
		} else {
			c.logLine("interrupted")
		}
	case errors.Is(err, errStdoutClosed):
		// Programs such as head(1) close the pipe deliberately, so this needs no message.
	default:
		c.logLine("error: %v", err)
		if hint != "" {
			c.logLine("hint: %s", hint)
		}
	}
}
