package crawl

import (
	"context"
	"errors"
	"slices"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// The values of --on-change and --on-delete.
const (
	PolicyUpdate     = "update"
	PolicyAddColumns = "add-columns"
	PolicyLog        = "log"
	PolicyDeprecate  = "deprecate"
	PolicyDelete     = "delete"
)

// crawledByProperty is the table property that marks the tables that a crawl created.
const crawledByProperty = "crawled_by"

// Policy specifies what a crawl may change in a catalog.
type Policy struct {
	// Catalog is nil if the crawl only generates DDL.
	Catalog catalog.Catalog
	// OnChange is PolicyUpdate, PolicyAddColumns or PolicyLog.
	OnChange string
	// OnDelete is PolicyLog, PolicyDeprecate or PolicyDelete.
	OnDelete string
	DDL      ddl.Options
}

// Validate returns a usage error if a field of p is invalid, or the catalog does not support OnDelete.
func (p Policy) Validate() error {
	_, canDelete := p.Catalog.(catalog.Pruner)
	_, canDeprecate := p.Catalog.(catalog.Deprecator)
	switch {
	case !slices.Contains([]string{PolicyUpdate, PolicyAddColumns, PolicyLog}, p.OnChange):
		return fault.InvalidChoice("--on-change", p.OnChange, PolicyUpdate, PolicyAddColumns, PolicyLog)
	case !slices.Contains([]string{PolicyLog, PolicyDeprecate, PolicyDelete}, p.OnDelete):
		return fault.InvalidChoice("--on-delete", p.OnDelete, PolicyLog, PolicyDeprecate, PolicyDelete)
	case p.OnDelete == PolicyDelete && !canDelete, p.OnDelete == PolicyDeprecate && !canDeprecate:
		return fault.Usage("--on-delete %s needs a catalog that supports it", p.OnDelete).
			WithHint("omit --on-delete, or crawl an s3:// URL with --register glue")
	}
	return p.DDL.Validate()
}

// syncTable creates or updates the table of d in the catalog as far as the policy allows, and returns what it did and
// the equivalent DDL. Without a catalog it only generates the DDL. It updates d to the table as it is declared.
func (p Policy) syncTable(ctx context.Context, l *listing, d *tableDescription) (Action, []string, error) {
	if p.Catalog == nil {
		statements, err := p.formatCreateStatements(d)
		return ActionDescribed, statements, err
	}
	entry, err := p.Catalog.Table(ctx, d.table.Name)
	if errors.Is(err, catalog.ErrNotFound) {
		statements, err := p.createTable(ctx, d)
		return ActionCreated, statements, err
	}
	if err != nil {
		return "", nil, err
	}
	if !ddl.SameLocation(entry.Location, d.table.Location) {
		return "", nil, fault.Conflict("table %s is registered at %s, and a crawl never changes its location",
			entry.Name, entry.Location).WithHint("give another name with --table-prefix, or another --database")
	}
	if err := p.reconcileTable(entry, d); err != nil {
		return "", nil, err
	}
	statements, err := p.updateTable(ctx, l, entry, d)
	if len(statements) == 0 {
		return ActionUnchanged, nil, err
	}
	return ActionUpdated, statements, err
}

// formatCreateStatements returns the DDL that declares the table of d and its partitions.
func (p Policy) formatCreateStatements(d *tableDescription) ([]string, error) {
	statements, err := ddl.Create(d.table, p.DDL)
	if err != nil {
		return nil, err
	}
	partitionStatements, err := ddl.Partitions(d.table, d.partitions, nil, p.DDL)
	if err != nil {
		return nil, err
	}
	return append(statements, partitionStatements...), nil
}

// createTable marks the table of d with crawledByProperty, registers it, and returns the equivalent DDL.
func (p Policy) createTable(ctx context.Context, d *tableDescription) ([]string, error) {
	d.table.Properties = map[string]string{crawledByProperty: toolName}
	statements, err := p.formatCreateStatements(d)
	if err != nil {
		return nil, err
	}
	return statements, p.registerTable(ctx, d)
}

// registerTable writes the table and the partitions of d to the catalog.
func (p Policy) registerTable(ctx context.Context, d *tableDescription) error {
	registration := catalog.Registration{Table: d.table}
	for _, partition := range d.partitions {
		registration.Partitions = append(registration.Partitions, catalog.Partition{Partition: partition})
	}
	return p.Catalog.Register(ctx, registration)
}

// updateTable replaces the catalog's entry with the reconciled table of d, adds its new partitions, and applies the
// delete policy to those without data in l. It returns the DDL of the changes and additions, if there are any.
func (p Policy) updateTable(
	ctx context.Context, l *listing, entry catalog.Entry, d *tableDescription,
) ([]string, error) {
	statements, isRecreated, err := ddl.Alter(entry.Table, d.table, p.DDL)
	if err != nil {
		return nil, err
	}
	var registered []schema.Partition
	if catalog.SameLayout(entry.Table, d.table) {
		registered, err = p.Catalog.Partitions(ctx, entry.Table)
		if err != nil {
			return nil, err
		}
	}
	d.warnOfRelocatedPartitions(registered)
	added := d.partitions
	if !isRecreated {
		added = subtractPartitions(d.partitions, registered)
	}
	missing := slices.DeleteFunc(subtractPartitions(registered, d.partitions), func(partition schema.Partition) bool {
		return !l.isDataMissing(entry.PartitionLocation(partition))
	})
	partitionStatements, err := ddl.Partitions(d.table, added, nil, p.DDL)
	if err != nil {
		return nil, err
	}
	// The table is registered even if it is unchanged, which completes the partitions of an interrupted crawl.
	if err := p.registerTable(ctx, d); err != nil {
		return nil, err
	}
	if err := p.prunePartitions(ctx, entry, d, missing); err != nil {
		return nil, err
	}
	return append(statements, partitionStatements...), nil
}

// warnOfRelocatedPartitions adds a warning for each partition of d that is in registered with a different location,
// because queries do not read the crawled directory.
func (d *tableDescription) warnOfRelocatedPartitions(registered []schema.Partition) {
	locationsByID := make(map[string]string, len(registered))
	for _, partition := range registered {
		locationsByID[catalog.FormatPartitionID(partition.Values)] = partition.Location
	}
	for _, partition := range d.partitions {
		location := locationsByID[catalog.FormatPartitionID(partition.Values)]
		if location != "" && !ddl.SameLocation(location, partition.Location) {
			d.addWarning("queries do not read %s, because its partition is registered at %s",
				partition.Location, location)
		}
	}
}

// subtractPartitions returns a new slice of the partitions whose values are not those of a partition in others.
func subtractPartitions(partitions, others []schema.Partition) []schema.Partition {
	otherIDs := make(map[string]bool, len(others))
	for _, other := range others {
		otherIDs[catalog.FormatPartitionID(other.Values)] = true
	}
	return slices.DeleteFunc(slices.Clone(partitions), func(partition schema.Partition) bool {
		return otherIDs[catalog.FormatPartitionID(partition.Values)]
	})
}
