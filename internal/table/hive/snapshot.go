package hive

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// snapshot implements table.Snapshot for one version of the ledger's head.
type snapshot struct {
	table       *Table
	head        storedHead
	headVersion upload.Version
	// pendingCommit is the commit after the head, or nil.
	pendingCommit  *storedCommit
	pendingVersion upload.Version

	// metadata is what a change is relative to: that of the head, or the last result of LoadMetadata. It may be nil.
	metadata *storedMetadata
	// partitionIndexes caches metadata.indexPartitionsByPath.
	partitionIndexes map[string]int
	// shards caches the shards that were read, by key.
	shards map[string]*storedShard
	// markerListing is from the last listing of untracked files, or nil.
	markerListing *markerListing
	// catalogApproved is the last table that the catalog said it would accept, or nil.
	catalogApproved *schema.Table
}

func (t *Table) newSnapshot(head storedHead, headVersion upload.Version) *snapshot {
	s := &snapshot{table: t, head: head, headVersion: headVersion, shards: map[string]*storedShard{}}
	s.metadata = t.relocateMetadata(head.Metadata)
	return s
}

func (s *snapshot) GetState() table.State {
	state := table.State{Name: s.table.config.Name, CommitID: s.head.CommitID}
	if s.pendingCommit != nil {
		state.PendingCommitID = s.pendingCommit.ID
	}
	if s.head.Metadata != nil {
		state.Exists = true
		state.Name = s.head.Metadata.Name
		state.LastSchemaCommitID = s.head.Metadata.LastSchemaCommit
	}
	return state
}

func (s *snapshot) CheckLatest(ctx context.Context) error {
	nextCommit, _, err := s.table.readCommit(ctx, s.head.CommitID+1)
	if nextCommit != nil {
		return table.ErrStaleSnapshot
	}
	return err
}

// CheckWritable probes a remote store once, before the first commit of a table.
func (s *snapshot) CheckWritable(ctx context.Context) error {
	t := s.table
	if t.isStoreProbed || s.head.CommitID > 0 || t.config.Location.IsLocal() {
		return nil
	}
	if err := probeConditionalWrites(ctx, t.config.Store, upload.ReservedDirectory+"/_probe-"+t.config.RunID); err != nil {
		return err
	}
	t.isStoreProbed = true
	return nil
}

// probeConditionalWrites writes key under two false conditions, and returns an error unless the store rejects both.
// On a store that ignores them, concurrent pushes would lose each other's rows.
func probeConditionalWrites(ctx context.Context, store upload.Store, key string) error {
	const hint = "--no-ledger appends without one"
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	defer store.Delete(ctx, key) //nolint:errcheck // The object is hidden and empty.
	if _, err := store.Put(ctx, key, nil, upload.Condition{}); err != nil {
		return err
	}
	for _, condition := range []upload.Condition{upload.IfAbsent(), upload.IfMatch("0123456789abcdef0123456789abcdef")} {
		_, err := store.Put(ctx, key, nil, condition)
		if err == nil {
			return fault.Service("the store at %s ignores conditional writes, which the ledger needs", store.URL()).WithHint(hint)
		}
		if !errors.Is(err, upload.ErrPrecondition) {
			return fault.Service("try a conditional write, which the ledger needs: %w", err).
				WithHint("if the store has none, " + hint)
		}
	}
	return nil
}
