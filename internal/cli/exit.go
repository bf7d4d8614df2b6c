package cli

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive"
)

// These are the exit codes, which docs/output.md lists.
const (
	exitSuccess     = 0
	exitFailure     = 1
	exitUsage       = 2
	exitBadData     = 3
	exitConflict    = 4
	exitInterrupted = 130
)

// getExitCode returns the exit code for err, which may be nil. A cancellation takes precedence over the kind of err.
func getExitCode(err error) int {
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, s3hive.ErrUsage):
		return exitUsage
	case errors.Is(err, s3hive.ErrBadData):
		return exitBadData
	case errors.Is(err, s3hive.ErrConflict):
		return exitConflict
	}
	return exitFailure
}
