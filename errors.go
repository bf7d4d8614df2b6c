package s3hive

import (
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/staging"
)

// The kinds of error, for errors.Is. An error of no kind means that a service or the machine failed,
// or that the context ended.
var (
	// ErrUsage is a wrong option or input name. It is found before anything is written.
	ErrUsage = fault.ErrUsage
	// ErrBadData is input that cannot be read or stored unchanged.
	ErrBadData = fault.ErrBadData
	// ErrConflict is a push that does not agree with the table in its current state.
	ErrConflict = fault.ErrConflict
)

// Error names the file and line at fault, and the way out. Find it with errors.As.
type Error = fault.Error

// CleanupError means that a failed push could not remove all that it had sent. Its field Location is the table's URL,
// and its field Err is the cause. It comes wrapped together with the error that ended the push.
type CleanupError = staging.CleanupError
