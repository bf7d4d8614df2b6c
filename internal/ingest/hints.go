package ingest

import (
	"errors"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// addEvolveHint extends the hint of a conflict with the schema that an overwrite keeps under --evolve never.
func addEvolveHint(err error) {
	conflict, ok := errors.AsType[*fault.Error](err)
	if ok && errors.Is(err, fault.ErrConflict) && !strings.Contains(conflict.Hint, "--evolve always") {
		conflict.Hint += "; or replace the table's columns with --evolve always"
	}
}

// addNoLedgerHint extends the hint of an error that suggests a flag which --no-ledger excludes.
func addNoLedgerHint(err error) {
	conflict, ok := errors.AsType[*fault.Error](err)
	if ok && (strings.Contains(conflict.Hint, "--widen") || strings.Contains(conflict.Hint, "--mode")) {
		conflict.Hint += "; --no-ledger excludes --widen and --mode, so in place of those push the table's files and the input together to a new --table"
	}
}
