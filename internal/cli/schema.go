package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

const schemaHelp = `Reads every row, and prints each column's name, type and NULL count, and the reason for the type.

Examples:
  s3hive schema data.csv

  # Test flags for a column that was inferred as string.
  s3hive schema data.csv --date-order dmy --null unknown

  # Edit names and types in a spreadsheet, and pass the file to push.
  s3hive schema data.csv --output csv > columns.csv
  s3hive push data.csv --table ext.t --schema columns.csv

  s3hive schema data.csv --output json | jq -r '.columns[].name'`

// schemaCommand holds the flags of "s3hive schema".
type schemaCommand struct {
	console *console
	input   inputFlags
	aws     awsFlags
	output  outputFlag
}

func newSchemaCommand(con *console) *cli.Command {
	cmd := &schemaCommand{console: con, output: outputFlag{supportsCSV: true}}
	return &cli.Command{
		Name:        "schema",
		Usage:       "show the columns, their types, and why each type was inferred",
		ArgsUsage:   "INPUT...",
		Description: schemaHelp,
		Flags:       slices.Concat(cmd.input.declareFlags(), cmd.aws.declareFlags(), cmd.output.declareFlags()),
		Before:      cmd.output.validateFormat,
		Action:      cmd.runSchema,
	}
}

// runSchema infers and emits the schema of the files that the arguments name, and then logs a summary.
func (cmd *schemaCommand) runSchema(c *cli.Context) error {
	opts, err := cmd.input.buildOptions(cmd.console)
	if err != nil {
		return err
	}
	connector, err := cmd.aws.newConnector()
	if err != nil {
		return err
	}
	result, err := s3hive.Describe(c.Context, connector.Store, s3hive.Files(c.Args().Slice()...), opts)
	if err != nil {
		return err
	}
	r := newInputReport(result)
	defer cmd.console.logLine("%s", r.formatDimensions())
	if cmd.output.format != csvFormat {
		return emitReport(cmd.console, &cmd.output, r, formatColumnTable(r.Columns))
	}
	var schemaFile strings.Builder
	if err := s3hive.WriteSchemaFile(&schemaFile, result.Schema()); err != nil {
		return err
	}
	return emitReport(cmd.console, &cmd.output, r, schemaFile.String())
}

// formatColumnTable returns an aligned table with the name, type, NULL count and type reason of each column.
func formatColumnTable(columns []convert.Column) string {
	var text strings.Builder
	table := newTabWriter(&text)
	fmt.Fprintln(table, "COLUMN\tTYPE\tNULLS\tWHY")
	for _, column := range columns {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n",
			fault.Printable(column.Name), fault.Printable(column.Type.String()), column.Nulls, column.Reason)
	}
	table.Flush()
	return text.String()
}

// newTabWriter returns a writer that aligns tab-separated cells in w, with columnGap between the columns.
func newTabWriter(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, len(columnGap), ' ', 0)
}
