package cli

import (
	"slices"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

// report is the result of schema, convert, ddl and push. Its JSON is a contract, which docs/output.md describes.
// That contract includes the order of the fields, and which empty lists are encoded as [] instead of being omitted.
type report struct {
	Table         string           `json:"table,omitempty"`
	Location      string           `json:"location,omitempty"`
	RowCount      int64            `json:"rows"`
	RejectedCount int              `json:"rejected,omitempty"`
	Columns       []convert.Column `json:"columns"`
	PartitionKeys []schema.Column  `json:"partition_keys,omitempty"`
	// This must stay embedded, so that its fields are keys of the same JSON object.
	changesReport
	Skipped  []s3hive.Skipped   `json:"skipped,omitempty"`
	Widened  []convert.Widening `json:"widened,omitempty"`
	DDL      []string           `json:"ddl,omitzero"`
	Warnings []string           `json:"warnings"`
}

// changesReport lists the files that a command wrote and deleted. It is also the whole result of remove.
type changesReport struct {
	Files           []s3hive.File `json:"files,omitzero"`
	Rewritten       []s3hive.File `json:"rewritten,omitempty"`
	Deleted         []string      `json:"deleted,omitempty"`
	DeletedRowCount int64         `json:"deleted_rows,omitempty"`
}

// newChangesReport returns the report of changes. Its Files is never nil.
func newChangesReport(changes s3hive.Changes) changesReport {
	return changesReport{
		Files:           append([]s3hive.File{}, changes.Files...),
		Rewritten:       changes.Rewritten,
		Deleted:         changes.Deleted,
		DeletedRowCount: changes.DeletedRows,
	}
}

// newInputReport returns a report with the row counts, columns and warnings of result. Its Warnings is never nil.
func newInputReport(result *convert.Result) report {
	return report{
		RowCount:      result.Rows,
		RejectedCount: len(result.Rejects),
		Columns:       result.Columns,
		Warnings:      append([]string{}, result.Warnings...),
	}
}

// newTableReport returns the input report of result together with its table and DDL.
// The partition keys are listed in PartitionKeys, and not in Columns.
func newTableReport(result *s3hive.DDLResult) report {
	r := newInputReport(result.Result)
	r.Table = result.Table.Name.String()
	r.Location = result.Table.Location
	r.DDL = append([]string{}, result.Statements...)
	r.PartitionKeys = result.Table.PartitionKeys
	isPartitionKey := func(column convert.Column) bool {
		return slices.ContainsFunc(r.PartitionKeys, func(key schema.Column) bool { return key.Name == column.Name })
	}
	r.Columns = slices.DeleteFunc(slices.Clone(r.Columns), isPartitionKey)
	return r
}

// formatDimensions returns the row count and the column count for a summary, such as "5 rows, 2 columns".
func (r report) formatDimensions() string {
	return formatCount(r.RowCount, "row") + ", " + formatCount(len(r.Columns), "column")
}
