package writer

import (
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
)

// UnsupportedValueError wraps the error for a value that the output cannot represent.
// If the schema is not final, the value may become valid with the final column types.
type UnsupportedValueError struct{ error }

// Unwrap returns the wrapped error.
func (e UnsupportedValueError) Unwrap() error { return e.error }

// WrapTempFileError adds context and a hint about disk space to err, an I/O error of a temporary file.
// It returns nil if err is nil.
func WrapTempFileError(err error) error {
	if err == nil {
		return nil
	}
	wrapped := &fault.Error{Err: fmt.Errorf("temp file: %w", err)}
	return wrapped.WithHint(
		"free some space, or use another disk: convert writes temp files in its output directory, and other commands take --temp-dir")
}
