package cli

import (
	"io"
	"os"
	"strings"
)

// GetFlagValues returns the flag values that the command line args or the environment sets, by long name, as [Execute]
// would parse them. It runs no command. ok is false if args is invalid, or requests help or the version.
func GetFlagValues(args []string) (values map[string]string, ok bool) {
	app := newApp(newConsole(io.Discard, nil), "")
	normalizedArgs, err := normalizeArgs(app, args)
	if err != nil || len(normalizedArgs) < 2 || isHelpFlag(normalizedArgs[1]) {
		return nil, false
	}
	command := app.Command(normalizedArgs[0])
	values = map[string]string{}
	for _, flag := range command.Flags {
		name := flag.Names()[0]
		for _, variableName := range findFlag(command, "--"+name).GetEnvVars() {
			if value := os.Getenv(variableName); value != "" {
				values[name] = value
			}
		}
	}
	for _, arg := range normalizedArgs[1:] {
		if arg == flagTerminator {
			break
		}
		_, value, _ := strings.Cut(arg, "=")
		values[parseFlagName(arg)] = value
	}
	return values, true
}
