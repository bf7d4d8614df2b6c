package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/table"
)

// DDLOptions are the options of DDL.
type DDLOptions struct {
	Input  InputOptions
	Table  TableOptions
	Layout LayoutOptions
}

// DDL reads every row of the input, and returns the statement that creates a new table of it. It writes nothing.
func DDL(ctx context.Context, open StoreOpener, from Input, opts DDLOptions) (*DDLResult, error) {
	target, err := newTableHandle(opts.Table)
	if err != nil {
		return nil, err
	}
	inputOptions := opts.Input.toSourceOptions(newProgressReporter(opts.Input))
	inputOptions.FixedPartition = opts.Layout.Partition
	input, err := from.resolveSources(ctx, open, inputOptions)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	if err := target.validateLayout(opts.Layout, opts.Input.Timezone); err != nil {
		return nil, err
	}
	if err := target.resolveLocation(ctx); err != nil {
		return nil, err
	}
	metadata, conversion, err := ingest.InferTable(ctx, target.newDestination(), input, ingest.LayoutOptions(opts.Layout))
	if err != nil {
		return nil, err
	}
	statements, err := target.renderStatements(table.Result{After: metadata})
	return new(target.newDDLResult(conversion, metadata.Table, statements)), err
}

// TableDDL returns the statements that declare a table in its current state, with all its partitions. It writes nothing.
func TableDDL(ctx context.Context, open StoreOpener, opts TableOptions) (*DDLResult, error) {
	target, destination, err := openTable(ctx, open, opts)
	if err != nil {
		return nil, err
	}
	defer destination.Store.Close()
	snapshot, err := destination.Table.LoadSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	metadata, err := snapshot.LoadMetadata(ctx, table.FromDataFiles)
	if err != nil {
		return nil, err
	}
	if metadata == nil {
		return nil, destination.NewMissingTableError()
	}
	if err := target.checkSparkSupport(ctx, metadata.Table); err != nil {
		return nil, err
	}
	statements, err := target.renderStatements(table.Result{After: metadata})
	result := target.newDDLResult(ingest.DescribeColumns(metadata), metadata.Table, statements)
	if snapshot.GetState().PendingCommitID != 0 {
		result.Warnings = append(result.Warnings, "a commit is open, and is not in these statements; s3hive repair finishes it")
	}
	return &result, err
}
