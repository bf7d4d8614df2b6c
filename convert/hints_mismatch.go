package convert

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

// rewriteHint is for a value in a table's own file, to which the read options of the command do not apply.
const rewriteHint = "the value is in the table already, where this command's flags do not apply; " +
	"push all of the table's inputs to a new table"

// isRewrite reports whether the input is a data file of the table for which it is converted.
func (in *Input) isRewrite() bool { return in.sources[0].Table != nil && in.options.Target != nil }

// refineMismatchHint modifies the hint of err if that reports a value that does not fit its column's type.
// It adapts the hint to the options and the other rows, which the loader does not know, and may read all rows.
func (in *Input) refineMismatchHint(ctx context.Context, err error) {
	mismatch, isMismatch := errors.AsType[*load.MismatchError](err)
	faultErr, hasHint := errors.AsType[*fault.Error](err)
	if !isMismatch || !hasHint {
		return
	}
	if in.isRewrite() {
		faultErr.Hint = rewriteHint
		return
	}
	if in.sources[0].HasTypedRows() && errors.Is(err, fault.ErrBadData) {
		faultErr.Hint = "correct the value, or give the column another type in the field's tag or the options"
		return
	}
	if errors.Is(err, fault.ErrConflict) && in.options.Target.Evolve == evolveNever {
		faultErr.Hint = "without --evolve never, " + faultErr.Hint
	}
	if mismatch.Placeholder == "" {
		return
	}
	if hint := in.buildNullHintForMismatch(ctx, mismatch); hint != "" {
		faultErr.Hint += "; or " + hint
	}
}
