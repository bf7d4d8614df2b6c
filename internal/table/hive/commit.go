package hive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// Commit claims the commit ID after base, and then finishes that commit.
func (t *Table) Commit(ctx context.Context, base table.Snapshot, change table.Change) (table.Result, error) {
	s := base.(*snapshot)
	if change.IsEmpty() {
		return table.Result{After: s.metadata.toMetadata(), CatalogError: t.registerTable(ctx, s.head)}, nil
	}
	commit, err := s.prepareCommit(ctx, change)
	if err != nil {
		return table.Result{}, err
	}
	commitVersion, err := t.claimCommit(ctx, commit)
	if err != nil {
		return table.Result{}, err
	}

	// Readers may see part of the commit until it is finished, so an interrupt does not stop it at once.
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	var catalogErr error
	err = s.finishCommit(ctx, commit, commitVersion, func(head storedHead) { catalogErr = t.registerTable(ctx, head) })
	if err != nil {
		return table.Result{}, pendingCommitError{
			fault.Service("commit %d is not finished: %w", commit.ID, err).
				WithHint("run the same command again, or s3hive repair"),
		}
	}
	if commit.Status == statusAborted {
		return table.Result{}, fmt.Errorf("commit %d was aborted: %w", commit.ID, upload.ErrUploadGone)
	}
	result := s.newResult(commit, change)
	result.CatalogError = catalogErr
	return result, nil
}

// RecoverCommit implements table.Table. It registers nothing, because the commit's run may have used another catalog.
func (t *Table) RecoverCommit(ctx context.Context, base table.Snapshot) (table.Result, error) {
	s := base.(*snapshot)
	if err := s.finishCommit(ctx, s.pendingCommit, s.pendingVersion, func(storedHead) {}); err != nil {
		return table.Result{}, err
	}
	return s.pendingCommit.toResult(t.config.Location), nil
}

// claimCommit writes commit under its ID if no other run has, and returns the version of that object.
// Otherwise it returns table.ErrStaleSnapshot.
func (t *Table) claimCommit(ctx context.Context, commit *storedCommit) (upload.Version, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	commit.Time = time.Now().UTC()
	version, writeErr := jsonstore.CompareAndSwap(ctx, t.config.Store, getCommitKey(commit.ID), "", commit)
	if writeErr == nil {
		return version, nil
	}

	// The write may have succeeded although its response was lost.
	stored, version, err := t.readCommit(ctx, commit.ID)
	switch {
	case err != nil:
		return "", pendingCommitError{err}
	case stored != nil && stored.RunID == commit.RunID:
		commit.Status = stored.Status
		return version, nil
	case errors.Is(writeErr, upload.ErrPrecondition):
		return "", table.ErrStaleSnapshot
	}
	return "", writeErr
}

// pendingCommitError makes an error match table.ErrCommitPending, and keeps its text.
type pendingCommitError struct{ error }

func (e pendingCommitError) Unwrap() []error { return []error{e.error, table.ErrCommitPending} }
