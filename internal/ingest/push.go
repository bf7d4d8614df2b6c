package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
)

// PushResult is what Push did.
type PushResult struct {
	// Conversion describes the rows that were written. If there are none, it has the table's columns.
	Conversion *convert.Result
	// Metadata is the table after the push.
	Metadata   *table.Metadata
	Statements []string

	Change          table.Change
	DeletedRowCount int64
	Skipped         []SkippedSource
	Widenings       []convert.Widening
	// Warnings are those about the table. Conversion has those about the input.
	Warnings []string

	// Checksums is nil unless PushOptions.ComputeChecksums is set.
	Checksums *Checksums
}

// SkippedSource is a source whose rows were not written. It is convertible to s3hive.Skipped.
type SkippedSource struct {
	Source string
	Reason string
}

// Push converts input and commits it to destination. options has passed Validate and ValidateLayout.
// It closes input. If the commit succeeds and only the checksums fail, it returns its result with the error.
func Push(ctx context.Context, destination Destination, input *source.Input, options PushOptions) (*PushResult, error) {
	if err := validateDestination(ctx, destination, input, options); err != nil {
		return nil, err
	}
	stager, err := staging.New(staging.Options{
		Store:       destination.Store,
		RunID:       destination.RunID,
		TempDir:     input.Options.TempDir,
		DryRun:      options.DryRun,
		AddProgress: options.AddUploadProgress,
	})
	if err != nil {
		return nil, err
	}
	defer stager.Close()
	defer input.Close() // before the stager, because Windows cannot delete a spool that is still open
	input.Options.TempDir = stager.GetTempDir()

	planner, err := newPushPlanner(ctx, destination, input, options, stager)
	if err != nil {
		return nil, err
	}
	run := &commandRun{destination: destination, stager: stager, dryRun: options.DryRun}
	if err := run.startJournal(ctx, planner.computeCommandHash()); err != nil {
		return nil, suggestNoLedger(err)
	}
	planner.isRerun = run.isRerun()
	outcome, err := applyChange(ctx, run, planner)
	if err != nil {
		if !destination.Table.TracksSources() {
			addNoLedgerHint(err)
		}
		return nil, err
	}

	plan := outcome.Details
	result := &PushResult{
		Conversion:      plan.conversion,
		Metadata:        outcome.After,
		Statements:      plan.statements,
		Change:          outcome.Change,
		DeletedRowCount: plan.deletedRowCount,
		Skipped:         plan.selection.skipped,
		Widenings:       plan.layout.widenings,
		Warnings:        slices.Concat(plan.selection.warnings, planner.options.Converter.ListWarnings(), outcome.Warnings),
	}
	if options.ComputeChecksums {
		result.Checksums, err = planner.computeChecksums(ctx, plan, result)
	}
	return result, err
}

// validateDestination finds a location that is unsafe or cannot be written, before a long conversion.
func validateDestination(ctx context.Context, destination Destination, input *source.Input, options PushOptions) error {
	location := destination.Location
	if options.Mode.isOverwrite() && location.Equal(location.Root()) {
		return fault.Usage("an overwrite of %s would delete every file under it", location).
			WithHint("give the table a directory of its own")
	}
	if err := input.ValidateOutput("the location", location); err != nil || options.DryRun {
		return err
	}
	return destination.Store.Check(ctx)
}

// computeCommandHash returns a hash of what a rerun of the same command has in common with this run.
func (p *pushPlanner) computeCommandHash() string {
	parts := []string{string(p.options.Mode), p.fixedPartition, p.readOptionsHash}
	for _, src := range p.sources {
		// Two streams without an identity may be different ones that run at once, so they never match.
		parts = append(parts, cmp.Or(src.getRecordName(), p.destination.RunID))
	}
	return hashCommand(parts...)
}
