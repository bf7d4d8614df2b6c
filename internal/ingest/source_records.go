package ingest

import (
	"context"
	"strings"

	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/table"
)

// newSourceRecord returns a record with the fields that describe src itself, and without those of its data files.
func (p *pushPlanner) newSourceRecord(src *pushSource) table.SourceRecord {
	record := table.SourceRecord{
		Name:              src.getRecordName(),
		ContentHash:       src.ContentHash,
		ObjectVersion:     src.GetObjectVersion(),
		FixedPartition:    p.fixedPartition,
		PathValues:        formatPathValues(src.Constants),
		PathValuesHash:    hashPathValues(src.Constants),
		Sheet:             src.SheetName,
		SheetSelector:     src.sheetSelector,
		SourceColumnValue: p.getSourceColumnValue(src),
		ReadOptionsHash:   src.readOptionsHash,
		RowCount:          src.rowCount,
	}
	if src.explicitName == "" && src.Location != nil && src.Location.IsLocal() {
		record.IsLocal = true
		record.ModifiedUnixNano = src.ModTime.UnixNano()
	}
	return record
}

// getSourceColumnValue returns the value that src gives the source column, or "" if there is no such column.
func (p *pushPlanner) getSourceColumnValue(src *pushSource) string {
	if p.input.Options.SourceColumn == "" {
		return ""
	}
	return strings.ToValidUTF8(src.Name, "\uFFFD")
}

// findEarlierRecords returns the records of earlier pushes of each source. It hashes each source that has any, unless
// a record of the same object version gives the hash.
func (p *pushPlanner) findEarlierRecords(ctx context.Context, base table.Snapshot) (map[*pushSource][]table.SourceRecord, error) {
	earlierRecords := map[*pushSource][]table.SourceRecord{}
	if !base.GetState().Exists {
		return earlierRecords, nil
	}
	recordsByName, err := p.findRecordsBySourceName(ctx, base)
	if err != nil {
		return nil, err
	}
	var knownSources []*pushSource
	for _, src := range p.sources {
		for _, record := range recordsByName[src.getRecordName()] {
			if record.ObjectVersion != "" && record.ObjectVersion == src.GetObjectVersion() {
				src.ContentHash = record.ContentHash
			}
			if p.mayBeEarlierPush(src, record) {
				earlierRecords[src] = append(earlierRecords[src], record)
			}
		}
		if earlierRecords[src] != nil {
			knownSources = append(knownSources, src)
		}
	}
	if err := source.ComputeHashes(ctx, unwrapSources(knownSources)); err != nil {
		return nil, err
	}
	for _, src := range knownSources {
		earlierRecords[src], err = p.filterRecordsBySheet(ctx, src, earlierRecords[src])
		if err != nil {
			return nil, err
		}
	}
	return earlierRecords, nil
}

// findRecordsBySourceName returns the records that have the name of one of the push's sources, by that name.
func (p *pushPlanner) findRecordsBySourceName(ctx context.Context, base table.Snapshot) (map[string][]table.SourceRecord, error) {
	var names []string
	for _, src := range p.sources {
		// The name of a stream comes from its hash. Computing it now lets a rerun upload nothing.
		if src.OpenStream != nil || src.HasTypedRows() {
			if err := src.ComputeHash(ctx); err != nil {
				return nil, err
			}
		}
		names = append(names, src.getRecordName())
	}
	records, err := base.FindSources(ctx, table.SourceQuery{Names: names})
	if err != nil {
		return nil, err
	}
	recordsByName := map[string][]table.SourceRecord{}
	for _, record := range records {
		recordsByName[record.Name] = append(recordsByName[record.Name], record)
	}
	return recordsByName, nil
}

// isIdenticalRecord reports whether record has the content and the reading options of src and, under an explicit source
// name, its partition values. Two selectors of one sheet are the same option.
func (p *pushPlanner) isIdenticalRecord(src *pushSource, record table.SourceRecord) bool {
	if record.ContentHash != src.ContentHash {
		return false
	}
	if src.explicitName != "" && !p.hasSamePartition(src, record) {
		return false
	}
	if record.ReadOptionsHash == src.readOptionsHash {
		return true
	}
	isSameSheet := record.Sheet != "" && record.Sheet == src.SheetName
	return isSameSheet && record.ReadOptionsHash == p.hashOptionsForSheet(record.SheetSelector)
}

// hasSameSourceColumn reports whether src may give the source column, if there is one, the value that record gave it.
func (p *pushPlanner) hasSameSourceColumn(src *pushSource, record table.SourceRecord) bool {
	if record.SourceColumnValue != "" {
		return record.SourceColumnValue == p.getSourceColumnValue(src)
	}
	// A record without the value proves a different one only if its name is a path or a URL.
	isNamedByLocation := record.IsLocal || record.ObjectVersion != ""
	return p.input.Options.SourceColumn == "" || !isNamedByLocation
}
