package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/internal/ingest"
)

// RemoveOptions are the options of Remove.
type RemoveOptions struct {
	Table TableOptions
	// Source is a name as Status lists it, or a path or URL that was pushed.
	Source string
	// Partition, unless it is empty, removes only what was pushed with just these fixed keys, or with these as its
	// fixed keys and k=v directories together. Each is "key=value".
	Partition []string
	// Sheet, unless it is empty, removes only the rows of the workbook's sheet of that name.
	Sheet string
	// TempDir holds a file that is rewritten, until it is uploaded.
	TempDir string
	// DryRun returns the result, but changes nothing.
	DryRun bool
}

// RemoveResult is what Remove did.
type RemoveResult struct {
	Changes
	Location string
	Warnings []string
}

// Remove deletes the rows of a source from a table. It rewrites the files that also hold other rows. The columns stay.
func Remove(ctx context.Context, open StoreOpener, opts RemoveOptions) (*RemoveResult, error) {
	options := ingest.RemoveOptions{
		SourceName: opts.Source, Partition: opts.Partition, Sheet: opts.Sheet, TempDir: opts.TempDir, DryRun: opts.DryRun,
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	target, destination, err := openTable(ctx, open, opts.Table)
	if err != nil {
		return nil, err
	}
	defer destination.Store.Close()
	removed, err := ingest.Remove(ctx, destination, options)
	if err != nil {
		return nil, err
	}
	return &RemoveResult{
		Changes:  target.newChanges(removed.Change, removed.DeletedRowCount),
		Location: target.location.String(),
		Warnings: removed.Warnings,
	}, nil
}
