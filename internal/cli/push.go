package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
)

const pushHelp = `Converts the inputs, adds them to a table, and prints the DDL for the changes.
An input is a file, a directory, a glob, - for stdin, or an s3:// URL.
A rerun adds no duplicate rows, pushes may run concurrently, and a failed push loses no data.

Examples:
  # Write to ./warehouse/ext/test_table, with no AWS account.
  s3hive push data.csv --format parquet --table ext.test_table

  # Upload to S3 and register in Glue, for Athena.
  s3hive push jan.csv feb.csv --table ext.orders --location s3://my-bucket/orders --register glue

  # Push in a loop, whose output is one script for Hive.
  for f in *.csv; do s3hive push "$f" --table ext.t --location s3a://my-bucket/t; done > t.sql

  # Overwrite the daily partitions that the file has rows for.
  s3hive push fix.csv --table ext.events --partition-by 'dt=day(created_at)' --mode overwrite-partitions

  # Override the inferred types.
  s3hive push data.csv --table ext.sales --type zip=string --type 'price=decimal(9,2)'`

const dryRunUsage = "list the files that would be written and deleted, and change nothing"

// pushCommand holds the flags of "s3hive push".
type pushCommand struct {
	console *console
	// options receives the flags that need no parsing. buildOptions adds the others.
	options s3hive.PushOptions
	table   tableFlags
	layout  layoutFlags
	input   inputFlags
	engine  engineFlags
	output  outputFlag

	maxShrink     string
	storedUnits   stringList
	shouldVerify  bool
	isDistributed bool
}

func newPushCommand(con *console) *cli.Command {
	cmd := &pushCommand{console: con}
	return &cli.Command{
		Name:        "push",
		Usage:       "convert files, add them to a table, and print or register its DDL",
		ArgsUsage:   "INPUT... --table DB.TABLE",
		Description: pushHelp,
		Flags: slices.Concat(cmd.table.declareFlags(), cmd.declareModeFlags(), cmd.layout.declareFlags(),
			cmd.input.declareFlags(), cmd.table.declareDDLFlags(), cmd.declareEngineFlags(),
			cmd.table.aws.declareWriteFlags(), cmd.output.declareFlags()),
		Before: cmd.output.validateFormat,
		Action: cmd.table.wrapAction(cmd.runPush),
	}
}

// declareModeFlags returns the flags that control how a push changes an existing table.
func (cmd *pushCommand) declareModeFlags() []cli.Flag {
	const existing flagCategory = "Existing table"
	opts := &cmd.options
	return []cli.Flag{
		existing.newString((*string)(&opts.Mode), "mode",
			"the `MODE`: append (default), overwrite, overwrite-partitions or create"),
		existing.newString((*string)(&opts.OnConflict), "on-conflict",
			"the `POLICY` for a source that changed or was pushed under another name: replace, keep or skip"),
		existing.newString(&opts.Source, "source",
			"the `NAME` that identifies this input in the ledger (default: its path or URL)"),
		existing.newEnvString(&opts.Evolve, "evolve",
			"`WHEN` the input's columns may differ: always or never (default: unless the change may be a rename)"),
		existing.newBool(&opts.Widen, "widen",
			"widen a column's type if a value requires it, and rewrite the table's files"),
		existing.newList(&cmd.storedUnits, "stored-unit",
			"the unit of a table column that stores Parquet durations or periods as numbers, as `COLUMN=UNIT`"),
		existing.newBool(&opts.AllowEmpty, "allow-empty",
			"allow an overwrite or a replace to delete rows although the input has none"),
		existing.newEnvString(&cmd.maxShrink, "max-shrink",
			"the `PERCENT` by which an overwrite or a replace may shrink a table, partition or source (default: 90)"),
		existing.newBool(&opts.Force, "force", "allow an overwrite to delete files that s3hive did not write"),
		existing.newEnvBool(&opts.NoLedger, "no-ledger",
			"append without a ledger, for a write-only role; a rerun adds the rows again"),
		existing.newBool(&opts.DryRun, "dry-run", dryRunUsage),
	}
}

// declareEngineFlags returns the flags that select an engine, and those that use it.
func (cmd *pushCommand) declareEngineFlags() []cli.Flag {
	return append(cmd.engine.declareFlags(&cmd.table.aws),
		engineCategory.newBool(&cmd.shouldVerify, "verify",
			"query the pushed rows on --engine, and fail if they differ from the input"),
		engineCategory.newBool(&cmd.isDistributed, "distributed",
			"convert s3:// inputs on --engine instead of on this machine"))
}

// buildOptions validates the flags and returns them as the options of a push to table. It does not set Verify.
func (cmd *pushCommand) buildOptions(table s3hive.TableOptions) (s3hive.PushOptions, error) {
	opts := cmd.options
	opts.Table = table
	var err error
	opts.Layout, err = cmd.layout.buildOptions()
	if err != nil {
		return opts, err
	}
	opts.Layout.StoredUnits, err = cmd.storedUnits.parsePairs("--stored-unit", "COLUMN=UNIT", strings.CutLast)
	if err != nil {
		return opts, err
	}
	opts.Input, err = cmd.input.buildOptions(cmd.console)
	if err != nil {
		return opts, err
	}
	opts.MaxShrink, err = parseMaxShrink(cmd.maxShrink)
	return opts, err
}

// parseMaxShrink parses a percentage with an optional percent sign. It returns nil if text is empty.
// Package s3hive checks the range.
func parseMaxShrink(text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil {
		return nil, fault.Usage("--max-shrink takes a percentage from 0 to 100 (got %s)", fault.Quote(text))
	}
	return &percent, nil
}

// runPush pushes the files that the arguments name to table, emits the report, and then logs a summary.
// If only the verification fails, it does all of that and also returns the error.
func (cmd *pushCommand) runPush(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	opts, err := cmd.buildOptions(table)
	if err != nil {
		return err
	}
	if cmd.shouldVerify {
		opts.Verify, err = cmd.engine.openEngine(c.Context, connector, "--verify")
		if err != nil {
			return err
		}
		defer opts.Verify.Close()
	}
	inputNames := c.Args().Slice()
	result, pushErr := cmd.pushInput(c.Context, connector, s3hive.Files(inputNames...), opts)
	if result == nil {
		return addLocationHint(pushErr, inputNames, table.Location)
	}
	r := newTableReport(&result.DDLResult)
	r.changesReport = newChangesReport(result.Changes)
	r.Skipped = result.Skipped
	r.Widened = result.Widened
	emitErr := emitReport(cmd.console, &cmd.output, r, ddl.Script(r.DDL))
	// The summary has the location of the data, so log it even if stdout is closed.
	logPushSummary(cmd.console, r, result, opts)
	return cmp.Or(pushErr, emitErr)
}

// pushInput calls s3hive.Push or, with --distributed, opens the engine and calls s3hive.PushDistributed.
func (cmd *pushCommand) pushInput(
	ctx context.Context, connector *connect.Connector, input s3hive.Input, opts s3hive.PushOptions,
) (*s3hive.PushResult, error) {
	if !cmd.isDistributed {
		return s3hive.Push(ctx, connector.Store, input, opts)
	}
	queryEngine, err := cmd.engine.openEngine(ctx, connector, "--distributed")
	if err != nil {
		return nil, err
	}
	defer queryEngine.Close()
	return s3hive.PushDistributed(ctx, connector.Store, queryEngine, input, opts)
}
