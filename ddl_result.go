package s3hive

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

// DDLResult is a table and the SQL that declares it.
type DDLResult struct {
	*convert.Result
	Table schema.Table
	// Statements have no final semicolon; ddl.Script joins them for a SQL shell.
	Statements []string
	// DefaultLocation says that nothing gave a location, so the table is under ./warehouse.
	DefaultLocation bool
}

// newDDLResult returns the result with a copy of conversion, to which it adds the warnings of the dialect.
func (h *tableHandle) newDDLResult(conversion *convert.Result, definition schema.Table, statements []string) DDLResult {
	result := *conversion
	result.Warnings = slices.Concat(conversion.Warnings, listRoundingWarnings(conversion, h.ddlOptions.Dialect))
	return DDLResult{Result: &result, Table: definition, Statements: statements, DefaultLocation: h.isDefaultLocation}
}

// listRoundingWarnings returns a warning for each timestamp column that the dialect's engine may round.
// The default dialect is included, because its statements are also for Athena.
func listRoundingWarnings(conversion *convert.Result, dialect ddl.Dialect) []string {
	const athenaEffect = "Athena rounds them to milliseconds"
	const trinoCondition = "unless hive.timestamp-precision is MICROSECONDS"
	var effect string
	switch dialect {
	case "":
		effect = athenaEffect + ", and so does Trino " + trinoCondition
	case ddl.Athena:
		effect = athenaEffect
	case ddl.Trino:
		effect = "Trino rounds them to milliseconds " + trinoCondition
	default:
		return nil
	}
	var warnings []string
	for _, name := range conversion.SubmillisecondColumns {
		warnings = append(
			warnings,
			fmt.Sprintf("column %q has timestamps finer than a millisecond; the files keep them, but %s", name, effect),
		)
	}
	return warnings
}

// formatRetypeWarning says how to follow the hint of a type warning once the table has the column as a string.
func formatRetypeWarning(definition schema.Table) string {
	const warning = "the table keeps its column types in later pushes; to change one with a flag, push all of the table's inputs "
	if len(definition.PartitionKeys) > 0 {
		return warning + "to a new table" // with --partition, an overwrite keeps the types too
	}
	return warning + "again with that flag and --mode overwrite --evolve always" // a flag such as --skip-rows changes the names too
}
