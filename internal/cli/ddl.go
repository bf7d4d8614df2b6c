package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/ddl"
)

const ddlHelp = `With inputs, reads every row and prints the DDL of a new table for them. The DDL describes the files
that push writes, not the inputs. Without inputs, prints the current DDL of an existing table. It writes nothing.

Examples:
  s3hive ddl data.csv --table ext.test_table --location s3://my-bucket/test

  # A text table with VARCHAR columns.
  s3hive ddl data.csv --table ext.test_table --location s3://my-bucket/test --format csv --varchar

  # An existing table with its partitions, for another engine.
  s3hive ddl --table ext.test_table --location s3://my-bucket/test --dialect trino`

// ddlCommand holds the flags of "s3hive ddl".
type ddlCommand struct {
	console *console
	table   tableFlags
	layout  layoutFlags
	input   inputFlags
	output  outputFlag
}

func newDDLCommand(con *console) *cli.Command {
	cmd := &ddlCommand{console: con}
	return &cli.Command{
		Name:        "ddl",
		Usage:       "print only the CREATE TABLE statement",
		ArgsUsage:   "[INPUT...] --table DB.TABLE",
		Description: ddlHelp,
		Flags: slices.Concat(cmd.table.declareFlags(), cmd.table.declareDDLFlags(), cmd.layout.declareFlags(),
			cmd.input.declareFlags(), cmd.table.aws.declareFlags(), cmd.output.declareFlags()),
		Before: cmd.output.validateFormat,
		Action: cmd.table.wrapAction(cmd.runDDL),
	}
}

// runDDL emits the result of generateDDL, and logs a note if the table has the default local location.
func (cmd *ddlCommand) runDDL(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	result, err := cmd.generateDDL(c, connector.Store, table)
	if err != nil {
		return err
	}
	err = emitReport(cmd.console, &cmd.output, newTableReport(result), ddl.Script(result.Statements))
	if result.DefaultLocation {
		cmd.console.logLine(
			"note: the location is a local directory; add --location s3://bucket/directory for a table in S3")
	}
	return err
}

// generateDDL returns the DDL of a new table for the inputs in the arguments of c.
// If there are no arguments, it returns the DDL of the existing table.
func (cmd *ddlCommand) generateDDL(
	c *cli.Context, openStore s3hive.StoreOpener, table s3hive.TableOptions,
) (*s3hive.DDLResult, error) {
	if c.NArg() == 0 {
		return s3hive.TableDDL(c.Context, openStore, table)
	}
	layout, err := cmd.layout.buildOptions()
	if err != nil {
		return nil, err
	}
	input, err := cmd.input.buildOptions(cmd.console)
	if err != nil {
		return nil, err
	}
	opts := s3hive.DDLOptions{Table: table, Layout: layout, Input: input}
	return s3hive.DDL(c.Context, openStore, s3hive.Files(c.Args().Slice()...), opts)
}
