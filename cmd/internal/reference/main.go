// Command reference writes the command reference from the flags of s3hive, as docs/commands.md or as the man page.
//
//	reference markdown FILE
//	reference man FILE VERSION
package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"strings"
	"text/template"
	"time"

	"github.com/cpuguy83/go-md2man/v2/md2man"

	"github.com/s3hive/s3hive/internal/cli"
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"join":   strings.Join,
	"anchor": func(heading string) string { return strings.ReplaceAll(strings.ToLower(heading), " ", "-") },
	"escape": strings.NewReplacer(`\`, `\\`, `*`, `\*`, `|`, `\|`, `<`, `\<`, `[`, `\[`).Replace,
}).ParseFS(templateFiles, "*.tmpl"))

func main() {
	if err := runCommand(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

// runCommand renders the reference in the format args[0], and writes it to the file args[1].
func runCommand(args []string) error {
	var text []byte
	var err error
	switch {
	case len(args) == 2 && args[0] == "markdown":
		text, err = renderMarkdown()
	case len(args) == 3 && args[0] == "man":
		text, err = renderManPage(args[2], time.Now())
	default:
		err = fmt.Errorf(`expected the arguments "markdown FILE" or "man FILE VERSION", received %q`, args)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(args[1], text, 0o644)
}

// renderMarkdown returns the content of docs/commands.md.
func renderMarkdown() ([]byte, error) {
	return executeTemplate("markdown.tmpl", newPage(cli.Commands()))
}

// renderManPage returns the man page in roff format, with version and date in its title line.
func renderManPage(version string, date time.Time) ([]byte, error) {
	p := newPage(cli.Commands())
	p.Version = version
	p.Date = date.UTC().Format(time.DateOnly)
	markdown, err := executeTemplate("man.tmpl", p)
	if err != nil {
		return nil, err
	}
	return md2man.Render(markdown), nil
}

func executeTemplate(name string, p page) ([]byte, error) {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, name, p)
	return text.Bytes(), err
}
