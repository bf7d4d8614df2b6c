package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
)

// resolveDuplicateContent skips or rejects each hashed source of selection.toWrite whose rows are, under another name,
// earlier in this push or in the table.
func (p *pushPlanner) resolveDuplicateContent(ctx context.Context, base table.Snapshot, selection *sourceSelection) error {
	if p.options.OnConflict == Keep {
		return nil
	}
	index := duplicateIndex{}
	if !p.options.Mode.isOverwrite() { // An overwrite deletes the table's copy.
		if err := index.addTableRecords(ctx, base, selection); err != nil {
			return err
		}
	}
	var toWrite []*pushSource
	for _, src := range selection.toWrite {
		pendingRecord := p.newSourceRecord(src)
		pendingRecord.IsLocal = false // A source of this push has not been moved.
		isNew, err := p.resolveDuplicate(ctx, base, selection, src, index.findRecords(pendingRecord))
		if err != nil {
			return err
		}
		if isNew {
			toWrite = append(toWrite, src)
			index.addRecord(pendingRecord)
		}
	}
	selection.toWrite = toWrite
	return nil
}

// duplicateIndex has the records with rows, by their content and partition values.
type duplicateIndex map[duplicateKey][]table.SourceRecord

type duplicateKey struct{ contentHash, partitionID string }

// addTableRecords adds the records that have the content of a source to write, unless the push replaces them.
func (index duplicateIndex) addTableRecords(ctx context.Context, base table.Snapshot, selection *sourceSelection) error {
	var hashes []string
	isReplaced := map[string]bool{}
	for _, src := range selection.toWrite {
		if src.ContentHash != "" {
			hashes = append(hashes, src.ContentHash)
		}
		for _, record := range selection.replacedRecords[src] {
			isReplaced[record.ID] = true
		}
	}
	records, err := base.FindSources(ctx, table.SourceQuery{ContentHashes: hashes})
	if err != nil {
		return err
	}
	for _, record := range records {
		if !isReplaced[record.ID] {
			index.addRecord(record)
		}
	}
	return nil
}

func (index duplicateIndex) addRecord(record table.SourceRecord) {
	if record.RowCount == 0 || record.ContentHash == "" {
		return
	}
	for _, partitionID := range listPartitionIDs(record) {
		key := duplicateKey{record.ContentHash, partitionID}
		index[key] = append(index[key], record)
	}
}

// findRecords returns the records with the content and the partition values of record. It may return one of them twice.
func (index duplicateIndex) findRecords(record table.SourceRecord) []table.SourceRecord {
	var records []table.SourceRecord
	for _, partitionID := range listPartitionIDs(record) {
		records = append(records, index[duplicateKey{record.ContentHash, partitionID}]...)
	}
	return records
}

// resolveDuplicate reports whether src has rows that none of candidates has. Those are the records with its content
// and partition values. Otherwise it adds src to selection.skipped, or returns a conflict.
func (p *pushPlanner) resolveDuplicate(
	ctx context.Context, base table.Snapshot, selection *sourceSelection, src *pushSource, candidates []table.SourceRecord,
) (isNew bool, err error) {
	var duplicates []table.SourceRecord
	for _, record := range candidates {
		isDuplicate, err := p.mayHaveSameRows(ctx, src, record)
		if err != nil {
			return false, err
		}
		if isDuplicate {
			duplicates = append(duplicates, record)
		}
	}
	if len(duplicates) == 0 {
		selection.warnOfSameContent(src, candidates)
		return true, nil
	}
	for _, record := range duplicates {
		if selection.isMovedFile(src, record) {
			selection.skipExistingSource(src, record, "it was pushed as "+record.Name+", and has been moved since")
			return false, checkMovedRows(ctx, base, src, record)
		}
	}
	if p.options.OnConflict == Skip {
		selection.skipSource(src, "it has the same rows as "+duplicates[0].Name)
		return false, nil
	}
	return false, fault.Conflict("it has the same rows as %s, so they would be in the table twice", fault.Printable(duplicates[0].Name)).
		At(src.getDisplayName(), 0).
		WithHint("--on-conflict keep adds them again, and --on-conflict skip omits them")
}

// mayHaveSameRows reports whether src may repeat the rows of a record that has its content and partition values.
func (p *pushPlanner) mayHaveSameRows(ctx context.Context, src *pushSource, record table.SourceRecord) (bool, error) {
	if record.ReadOptionsHash != src.readOptionsHash && (record.Sheet != "" || src.sheetSelector != "") {
		if err := p.loadWorkbook(ctx, src); err != nil {
			return false, err
		}
		record = p.recoverSheet(src, record)
	}
	switch {
	case record.Sheet != "" && src.SheetName != "" && record.Sheet != src.SheetName:
		return false, nil
	case record.IsLocal && record.ModifiedUnixNano == 0 && isPathMissing(record.Name):
		return true, nil // Without a modification time, a move can be neither proven nor ruled out.
	}
	return p.isIdenticalRecord(src, record) && p.hasSameSourceColumn(src, record), nil
}

// isMovedFile reports whether src is the file of a record that has its content. Equal content alone proves nothing,
// since two exports may be identical. One record accounts for only one file.
func (s *sourceSelection) isMovedFile(src *pushSource, record table.SourceRecord) bool {
	hasSameTime := !src.ModTime.IsZero() && record.ModifiedUnixNano == src.ModTime.UnixNano()
	isUnmatched := s.replacedRecords[src] == nil && s.existingSources[record.ID] == nil
	return record.IsLocal && hasSameTime && isUnmatched && isPathMissing(record.Name)
}

// warnOfSameContent warns, once in a push, if src is added although one of records has its content and sheet.
func (s *sourceSelection) warnOfSameContent(src *pushSource, records []table.SourceRecord) {
	index := slices.IndexFunc(
		records,
		func(record table.SourceRecord) bool { return record.Sheet == "" || record.Sheet == src.SheetName },
	)
	if index < 0 || len(s.warnings) > 0 {
		return
	}
	s.warnings = append(s.warnings, fmt.Sprintf(
		"%sit has the same content as %s, and is added because the source column or the reading options differ; s3hive remove deletes either source",
		fault.FormatLocation(src.getDisplayName(), 0),
		fault.Printable(records[index].Name),
	))
}

func isPathMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// checkMovedRows returns a conflict if a data file of the record that src was moved from is missing.
func checkMovedRows(ctx context.Context, base table.Snapshot, src *pushSource, original table.SourceRecord) error {
	// A record that was found by its content may lack its row ranges.
	records, err := base.FindSources(ctx, table.SourceQuery{Names: []string{original.Name}})
	if err != nil {
		return err
	}
	missingFiles, err := findMissingFiles(ctx, base, records)
	if err != nil || missingFiles[original.ID] == "" {
		return err
	}
	return fault.Conflict("it was pushed as %s, and the file %s with some of its rows is missing",
		fault.Printable(original.Name), fault.Quote(missingFiles[original.ID])).
		At(src.getDisplayName(), 0).WithHint("delete that source with s3hive remove, and push again")
}
