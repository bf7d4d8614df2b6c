package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/s3hive/s3hive/internal/cli"
)

// A table is written in these tests as its columns and then its rows in CSV: "a:bigint b:string | 1,x | 2,".
const rowSeparator = " | "

// hintCase triggers one message, and follows each alternative in its hint.
type hintCase struct {
	name string
	// input is the content of the file "input", whose format is detected. files are further files, by name.
	input string
	files map[string]string
	// args are the inputs, if they are not "input", and flags are the other arguments. Both are shell text.
	args, flags string
	// invalidFlag is the part of flags that the message rejects, which the user removes.
	invalidFlag string
	// commands are those that print the message. Empty means push, schema, ddl and convert.
	commands string
	// existing, if set, is pushed to the table first, with existingFlags. Then only push is tested.
	existing, existingFlags string

	// message is part of the error or the warning.
	message string
	// expected has a table for each sequence of literal flags in the hint, in order.
	// The hint may suggest no other flag.
	expected []string
	// corrections follow the alternatives that the hint gives in words.
	corrections []correction
}

// correction is what a user does after a hint with no literal flag.
type correction struct {
	// pattern must match the hint. Its groups are expanded in flags.
	pattern string
	// flags replace those of the case, and input replaces its content unless it is empty.
	flags, input string
	// isNewTable drops the existing table first.
	isNewTable bool
	expected   string
}

// suggestion is a sequence of literal flags in a hint, as shell text.
type suggestion struct {
	flags string
	// replaced is the flag and value that the hint says to remove, or "".
	replaced string
}

const shellWord = `(?:'[^']*'|\\.|[^\s',;?])+`

var (
	flagPattern        = regexp.MustCompile(`--[a-z][a-z-]*`)
	valuePattern       = regexp.MustCompile(`^[ =](` + shellWord + `)`)
	replacementPattern = regexp.MustCompile(`^ in place of (` + shellWord + `)`)
	// placeholderValues are what a user would write for the upper-case words in hints.
	placeholderValues = map[string]string{
		"FILE": "rejects.jsonl", "ZONE": "Europe/Berlin", "CHAR": "':'", "NAME": "Feb",
	}

	// getBoolFlags returns, for each flag of any command, whether it is boolean.
	getBoolFlags = sync.OnceValue(func() map[string]bool {
		isBoolFlag := map[string]bool{}
		for _, command := range cli.Commands() {
			for _, flag := range command.Flags {
				isBoolFlag["--"+flag.Name] = flag.Value == ""
			}
		}
		return isBoolFlag
	})
)

// parseSuggestions returns the sequences of flags in a hint.
// A flag that is mentioned without its value is not a suggestion.
func parseSuggestions(hint string) []suggestion {
	var suggestions []suggestion
	previousEnd := -2
	for _, match := range flagPattern.FindAllStringIndex(hint, -1) {
		name := hint[match[0]:match[1]]
		end := match[1]
		text := name
		if strings.HasSuffix(hint[:match[0]], "without ") || strings.HasPrefix(hint[end:], " as well") {
			continue
		}
		if !getBoolFlags()[name] || strings.HasPrefix(hint[end:], "=") {
			value := valuePattern.FindStringSubmatch(hint[end:])
			if value == nil || slices.Contains([]string{"or", "one", "once", "VALUE"}, value[1]) {
				continue
			}
			end += len(value[0])
			text += value[0]
			if example, isPlaceholder := placeholderValues[value[1]]; isPlaceholder {
				text = name + " " + example
			}
		}
		if match[0] != previousEnd+1 {
			suggestions = append(suggestions, suggestion{})
		}
		last := &suggestions[len(suggestions)-1]
		last.flags += " " + text
		if old := replacementPattern.FindStringSubmatch(hint[end:]); old != nil {
			last.replaced = name + " " + old[1]
		}
		previousEnd = end
	}
	return suggestions
}

// splitShellText returns the arguments that bash makes of text.
func splitShellText(t *testing.T, text string) []string {
	t.Helper()
	if !strings.ContainsAny(text, `'"\$*?#<>()[]{}|&;~!`+"`") {
		return strings.Fields(text)
	}
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	output, err := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+text).Output()
	if err != nil {
		t.Fatalf("bash cannot parse %s: %v", text, err)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
}

func mustRun(t *testing.T, args ...string) commandResult {
	t.Helper()
	result := runCommand(t, args...)
	if result.exitCode != 0 {
		t.Fatalf("%q: exit code %d, expected 0\n%s", args, result.exitCode, result.stderr)
	}
	return result
}

// findHint returns the hint of the error that contains message, or the rest of the warning that does.
func findHint(t *testing.T, stderr, message string) string {
	t.Helper()
	_, rest, isPrinted := strings.Cut(stderr, message)
	if !isPrinted {
		t.Fatalf("stderr lacks %q:\n%s", message, stderr)
	}
	if _, hint, isError := strings.Cut(rest, "\nhint: "); isError {
		rest = hint
	}
	hint, _, _ := strings.Cut(rest, "\n")
	return hint
}

// parseReport returns the columns and the row count in a command's JSON.
func parseReport(t *testing.T, stdout string) (columns string, rowCount int) {
	t.Helper()
	type column struct{ Name, Type string }
	var report struct {
		Rows          int
		Columns       []column
		PartitionKeys []column `json:"partition_keys"`
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("%v in %q", err, stdout)
	}
	var texts []string
	for _, c := range slices.Concat(report.Columns, report.PartitionKeys) {
		texts = append(texts, c.Name+":"+c.Type)
	}
	return strings.Join(texts, " "), report.Rows
}

// readRows returns the rows under path as lines of CSV, sorted.
func readRows(t *testing.T, path string, flags ...string) []string {
	t.Helper()
	mustRun(t, slices.Concat([]string{"convert", path, "rows.csv"}, flags)...)
	content, err := os.ReadFile("rows.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSuffix(string(content), "\r\n"), "\r\n")[1:]
	slices.Sort(rows)
	return rows
}

// checkTable compares a command's report, and the rows that it wrote, with the expected table.
// Nested values have no CSV form, so a table with them is given a row "*" for each row, and only those are counted.
func checkTable(t *testing.T, args []string, stdout, expected string) {
	t.Helper()
	parts := strings.Split(expected, rowSeparator)
	expectedColumns := parts[0]
	expectedRows := slices.Sorted(slices.Values(parts[1:]))
	columns, rowCount := parseReport(t, stdout)
	if columns != expectedColumns {
		t.Errorf("%q: the columns are %q, expected %q", args, columns, expectedColumns)
	}
	var rows []string
	switch command := args[0]; {
	case command == "schema" || command == "ddl" || strings.HasSuffix(expected, rowSeparator+"*"):
		if rowCount != len(expectedRows) {
			t.Errorf("%q: got %d rows, expected %d", args, rowCount, len(expectedRows))
		}
		return
	case command == "convert":
		rows = readRows(t, "output.parquet")
	case strings.Contains(stdout, "TEXTFILE"):
		rows = readRows(t, "table", "--no-header", "--delimiter", ";", "--escape", `\`, "--quote", "none",
			"--all-strings")
	default:
		rows = readRows(t, "table")
	}
	if !slices.Equal(rows, expectedRows) {
		t.Errorf("%q: the rows are %q, expected %q", args, rows, expectedRows)
	}
}

func (c hintCase) listCommands() []string {
	switch {
	case c.commands != "":
		return strings.Fields(c.commands)
	case c.existing != "":
		return []string{"push"}
	}
	return []string{"push", "schema", "ddl", "convert"}
}

func (c hintCase) buildArgs(t *testing.T, command, flags string) []string {
	t.Helper()
	inputs := "input"
	if c.args != "" {
		inputs = c.args
	}
	const tableFlags = "--table t --location table"
	target := map[string]string{"push": tableFlags, "ddl": tableFlags, "convert": "output.parquet"}[command]
	return splitShellText(t, strings.Join([]string{command, inputs, target, "--output json", flags}, " "))
}

// triggerMessage runs the case in a new directory, and returns its stderr.
func (c hintCase) triggerMessage(t *testing.T, command string) string {
	t.Helper()
	enterSandbox(t)
	writeFile(t, "input", c.input)
	for name, content := range c.files {
		writeFile(t, name, content)
	}
	if c.existing != "" {
		writeFile(t, "existing", c.existing)
		mustRun(t, splitShellText(t, "push existing --table t --location table "+c.existingFlags)...)
	}
	return runCommand(t, c.buildArgs(t, command, c.flags)...).stderr
}

// rerunCommand runs the command with other flags, and checks that the message is absent and the table is as expected.
func (c hintCase) rerunCommand(t *testing.T, command, stderr, flags, expected string) {
	t.Helper()
	const retypeWarning = "the table keeps its column types"
	if strings.Contains(stderr, retypeWarning) {
		flags += parseSuggestions(findHint(t, stderr, retypeWarning))[0].flags
	} else if c.existing == "" {
		removeTable(t)
	}
	args := c.buildArgs(t, command, flags)
	result := mustRun(t, args...)
	for line := range strings.Lines(result.stderr) {
		if strings.Contains(line, c.message) && !strings.HasPrefix(line, "warning: rejected") {
			t.Errorf("%q still prints %s", args, line)
		}
	}
	checkTable(t, args, result.stdout, expected)
}

func removeTable(t *testing.T) {
	t.Helper()
	if err := os.RemoveAll("table"); err != nil {
		t.Fatal(err)
	}
}

// followHint triggers the message of c with command, and reruns the command with each suggestion and correction.
func (c hintCase) followHint(t *testing.T, command string) {
	stderr := c.triggerMessage(t, command)
	hint := findHint(t, stderr, c.message)
	suggestions := parseSuggestions(hint)
	if len(suggestions) != len(c.expected) {
		t.Fatalf("the hint suggests %d sequences of flags, expected %d: %s", len(suggestions), len(c.expected), hint)
	}
	validFlags := strings.Replace(c.flags, c.invalidFlag, "", 1)
	isUnchanged := true
	restoreState := func() {
		if command == "push" && !isUnchanged {
			c.triggerMessage(t, command)
		}
		isUnchanged = false
		writeFile(t, "input", c.input)
	}
	for i, suggested := range suggestions {
		restoreState()
		flags := strings.Replace(validFlags, suggested.replaced, "", 1) + suggested.flags
		c.rerunCommand(t, command, stderr, flags, c.expected[i])
	}
	for _, corrected := range c.corrections {
		restoreState()
		if corrected.input != "" {
			writeFile(t, "input", corrected.input)
		}
		if corrected.isNewTable {
			removeTable(t)
		}
		c.rerunCommand(t, command, stderr, expandMatch(t, corrected.pattern, hint, corrected.flags), corrected.expected)
	}
}

// expandMatch returns template with the groups of pattern's match in hint.
func expandMatch(t *testing.T, pattern, hint, template string) string {
	t.Helper()
	compiled := regexp.MustCompile(pattern)
	match := compiled.FindStringSubmatchIndex(hint)
	if match == nil {
		t.Fatalf("the hint does not match %q: %s", pattern, hint)
	}
	return string(compiled.ExpandString(nil, template, hint, match))
}
