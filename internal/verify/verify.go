// Package verify compares the aggregates that an engine computes over pushed files with the checksums of their
// conversion. Start at [CompareTable].
package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/schema"
)

// Expectation is the expected content of some of a table's data files. It is convertible from ingest.Checksums.
type Expectation struct {
	RowCount int64
	// FileRowCounts has the row count of each data file to check, by URL.
	FileRowCounts map[string]int64
	// Columns has the checksums of each column and partition key, by name. A column without an entry has only NULLs.
	Columns map[string]convert.Tally
	// UncheckedSourceCount is the number of the push's sources whose rows are not in those files.
	UncheckedSourceCount int
}

// Report is the result of [CompareTable].
type Report struct {
	// Mismatches has at most one entry for each column.
	Mismatches []Mismatch
	// BytesScanned is the total that the engine reported for all statements.
	BytesScanned int64
	// Unchecked has a one-line description of each thing that the comparison omitted.
	Unchecked []string
}

// Mismatch is one difference between the engine's table and the [Expectation]. It is convertible to s3hive.Mismatch.
type Mismatch struct {
	Column string // "" for the table as a whole
	Reason string
}

// wholeTable is the column name of a check or a mismatch that applies to the table as a whole.
const wholeTable = ""

// CompareTable queries the column types of the table definition, and the row count, NULL counts and checksums of
// the files in expected. Differences, including columns that queryEngine cannot read, are in the report.
// It returns an error if the connection fails, if the engine cannot count the rows, or if a result is malformed.
func CompareTable(
	ctx context.Context, queryEngine engine.Engine, definition schema.Table, expected Expectation,
) (Report, error) {
	v := &verifier{engine: &meteredEngine{Engine: queryEngine}, sql: ddl.Verification{Table: definition}}
	if expected.UncheckedSourceCount > 0 {
		v.addUnchecked("%d source(s) that this push did not write", expected.UncheckedSourceCount)
	}
	if err := v.detectEngine(ctx); err != nil {
		return Report{}, err
	}
	if err := v.checkTableExists(ctx); err != nil {
		return Report{}, err
	}
	columns := slices.Concat(definition.Columns, definition.PartitionKeys)
	if err := v.checkColumnTypes(ctx, columns); err != nil {
		return Report{}, err
	}
	v.fileFilters = v.sql.FormatFileFilters(slices.Sorted(maps.Keys(expected.FileRowCounts)))
	if err := v.runAggregateChecks(ctx, v.buildAggregateChecks(columns, expected)); err != nil {
		return Report{}, err
	}
	v.report.BytesScanned = v.engine.bytesScanned
	return v.report, nil
}

// meteredEngine sums the bytes that the statements of an engine scan, including statements that fail.
// It is not safe for concurrent use.
type meteredEngine struct {
	engine.Engine
	bytesScanned int64
}

// Query implements [engine.Engine].
func (e *meteredEngine) Query(ctx context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	stats, err := e.Engine.Query(ctx, statement, receiver)
	e.bytesScanned += stats.BytesScanned
	return stats, err
}

// verifier is the state of one call of [CompareTable].
type verifier struct {
	engine *meteredEngine
	sql    ddl.Verification
	// fileFilters are WHERE conditions that together select the expected files.
	fileFilters []string
	// hasMillisecondPrecision is true if the engine rounds or truncates timestamps to milliseconds.
	hasMillisecondPrecision bool
	report                  Report
}

// detectEngine sets the SQL dialect, and the timestamp precision if the dialect implies it.
func (v *verifier) detectEngine(ctx context.Context) error {
	dialect, err := engine.DetectDialect(ctx, v.engine)
	if err != nil {
		return err
	}
	v.sql.Dialect = dialect
	v.hasMillisecondPrecision = dialect == ddl.Athena
	return nil
}

// checkTableExists returns the engine's error if it cannot select from the table.
// On Spark it first invalidates the cached file listing, which may lack the pushed files.
func (v *verifier) checkTableExists(ctx context.Context) error {
	if v.sql.Dialect == ddl.Spark {
		if _, err := v.engine.Query(ctx, v.sql.FormatRefresh(), nil); err != nil {
			return err
		}
	}
	_, err := v.runQuery(ctx, v.sql.FormatSchemaQuery(nil))
	return err
}

// runQuery runs statement and returns its whole result.
func (v *verifier) runQuery(ctx context.Context, statement string) (*engine.Result, error) {
	result := new(engine.Result)
	if _, err := v.engine.Query(ctx, statement, result); err != nil {
		return nil, err
	}
	return result, nil
}

// addUnchecked appends the formatted line to Report.Unchecked, unless that already contains it.
func (v *verifier) addUnchecked(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if !slices.Contains(v.report.Unchecked, line) {
		v.report.Unchecked = append(v.report.Unchecked, line)
	}
}

// hasMismatch reports whether the report has a mismatch for columnName, which may be wholeTable.
func (v *verifier) hasMismatch(columnName string) bool {
	return slices.ContainsFunc(v.report.Mismatches, func(m Mismatch) bool { return m.Column == columnName })
}

// addMismatch reports a mismatch for columnName with the formatted reason, unless the column already has one.
// It does nothing after a row count mismatch, which would make every column differ.
func (v *verifier) addMismatch(columnName, format string, args ...any) {
	if v.hasMismatch(columnName) || v.hasMismatch(wholeTable) {
		return
	}
	mismatch := Mismatch{Column: columnName, Reason: fmt.Sprintf(format, args...)}
	v.report.Mismatches = append(v.report.Mismatches, mismatch)
}
