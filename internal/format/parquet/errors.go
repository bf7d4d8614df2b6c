package parquet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// The errors for a stored value that the type of its leaf cannot represent. wrapValueError adds a hint to each.
var (
	errYearOutOfRange   = errors.New("a value is outside the years 1 to 9999, which engines support")
	errSubMicrosecond   = errors.New("a timestamp is finer than a microsecond")
	errInvalidUTF8      = errors.New("a string is not UTF-8")
	errNotATime         = errors.New("a duration is NumPy's NaT, stored as a value and not as NULL")
	errPartialDay       = errors.New("a date64 value has a time of day")
	errUnknownFrequency = errors.New("its pandas periods have an unsupported frequency")
)

// recoverAsBadData replaces *err, or a panic that corrupt bytes cause in parquet-go, with a bad data error that
// reports the file fileName as corrupt. It does not change nil, a read error, a [fault.Error] or a context error.
// It must be deferred directly, because it calls recover.
func recoverAsBadData(fileName string, err *error) {
	if panicValue := recover(); panicValue != nil {
		*err = fmt.Errorf("%v", panicValue)
	}
	_, isReadError := errors.AsType[*content.ReadError](*err)
	_, isClassified := errors.AsType[*fault.Error](*err)
	isContextError := errors.Is(*err, context.Canceled) || errors.Is(*err, context.DeadlineExceeded)
	if *err == nil || isReadError || isClassified || isContextError {
		return
	}
	*err = fault.BadData("the Parquet file is corrupt or truncated: %s", fault.Printable((*err).Error())).
		At(fileName, 0).
		WithHint("fetch or write it again; if it is not Parquet, give --input-format")
}

// newColumnError returns the bad data error for a column whose Parquet type cannot be mapped, because of cause.
func newColumnError(columnName string, cause error) *fault.Error {
	return fault.BadData("column %s cannot be read: %w", fault.Quote(columnName), cause)
}

// wrapValueError returns a bad data error with a hint if err reports a value that the type of the leaf at leafIndex
// cannot represent. firstLine is the line of the first row that was being read. Any other err is returned unchanged.
func (r *Reader) wrapValueError(err error, leafIndex int, firstLine int64) error {
	leaf := &r.leaves[leafIndex]
	isCause := func(cause error) bool { return errors.Is(err, cause) }
	var hint string
	switch {
	case isCause(errSubMicrosecond):
		hint = fmt.Sprintf("%s keeps every digit as text; %s truncates the extra digits",
			r.formatTypeFlag(leafIndex, schema.String), r.formatTypeFlag(leafIndex, schema.Timestamp))
	case isCause(errInvalidUTF8):
		hint = r.formatTypeFlag(leafIndex, schema.Binary) + " keeps the bytes"
	case !slices.ContainsFunc([]error{errYearOutOfRange, errUnknownFrequency, errPartialDay, errNotATime}, isCause):
		return err
	case leaf.storedUnit != "":
		hint = r.formatTypeFlag(leafIndex, schema.BigInt) + " keeps the stored integers"
	case isCause(errNotATime):
		hint = "write the file again with has_nulls=True"
	default:
		hint = r.formatTypeFlag(leafIndex, schema.String) + " keeps the values as text"
	}
	return fault.BadData("column %s, in this row or a later one: %w", fault.Quote(leaf.columnName), err).
		At(r.name, firstLine).
		WithHint("%s", hint)
}

// formatTypeFlag returns the --type flag that changes the leaf at leafIndex to kind, and keeps the types of the other
// leaves of its column.
func (r *Reader) formatTypeFlag(leafIndex int, kind schema.Kind) string {
	columnIndex := r.batchLeaves[leafIndex].ColumnIndex
	index := r.getFirstLeafIndex(columnIndex) - 1
	columnType := replaceLeafTypes(r.layout.Types[columnIndex], func(t schema.Type) schema.Type {
		index++
		if index == leafIndex {
			return schema.Type{Kind: kind}
		}
		return t
	})
	return load.FormatTypeFlag(schema.CleanNames(r.layout.Header)[columnIndex], columnType)
}
