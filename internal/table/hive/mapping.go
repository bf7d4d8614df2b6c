package hive

import (
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// This file copies between the stored structs and those of package table, so that the latter can change freely.

func newStoredRecord(record table.SourceRecord) storedRecord {
	stored := storedRecord{
		ID:                record.ID,
		Name:              record.Name,
		IsLocal:           record.IsLocal,
		PathValuesHash:    record.PathValuesHash,
		PathValues:        record.PathValues,
		Sheet:             record.Sheet,
		SheetSelector:     record.SheetSelector,
		SourceColumnValue: record.SourceColumnValue,
		ModifiedUnixNano:  record.ModifiedUnixNano,
		FixedPartition:    record.FixedPartition,
		ContentHash:       record.ContentHash,
		ObjectVersion:     record.ObjectVersion,
		ReadOptionsHash:   record.ReadOptionsHash,
		WriteOptionsHash:  record.WriteOptionsHash,
		CommitID:          record.CommitID,
		InferredSchema:    record.InferredSchema,
		RowCount:          record.RowCount,
	}
	for _, rowRange := range record.RowRanges {
		stored.RowRanges = append(stored.RowRanges, storedRowRange(rowRange))
	}
	return stored
}

func (r storedRecord) toSourceRecord() table.SourceRecord {
	record := table.SourceRecord{
		ID:                r.ID,
		Name:              r.Name,
		IsLocal:           r.IsLocal,
		PathValuesHash:    r.PathValuesHash,
		PathValues:        r.PathValues,
		Sheet:             r.Sheet,
		SheetSelector:     r.SheetSelector,
		SourceColumnValue: r.SourceColumnValue,
		ModifiedUnixNano:  r.ModifiedUnixNano,
		FixedPartition:    r.FixedPartition,
		ContentHash:       r.ContentHash,
		ObjectVersion:     r.ObjectVersion,
		ReadOptionsHash:   r.ReadOptionsHash,
		WriteOptionsHash:  r.WriteOptionsHash,
		CommitID:          r.CommitID,
		InferredSchema:    r.InferredSchema,
		RowCount:          r.RowCount,
	}
	for _, rowRange := range r.RowRanges {
		record.RowRanges = append(record.RowRanges, table.RowRange(rowRange))
	}
	return record
}

func toSourceRecords(stored []storedRecord) []table.SourceRecord {
	var records []table.SourceRecord
	for _, record := range stored {
		records = append(records, record.toSourceRecord())
	}
	return records
}

// toMetadata returns nil if m is nil. The result shares the columns and maps of m.
func (m *storedMetadata) toMetadata() *table.Metadata {
	if m == nil {
		return nil
	}
	metadata := &table.Metadata{
		Table:       m.Table,
		ParseHints:  m.ParseHints,
		DerivedKeys: m.DerivedKeys,
		Compression: m.Compression,
		Timestamps:  m.Timestamps,
		Projection:  m.Projection,
	}
	for _, partition := range m.Partitions {
		metadata.Partitions = append(metadata.Partitions,
			table.Partition{Partition: m.toCatalogPartition(partition), Path: m.getPartitionPath(partition)})
	}
	return metadata
}

// copyDefinition sets the fields that a change may set. It keeps the partitions and the commit IDs.
func (m *storedMetadata) copyDefinition(metadata *table.Metadata) {
	m.Table = metadata.Table
	m.ParseHints = metadata.ParseHints
	m.DerivedKeys = metadata.DerivedKeys
	m.Compression = metadata.Compression
	m.Timestamps = metadata.Timestamps
	m.Projection = metadata.Projection
}

// toResult describes the commit for a table that is now at location, since its directory may have been moved.
func (c *storedCommit) toResult(location upload.Location) table.Result {
	after := c.After
	after.Location = location.String()
	result := table.Result{
		CommitID:  c.ID,
		IsAborted: c.Status == statusAborted,
		After:     after.toMetadata(),
		Change: table.Change{
			RemoveFiles:   c.DeleteKeys,
			PutSources:    toSourceRecords(c.PutRecords),
			RemoveSources: toSourceRecords(c.RemoveRecords),
		},
	}
	if c.Before != nil {
		result.Before = new(*c.Before)
		result.Before.Location = after.Location
	}
	for _, partition := range after.Partitions {
		switch c.ID {
		case partition.CreationCommit:
			result.AddedPartitions = append(result.AddedPartitions, after.toCatalogPartition(partition))
		case partition.LastDeclarationCommit:
			result.RedeclaredPartitions = append(result.RedeclaredPartitions, after.toCatalogPartition(partition))
		}
	}
	return result
}
