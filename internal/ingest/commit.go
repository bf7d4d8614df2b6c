package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// commandRun is one run of a command that stages files and commits them.
type commandRun struct {
	destination Destination
	stager      *staging.Stager
	dryRun      bool

	// journal is nil in a dry run and for a table that tracks no sources. The run then reads and writes no intents.
	journal     *staging.Journal
	commandHash string
	// otherIntents are those that existed when the run started.
	otherIntents []staging.Intent
}

// startJournal reads the intents of other runs, and makes the stager record the uploads of this one.
// commandHash is the same for each run of one command.
func (r *commandRun) startJournal(ctx context.Context, commandHash string) error {
	if r.dryRun || !r.destination.Table.TracksSources() {
		return nil
	}
	intents, err := staging.ListIntents(ctx, r.destination.Store)
	if err != nil {
		return err
	}
	r.otherIntents = intents
	r.commandHash = commandHash
	r.journal = staging.NewJournal(r.destination.Store, r.destination.RunID, commandHash)
	r.stager.SetJournal(r.journal)
	return nil
}

// isRerun reports whether an earlier run of the same command did not end.
func (r *commandRun) isRerun() bool {
	return slices.ContainsFunc(r.otherIntents, func(intent staging.Intent) bool { return intent.CommandHash == r.commandHash })
}

// applyChange commits the change of planner, and then cleans up after this run and killed ones. A failure of the
// catalog is returned as the error, although the commit stands.
func applyChange[Details any](
	ctx context.Context,
	run *commandRun,
	planner table.Planner[Details],
) (table.Outcome[Details], error) {
	outcome, applyErr := table.Apply(ctx, run.destination.Table, planner, run.dryRun)
	if errors.Is(applyErr, table.ErrCommitPending) {
		return outcome, applyErr // The run that recovers the commit needs its uploads.
	}
	store := run.destination.Store
	cleanupErr := run.releaseUploads(ctx, outcome.Result)
	switch {
	case applyErr != nil && cleanupErr != nil:
		return outcome, staging.JoinCleanupError(applyErr, store, cleanupErr)
	case applyErr != nil:
		return outcome, applyErr
	}
	for _, recovered := range outcome.RecoveredCommits {
		outcome.Warnings = append(
			outcome.Warnings,
			fmt.Sprintf("finished commit %d, which another run had left open", recovered.CommitID),
		)
	}
	if cleanupErr != nil {
		outcome.Warnings = append(outcome.Warnings, (&staging.CleanupError{Location: store.URL(), Err: cleanupErr}).Error())
	}
	outcome.Warnings = append(outcome.Warnings, run.deleteStaleIntents(ctx, outcome.Result)...)
	return outcome, outcome.CatalogError
}

// releaseUploads aborts the uploads that result did not publish, and deletes the run's intent. If the catalog failed,
// the intent stays, so that the next run of the command recognizes itself as a rerun.
func (r *commandRun) releaseUploads(ctx context.Context, result table.Result) error {
	if err := r.stager.Release(ctx, listDataFileKeys(result.Change.AddFiles)); err != nil {
		return err
	}
	if r.journal == nil || result.CatalogError != nil {
		return nil
	}
	return r.journal.DeleteIntent(ctx)
}

// deleteStaleIntents cleans up after earlier runs of the command and after expired ones, and returns warnings.
func (r *commandRun) deleteStaleIntents(ctx context.Context, result table.Result) []string {
	if r.journal == nil {
		return nil
	}
	// While the catalog fails, one intent of the command must remain.
	if result.CatalogError != nil && !r.journal.HasIntent() {
		return nil
	}
	var warnings []string
	remainingCount, err := staging.DeleteStaleIntents(ctx, r.destination.Store, r.otherIntents, r.commandHash)
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("could not clean up after an earlier run: %v", err))
	}
	return append(warnings, warnOfOtherRuns(remainingCount)...)
}

// warnOfOtherRuns returns one warning if runCount is positive, and otherwise none.
func warnOfOtherRuns(runCount int) []string {
	if runCount == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d other run(s) may still be in progress, or were killed; s3hive status lists them", runCount)}
}

// suggestNoLedger adds --no-ledger to the hint of err if the store denied access.
func suggestNoLedger(err error) error {
	if errors.Is(err, upload.ErrDenied) {
		return fault.Service("%w", err).WithHint("%s; a role that may only write can use --no-ledger", fault.Hint(err))
	}
	return err
}
