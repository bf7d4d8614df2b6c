package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// Invocation is a command line, and the destinations of its output.
type Invocation struct {
	// Args is the command line without the program name.
	Args []string
	// Version is what --version reports. If it is empty, the module version is used.
	Version string
	// Log receives warnings, summaries, the error message with its hint and, if it is a terminal, progress bars.
	// It must not be nil.
	Log io.Writer
	// OnResult, unless it is nil, receives each result as soon as it exists, before its summary is logged.
	// Set it if the output may be unbounded, as that of query or --schedule is. Its error becomes that of the command.
	OnResult func(Result) error
}

// Execute runs one command line and returns its results in order, or none if invocation.OnResult consumes them.
// A command can have both results and an error, as a push does if only its verification fails.
//
// Execute logs the error that it returns. Classify that error with errors.Is: it matches ctx.Err() if ctx has ended,
// and may match s3hive.ErrUsage, s3hive.ErrBadData or s3hive.ErrConflict.
func Execute(ctx context.Context, invocation Invocation) ([]Result, error) {
	var results []Result
	onResult := invocation.OnResult
	if onResult == nil {
		onResult = func(result Result) error {
			results = append(results, result)
			return nil
		}
	}
	con := newConsole(invocation.Log, onResult)
	app := newApp(con, invocation.Version)
	var command *cli.Command
	if len(invocation.Args) > 0 {
		command = app.Command(invocation.Args[0])
	}
	err := runApp(ctx, con, app, command, invocation.Args)
	if err != nil {
		// After a cancellation, any other error is a consequence of it.
		err = errors.Join(ctx.Err(), err)
		con.logError(err, getErrorHint(command, err))
	}
	return results, err
}

// runApp parses args and runs the command, or emits the help or version text that args requests.
// command is the command that args[0] names, or nil if there is none.
func runApp(ctx context.Context, con *console, app *cli.App, command *cli.Command, args []string) error {
	normalizedArgs, err := normalizeArgs(app, args)
	if err != nil {
		return err
	}
	if command != nil && !isHelpFlag(normalizedArgs[1]) {
		restrictToCommand(app, command)
	}
	var help strings.Builder
	app.Writer = &help
	if err := app.RunContext(ctx, append([]string{app.Name}, normalizedArgs...)); err != nil {
		return err
	}
	if help.Len() == 0 {
		return nil
	}
	return con.emitResult(textResult{text: help.String(), isHelp: true})
}

// getErrorHint returns the hint to print after err, or "". For a usage error of command, which may be nil, the default
// hint refers to the help. If the message starts with a flag whose environment variable is set, the hint names that
// variable, because the user may not know that it is set.
func getErrorHint(command *cli.Command, err error) string {
	hint := fault.Hint(err)
	if command == nil || !errors.Is(err, fault.ErrUsage) {
		return hint
	}
	hint = cmp.Or(hint, "see s3hive "+command.Name+" --help")
	firstWord, _, _ := strings.Cut(err.Error(), " ")
	if flag := findFlag(command, firstWord); flag != nil {
		for _, variableName := range flag.GetEnvVars() {
			if os.Getenv(variableName) != "" {
				return variableName + " is set; " + hint
			}
		}
	}
	return hint
}
