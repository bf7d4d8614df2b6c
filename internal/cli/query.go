package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
)

const queryHelp = `Runs one SQL statement, which is read from stdin if the argument is -, and streams its rows.
Ctrl-C cancels the query on the server.

Examples:
  s3hive query 'SELECT status, count(*) FROM ext.orders GROUP BY status' --engine athena

  s3hive query - --engine trino://localhost:8080/hive --output csv < report.sql > report.csv`

const byteOrderMark = "\ufeff"

// queryCommand holds the flags of "s3hive query".
type queryCommand struct {
	console *console
	engine  engineFlags
	aws     awsFlags
	output  outputFlag
}

func newQueryCommand(con *console) *cli.Command {
	cmd := &queryCommand{console: con, output: outputFlag{supportsCSV: true}}
	return &cli.Command{
		Name:        "query",
		Usage:       "run SQL on Athena, Trino, Hive or Spark, and print the rows",
		ArgsUsage:   "SQL --engine ENGINE",
		Description: queryHelp,
		Flags: slices.Concat(cmd.engine.declareFlags(&cmd.aws), cmd.aws.declareQueryFlags(),
			cmd.output.declareFlags()),
		Before: cmd.output.validateFormat,
		Action: cmd.runQuery,
	}
}

// runQuery opens the engine, and runs the statement that the only argument specifies.
func (cmd *queryCommand) runQuery(c *cli.Context) error {
	if c.NArg() != 1 {
		return fault.Usage("query takes one statement, and got %d arguments", c.NArg()).
			WithHint("put the SQL in quotes, or give - to read it from stdin")
	}
	cmd.aws.Password = os.Getenv(passwordVariable)
	connector, err := cmd.aws.newConnector()
	if err != nil {
		return err
	}
	queryEngine, err := cmd.engine.openEngine(c.Context, connector, "query")
	if err != nil {
		return err
	}
	defer queryEngine.Close()
	statement, err := readStatement(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return executeStatement(c.Context, cmd.console, queryEngine, statement, cmd.output.format)
}

// readStatement returns arg, or the content of stdin if arg is "-". It removes trailing white space and semicolons,
// because Trino and Hive reject a final semicolon. An empty statement is a usage error.
func readStatement(ctx context.Context, arg string) (string, error) {
	statement := arg
	if arg == stdinArgument {
		text, err := readStdin(ctx)
		if err != nil {
			return "", err
		}
		statement = strings.TrimPrefix(text, byteOrderMark)
	}
	statement = strings.TrimRight(statement, "; \t\r\n")
	if statement == "" {
		return "", fault.Usage("the statement is empty")
	}
	return statement, nil
}

// readStdin returns all of stdin, or ctx.Err() if ctx ends first.
// It reads in a goroutine, because Ctrl-C does not interrupt a read from a terminal.
func readStdin(ctx context.Context) (string, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = io.ReadAll(os.Stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("read the statement: %w", err)
		}
		return string(content), nil
	}
}

// executeStatement runs statement, emits its rows in outputFormat, and then logs a summary.
// If the query fails, it emits the rows that it has received and logs no summary.
func executeStatement(
	ctx context.Context, con *console, queryEngine engine.Engine, statement, outputFormat string,
) error {
	isAthena := queryEngine.Dialect() == ddl.Athena
	rows := newRowWriter(con, outputFormat, !isAthena)
	startTime := time.Now()
	stats, queryErr := queryEngine.Query(ctx, statement, rows)
	flushErr := rows.flushRows()
	if err := cmp.Or(queryErr, flushErr); err != nil {
		return err
	}
	summary := formatCount(stats.Rows, "row")
	if stats.RowsWritten > 0 {
		summary = formatCount(stats.RowsWritten, "row") + " written"
	}
	summary += " in " + time.Since(startTime).Round(time.Millisecond).String()
	if isAthena || stats.BytesScanned > 0 {
		summary += ", " + formatSize(stats.BytesScanned) + " scanned"
	}
	con.logLine("%s", summary)
	return nil
}
