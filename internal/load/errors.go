package load

import (
	"fmt"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// maxTypeNameBytes limits the length of a nested type in a message.
const maxTypeNameBytes = 200

// MismatchError is the cause of the error for a value that does not fit the type that an option or the table gives
// its column.
type MismatchError struct {
	// Column is the dotted name of the column.
	Column string
	// Placeholder is the value if infer.IsPlaceholder accepts it and --null applies to its cell, and otherwise "".
	Placeholder string

	message string
}

func (e *MismatchError) Error() string { return e.message }

// newMismatchError sets the message of cause, in which description stands for the value, and wraps it with a hint.
// The result is a conflict if spec is inherited from the table, and otherwise bad data.
func newMismatchError(cause *MismatchError, description string, spec *infer.ParseSpec) *fault.Error {
	typeName := schema.TruncateUTF8(spec.Type.String(), maxTypeNameBytes)
	if !spec.Inherited {
		cause.message = fmt.Sprintf("column %q: %s does not fit %s unchanged", cause.Column, description, typeName)
		return fault.BadData("%w", cause).
			WithHint("remove the column's type from --type or the schema file, so that it is inferred from the values")
	}
	cause.message = fmt.Sprintf("column %q: %s does not fit the table's %s unchanged", cause.Column, description, typeName)
	if spec.Type.Kind.IsNested() {
		return fault.Conflict("%w", cause).WithHint("correct the value, or push to a new table")
	}
	return fault.Conflict("%w", cause).
		WithHint("--widen gives the column a type that holds it, and rewrites the table's files")
}

// newLocalTimeError returns the error for text, a local time that zone skips or repeats at a change of its offset.
func newLocalTimeError(columnName, text string, zone *time.Location) *fault.Error {
	return fault.BadData("column %q: %s is impossible or ambiguous in %s, whose UTC offset changed at that time",
		columnName, fault.Quote(text), zone).
		WithHint("write the time with its offset, or correct --timezone")
}

// newNewlineError returns the error for text, a value with a line break that would be written to a text table.
func newNewlineError(columnName string, text []byte) *fault.Error {
	return fault.BadData("column %q: %s has a line break, which no text table keeps",
		columnName, fault.Quote(string(text))).
		WithHint("keep it in a new table with --format parquet in place of csv, or replace it with --newlines space")
}

// NewTooManyColumnsError returns the error for a source with more than schema.MaxColumns leaf columns.
// line is 0 if no single row is the cause.
func NewTooManyColumnsError(sourceName string, line int64) error {
	return fault.BadData("there are more columns than the limit of %d", schema.MaxColumns).At(sourceName, line).
		WithHint("split the table, or keep a nested column as text with --type; " +
			"if the file is not that wide, give its --delimiter")
}

// NewRowTooLongError returns the error for a row that starts on line and is larger than MaxRowSize.
func NewRowTooLongError(sourceName string, line int64) error {
	return fault.BadData("the row is longer than the limit of %d MB", MaxRowSize>>20).At(sourceName, line).
		WithHint("shorten the row, which Athena cannot read either")
}
