package ingest

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
)

// resolveOverwriteScope returns the partitions that the push replaces, given the keys of the files that hold its rows.
func (p *pushPlanner) resolveOverwriteScope(base table.Snapshot, fileLayout *layout, fileKeys []string) (table.Scope, error) {
	if p.replacesTable() {
		return nil, nil
	}
	scope := table.Scope{}
	for _, key := range fileKeys {
		scope[base.GetPartitionPath(key)] = true
	}
	if p.options.Mode == OverwritePartitions && len(fileLayout.writeOptions.PartitionBy) > 0 {
		return scope, nil
	}
	// The fixed keys select partitions even if the input has no rows for them.
	fixedValues := make([]string, len(fileLayout.keys))
	for i, key := range fileLayout.keys {
		fixedValues[i] = key.fixedValue
	}
	partitionPaths, err := base.FindPartitions(fixedValues)
	if err != nil {
		return nil, err
	}
	for _, partitionPath := range partitionPaths {
		scope[partitionPath] = true
	}
	return scope, nil
}

// selectSourcesForOverwrite selects every source, or none if the scope already holds exactly this push.
func (p *pushPlanner) selectSourcesForOverwrite(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
) (*sourceSelection, error) {
	selection, err := p.newSelection(ctx, base)
	if err != nil {
		return nil, err
	}
	selection.toWrite = p.sources
	if err := p.resolveDuplicateContent(ctx, base, selection); err != nil {
		return nil, err
	}
	writeOptionsHash := hashWriteOptions(fileLayout.writeOptions)
	var existingRecords []table.SourceRecord
	for _, src := range selection.toWrite {
		records := selection.earlierRecords[src]
		index := slices.IndexFunc(records, func(record table.SourceRecord) bool {
			// An overwrite that infers its types need not get those that an earlier append used.
			hasSameTypes := record.InferredSchema || fileLayout.target != nil
			return p.isIdenticalRecord(src, record) && record.IsComplete() && record.WriteOptionsHash == writeOptionsHash &&
				hasSameTypes
		})
		if index < 0 {
			return selection, nil
		}
		existingRecords = append(existingRecords, records[index])
	}
	isRedundant, err := p.isOverwriteRedundant(ctx, base, fileLayout, existingRecords)
	if err != nil || !isRedundant {
		return selection, err
	}
	for i, src := range selection.toWrite {
		selection.skipExistingSource(src, existingRecords[i], alreadyPushedReason)
	}
	selection.toWrite = nil
	return selection, nil
}

// isOverwriteRedundant reports whether the scope holds all rows of existingRecords and nothing else.
func (p *pushPlanner) isOverwriteRedundant(
	ctx context.Context,
	base table.Snapshot,
	fileLayout *layout,
	existingRecords []table.SourceRecord,
) (bool, error) {
	scope, err := p.resolveOverwriteScope(base, fileLayout, table.ListFileKeys(existingRecords))
	if err != nil {
		return false, err
	}
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return false, err
	}
	isExisting := map[string]bool{}
	for _, record := range existingRecords {
		isExisting[record.ID] = true
	}
	otherRecords := slices.DeleteFunc(records, func(record table.SourceRecord) bool { return isExisting[record.ID] })
	isInScope := func(key string) bool { return scope.Contains(base.GetPartitionPath(key)) }
	if slices.ContainsFunc(table.ListFileKeys(otherRecords), isInScope) {
		return false, nil
	}
	// A later source may have added columns and been removed since. The overwrite would drop those columns.
	if scope == nil && len(existingRecords) > 0 && base.GetState().LastSchemaCommitID > existingRecords[0].CommitID {
		return false, nil
	}
	untrackedFiles, err := base.ListUntrackedFiles(ctx, scope)
	if err != nil || len(untrackedFiles) > 0 {
		return false, err
	}
	missingFiles, err := findMissingFiles(ctx, base, existingRecords)
	return len(missingFiles) == 0, err
}

// deleteRowsInScope deletes all tracked rows and untracked files of scope in inv. It returns a conflict if that needs
// --force or, since newRowCount is 0, --allow-empty.
func (p *pushPlanner) deleteRowsInScope(
	ctx context.Context,
	base table.Snapshot,
	inv *inventory,
	scope table.Scope,
	newRowCount int64,
) error {
	untrackedFiles, err := base.ListUntrackedFiles(ctx, scope)
	if err != nil {
		return err
	}
	if len(untrackedFiles) > 0 && !p.options.Force {
		return fault.Conflict("the overwrite would delete %d file(s) that s3hive did not write, such as %s",
			len(untrackedFiles), fault.Quote(untrackedFiles[0])).WithHint("check --location; --force deletes them")
	}
	isRangeInScope := func(_ table.SourceRecord, rowRange table.RowRange) bool {
		return scope.Contains(base.GetPartitionPath(rowRange.FileKey))
	}
	isEmptyRecordInScope := func(record table.SourceRecord) bool {
		return p.options.Mode == Overwrite && (scope == nil || record.FixedPartition == p.fixedPartition)
	}
	inv.deleteRows(isRangeInScope, isEmptyRecordInScope)
	inv.removedFiles = append(inv.removedFiles, untrackedFiles...)

	deletesData := inv.deletedRowCount > 0 || len(untrackedFiles) > 0
	if deletesData && newRowCount == 0 && !p.options.AllowEmpty {
		return fault.Conflict("the input has no rows, so the overwrite would only delete").
			WithHint("check the input; --allow-empty permits the deletion")
	}
	return nil
}
