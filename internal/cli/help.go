package cli

import (
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/s3hive/s3hive/internal/lazy"
)

const appHelpTemplate = `s3hive turns CSV, JSON, Excel and Parquet files into Hive tables in S3, ` +
	`for Athena, Hive, Spark and Trino.

Usage:
  s3hive COMMAND [ARGUMENTS] [FLAGS]

Commands:{{range .VisibleCommands}}
  {{.Name}}{{"\t"}}{{.Usage}}{{end}}

Examples:
  # Write Parquet under ./warehouse and print the CREATE TABLE. No AWS account is needed.
  s3hive push data.csv --format parquet --table ext.test_table

  # Upload to S3 and create the table in Glue.
  s3hive push data.csv --table ext.orders --location s3://my-bucket/orders --register glue

"s3hive COMMAND --help" lists a command's flags. "s3hive --version" prints the version.
`

// commandHelpTemplate lists the flags in declaration order, under their categories.
const commandHelpTemplate = `Usage: s3hive {{.Name}} {{.ArgsUsage}}{{if gt (len .Flags) 1}} [FLAGS]{{end}}

{{.Description}}
{{$category := ""}}{{range .VisibleFlags}}{{if .GetCategory}}
{{- if ne .GetCategory $category}}{{$category = .GetCategory}}
{{$category}}:
{{end}}  {{.}}
{{end}}{{end}}`

const (
	// commentPrefix starts a comment line among the examples.
	commentPrefix = "  # "
	// minTextWidth is the minimum number of columns for the text after a prefix.
	minTextWidth = 20
)

// helpPrefixPattern matches the prefix of a help line: commentPrefix, or a flag or command with its padding.
var helpPrefixPattern = lazy.Regexp(`^  (# |[-a-z].*?  +)`)

// wrapHelp breaks the lines of help between words, to fit width columns. It does not break example commands, so that
// they can be pasted. If width is not positive, it returns help unchanged.
func wrapHelp(help string, width int) string {
	if width <= 0 {
		return help
	}
	paragraphs := strings.Split(strings.TrimSuffix(help, "\n"), "\n\n")
	for paragraphIndex, paragraph := range paragraphs {
		hasIndentedLine := strings.HasPrefix(paragraph, " ") || strings.Contains(paragraph, "\n ")
		if !hasIndentedLine {
			paragraph = strings.ReplaceAll(paragraph, "\n", " ")
		}
		lines := strings.Split(paragraph, "\n")
		for i, line := range lines {
			lines[i] = wrapHelpLine(line, width)
		}
		paragraphs[paragraphIndex] = strings.Join(lines, "\n")
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

// wrapHelpLine wraps one line, and aligns the continuation lines with the text after its prefix.
// It returns an example command, which is an indented line without a prefix, unchanged.
func wrapHelpLine(line string, width int) string {
	prefix := helpPrefixPattern().FindString(line)
	if prefix == "" && strings.HasPrefix(line, " ") {
		return line
	}
	indent := strings.Repeat(" ", len(prefix))
	if prefix == commentPrefix {
		indent = prefix
	}
	text := wordwrap.WrapString(line[len(prefix):], uint(max(width-len(prefix), minTextWidth)))
	return prefix + strings.ReplaceAll(text, "\n", "\n"+indent)
}
