package hive

import (
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/schema"
)

// registerTable updates the catalog, if there is one, to the metadata of head.
func (t *Table) registerTable(ctx context.Context, head storedHead) error {
	if t.config.Catalog == nil || head.Metadata == nil {
		return nil
	}
	for {
		if err := t.registerHead(ctx, head); err != nil {
			return fmt.Errorf("the rows are in %s, but the table is not registered; rerun the same command to register it: %w",
				t.config.Location, err)
		}
		// A catalog that stores no stamp cannot reject an old schema, so this call may have reverted a later commit's.
		latest, _, err := t.readHead(ctx)
		if err != nil || latest.Metadata == nil || latest.Metadata.LastSchemaCommit <= head.Metadata.LastSchemaCommit {
			return err
		}
		head = latest
	}
}

// registerHead makes one Register call, stamped so that the catalog can ignore it after a later one.
func (t *Table) registerHead(ctx context.Context, head storedHead) error {
	metadata, err := t.getCommittedMetadata(head)
	if err != nil {
		return err
	}
	registration := metadata.toRegistration()
	registration.Stamp = catalog.Stamp{Ledger: head.LedgerID, Commit: metadata.LastCatalogCommit}
	return t.config.Catalog.Register(ctx, registration)
}

// checkCatalogChange returns, before the commit, the conflict with which the catalog would reject the table after it.
func (s *snapshot) checkCatalogChange(ctx context.Context, after *storedMetadata) error {
	entry := s.table.config.CatalogEntry
	checker, canCheck := s.table.config.Catalog.(catalog.ChangeChecker)
	if !canCheck || entry == nil {
		return nil
	}
	if catalog.SameLayout(entry.Table, after.Table) && schema.SameColumns(entry.Columns, after.Columns) {
		return nil
	}
	if s.catalogApproved != nil && s.catalogApproved.Equal(after.Table) {
		return nil
	}
	// ErrNotFound means that another run has dropped the table since the entry was read.
	if err := checker.CheckChange(ctx, entry.Table, after.toRegistration()); err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return err
	}
	s.catalogApproved = new(after.Table)
	return nil
}

// toRegistration returns the table without a stamp. A table with a projection declares no partitions.
func (m *storedMetadata) toRegistration() catalog.Registration {
	registration := catalog.Registration{Table: m.Table}
	if m.Projection {
		return registration
	}
	for _, partition := range m.Partitions {
		registration.Partitions = append(registration.Partitions,
			catalog.Partition{Partition: m.toCatalogPartition(partition), Commit: partition.LastWriteCommit})
	}
	return registration
}
