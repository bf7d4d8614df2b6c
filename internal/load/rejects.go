package load

import (
	"cmp"
	"errors"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
)

// Reject is an invalid row that was skipped.
type Reject struct {
	Err *fault.Error
	Raw []byte // The row's source text.
}

// rowError is the error for one cell in a row of the current block.
type rowError struct {
	row int
	err *fault.Error
}

// RejectRow appends an invalid row to l.Rejects, with err located at line and a copy of its source text raw. It returns nil
// if the reader may continue, and an error if the row exceeds Plan.MaxRejects or err is a conflict with the table.
func (l *Loader) RejectRow(err *fault.Error, line int64, raw []byte) error {
	err = err.At(l.sourceName, line)
	if l.plan.MaxRejects == 0 || errors.Is(err, fault.ErrConflict) {
		return AddRejectsHint(err)
	}
	l.Rejects = append(l.Rejects, Reject{err, slices.Clone(raw)})
	if len(l.Rejects) > l.plan.MaxRejects {
		return newTooManyRejectsError(err, l.plan.MaxRejects)
	}
	return nil
}

// AddRejectsHint appends --rejects to the hint of err, the error of an invalid row, and returns err. The caller must have
// checked that the flag was not given, and that the reader can continue after the row. The hint of a conflict is left
// unchanged, because conflicting rows are never skipped.
func AddRejectsHint(err *fault.Error) *fault.Error {
	if errors.Is(err, fault.ErrConflict) {
		return err
	}
	return err.WithHint("%s; or write invalid rows to a file with --rejects FILE", err.Hint)
}

// newTooManyRejectsError wraps last, the error of the first invalid row beyond maxRejects.
func newTooManyRejectsError(last *fault.Error, maxRejects int) error {
	return fault.BadData("%w; the input has more than %d invalid rows", last.Err, maxRejects).At(last.File, last.Line).
		WithHint("%s; or raise --max-rejects", last.Hint)
}

// rejectInvalidRows calls RejectRow with the first error of each row in l.rowErrors, in row order, and returns a view
// of block without those rows.
func (l *Loader) rejectInvalidRows(block Block) (Block, error) {
	slices.SortStableFunc(l.rowErrors, func(a, b rowError) int { return cmp.Compare(a.row, b.row) })
	pending := slices.CompactFunc(l.rowErrors, func(a, b rowError) bool { return a.row == b.row })
	validRows := &filteredBlock{source: block}
	for row := range block.GetRowCount() {
		if len(pending) == 0 || pending[0].row != row {
			validRows.rows = append(validRows.rows, row)
			continue
		}
		if err := l.RejectRow(pending[0].err, block.GetLine(row), block.GetRawRow(row)); err != nil {
			return nil, err
		}
		pending = pending[1:]
	}
	return validRows, nil
}

// fieldState is the state of a field before a block. Shallow copies suffice, because the slices in the statistics and
// in the vector are only appended to.
type fieldState struct {
	field      Field
	statistics infer.TypeStatistics
	vector     column.Vector
}

// saveFields stores the state of all fields, so that restoreFields can undo the conversion of a block with invalid rows.
func (l *Loader) saveFields() {
	l.savedState = slices.Grow(l.savedState[:0], len(l.fields))
	for i := range l.fields {
		field := &l.fields[i]
		l.savedState = append(l.savedState, fieldState{*field, field.node.TypeStatistics, *field.vector})
	}
}

// restoreFields resets the statistics, the vector and the spec of each field to what saveFields stored.
func (l *Loader) restoreFields() {
	for i := range l.savedState {
		field := &l.fields[i]
		saved := &l.savedState[i]
		field.node.TypeStatistics = saved.statistics
		*field.vector = saved.vector
		field.spec = saved.field.spec
		field.formats = saved.field.formats
	}
}
