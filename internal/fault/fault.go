// Package fault classifies errors into the kinds that determine the exit code, and formats values for their messages.
// Create an error with [Usage], [BadData], [Conflict] or [Service], and then call [Error.At] and [Error.WithHint].
// An error of no kind means that a service or the machine failed.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of error, for errors.Is.
var (
	ErrUsage    = errors.New("wrong usage")
	ErrBadData  = errors.New("bad data")
	ErrConflict = errors.New("conflict with the table")
)

// Error is an error with a kind, an optional location in the input, and an optional hint on how to resolve it.
type Error struct {
	Kind error  // ErrUsage, ErrBadData, ErrConflict, or nil if a service failed
	File string // the name of the input that caused the error, or ""
	Line int64  // the physical line where the row starts, or 0
	Err  error  // the cause
	Hint string // what the user should change; not part of the text that Error returns
}

// Error returns the message of the cause, prefixed with the file and the line if they are set.
func (e *Error) Error() string { return FormatLocation(e.File, e.Line) + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Is reports whether target is the error's kind.
func (e *Error) Is(target error) bool { return e.Kind != nil && target == e.Kind }

// At sets e.File and e.Line, and returns e.
func (e *Error) At(file string, line int64) *Error {
	e.File = file
	e.Line = line
	return e
}

// WithHint sets e.Hint to the result of fmt.Sprintf(format, args...), and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Usage returns an error of the kind [ErrUsage], for an invalid flag, argument or option.
// Its cause is fmt.Errorf(format, args...).
func Usage(format string, args ...any) *Error {
	return &Error{Kind: ErrUsage, Err: fmt.Errorf(format, args...)}
}

// BadData returns an error of the kind [ErrBadData], for input that cannot be read without changing it.
// Its cause is fmt.Errorf(format, args...).
func BadData(format string, args ...any) *Error {
	return &Error{Kind: ErrBadData, Err: fmt.Errorf(format, args...)}
}

// Conflict returns an error of the kind [ErrConflict], for a change that is incompatible with the current table.
// Its cause is fmt.Errorf(format, args...).
func Conflict(format string, args ...any) *Error {
	return &Error{Kind: ErrConflict, Err: fmt.Errorf(format, args...)}
}

// Service returns an error of no kind, for a failure of a service or the machine that needs a hint or a location.
// Its cause is fmt.Errorf(format, args...).
func Service(format string, args ...any) *Error {
	return &Error{Err: fmt.Errorf(format, args...)}
}

// Hint returns the outermost non-empty hint in the chain of err, or "" if there is none.
func Hint(err error) string {
	for {
		e, found := errors.AsType[*Error](err)
		if !found {
			return ""
		}
		if e.Hint != "" {
			return e.Hint
		}
		err = e.Err
	}
}
