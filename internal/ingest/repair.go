package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
)

// RepairResult is what Repair did.
type RepairResult struct {
	RecoveredCommits []table.Result
	Warnings         []string
}

// Repair recovers the table's pending commits, aborts the uploads of expired runs, and updates the catalog.
// If one of the last two fails, it returns its result with the error.
func Repair(ctx context.Context, destination Destination) (*RepairResult, error) {
	latest, recovered, err := table.RecoverCommits(ctx, destination.Table)
	if err != nil {
		return nil, err
	}
	intents, err := staging.ListIntents(ctx, destination.Store)
	if err != nil {
		return nil, err
	}
	metadata, err := latest.LoadMetadata(ctx, table.FromCommits)
	if err != nil {
		return nil, err
	}
	// A first push that was killed or aborted leaves something to repair, but no table.
	hasFailedPush := len(intents) > 0 ||
		slices.ContainsFunc(recovered, func(commit table.Result) bool { return commit.IsAborted })
	if metadata == nil && !hasFailedPush {
		return nil, destination.NewMissingTableError()
	}
	remainingCount, cleanupErr := staging.DeleteStaleIntents(ctx, destination.Store, intents, "")
	registration, commitErr := destination.Table.Commit(ctx, latest, table.Change{})
	result := &RepairResult{RecoveredCommits: recovered, Warnings: warnOfOtherRuns(remainingCount)}
	return result, cmp.Or(cleanupErr, commitErr, registration.CatalogError)
}
