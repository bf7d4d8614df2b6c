package cli

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

// Command describes a command for the manual and the completion scripts.
type Command struct {
	Name, Summary string
	// Arguments is the synopsis after the name, as in "INPUT... --table DB.TABLE".
	Arguments string
	// Text is the description, and Examples is the unindented shell text that follows it in the help.
	Text, Examples string
	Flags          []Flag
}

// Flag describes a flag as --help does.
type Flag struct {
	Category string
	// Name and Short have no dashes. Short is "" if the flag has no one-letter alias.
	Name, Short string
	// Value is the placeholder for the value of the flag, or "" for a boolean flag.
	Value string
	Usage string
	// Variable is the environment variable that also sets the flag, or "".
	Variable   string
	Repeatable bool
}

// Commands returns a description of each command, in the order of --help.
func Commands() []Command {
	app := newApp(newConsole(io.Discard, nil), "")
	commands := make([]Command, len(app.Commands))
	for i, command := range app.Commands {
		commands[i] = describeCommand(command)
	}
	return commands
}

type documentedFlag interface {
	cli.DocGenerationFlag
	cli.CategorizableFlag
}

func describeCommand(command *cli.Command) Command {
	text, examples, _ := strings.Cut(command.Description, "\n\nExamples:\n")
	description := Command{
		Name:      command.Name,
		Summary:   command.Usage,
		Arguments: command.ArgsUsage,
		Text:      text,
		Examples:  strings.ReplaceAll(strings.TrimPrefix(examples, "  "), "\n  ", "\n"),
	}
	for _, flag := range command.Flags {
		// Like commandHelpTemplate, this omits the help flag, which has no category.
		if flag, ok := flag.(documentedFlag); ok && flag.GetCategory() != "" {
			description.Flags = append(description.Flags, describeFlag(flag))
		}
	}
	return description
}

// describeFlag converts flag to a Flag. The placeholder is the first text in backticks in its usage, or "VALUE".
func describeFlag(flag documentedFlag) Flag {
	names := flag.Names()
	description := Flag{
		Category:   flag.GetCategory(),
		Name:       names[0],
		Usage:      strings.ReplaceAll(flag.GetUsage(), "`", ""),
		Variable:   strings.Join(flag.GetEnvVars(), ", "),
		Repeatable: isRepeatable(flag),
	}
	if len(names) > 1 {
		description.Short = names[1]
	}
	if flag.TakesValue() {
		description.Value = "VALUE"
		if parts := strings.Split(flag.GetUsage(), "`"); len(parts) > 2 {
			description.Value = parts[1]
		}
	}
	return description
}

// TakesPaths reports whether the positional arguments of c may be local files or directories.
func (c Command) TakesPaths() bool {
	return strings.Contains(c.Arguments, "INPUT") || strings.HasPrefix(c.Arguments, "URL")
}

// TakesPath reports whether the value of f may be a local file or directory.
func (f Flag) TakesPath() bool {
	return f.Value == "FILE" || f.Value == "DIRECTORY" || f.Value == "URL"
}

// ListDashedNames returns the long name and any short name of f with their dashes, such as "--output" and "-o".
func (f Flag) ListDashedNames() []string {
	if f.Short == "" {
		return []string{"--" + f.Name}
	}
	return []string{"--" + f.Name, "-" + f.Short}
}
