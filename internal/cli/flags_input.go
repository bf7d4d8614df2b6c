package cli

import (
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const maxWorkers = 1024

// inputFlags holds the flags of every command that reads data.
type inputFlags struct {
	// options receives the flags that need no parsing. buildOptions parses the other fields.
	options    s3hive.InputOptions
	header     headerFlags
	schemaFile string

	types, nulls, dateFormats, selectedColumns, droppedColumns, renames, sheets stringList
	workers, skipRows, skipFooter, maxRejects                                   string
}

func (f *inputFlags) declareFlags() []cli.Flag {
	const input, text, columns, types flagCategory = "Input", "CSV and Excel", "Columns", "Types"
	opts := &f.options
	return []cli.Flag{
		input.newString((*string)(&opts.Format), "input-format",
			"the `FORMAT`: csv, json, xlsx or parquet (default: detected from name and content)"),
		input.newEnvString(&opts.Encoding, "encoding",
			"the `NAME` of the text encoding, such as windows-1252 (default: UTF-8)"),
		input.newString(&opts.Rejects, "rejects", "append invalid rows to this `FILE`, as JSON Lines, and continue"),
		input.newEnvString(&f.maxRejects, "max-rejects", "fail after `N` invalid rows (default: 10000)"),
		input.newEnvString(&f.workers, "workers", "convert on `N` threads (default: one for each CPU)"),
		input.newEnvString(&opts.TempDir, "temp-dir",
			"the `DIRECTORY` for spooled streams, and for files until they are uploaded"),

		text.newEnvString(&opts.Delimiter, "delimiter", "the `CHAR` between cells, or tab (default: detected)"),
		text.newEnvString(&opts.Quote, "quote", "the `CHAR` that quotes cells, or none (default: \")"),
		text.newEnvString(&opts.Escape, "escape",
			"the `CHAR` that escapes the next character, as \\ does in database exports"),
		text.newBool(&f.header.isPresent, "header", "the first row has the column names, even if it looks like data"),
		text.newBool(&f.header.isAbsent, "no-header", "the first row is data; name the columns col_1, col_2, ..."),
		text.newString(&f.skipRows, "skip-rows", "skip the first `N` lines"),
		text.newString(&f.skipFooter, "skip-footer", "skip the last `N` lines"),
		text.newString(&opts.CommentPrefix, "comment-prefix", "skip lines that start with this `TEXT`"),
		text.newList(&f.sheets, "sheet", "the `NAME` or number of a workbook's sheet"),
		text.newEnvString(&opts.Hidden, "hidden", "the `POLICY` for a sheet's hidden rows and columns: keep or drop"),

		columns.newString(&f.schemaFile, "schema",
			"a `FILE` of column names, types and comments, from s3hive schema --output csv"),
		columns.newList(&f.selectedColumns, "select", "keep only these comma-separated `COLUMNS`, in this order"),
		columns.newList(&f.droppedColumns, "drop", "omit these comma-separated `COLUMNS`"),
		columns.newList(&f.renames, "rename", "rename a column, as `OLD=NEW`"),
		columns.newString(&opts.SourceColumn, "source-column",
			"add a column of this `NAME` that contains each row's file name"),

		types.newList(&f.types, "type", "force a column's type, as `COLUMN=TYPE`"),
		types.newEnvBool(&opts.AllStrings, "all-strings", "use string for each column that --type does not name"),
		types.newList(&f.nulls, "null", "a `TEXT` that means NULL, instead of NA, NULL, None, ...; '' for none"),
		types.newEnvString(&opts.DateOrder, "date-order", "the field `ORDER` of dates like 01/02/2025: dmy or mdy"),
		types.newList(&f.dateFormats, "date-format", "an additional date or time `FORMAT`, such as %d/%m/%y"),
		types.newEnvString(&opts.Timezone, "timezone",
			"the time `ZONE` of timestamps without an offset, such as Europe/Berlin"),
		types.newEnvString(&opts.DecimalSeparator, "decimal-separator", "the decimal separator `CHAR`: . or ,"),
		types.newEnvBool(&opts.Decimals, "decimals", "prefer decimal to double, for monetary values"),
		types.newEnvBool(&opts.Varchar, "varchar", "declare strings as VARCHAR(512), or longer if needed"),
	}
}

// buildOptions validates the flags and returns them as options that report progress to con. It reads the --schema file.
func (f *inputFlags) buildOptions(con *console) (s3hive.InputOptions, error) {
	opts := f.options
	opts.Progress = con.getProgressCallback()
	opts.DateFormats = f.dateFormats
	opts.Select = f.selectedColumns.splitAtCommas()
	opts.Drop = f.droppedColumns.splitAtCommas()
	if err := f.header.setHeaderMode(&opts.Header); err != nil {
		return opts, err.WithHint("give one of them")
	}
	if f.nulls != nil {
		// An empty cell is always NULL, so --null '' results in a list that is empty but not nil.
		opts.Nulls = slices.DeleteFunc(slices.Clone(f.nulls), isEmptyString)
	}
	if len(f.sheets) == 1 {
		opts.Sheet = f.sheets[0]
	} else {
		opts.Sheets = f.sheets
	}
	if err := f.parseIntFlags(&opts); err != nil {
		return opts, err
	}
	if f.maxRejects != "" && opts.MaxRejects == 0 {
		opts.Rejects = ""
	}
	if opts.Rejects == "" {
		opts.MaxRejects = 0 // Otherwise rejected rows would be discarded without a record.
	}
	err := f.parseColumnFlags(&opts.ReadOptions)
	return opts, err
}

// parseIntFlags stores --workers, --skip-rows, --skip-footer and --max-rejects in opts.
func (f *inputFlags) parseIntFlags(opts *s3hive.InputOptions) error {
	if err := parseIntFlag(&opts.Workers, "--workers", f.workers, 1, maxWorkers); err != nil {
		return err
	}
	if err := parseIntFlag(&opts.SkipRows, "--skip-rows", f.skipRows, 0, math.MaxInt32); err != nil {
		return err
	}
	if f.skipFooter != "" {
		opts.SkipFooter = new(int)
		if err := parseIntFlag(opts.SkipFooter, "--skip-footer", f.skipFooter, 0, math.MaxInt32); err != nil {
			return err
		}
	}
	return parseIntFlag(&opts.MaxRejects, "--max-rejects", f.maxRejects, 0, math.MaxInt32)
}

// parseColumnFlags stores --rename, --type and the content of the --schema file in opts.
func (f *inputFlags) parseColumnFlags(opts *convert.ReadOptions) error {
	// A header may contain "=", but a new name or a type cannot, so the last "=" is the separator.
	renames, err := f.renames.parsePairs("--rename", "OLD=NEW", strings.CutLast)
	if err != nil {
		return err
	}
	opts.Rename = renames
	typeNames, err := f.types.parsePairs("--type", "COLUMN=TYPE", strings.CutLast)
	if err != nil {
		return err
	}
	opts.Types = make(map[string]schema.Type, len(typeNames))
	for column, typeName := range typeNames {
		columnType, err := schema.ParseType(typeName)
		if err != nil {
			return fault.Usage("--type for %s: %w", fault.Quote(column), err).
				WithHint("write --type zip=string, or --type 'price=decimal(9,2)'")
		}
		opts.Types[column] = columnType
	}
	if f.schemaFile == "" {
		return nil
	}
	file, err := os.Open(f.schemaFile)
	if err != nil {
		return fault.Usage("--schema: %w", err).WithHint("check the path")
	}
	defer file.Close()
	opts.Schema, err = s3hive.ReadSchemaFile(f.schemaFile, file)
	return err
}

// headerFlags holds --header and --no-header.
type headerFlags struct{ isPresent, isAbsent bool }

// setHeaderMode sets *target if one of the flags is set, and returns a usage error if both are.
func (f headerFlags) setHeaderMode(target *convert.Header) *fault.Error {
	switch {
	case f.isPresent && f.isAbsent:
		return fault.Usage("--header and --no-header contradict each other")
	case f.isPresent:
		*target = convert.HeaderPresent
	case f.isAbsent:
		*target = convert.HeaderAbsent
	}
	return nil
}
