package hive

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

func (s *snapshot) LoadMetadata(ctx context.Context, origin table.MetadataOrigin) (*table.Metadata, error) {
	metadata, err := s.loadStoredMetadata(ctx, origin)
	s.metadata = metadata
	s.partitionIndexes = nil
	return metadata.toMetadata(), err
}

// loadStoredMetadata returns the committed metadata with what other tools have added in the catalog, or else the
// metadata of a table that another tool made. It returns nil if there is no table, and with any error.
func (s *snapshot) loadStoredMetadata(ctx context.Context, origin table.MetadataOrigin) (*storedMetadata, error) {
	t := s.table
	entry := t.config.CatalogEntry
	metadata, err := t.getCommittedMetadata(s.head)
	if err != nil || origin == table.FromCommits {
		return metadata, err
	}
	switch {
	case metadata == nil && entry == nil:
		return t.adoptDataFiles(ctx, origin)
	case metadata == nil:
		metadata, err = t.adoptCatalogEntry()
		if err != nil {
			return nil, err
		}
	case entry == nil:
		return metadata, nil
	case entry.Stamp.Ledger == s.head.LedgerID && entry.Stamp.Commit < metadata.LastSchemaCommit:
		return metadata, nil // The catalog is out of date, and this run updates it.
	case len(entry.Columns) > len(metadata.Columns) && schema.FindDifferingColumn(metadata.Columns, entry.Columns) == nil:
		addedColumns := entry.Columns[len(metadata.Columns):]
		metadata.Columns = slices.Concat(metadata.Columns, copyNamesToHeaders(addedColumns))
	}
	if err := t.adoptRegisteredPartitions(ctx, metadata); err != nil {
		return nil, err
	}
	return metadata, nil
}

// getCommittedMetadata returns a shallow copy of the metadata of head, or nil if it has none.
// A ledger of a table with another name is a conflict.
func (t *Table) getCommittedMetadata(head storedHead) (*storedMetadata, error) {
	if head.Metadata != nil && head.Metadata.Name != t.config.Name {
		return nil, fault.Conflict("%s holds the table %s, not %s", t.config.Location, head.Metadata.Name, t.config.Name).
			WithHint("check --table and --location")
	}
	return t.relocateMetadata(head.Metadata), nil
}

// relocateMetadata returns a shallow copy of metadata with the table's present location, or nil if metadata is nil.
func (t *Table) relocateMetadata(metadata *storedMetadata) *storedMetadata {
	if metadata == nil {
		return nil
	}
	relocated := *metadata
	relocated.Location = t.config.Location.String()
	return &relocated
}

// CheckCatalogSchema detects columns that were altered in the catalog after s3hive registered them.
func (s *snapshot) CheckCatalogSchema() error {
	entry := s.table.config.CatalogEntry
	if entry == nil || s.metadata == nil {
		return nil
	}
	if entry.Stamp.Ledger != s.head.LedgerID || entry.Stamp.Commit < s.metadata.LastSchemaCommit {
		return nil
	}
	column := schema.FindDifferingColumn(s.metadata.Columns, entry.Columns)
	if column == nil {
		return nil
	}
	return fault.Conflict("the files of %s have column %q as %s, and the catalog no longer does", s.table.config.Name, column.Name, column.Type).
		WithHint("undo that change, or drop the table from the catalog so that the push registers it again")
}
