package cli_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/cli"
)

func TestExecuteReturnsResultsAndClassifiableErrors(t *testing.T) {
	enterSandbox(t)
	t.Setenv("S3HIVE_STATE", t.TempDir())
	writeFile(t, "a.csv", "v\nx\n")
	for _, test := range []struct {
		args        string
		resultCount int
		expectedErr error
		expectedLog string
	}{
		{"schema a.csv", 1, nil, "1 row, 1 column\n"},
		{"--version", 1, nil, ""},
		{"schema a.csv --unknown", 0, s3hive.ErrUsage, "\nhint: see s3hive schema --help\n"},
		{"schema a.csv --type v=int", 0, s3hive.ErrBadData, "error: a.csv: line 2: "},
		{"status --table t", 0, s3hive.ErrConflict, "error: "},
		{"crawl . --database d --table-level 9", 1, s3hive.ErrBadData, "0 tables"},
	} {
		var log strings.Builder
		results, err := cli.Execute(t.Context(), cli.Invocation{Args: strings.Fields(test.args), Log: &log})
		if len(results) != test.resultCount || !errors.Is(err, test.expectedErr) {
			t.Errorf("%s: %d results and error %v, expected %+v", test.args, len(results), err, test)
		}
		if !strings.Contains(log.String(), test.expectedLog) {
			t.Errorf("%s: the log is %q, expected it to contain %q", test.args, &log, test.expectedLog)
		}
	}
}

func TestResultHasTextAndJSONForms(t *testing.T) {
	enterSandbox(t)
	writeFile(t, "a.csv", "v\n1\n")
	args := strings.Fields("schema a.csv --output csv")
	results, err := cli.Execute(t.Context(), cli.Invocation{Args: args, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	if text, err := results[0].FormatOutput(); err != nil || !strings.Contains(text, "v,v,bigint,") {
		t.Errorf("the output is %q with error %v, expected a schema file", text, err)
	}
	objects, err := results[0].EncodeJSON()
	if err != nil || len(objects) != 1 {
		t.Fatalf("the JSON is %s with error %v, expected one object", objects, err)
	}
	if columns, rowCount := parseReport(t, string(objects[0])); columns != "v:bigint" || rowCount != 1 {
		t.Errorf("the JSON has the columns %q and %d rows, expected v:bigint and 1", columns, rowCount)
	}
}

func TestResultIsPrintedBetweenWarningsAndSummary(t *testing.T) {
	enterSandbox(t)
	writeFile(t, "a.csv", "v\n01/02/2025\n")
	var output strings.Builder
	cli.Run(t.Context(), "test", []string{"schema", "a.csv"}, &output, &output)
	lines := strings.Split(output.String(), "\n")
	for i, expected := range []string{"warning: ", "COLUMN ", "v ", "1 row, 1 column"} {
		if !strings.HasPrefix(lines[i], expected) {
			t.Fatalf("line %d does not start with %q:\n%s", i+1, expected, &output)
		}
	}
}

// failingWriter returns err from every write.
type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestSummaryIsLoggedIfStdoutFails(t *testing.T) {
	enterSandbox(t)
	writeFile(t, "a.csv", "v\n1\n")
	const summary = "1 row, 1 column\n"
	for writeErr, expected := range map[error]string{
		syscall.EPIPE:    summary,
		io.ErrShortWrite: fmt.Sprintf("%serror: print the result: %v\n", summary, io.ErrShortWrite),
	} {
		var stderr strings.Builder
		exitCode := cli.Run(t.Context(), "test", []string{"schema", "a.csv"}, failingWriter{writeErr}, &stderr)
		if exitCode != 1 || stderr.String() != expected {
			t.Errorf("%v: exit code %d and %q, expected 1 and %q", writeErr, exitCode, &stderr, expected)
		}
	}
}
