package cli

import (
	"cmp"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
)

const crawlHelp = `Defines tables for CSV, JSON Lines and Parquet files in S3 or a local directory, without moving them.
It prints the DDL, or registers the tables. A repeated crawl reads only new or changed files.

Examples:
  s3hive crawl s3://my-bucket/raw --database shop --table-prefix raw_ --register glue`

// crawlCommand holds the flags of "s3hive crawl".
type crawlCommand struct {
	console *console
	// options receives the flags that need no parsing. buildOptions adds the others.
	options                s3hive.CrawlOptions
	table                  tableFlags
	header                 headerFlags
	output                 outputFlag
	excludeGlobs           stringList
	tableLevel, sampleRows string
}

func newCrawlCommand(con *console) *cli.Command {
	cmd := &crawlCommand{console: con}
	return &cli.Command{
		Name:        "crawl",
		Usage:       "define tables for existing files, without moving them",
		ArgsUsage:   "URL --database DB",
		Description: crawlHelp,
		Flags:       cmd.declareFlags(),
		Before:      cmd.output.validateFormat,
		Action:      cmd.table.wrapAction(cmd.runCrawl),
	}
}

func (cmd *crawlCommand) declareFlags() []cli.Flag {
	const tables, reading, changes flagCategory = "Tables", "Reading", "Changes"
	opts := &cmd.options
	crawlFlags := []cli.Flag{
		tables.newString(&opts.Database, "database", "the `NAME` of the tables' database (required)"),
		tables.newString(&opts.Table, "table", "define one table for the whole URL, with this `NAME`"),
		tables.newString(&opts.TablePrefix, "table-prefix", "prefix each table's name with this `TEXT`"),
		tables.newString(&cmd.tableLevel, "table-level",
			"define a table for each directory at depth `N`, where the URL has depth 1"),
		tables.newEnvString(&cmd.table.catalogAddress, "register",
			"the tables' `CATALOG`: glue, hive://host:10000 or trino://host:8080/catalog"),
		tables.newEnvString(&cmd.table.aws.CatalogID, "catalog-id", catalogIDUsage),

		reading.newList(&cmd.excludeGlobs, "exclude",
			"skip the paths below the URL that match this `GLOB`; Athena still reads them"),
		reading.newString(&cmd.sampleRows, "sample",
			"read only the first `N` rows of each text file (default: every row)"),
		reading.newBool(&cmd.header.isPresent, "header",
			"the first row of delimited text has the column names, even if it looks like data"),
		reading.newBool(&cmd.header.isAbsent, "no-header", "the first row of delimited text is data"),
		reading.newEnvString(&opts.State, "state",
			"store the crawl state under this `URL` (default: the user's cache directory)"),

		changes.newString(&opts.OnChange, "on-change",
			"the `POLICY` for a table whose files changed: update, add-columns (default) or log"),
		changes.newString(&opts.OnDelete, "on-delete",
			"the `POLICY` for catalog entries whose data is missing: log (default), deprecate or delete"),
	}
	return slices.Concat(crawlFlags, cmd.table.declareDDLFlags(), cmd.table.aws.declareFlags(),
		cmd.output.declareFlags())
}

// buildOptions validates the flags and returns them as options, with the catalog and the DDL options of table.
func (cmd *crawlCommand) buildOptions(table s3hive.TableOptions) (s3hive.CrawlOptions, error) {
	opts := cmd.options
	opts.Catalog = table.Catalog
	opts.DDL = table.DDL
	opts.Exclude = cmd.excludeGlobs
	if err := cmd.header.setHeaderMode(&opts.Header); err != nil {
		return opts, err
	}
	if err := parseIntFlag(&opts.TableLevel, "--table-level", cmd.tableLevel, 1, math.MaxInt32); err != nil {
		return opts, err
	}
	err := parseIntFlag(&opts.Sample, "--sample", cmd.sampleRows, 1, math.MaxInt32)
	return opts, err
}

// runCrawl crawls the URL in the only argument. If the crawl rejects some data sets, it emits the result and also
// returns an error.
func (cmd *crawlCommand) runCrawl(c *cli.Context, connector *connect.Connector, table s3hive.TableOptions) error {
	if c.NArg() != 1 {
		return fault.Usage("crawl takes one URL or directory (got %d)", c.NArg())
	}
	opts, err := cmd.buildOptions(table)
	if err != nil {
		return err
	}
	result, crawlErr := s3hive.Crawl(c.Context, connector.Store, c.Args().First(), opts)
	if result == nil {
		return crawlErr
	}
	emitErr := emitCrawlResult(cmd.console, &cmd.output, result)
	return cmp.Or(emitErr, crawlErr)
}

// emitCrawlResult logs the warnings, tables and rejected data sets of result, emits it, and then logs a summary.
// The text form of the result is the DDL of all tables.
func emitCrawlResult(con *console, output *outputFlag, result *s3hive.CrawlResult) error {
	con.logWarnings(result.Warnings)
	var statements []string
	for _, table := range result.Tables {
		statements = append(statements, table.DDL...)
		con.logLine("%s %s: %s, %s, %s", table.Action, table.Table, formatCount(len(table.Columns), "column"),
			formatCount(len(table.Files), "file"), formatCount(table.Partitions, "partition"))
	}
	for _, rejection := range result.Refusals {
		con.logLine("refused %s: %s", rejection.Location, rejection.Reason)
		if rejection.Fix != "" {
			con.logLine("  try: %s", rejection.Fix)
		}
	}
	err := emitValue(con, output, result, ddl.Script(statements))
	con.logLine("%s; read %d of %s",
		formatCount(len(result.Tables), "table"), result.Read, formatCount(result.Objects, "file"))
	return err
}
