package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

const statusHelp = `Lists the sources of a table, and any unfinished pushes. It changes nothing.

Examples:
  s3hive status --table ext.orders --location s3://my-bucket/orders`

const removeHelp = `Deletes the rows of one source from a table, and rewrites the files that it shares with others.

Examples:
  s3hive remove --source wrong.csv --table ext.orders --location s3://my-bucket/orders`

const repairHelp = `Finishes a commit that a killed push left open, as the next push would.
With --register, it also registers the table.

Examples:
  s3hive repair --table ext.orders --register glue`

// tableCommand holds the flags that status, remove and repair share. These commands take no positional arguments.
type tableCommand struct {
	console *console
	table   tableFlags
	output  outputFlag
}

// configureCommand appends the shared flags to those of command, and returns command.
// It sets an action that rejects positional arguments, and otherwise calls action.
func (cmd *tableCommand) configureCommand(command *cli.Command, action tableAction) *cli.Command {
	command.Flags = slices.Concat(command.Flags, cmd.table.declareFlags(), cmd.table.aws.declareWriteFlags(),
		cmd.output.declareFlags())
	command.Before = cmd.output.validateFormat
	command.Action = cmd.table.wrapAction(
		func(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
			if c.NArg() > 0 {
				return newUnexpectedArgumentError(c, command)
			}
			return action(c, connector, table)
		})
	return command
}

// newUnexpectedArgumentError returns the usage error for the first positional argument of c. Its hint suggests that
// argument as the value of the first flag in the synopsis of command that is not set.
func newUnexpectedArgumentError(c *cli.Context, command *cli.Command) error {
	argument := fault.Quote(c.Args().First())
	err := fault.Usage("%s takes no argument (got %s)", command.Name, argument)
	for word := range strings.FieldsSeq(command.ArgsUsage) {
		if findFlag(command, word) != nil && !c.IsSet(parseFlagName(word)) {
			return err.WithHint("did you mean %s %s?", word, argument)
		}
	}
	return err
}

func newStatusCommand(con *console) *cli.Command {
	cmd := &tableCommand{console: con}
	return cmd.configureCommand(&cli.Command{
		Name:        "status",
		Usage:       "list a table's sources and unfinished pushes",
		ArgsUsage:   "--table DB.TABLE",
		Description: statusHelp,
	}, cmd.runStatus)
}

// runStatus emits the status of table, and then logs its totals.
func (cmd *tableCommand) runStatus(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	status, err := s3hive.Status(c.Context, connector.Store, table)
	if err != nil {
		return err
	}
	err = emitValue(cmd.console, &cmd.output, status, formatStatus(status))
	cmd.console.logLine("%s at %s: %s, %s, %s, %s", status.Table, status.Location,
		formatCount(len(status.Sources), "source"), formatCount(status.Rows, "row"),
		formatCount(status.Files, "file"), formatCount(status.Partitions, "partition"))
	return err
}

// formatStatus returns an aligned table of the sources, followed by a line for each open commit and unfinished run.
func formatStatus(status *s3hive.TableStatus) string {
	var text strings.Builder
	table := newTabWriter(&text)
	fmt.Fprintln(table, "COMMIT\tROWS\tFILES\tSOURCE")
	for _, source := range status.Sources {
		name := strings.TrimSpace(source.Source + " " + source.Partition)
		if source.Sheet != "" {
			name += " (sheet " + source.Sheet + ")"
		}
		fmt.Fprintf(table, "%d\t%d\t%d\t%s\n", source.Commit, source.Rows, source.Files, fault.Printable(name))
	}
	table.Flush()
	if status.OpenCommit > 0 {
		fmt.Fprintf(&text, "unfinished: commit %d is open; s3hive repair, or any push, finishes it\n",
			status.OpenCommit)
	}
	for _, run := range status.Unfinished {
		fmt.Fprintf(&text, "unfinished: a run on %s since %s, with %s, is in progress or was killed\n",
			fault.Printable(run.Host), run.Started.Format(time.RFC3339), formatCount(run.Uploads, "upload"))
	}
	return text.String()
}

// removeCommand holds the flags of "s3hive remove".
type removeCommand struct {
	tableCommand
	options   s3hive.RemoveOptions
	partition stringList
}

func newRemoveCommand(con *console) *cli.Command {
	const source flagCategory = "Source"
	cmd := &removeCommand{tableCommand: tableCommand{console: con}}
	opts := &cmd.options
	return cmd.configureCommand(&cli.Command{
		Name:        "remove",
		Usage:       "delete a source's rows from a table",
		ArgsUsage:   "--source NAME --table DB.TABLE",
		Description: removeHelp,
		Flags: []cli.Flag{
			source.newString(&opts.Source, "source",
				"the source's `NAME`, as status lists it, or the path or URL that was pushed (required)"),
			source.newList(&cmd.partition, "partition", "delete only the rows that were pushed with this `KEY=VALUE`"),
			source.newString(&opts.Sheet, "sheet", "delete only the rows of the sheet with this `NAME`"),
			source.newBool(&opts.DryRun, "dry-run", dryRunUsage),
			source.newEnvString(&opts.TempDir, "temp-dir", "the `DIRECTORY` for files until they are uploaded"),
		},
	}, cmd.runRemove)
}

// runRemove removes the rows of --source from table, emits the changed files, and then logs a summary.
func (cmd *removeCommand) runRemove(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	opts := cmd.options
	opts.Table = table
	opts.Partition = cmd.partition
	result, err := s3hive.Remove(c.Context, connector.Store, opts)
	if err != nil {
		return err
	}
	cmd.console.logWarnings(result.Warnings)
	verb := "removed"
	if opts.DryRun {
		verb = "would remove"
		logPlannedChanges(cmd.console, result.Changes)
	}
	err = emitValue(cmd.console, &cmd.output, newChangesReport(result.Changes), "")
	cmd.console.logLine("%s %s from %s%s",
		verb, opts.Source, result.Location, formatRewritesAndDeletions(result.Changes))
	return err
}

func newRepairCommand(con *console) *cli.Command {
	cmd := &tableCommand{console: con}
	return cmd.configureCommand(&cli.Command{
		Name:        "repair",
		Usage:       "finish a commit that a killed push left open",
		ArgsUsage:   "--table DB.TABLE",
		Description: repairHelp,
	}, cmd.runRepair)
}

// runRepair completes or aborts the open commits of table, emits their numbers, and then logs a summary.
func (cmd *tableCommand) runRepair(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	result, err := s3hive.Repair(c.Context, connector.Store, table)
	if err != nil {
		return err
	}
	cmd.console.logWarnings(result.Warnings)
	summary := "no commit was open"
	if len(result.Finished)+len(result.Voided) > 0 {
		summary = fmt.Sprintf("finished %s, and aborted %d with a missing file",
			formatCount(len(result.Finished), "open commit"), len(result.Voided))
	}
	err = emitValue(cmd.console, &cmd.output, result, "")
	cmd.console.logLine("%s", summary)
	return err
}
