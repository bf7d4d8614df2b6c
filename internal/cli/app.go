package cli

import (
	"os"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// stdinArgument is the argument that names stdin.
const stdinArgument = "-"

// newApp declares all commands, which send their output to con. If version is empty, the module version is used.
func newApp(con *console, version string) *cli.App {
	commands := []*cli.Command{
		addScheduleFlag(con, newPushCommand(con)),
		newSchemaCommand(con),
		newDDLCommand(con),
		newConvertCommand(con),
		newQueryCommand(con),
		addScheduleFlag(con, newCrawlCommand(con)),
		newStatusCommand(con),
		newRemoveCommand(con),
		newRepairCommand(con),
		newCompletionCommand(con),
	}
	for _, command := range commands {
		command.CustomHelpTemplate = commandHelpTemplate
		command.HideHelpCommand = true // Otherwise a file named "help" could not be an input.
		command.Action = addStdinNotice(con, command.Action)
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return fault.Usage("%w", err) }
	}
	return &cli.App{
		Name:                  "s3hive",
		Version:               resolveVersion(version),
		Commands:              commands,
		CustomAppHelpTemplate: appHelpTemplate,
		HideHelpCommand:       true,
		ErrWriter:             con.log,
		ExitErrHandler:        func(*cli.Context, error) {}, // Only main exits the process.
	}
}

// addStdinNotice wraps action to log a note first if an argument is "-" and stdin is a terminal.
// Without the note, a command that waits for keyboard input appears to hang.
func addStdinNotice(con *console, action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if hasStdinArgument(c) && isTerminal(os.Stdin) {
			con.logLine("note: - reads stdin from the terminal; Ctrl-D ends the input")
		}
		return action(c)
	}
}

func hasStdinArgument(c *cli.Context) bool { return slices.Contains(c.Args().Slice(), stdinArgument) }

// resolveVersion returns version unless it is empty, then the version of the main module, and otherwise "(devel)".
func resolveVersion(version string) string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// restrictToCommand removes the other commands from app, and caches the names of the flags of command. Afterwards app
// cannot print help. Without this, urfave/cli formats every flag of every command, and recomputes the names of each
// flag once for each other flag, which takes a tenth of the time of a small push.
func restrictToCommand(app *cli.App, command *cli.Command) {
	app.Commands = []*cli.Command{command}
	for i, flag := range command.Flags {
		if flag, ok := flag.(cli.DocGenerationFlag); ok {
			command.Flags[i] = &cachedNamesFlag{DocGenerationFlag: flag, names: flag.Names()}
		}
	}
}

// cachedNamesFlag is a flag whose Names method returns a precomputed slice.
type cachedNamesFlag struct {
	cli.DocGenerationFlag
	names []string
}

func (f *cachedNamesFlag) Names() []string { return f.names }
