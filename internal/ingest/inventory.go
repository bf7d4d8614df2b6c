package ingest

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/table"
)

// inventory is a working copy of all source records of a table, in which a plan deletes rows or moves them to new files.
type inventory struct {
	// records are those that remain.
	records        []table.SourceRecord
	removedRecords []table.SourceRecord
	// isModified marks, by ID, the records whose row ranges differ from the stored ones.
	isModified map[string]bool

	// deletedRanges are the rows that each file loses, by its key.
	deletedRanges   map[string][]convert.RowRange
	deletedRowCount int64

	rewrittenFiles []table.DataFile
	removedFiles   []string
}

func loadInventory(ctx context.Context, base table.Snapshot) (*inventory, error) {
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return nil, err
	}
	return &inventory{records: records, isModified: map[string]bool{}, deletedRanges: map[string][]convert.RowRange{}}, nil
}

// removeSources deletes all rows of the records that isSelected accepts, and removes those records.
func (inv *inventory) removeSources(isSelected func(table.SourceRecord) bool) {
	inv.deleteRows(func(record table.SourceRecord, _ table.RowRange) bool { return isSelected(record) }, isSelected)
}

// deleteRows deletes the row ranges that isRangeSelected accepts, and removes each record that loses its last one.
// A record that had no row range is removed if isEmptyRecordSelected accepts it.
// It gives inv.records a new slice, and leaves the elements of the old one unchanged.
func (inv *inventory) deleteRows(
	isRangeSelected func(table.SourceRecord, table.RowRange) bool,
	isEmptyRecordSelected func(table.SourceRecord) bool,
) {
	var remainingRecords []table.SourceRecord
	for _, record := range inv.records {
		var remainingRanges []table.RowRange
		for _, rowRange := range record.RowRanges {
			if !isRangeSelected(record, rowRange) {
				remainingRanges = append(remainingRanges, rowRange)
				continue
			}
			deleted := convert.RowRange{Start: rowRange.FirstRow, RowCount: rowRange.RowCount}
			inv.deletedRanges[rowRange.FileKey] = append(inv.deletedRanges[rowRange.FileKey], deleted)
			inv.deletedRowCount += rowRange.RowCount
			inv.isModified[record.ID] = true
		}
		isRemoved := len(remainingRanges) == 0 && (len(record.RowRanges) > 0 || isEmptyRecordSelected(record))
		record.RowRanges = remainingRanges
		if isRemoved {
			inv.removedRecords = append(inv.removedRecords, record)
		} else {
			remainingRecords = append(remainingRecords, record)
		}
	}
	inv.records = remainingRecords
}

// ownedRange points to a row range within inventory.records.
type ownedRange struct {
	*table.RowRange
	recordID string
}

// groupRangesByFile returns the row ranges that remain, by the key of their file.
func (inv *inventory) groupRangesByFile() map[string][]ownedRange {
	rangesByFile := map[string][]ownedRange{}
	for _, record := range inv.records {
		for i, rowRange := range record.RowRanges {
			rangesByFile[rowRange.FileKey] = append(rangesByFile[rowRange.FileKey], ownedRange{&record.RowRanges[i], record.ID})
		}
	}
	return rangesByFile
}

// addToChange adds the rewritten and removed files, and the modified and removed records, to change.
func (inv *inventory) addToChange(change *table.Change) {
	for _, record := range inv.records {
		if inv.isModified[record.ID] {
			change.PutSources = append(change.PutSources, record)
		}
	}
	change.RemoveSources = inv.removedRecords
	change.AddFiles = slices.Concat(change.AddFiles, inv.rewrittenFiles)
	change.RemoveFiles = inv.removedFiles
}
