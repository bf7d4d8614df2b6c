package hive

import (
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

// finishCommit applies or rolls back the claimed commit after the snapshot, sets commit.Status, and advances the head.
// Any run may repeat any step, however late. register is called with the new head once the new files are visible,
// and before any old file is deleted.
func (s *snapshot) finishCommit(
	ctx context.Context,
	commit *storedCommit,
	commitVersion upload.Version,
	register func(storedHead),
) error {
	t := s.table
	if commit.Status == "" {
		if err := t.publishFilesAndSetStatus(ctx, commit, commitVersion); err != nil {
			return err
		}
	}
	head := storedHead{Format: jsonstore.Format, LedgerID: commit.LedgerID, CommitID: commit.ID, Metadata: s.head.Metadata}
	if commit.Status == statusCommitted {
		head.Metadata = &commit.After
		if err := t.writeShards(ctx, commit); err != nil {
			return err
		}
		register(head)
		if err := t.deleteReplacedFiles(ctx, commit); err != nil {
			return err
		}
	} else if err := staging.RollBackFiles(ctx, t.config.Store, commit.PublishFiles); err != nil {
		return err
	}
	_, err := jsonstore.CompareAndSwap(ctx, t.config.Store, headKey, s.headVersion, head)
	if errors.Is(err, upload.ErrPrecondition) {
		return nil // Another run has advanced the head.
	}
	return err
}

// publishFilesAndSetStatus completes the uploads of commit, and stores whether all of them succeeded as its status.
// If another run has stored a status first, commit gets that one.
func (t *Table) publishFilesAndSetStatus(ctx context.Context, commit *storedCommit, commitVersion upload.Version) error {
	store := t.config.Store
	decided := *commit
	err := staging.PublishFiles(ctx, store, commit.PublishFiles)
	switch {
	case err == nil:
		decided.Status = statusCommitted
	case errors.Is(err, upload.ErrUploadGone):
		decided.Status = statusAborted
	default:
		return err
	}

	// The status permits the deletion of old files, so the new ones must be durable before it is written.
	syncer, canSync := store.(upload.Syncer)
	if canSync && decided.Status == statusCommitted && len(commit.DeleteKeys) > 0 {
		err := parallel.ForEach(commit.PublishFiles, func(file upload.Staged) error { return syncer.Sync(ctx, file.Key) })
		if err != nil {
			return t.loadCommitStatus(ctx, commit, err) // A later commit may have deleted the files.
		}
	}
	if _, err := jsonstore.CompareAndSwap(ctx, store, getCommitKey(commit.ID), commitVersion, decided); err != nil {
		return t.loadCommitStatus(ctx, commit, err)
	}
	commit.Status = decided.Status
	return nil
}

// loadCommitStatus copies the status that another run stored into commit.Status. If none is stored, it returns writeErr.
func (t *Table) loadCommitStatus(ctx context.Context, commit *storedCommit, writeErr error) error {
	stored, _, err := t.readCommit(ctx, commit.ID)
	if err != nil || stored == nil || stored.Status == "" {
		return fmt.Errorf("set the commit's status: %w", writeErr)
	}
	commit.Status = stored.Status
	return nil
}

// deleteReplacedFiles writes the markers of commit, and then deletes the files that it removes.
func (t *Table) deleteReplacedFiles(ctx context.Context, commit *storedCommit) error {
	err := parallel.ForEach(commit.MarkerKeys, func(key string) error {
		_, err := t.config.Store.Put(ctx, key, nil, upload.Condition{})
		return err
	})
	if err != nil || len(commit.DeleteKeys) == 0 {
		return err
	}
	return t.config.Store.Delete(ctx, commit.DeleteKeys...)
}
