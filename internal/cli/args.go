package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// flagTerminator ends the flags of a command line.
const flagTerminator = "--"

// normalizeArgs rewrites the command line args so that the flags precede the positional arguments, because urfave/cli
// stops parsing flags at the first positional argument. It maps all forms of a help or version request to --help or
// --version. It rejects unknown commands, unknown flags, and a second value for a flag that is not repeatable.
func normalizeArgs(app *cli.App, args []string) ([]string, error) {
	if len(args) == 0 {
		return nil, fault.Usage("no command given").WithHint("%s", formatCommandsHint(app))
	}
	name := args[0]
	commandArgs := args[1:]
	switch {
	case name == "--version" || name == "-v" || name == "version":
		return []string{"--version"}, nil
	case name == "help" || isHelpFlag(name):
		if len(commandArgs) == 0 || commandArgs[0] == "help" || isHelpFlag(commandArgs[0]) {
			return []string{"--help"}, nil
		}
		name = commandArgs[0]
		commandArgs = []string{"--help"}
	}
	command := app.Command(name)
	if command == nil {
		return nil, newUnknownCommandError(app, name)
	}
	commandArgs, err := moveFlagsToFront(command, commandArgs)
	if err != nil {
		return nil, err
	}
	if err := validateBoolVariables(command); err != nil {
		return nil, err
	}
	return append([]string{name}, commandArgs...), nil
}

// moveFlagsToFront returns each flag in args as --name=value, then "--", and then the positional arguments.
// If it reaches a help flag without an error, it returns only "--help".
func moveFlagsToFront(command *cli.Command, args []string) ([]string, error) {
	flags := flagSet{values: map[string]string{}}
	var positionals []string
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		flag := findFlag(command, arg)
		var err error
		switch {
		case arg == flagTerminator:
			positionals = append(positionals, args...)
			args = nil
		case arg == stdinArgument || !strings.HasPrefix(arg, "-"):
			positionals = append(positionals, arg)
		case isHelpFlag(arg):
			return []string{"--help"}, nil
		case flag == nil:
			return nil, newUnknownFlagError(command, arg)
		case !flag.TakesValue() && !isValidBoolArgument(arg):
			name := parseFlagName(arg)
			return nil, fault.Usage("--%s takes no value", name).WithHint("write --%[1]s alone, or --%[1]s=false", name)
		case !flag.TakesValue() || strings.Contains(arg, "="):
			err = flags.addFlag(flag, parseInlineValue(flag, arg))
		case len(args) == 0 || !isFlagValue(command, args[0]):
			return nil, fault.Usage("%s needs a value", arg).
				WithHint("write %[1]s VALUE, or %[1]s=VALUE if the value looks like a flag", arg)
		default:
			err = flags.addFlag(flag, args[0])
			args = args[1:]
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(flags.args, []string{flagTerminator}, positionals), nil
}

// validateBoolVariables returns a usage error if the environment variable of a boolean flag is set to a value that is
// not a boolean. It runs before urfave/cli, whose message would be that of Go's parser.
func validateBoolVariables(command *cli.Command) error {
	for _, flag := range command.Flags {
		boolFlag, ok := flag.(*cli.BoolFlag)
		if !ok {
			continue
		}
		for _, variableName := range boolFlag.EnvVars {
			if value := os.Getenv(variableName); value != "" && !isBoolLiteral(value) {
				return fault.InvalidChoice(variableName, value, "true", "false")
			}
		}
	}
	return nil
}

// isFlagValue reports whether arg can be the value of the preceding flag, as opposed to "--" or another flag.
func isFlagValue(command *cli.Command, arg string) bool {
	return arg != flagTerminator && !isHelpFlag(arg) && findFlag(command, arg) == nil
}

// isValidBoolArgument reports whether arg has the form --name, or --name=value with a boolean value.
func isValidBoolArgument(arg string) bool {
	_, value, hasValue := strings.Cut(arg, "=")
	return !hasValue || isBoolLiteral(value)
}

func isBoolLiteral(text string) bool {
	_, err := strconv.ParseBool(text)
	return err == nil
}

func isHelpFlag(arg string) bool { return arg == "--help" || arg == "-help" || arg == "-h" }

// parseFlagName returns "name" for -name, --name and --name=value.
func parseFlagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	return name
}

// findFlag returns the flag of command that arg names, as in -o, --output or --output=json, or nil if there is none.
func findFlag(command *cli.Command, arg string) cli.DocGenerationFlag {
	if !strings.HasPrefix(arg, "-") {
		return nil
	}
	name := parseFlagName(arg)
	for _, flag := range command.Flags {
		if flag, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}
