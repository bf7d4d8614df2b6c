package sqlcatalog

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/schema"
)

// recreatedKey is the table parameter that marks a table whose definition was first created as a staging table.
// A killed run may have left that staging table in the catalog.
const recreatedKey = schema.ReservedKeyPrefix + "recreated"

// maxPostChangeDelay limits the delay between a schema change and the next read of the table.
const maxPostChangeDelay = 5 * time.Second

var _ catalog.ChangeChecker = (*Catalog)(nil)

// CheckChange implements [catalog.ChangeChecker]. It reads the table, and returns a conflict error if the change
// to next would delete files or lose partitions.
func (c *Catalog) CheckChange(ctx context.Context, current schema.Table, next catalog.Registration) error {
	entry, err := c.readEntry(ctx, current.Name)
	if err != nil {
		return err
	}
	merged := catalog.MergeTables(entry.Table, next.Table)
	if hasSameDefinition(entry.Table, merged) {
		return nil
	}
	_, err = c.newRegistrar(next).planSchemaChange(entry, merged)
	return err
}

// changeSchema gives the table current the columns, storage and partition keys of merged. It then sleeps, because a
// concurrent statement that started before the change ended may still revert it, and the next read must see that.
func (r *registrar) changeSchema(ctx context.Context, current tableEntry, merged schema.Table) error {
	start := time.Now()
	if err := r.alterOrRecreateTable(ctx, current, merged); err != nil {
		return err
	}
	return parallel.Sleep(ctx, min(2*time.Since(start), maxPostChangeDelay))
}

// planSchemaChange returns the statements that change current to merged: they add the new columns or, if that is
// not sufficient, recreate the table. It returns a conflict error if they would delete files or lose partitions.
func (r *registrar) planSchemaChange(current tableEntry, merged schema.Table) ([]string, error) {
	recreate := !r.canAddColumnsOnly(current, merged)
	hasCustomLocation := func(p catalog.Partition) bool { return !ddl.HasDefaultLocation(merged, p.Partition) }
	switch {
	case !current.isExternal && (recreate || len(current.PartitionKeys) > 0):
		return nil, fault.Conflict(
			"the change drops table %s or its partitions, which deletes the files of a managed table", current.Name).
			WithHint("make it an external table, or choose another --table and --location")
	case recreate && r.options.Dialect == ddl.Trino && slices.ContainsFunc(r.requested.Partitions, hasCustomLocation):
		return nil, fault.Conflict(
			"the change drops table %s, and Trino cannot find the partitions outside its directory again", current.Name).
			WithHint("use --register glue or hive://")
	case recreate:
		return ddl.Recreate(current.Table, r.markRecreated(merged), r.options)
	}
	statements, _, err := ddl.Alter(current.Table, merged, r.options)
	return statements, err
}

// canAddColumnsOnly reports whether appending columns is sufficient to change current to merged.
func (r *registrar) canAddColumnsOnly(current tableEntry, merged schema.Table) bool {
	// Trino reads a text partition with the columns of that partition, and cannot record which partitions still
	// lack the new columns.
	isPartitionedText := len(current.PartitionKeys) > 0 && merged.Storage.Format != schema.Parquet
	if r.options.Dialect == ddl.Trino && isPartitionedText {
		return false
	}
	return ddl.Extends(current.Table, merged)
}

// alterOrRecreateTable changes current to merged. It prefers ALTER statements, because dropping a table loses its
// grants, and recreates the table if the dialect has no such statements or the server rejects them.
func (r *registrar) alterOrRecreateTable(ctx context.Context, current tableEntry, merged schema.Table) error {
	statements, err := r.planSchemaChange(current, merged)
	if err != nil {
		return err
	}
	if r.canAddColumnsOnly(current, merged) {
		return r.executeStatements(ctx, statements...)
	}
	if alterations := r.planInPlaceChange(current, merged); alterations != nil {
		err := r.executeStatements(ctx, alterations...)
		if !engine.IsRejection(err) {
			// If the next read shows that the statements had no effect, the table is recreated.
			r.alteredInPlace = err == nil
			return err
		}
	}
	return r.recreateTable(ctx, current, statements)
}

// recreateTable runs statements, which [ddl.Recreate] returned for current, unless an unrelated table has the
// staging name. If the server rejects a statement and the table still exists, it drops the staging table.
func (r *registrar) recreateTable(ctx context.Context, current tableEntry, statements []string) error {
	if _, err := r.readStagingTable(ctx, current.Table); err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return err
	}
	r.declaredFor = nil
	err := r.executeStatements(ctx, statements...)
	if !engine.IsRejection(err) {
		return err
	}
	if _, readErr := r.readEntry(ctx, current.Name); readErr != nil {
		// The staging table may have the only copy of the comments and properties.
		return err
	}
	dropErr := r.dropStagingTable(ctx, current.Table)
	return errors.Join(err, dropErr)
}

// planInPlaceChange returns the ALTER statements that change current to merged without dropping it.
// It returns nil if the table must be recreated instead.
func (r *registrar) planInPlaceChange(current tableEntry, merged schema.Table) []string {
	// Trino cannot update the stamp, so additional columns would later be mistaken for those of a newer commit.
	exceedsStampedColumns := r.options.Dialect == ddl.Trino && !current.Stamp.IsZero() &&
		len(merged.Columns) > max(current.stampedColumnCount, len(current.Columns))
	if r.alteredInPlace || exceedsStampedColumns || current.hasSparkSchema {
		return nil
	}
	return ddl.AlterInPlace(current.Table, merged, r.options.Dialect)
}

// markRecreated returns a copy of table whose properties include recreatedKey and the column stamp.
func (r *registrar) markRecreated(table schema.Table) schema.Table {
	return addProperty(r.addColumnStamp(table), recreatedKey, "true")
}

// readStagingTable returns the staging table that [ddl.Recreate] left for table, or [catalog.ErrNotFound].
// It returns a conflict error for any other table of that name, so that such a table is never dropped.
func (c *Catalog) readStagingTable(ctx context.Context, table schema.Table) (tableEntry, error) {
	name := ddl.GetStagingName(table.Name)
	staging, err := c.readEntry(ctx, name)
	if err != nil {
		return tableEntry{}, err
	}
	if !staging.isExternal || !ddl.SameLocation(staging.Location, table.Location) {
		return tableEntry{}, fault.Conflict(
			"recreating table %s needs the name %s, which another table has", table.Name, name).
			WithHint("rename or drop %s", name)
	}
	return staging, nil
}

// dropStagingTable drops the staging table of table that an unfinished recreation left, if there is one.
func (r *registrar) dropStagingTable(ctx context.Context, table schema.Table) error {
	staging, err := r.readStagingTable(ctx, table)
	if isStagingAbsent(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return r.executeStatements(ctx, r.options.Dialect.DropTable(staging.Name))
}

// isStagingAbsent reports whether err, from readStagingTable, means that there is no usable staging table.
// That includes a rejection, because a user whose grants cover one table may not describe any other name.
func isStagingAbsent(err error) bool {
	return errors.Is(err, catalog.ErrNotFound) || errors.Is(err, fault.ErrConflict) || engine.IsRejection(err)
}
