// Package cli turns a command line into a call of package s3hive. Call [Execute] for the results and the error of a
// command line, or [Run] to print the results and get an exit code. [Commands] describes the commands and their flags.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/s3hive/s3hive/internal/fault"
)

// errStdoutClosed means that stdout is a pipe whose reader has closed it.
var errStdoutClosed = errors.New("stdout is a closed pipe")

// Run executes the command line args, which omits the program name, and returns the exit code.
// It prints the results on stdout and all other messages on stderr. If version is empty, the module version is used.
func Run(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	printer := resultPrinter{stdout: stdout, isTerminal: isTerminal(stdout)}
	_, err := Execute(ctx, Invocation{Args: args, Version: version, Log: stderr, OnResult: printer.printResult})
	return getExitCode(err)
}

// resultPrinter prints results on stdout.
type resultPrinter struct {
	stdout     io.Writer
	isTerminal bool
}

// printResult writes the output text of result to stdout. It wraps a help page to the terminal width.
// On a terminal it escapes control characters, which may come from files, flags or servers.
// It returns errStdoutClosed for a broken pipe.
func (p resultPrinter) printResult(result Result) error {
	text, err := result.FormatOutput()
	if err != nil {
		return err
	}
	if page, ok := result.(textResult); ok && page.isHelp {
		text = wrapHelp(text, p.getTerminalWidth())
	}
	if p.isTerminal {
		text = escapeControlCharacters(text)
	}
	_, err = io.WriteString(p.stdout, text)
	if errors.Is(err, syscall.EPIPE) {
		return errStdoutClosed
	}
	if err != nil {
		return fmt.Errorf("print the result: %w", err)
	}
	return nil
}

// getTerminalWidth returns the value of $COLUMNS if it is positive, and otherwise the width of the terminal on stdout.
// The result is not positive if neither is available.
func (p resultPrinter) getTerminalWidth() int {
	width, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	if file, ok := p.stdout.(*os.File); ok && width <= 0 {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return width
}

// escapeControlCharacters applies fault.Printable to each line of text, and so preserves the line feeds.
func escapeControlCharacters(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = fault.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
