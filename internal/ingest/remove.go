package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// RemoveOptions are the options of Remove. s3hive.RemoveOptions documents them.
type RemoveOptions struct {
	SourceName string
	Partition  []string
	Sheet      string
	TempDir    string
	DryRun     bool
}

// Validate returns a usage error for an invalid option.
func (o RemoveOptions) Validate() error {
	if o.SourceName == "" {
		return fault.Usage("no source named").WithHint("add --source, with a name that s3hive status lists")
	}
	if _, err := parseFixedKeys(o.Partition); err != nil {
		return err
	}
	return staging.ValidateTempDir(o.TempDir)
}

// RemoveResult is what Remove did.
type RemoveResult struct {
	Change          table.Change
	DeletedRowCount int64
	Warnings        []string
}

// Remove deletes the rows of a source from the table, and rewrites the files that also hold rows of other sources.
func Remove(ctx context.Context, destination Destination, options RemoveOptions) (*RemoveResult, error) {
	fixedKeys, err := parseFixedKeys(options.Partition)
	if err != nil {
		return nil, err
	}
	stager, err := staging.New(staging.Options{
		Store: destination.Store, RunID: destination.RunID, TempDir: options.TempDir, DryRun: options.DryRun,
	})
	if err != nil {
		return nil, err
	}
	defer stager.Close()
	planner := &removePlanner{
		destination:    destination,
		options:        options,
		fixedPartition: formatFixedPartition(fixedKeys),
		rewriter:       newRewriter(destination, stager, convert.Resources{TempDir: stager.GetTempDir()}),
	}
	run := &commandRun{destination: destination, stager: stager, dryRun: options.DryRun}
	if err := run.startJournal(ctx, hashCommand("remove", options.SourceName, planner.fixedPartition)); err != nil {
		return nil, err
	}
	outcome, err := applyChange(ctx, run, planner)
	if err != nil {
		return nil, err
	}
	result := outcome.Details
	result.Change = outcome.Change
	result.Warnings = append(result.Warnings, outcome.Warnings...)
	return &result, nil
}

// removePlanner is the table.Planner of Remove.
type removePlanner struct {
	destination    Destination
	options        RemoveOptions
	fixedPartition string
	rewriter       *rewriter
}

func (p *removePlanner) DiscardStagedFiles() { p.rewriter.clearCache() }

func (p *removePlanner) PlanChange(ctx context.Context, base table.Snapshot) (table.Change, RemoveResult, error) {
	metadata, err := p.destination.LoadCommittedMetadata(ctx, base)
	if err != nil {
		return table.Change{}, RemoveResult{}, err
	}
	inventory, err := loadInventory(ctx, base)
	if err != nil {
		return table.Change{}, RemoveResult{}, err
	}
	inventory.removeSources(p.matchesRecord)
	if len(inventory.removedRecords) == 0 {
		warning, err := p.checkAlreadyRemoved(ctx, base)
		return table.Change{}, RemoveResult{Warnings: []string{warning}}, err
	}
	if err := p.rewriter.rewriteAffectedFiles(ctx, base, inventory, rewriteSpec{before: metadata, after: metadata}); err != nil {
		return table.Change{}, RemoveResult{}, err
	}
	change := table.Change{Operation: table.Delete}
	inventory.addToChange(&change)
	return change, RemoveResult{DeletedRowCount: inventory.deletedRowCount}, nil
}

// matchesRecord reports whether the options select record. The source's name may also be a relative path or a URL.
func (p *removePlanner) matchesRecord(record table.SourceRecord) bool {
	if p.fixedPartition != "" && record.FixedPartition != p.fixedPartition && FormatRecordPartition(record) != p.fixedPartition {
		return false
	}
	if p.options.Sheet != "" && !strings.EqualFold(record.Sheet, p.options.Sheet) {
		return false
	}
	if record.Name == p.options.SourceName {
		return true
	}
	location, err := upload.ParseLocation(p.options.SourceName)
	return err == nil && record.Name == source.FormatIdentity(location)
}

// checkAlreadyRemoved is for a source that the table does not have. It returns a warning if the last commit removed it,
// so that a rerun succeeds, and otherwise a conflict.
func (p *removePlanner) checkAlreadyRemoved(ctx context.Context, base table.Snapshot) (warning string, err error) {
	last, err := p.destination.Table.LoadCommit(ctx, base.GetState().CommitID)
	if err != nil {
		return "", err
	}
	if last != nil && !last.IsAborted && slices.ContainsFunc(last.Change.RemoveSources, p.matchesRecord) {
		return fmt.Sprintf("commit %d has removed that source already", last.CommitID), nil
	}
	return "", fault.Conflict("table %s has no source %s", p.destination.Name, fault.Quote(p.options.SourceName)).
		WithHint("s3hive status lists them")
}
