package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

const completionHelp = `Prints a bash, zsh or fish script that completes commands, flags and file names.

Examples:
  # In ~/.bashrc.
  eval "$(s3hive completion bash)"

  # In ~/.zshrc, after compinit.
  eval "$(s3hive completion zsh)"

  # In ~/.config/fish/config.fish.
  s3hive completion fish | source`

// The scripts list every command and flag, so a shell never runs s3hive to complete a word. The scripts of urfave/cli
// do run it, with a flag that normalizeArgs would treat as a positional argument after "--".
//
//go:embed completion/*.tmpl
var completionTemplates embed.FS

var shellNames = []string{"bash", "zsh", "fish"}

func newCompletionCommand(con *console) *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the completion script for a shell",
		ArgsUsage:   strings.Join(shellNames, "|"),
		Description: completionHelp,
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || !slices.Contains(shellNames, c.Args().First()) {
				return fault.InvalidChoice("completion", strings.Join(c.Args().Slice(), " "), shellNames...)
			}
			script, err := renderCompletionScript(c.Args().First(), Commands())
			if err != nil {
				return fmt.Errorf("write the script: %w", err)
			}
			return con.emitResult(newTextResult(script))
		},
	}
}

// renderCompletionScript returns the script that completes commands in shell, which must be one of shellNames.
func renderCompletionScript(shell string, commands []Command) (string, error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"joinShellNames": func() string { return strings.Join(shellNames, " ") },
		// Both functions escape text for use between single quotes.
		"escapeZsh":  strings.NewReplacer(`'`, `'\''`, `\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace,
		"escapeFish": strings.NewReplacer(`'`, `\'`, `\`, `\\`).Replace,
	}).ParseFS(completionTemplates, "completion/*.tmpl")
	if err != nil {
		return "", err
	}
	var script strings.Builder
	err = templates.ExecuteTemplate(&script, shell+".tmpl", commands)
	return script.String(), err
}
