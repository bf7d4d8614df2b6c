package ingest

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
)

// buildChangeWithRows completes plan, and returns the change that publishes conversion.
func (p *pushPlanner) buildChangeWithRows(
	ctx context.Context,
	base table.Snapshot,
	plan *pushPlan,
	conversion *Conversion,
) (table.Change, error) {
	if err := p.validateCommonColumn(plan.layout, conversion.Result); err != nil {
		return table.Change{}, err
	}
	metadata, result, err := plan.layout.buildMetadata(p.destination, conversion.Result)
	if err != nil {
		return table.Change{}, err
	}
	plan.conversion = result
	plan.isConverted = true
	return p.buildChange(ctx, base, plan, metadata, conversion.Files)
}

// buildChangeWithoutRows completes the plan of a push that writes no rows to a table that exists. It may still delete
// rows, or set a comment or a property. Otherwise the change is empty, and the plan repeats the earlier statements.
func (p *pushPlanner) buildChangeWithoutRows(ctx context.Context, base table.Snapshot, plan *pushPlan) (table.Change, error) {
	existing := plan.layout.existing
	plan.conversion = DescribeColumns(existing)
	plan.layout.widenings = nil // The sources that needed them were skipped.
	metadata := *existing
	plan.layout.applyAnnotations(&metadata)
	hasSameAnnotations := metadata.Equal(existing.Table) && metadata.Projection == existing.Projection
	if !hasSameAnnotations || len(plan.selection.toWrite) > 0 || len(plan.selection.replacedRecords) > 0 {
		return p.buildChange(ctx, base, plan, &metadata, nil)
	}
	var err error
	plan.statements, err = p.renderOriginalStatements(ctx, existing, plan.selection.existingRecords)
	return table.Change{}, err
}

// DescribeColumns returns the columns of a table as the result of a conversion of no rows.
func DescribeColumns(metadata *table.Metadata) *convert.Result {
	result := new(convert.Result)
	for _, column := range metadata.Columns {
		result.Columns = append(result.Columns, convert.Column{Column: column, Reason: "the table's type"})
	}
	return result
}

// buildChange returns the change that gives the table metadata and files, and deletes the rows that they replace.
// It sets the statements and the deleted row count of plan.
func (p *pushPlanner) buildChange(
	ctx context.Context,
	base table.Snapshot,
	plan *pushPlan,
	metadata *table.Metadata,
	files []*staging.File,
) (table.Change, error) {
	change := table.Change{Metadata: metadata}
	for _, file := range files {
		change.AddFiles = append(change.AddFiles, table.DataFile{
			Staged:          file.Upload,
			RowCount:        file.Rows,
			PartitionValues: plan.layout.getPartitionValues(file.File),
		})
	}
	// The table's new definition is validated before any existing file is rewritten.
	preview, err := base.PreviewChange(ctx, change)
	if err != nil {
		return table.Change{}, err
	}

	isOverwrite := p.options.Mode.isOverwrite() && len(plan.selection.toWrite) > 0
	if isOverwrite {
		change.Operation = table.Overwrite
		change.Scope, err = p.resolveOverwriteScope(base, plan.layout, listDataFileKeys(change.AddFiles))
		if err != nil {
			return table.Change{}, err
		}
	}
	if isOverwrite || len(plan.layout.widenings) > 0 || len(plan.selection.replacedRecords) > 0 {
		inventory, err := p.planRowRemoval(ctx, base, plan, change)
		if err != nil {
			return table.Change{}, err
		}
		inventory.addToChange(&change)
		plan.deletedRowCount = inventory.deletedRowCount
	}
	if p.destination.Table.TracksSources() {
		change.PutSources = append(change.PutSources, p.buildSourceRecords(plan, files)...)
	}
	plan.statements, err = p.destination.RenderStatements(preview)
	return change, err
}

func listDataFileKeys(files []table.DataFile) []string {
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = file.Key
	}
	return keys
}

// planRowRemoval returns the inventory without the rows that change overwrites and those of replaced sources.
// It stages the files that this, or a widened type, requires to be rewritten.
func (p *pushPlanner) planRowRemoval(
	ctx context.Context,
	base table.Snapshot,
	plan *pushPlan,
	change table.Change,
) (*inventory, error) {
	inventory, err := loadInventory(ctx, base)
	if err != nil {
		return nil, err
	}
	recordsBefore := inventory.records
	if change.Operation == table.Overwrite {
		if err := p.deleteRowsInScope(ctx, base, inventory, change.Scope, plan.conversion.Rows); err != nil {
			return nil, err
		}
	}
	isReplaced := map[string]bool{}
	for _, records := range plan.selection.replacedRecords {
		for _, record := range records {
			isReplaced[record.ID] = true
		}
	}
	inventory.removeSources(func(record table.SourceRecord) bool { return isReplaced[record.ID] })

	check := shrinkCheck{
		planner:       p,
		base:          base,
		selection:     plan.selection,
		change:        change,
		recordsBefore: recordsBefore,
		recordsAfter:  inventory.records,
	}
	if err := check.checkAll(); err != nil {
		return nil, err
	}
	spec := rewriteSpec{before: plan.layout.existing, after: change.Metadata, isRetyped: len(plan.layout.widenings) > 0}
	return inventory, p.rewriter.rewriteAffectedFiles(ctx, base, inventory, spec)
}

// buildSourceRecords returns a new record for each written source, with its row ranges in files.
func (p *pushPlanner) buildSourceRecords(plan *pushPlan, files []*staging.File) []table.SourceRecord {
	writeOptionsHash := hashWriteOptions(plan.layout.writeOptions)
	records := make([]table.SourceRecord, len(plan.selection.toWrite))
	for i, src := range plan.selection.toWrite {
		records[i] = p.newSourceRecord(src)
		records[i].WriteOptionsHash = writeOptionsHash
		records[i].InferredSchema = plan.layout.target == nil
	}
	for _, file := range files {
		if file.Rows == 0 { // It needs an owner, or it would be an untracked file.
			records[0].RowRanges = append(records[0].RowRanges, table.RowRange{FileKey: file.Key})
		}
		var firstRow int64
		for _, run := range file.Runs {
			record := &records[run.Source]
			record.RowRanges = append(record.RowRanges, table.RowRange{FileKey: file.Key, FirstRow: firstRow, RowCount: run.Rows})
			firstRow += run.Rows
		}
	}
	return records
}

// renderOriginalStatements returns the statements of the commit that added records, so that a rerun prints what the
// first run did. If several commits added them, or that commit has expired, it declares the whole of current.
func (p *pushPlanner) renderOriginalStatements(
	ctx context.Context,
	current *table.Metadata,
	records []table.SourceRecord,
) ([]string, error) {
	if len(records) == 0 {
		return nil, nil
	}
	commitID := records[0].CommitID
	if !slices.ContainsFunc(records, func(record table.SourceRecord) bool { return record.CommitID != commitID }) {
		commit, err := p.destination.Table.LoadCommit(ctx, commitID)
		if err != nil {
			return nil, err
		}
		if commit != nil {
			return p.destination.RenderStatements(*commit)
		}
	}
	return p.destination.RenderStatements(table.Result{After: current})
}
