package hive

import (
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

var errAppendOnly = errors.New("a table without a ledger accepts only new files")

// NoLedgerTable is a Hive table to which files are appended without a record. It reads the metadata where it is
// permitted to, from the ledger too, and writes only data files.
type NoLedgerTable struct {
	ledgerTable *Table
}

// NewWithoutLedger returns a handle on the table that config describes. It does no I/O.
func NewWithoutLedger(config Config) *NoLedgerTable { return &NoLedgerTable{New(config)} }

// TracksSources returns false.
func (*NoLedgerTable) TracksSources() bool { return false }

// LoadSnapshot treats a ledger that it is not permitted to read as an empty one.
func (t *NoLedgerTable) LoadSnapshot(ctx context.Context) (table.Snapshot, error) {
	head, headVersion, err := t.ledgerTable.readHead(ctx)
	if err != nil && !errors.Is(err, upload.ErrDenied) {
		return nil, err
	}
	return &noLedgerSnapshot{snapshot: t.ledgerTable.newSnapshot(head, headVersion)}, nil
}

// LoadCommit returns nil, since no commit is recorded.
func (*NoLedgerTable) LoadCommit(context.Context, int64) (*table.Result, error) { return nil, nil }

// RecoverCommit returns an error, since no snapshot of this table has a pending commit.
func (*NoLedgerTable) RecoverCommit(context.Context, table.Snapshot) (table.Result, error) {
	return table.Result{}, errAppendOnly
}

// Commit publishes the files and registers the table. A rerun could not tell that the files exist, so after any failure,
// also one of the catalog, it deletes them.
func (t *NoLedgerTable) Commit(ctx context.Context, base table.Snapshot, change table.Change) (table.Result, error) {
	s := base.(*noLedgerSnapshot)
	if change.IsEmpty() {
		return s.PreviewChange(ctx, change)
	}
	commit, err := s.buildAppend(change)
	if err != nil {
		return table.Result{}, err
	}
	commitErr := t.publishAndRegister(ctx, commit)
	if commitErr == nil {
		return s.newAppendResult(commit, change), nil
	}

	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	store := t.ledgerTable.config.Store
	if err := staging.RollBackFiles(ctx, store, commit.PublishFiles); err != nil {
		return table.Result{}, pendingCommitError{staging.JoinCleanupError(commitErr, store, err)}
	}
	return table.Result{}, commitErr
}

func (t *NoLedgerTable) publishAndRegister(ctx context.Context, commit *storedCommit) error {
	config := t.ledgerTable.config
	if err := staging.PublishFiles(ctx, config.Store, commit.PublishFiles); err != nil || config.Catalog == nil {
		return err
	}
	return config.Catalog.Register(ctx, commit.After.toRegistration())
}

// noLedgerSnapshot is a snapshot that has no source records and is never stale.
type noLedgerSnapshot struct {
	*snapshot
	warnings []string
}

// LoadMetadata returns nil, and adds a warning to the result, if it cannot read the table's schema.
func (s *noLedgerSnapshot) LoadMetadata(ctx context.Context, origin table.MetadataOrigin) (*table.Metadata, error) {
	metadata, err := s.snapshot.LoadMetadata(ctx, origin)
	if errors.Is(err, upload.ErrDenied) || errors.Is(err, table.ErrUnknownSchema) {
		s.warnings = []string{fmt.Sprintf(
			"the types of any files in %s could not be read, so these come from the input alone", s.table.config.Location)}
		return nil, nil
	}
	return metadata, err
}

func (*noLedgerSnapshot) FindSources(context.Context, table.SourceQuery) ([]table.SourceRecord, error) {
	return nil, nil
}

func (s *noLedgerSnapshot) ListUntrackedFiles(ctx context.Context, scope table.Scope) ([]string, error) {
	return s.listFilesOutside(ctx, scope, nil)
}

func (*noLedgerSnapshot) CheckWritable(context.Context) error { return nil }

func (*noLedgerSnapshot) CheckLatest(context.Context) error { return nil }

func (s *noLedgerSnapshot) PreviewChange(_ context.Context, change table.Change) (table.Result, error) {
	if change.IsEmpty() {
		return table.Result{After: s.metadata.toMetadata(), Warnings: s.warnings}, nil
	}
	commit, err := s.buildAppend(change)
	if err != nil {
		return table.Result{}, err
	}
	return s.newAppendResult(commit, change), nil
}

// buildAppend returns the commit that the ledger would store for change. If the table has a ledger, a change that would
// make its metadata wrong is a conflict.
func (s *noLedgerSnapshot) buildAppend(change table.Change) (*storedCommit, error) {
	if change.Operation != table.Append || len(change.RemoveFiles)+len(change.PutSources)+len(change.RemoveSources) > 0 {
		return nil, errAppendOnly
	}
	commit, err := s.buildCommit(change)
	if err != nil || s.head.Metadata == nil {
		return commit, err
	}
	if commit.After.LastSchemaCommit == commit.ID || len(commit.After.Partitions) > len(s.metadata.Partitions) {
		return nil, fault.Conflict("the push adds columns or partitions, which the ledger of %s would not record", s.table.config.Name).
			WithHint("omit --no-ledger")
	}
	return commit, nil
}

// newAppendResult describes commit, which has no ID because it is not stored.
func (s *noLedgerSnapshot) newAppendResult(commit *storedCommit, change table.Change) table.Result {
	result := s.newResult(commit, change)
	result.CommitID = 0
	result.Warnings = s.warnings
	return result
}
