package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/internal/ingest"
)

// RepairResult is what Repair did.
type RepairResult struct {
	// Finished are the numbers of the open commits that were completed. Voided are those that had lost an upload,
	// and were rolled back.
	Finished []int64  `json:"finished"`
	Voided   []int64  `json:"voided"`
	Warnings []string `json:"warnings"`
}

// Repair finishes a commit that a run has left open, and registers the table if there is a catalog. Any push does the same.
func Repair(ctx context.Context, open StoreOpener, opts TableOptions) (*RepairResult, error) {
	_, destination, err := openTable(ctx, open, opts)
	if err != nil {
		return nil, err
	}
	defer destination.Store.Close()
	repaired, err := ingest.Repair(ctx, destination)
	if repaired == nil {
		return nil, err
	}
	// The lists are empty and not nil, so that JSON has arrays.
	result := &RepairResult{Finished: []int64{}, Voided: []int64{}, Warnings: append([]string{}, repaired.Warnings...)}
	for _, commit := range repaired.RecoveredCommits {
		if commit.IsAborted {
			result.Voided = append(result.Voided, commit.CommitID)
		} else {
			result.Finished = append(result.Finished, commit.CommitID)
		}
	}
	return result, err
}
