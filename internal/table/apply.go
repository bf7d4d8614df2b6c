package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// maxUploadAttempts ends a run whose uploads another program keeps aborting.
const maxUploadAttempts = 5

// Planner decides what a command changes. Details is what it reports beside the change, such as the skipped sources.
type Planner[Details any] interface {
	// PlanChange returns the change that base calls for, with its files staged. It is called again whenever another
	// run commits first, so it should cache those files.
	PlanChange(ctx context.Context, base Snapshot) (Change, Details, error)

	// DiscardStagedFiles clears that cache. It is called after an upload was lost.
	DiscardStagedFiles()
}

// Outcome is what Apply did.
type Outcome[Details any] struct {
	Result
	// Details are those of the plan that was committed.
	Details Details
	// RecoveredCommits are the pending commits of other runs that Apply finished first.
	RecoveredCommits []Result
}

// Apply plans a change against the latest snapshot of target and commits it, and plans again until no other run has
// committed in between. With dryRun it writes nothing, and returns the result that the commit would have.
//
// Afterwards the caller aborts the uploads that are not in the result's Change, unless the error is ErrCommitPending.
func Apply[Details any](ctx context.Context, target Table, planner Planner[Details], dryRun bool) (Outcome[Details], error) {
	var outcome Outcome[Details]
	var backoff Backoff
	for lostUploadCount := 0; lostUploadCount < maxUploadAttempts; {
		base, recovered, err := loadBase(ctx, target, dryRun)
		if err != nil {
			return Outcome[Details]{}, err
		}
		outcome.RecoveredCommits = append(outcome.RecoveredCommits, recovered...)

		outcome.Result, outcome.Details, err = planAndCommit(ctx, target, base, planner, dryRun)
		switch {
		case err == nil:
			return outcome, nil
		case errors.Is(err, ErrCommitPending):
			return Outcome[Details]{}, err
		case errors.Is(err, upload.ErrUploadGone):
			lostUploadCount++
			planner.DiscardStagedFiles()
		case errors.Is(err, ErrStaleSnapshot):
			if err := backoff.WaitForRetry(ctx, fmt.Sprint("commit ", base.GetState().CommitID+1)); err != nil {
				return Outcome[Details]{}, err
			}
		default:
			return Outcome[Details]{}, err
		}
	}
	return Outcome[Details]{}, fault.Service("the uploads were lost %d times before they could be completed", maxUploadAttempts).
		WithHint("check for a lifecycle rule or a program that aborts multipart uploads")
}

// planAndCommit makes one attempt of Apply.
func planAndCommit[Details any](
	ctx context.Context,
	target Table,
	base Snapshot,
	planner Planner[Details],
	dryRun bool,
) (Result, Details, error) {
	change, details, planErr := planner.PlanChange(ctx, base)
	if errors.Is(planErr, upload.ErrUploadGone) {
		return Result{}, details, planErr
	}
	// The plan may have read part of the next commit. Commit detects that for a change, but an error or the conclusion
	// that there is nothing to do needs a check of its own.
	if planErr != nil || change.IsEmpty() {
		checkErr := base.CheckLatest(ctx)
		if errors.Is(checkErr, ErrStaleSnapshot) {
			return Result{}, details, checkErr
		}
		if err := cmp.Or(planErr, checkErr); err != nil {
			return Result{}, details, err
		}
	}
	if dryRun {
		result, err := base.PreviewChange(ctx, change)
		return result, details, err
	}
	result, err := target.Commit(ctx, base, change)
	return result, details, err
}

// loadBase returns a snapshot after which no commit is pending. A dry run cannot recover a pending commit,
// so one is a conflict there.
func loadBase(ctx context.Context, target Table, dryRun bool) (base Snapshot, recovered []Result, err error) {
	if !dryRun {
		return RecoverCommits(ctx, target)
	}
	base, err = target.LoadSnapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	if state := base.GetState(); state.PendingCommitID != 0 {
		return nil, nil, fault.Conflict("commit %d of table %s is open, so a dry run cannot determine what would change",
			state.PendingCommitID, state.Name).WithHint("run s3hive repair first")
	}
	return base, nil, nil
}

// RecoverCommits completes or aborts each pending commit of target. It returns the snapshot after them, and their results.
func RecoverCommits(ctx context.Context, target Table) (latest Snapshot, recovered []Result, err error) {
	var backoff Backoff
	for {
		snapshot, err := target.LoadSnapshot(ctx)
		if err != nil {
			return nil, nil, err
		}
		pendingID := snapshot.GetState().PendingCommitID
		if pendingID == 0 {
			return snapshot, recovered, nil
		}
		result, err := target.RecoverCommit(ctx, snapshot)
		if err != nil {
			return nil, nil, fmt.Errorf("finish commit %d of an earlier run: %w", pendingID, err)
		}
		recovered = append(recovered, result)
		// A second pending commit means that other runs are active, and they finish their own commits.
		if len(recovered) > 1 {
			if err := backoff.WaitForRetry(ctx, fmt.Sprint("commit ", pendingID)); err != nil {
				return nil, nil, err
			}
		}
	}
}
