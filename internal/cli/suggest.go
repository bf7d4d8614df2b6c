package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// synonym maps the names that other tools use for a command or flag to its equivalent in s3hive.
// For these names, a search by edit distance would find no match or a wrong one.
type synonym struct {
	names      string // separated by spaces
	suggestion string
}

var commandSynonyms = []synonym{
	{"upload load import ingest cp copy put sync write insert", "push"},
	{"infer inspect describe columns", "schema"},
	{"sql select", "query"},
	{"ls list info", "status"},
	{"rm delete", "remove"},
}

// flagSynonyms has names from awswrangler, pandas, Spark, DuckDB, csvkit and the AWS CLI.
// The first matching entry whose suggested flag the command has is used.
var flagSynonyms = []synonym{
	{"db d", "--database"},
	{"t name table-name database db", "--table DB.TABLE"},
	{"path bucket prefix dest destination target s3-path", "--location s3://bucket/directory"},
	{"overwrite replace", "--mode overwrite"},
	{"append if-exists save-mode", "--mode"},
	{"partition-cols partition-columns partition-keys partitioned-by", "--partition-by"},
	{"sep separator delim d", "--delimiter"},
	{"dtype dtypes cast", "--type COLUMN=TYPE"},
	{"columns usecols", "--select"},
	{"na-values nullstr null-value", "--null"},
	{"all-varchar no-inference", "--all-strings"},
	{"max-errors", "--max-rejects"},
	{"ignore-errors on-bad-lines", "--rejects FILE"},
	{"charset", "--encoding"},
	{"codec", "--compression"},
	{"threads jobs j", "--workers"},
	{"glue catalog metastore", "--register glue"},
	{"s3-output output-location", "--results-location"},
	{"json", "--output json"},
	{"f", "--format"},
	{"format", "--output"},
	{"n", "--dry-run"},
}

func (s synonym) hasName(name string) bool { return slices.Contains(strings.Fields(s.names), name) }

// newUnknownFlagError returns the usage error for arg, which is not a flag of command. Its hint suggests a synonym or
// a similar flag, if there is one. The message omits any value after "=", which may be a secret.
func newUnknownFlagError(command *cli.Command, arg string) error {
	argWithoutValue, _, _ := strings.Cut(arg, "=")
	err := fault.Usage("%s has no flag %s", command.Name, argWithoutValue)
	name := strings.ReplaceAll(strings.ToLower(parseFlagName(arg)), "_", "-")
	if command.Name == "convert" && (name == "format" || name == "f") {
		return err.WithHint("the extension of the output file selects its format; " +
			"--input-format selects that of the inputs")
	}
	for _, entry := range flagSynonyms {
		suggestedFlag, _, _ := strings.Cut(entry.suggestion, " ")
		if entry.hasName(name) && findFlag(command, suggestedFlag) != nil {
			return err.WithHint("did you mean %s?", entry.suggestion)
		}
	}
	candidates := []string{"help"}
	for _, flag := range command.Flags {
		candidates = append(candidates, flag.Names()[0])
	}
	if closest := fault.FindClosest(name, candidates...); closest != "" {
		return err.WithHint("did you mean --%s?", closest)
	}
	return err
}

// newUnknownCommandError returns the usage error for name, which is not a command of app.
// Its hint suggests a command, or else lists all of them.
func newUnknownCommandError(app *cli.App, name string) error {
	if strings.HasPrefix(name, "-") {
		return fault.Usage("the command must come before its flags").WithHint("%s", formatCommandsHint(app))
	}
	err := fault.Usage("unknown command %s", fault.Quote(name))
	if suggestion := suggestCommand(app, name); suggestion != "" {
		return err.WithHint("did you mean %s %s?", app.Name, suggestion)
	}
	return err.WithHint("%s", formatCommandsHint(app))
}

// suggestCommand returns the first of these that exists, or "": the command that name is a synonym of, a push of the
// regular file with that name, and a command with a similar name.
func suggestCommand(app *cli.App, name string) string {
	for _, entry := range commandSynonyms {
		if entry.hasName(name) {
			return entry.suggestion
		}
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return "push " + fault.QuoteArgument(name)
	}
	return fault.FindClosest(name, append(listCommandNames(app), "help", "version")...)
}

// formatCommandsHint returns a hint that lists the commands of app and refers to --help.
func formatCommandsHint(app *cli.App) string {
	return "the commands are " + strings.Join(listCommandNames(app), ", ") + "; see " + app.Name + " --help"
}

func listCommandNames(app *cli.App) []string {
	names := make([]string, len(app.Commands))
	for i, command := range app.Commands {
		names[i] = command.Name
	}
	return names
}

// addLocationHint adds a hint about --location to err if the push has the syntax of "aws s3 cp", as in
// "push data.csv s3://bucket/directory". That is the case if location is empty, only the last of several inputs is a
// URL, and the message of err contains a URL. Otherwise it returns err unchanged.
func addLocationHint(err error, inputs []string, location string) error {
	containsURL := func(text string) bool { return strings.Contains(text, "://") }
	isOnlyLastInputURL := len(inputs) > 1 && slices.IndexFunc(inputs, containsURL) == len(inputs)-1
	if location != "" || !isOnlyLastInputURL || !containsURL(err.Error()) {
		return err
	}
	hint := "every argument is an input, so put --location before the table's directory"
	if originalHint := fault.Hint(err); originalHint != "" {
		hint += "; or " + originalHint
	}
	return &fault.Error{Err: err, Hint: hint}
}
