package sqlcatalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

var _ catalog.Pruner = (*Catalog)(nil)

// DropTable implements [catalog.Pruner].
func (c *Catalog) DropTable(ctx context.Context, name schema.TableName) error {
	if _, err := c.readDroppableEntry(ctx, name); err != nil {
		return err
	}
	return c.executeStatements(ctx, c.engine.Dialect().DropTable(name))
}

// DropPartitions implements [catalog.Pruner]. It runs one statement for each partition.
func (c *Catalog) DropPartitions(ctx context.Context, name schema.TableName, partitions []schema.Partition) error {
	entry, err := c.readDroppableEntry(ctx, name)
	if err != nil {
		return err
	}
	for _, partition := range partitions {
		if err := c.executeStatements(ctx, formatDropPartition(c.engine.Dialect(), entry.Table, partition)); err != nil {
			return err
		}
	}
	return nil
}

// readDroppableEntry reads the table called name. It returns a conflict error if dropping the table or its
// partitions would delete files, because it is a managed table or has external.table.purge set.
func (c *Catalog) readDroppableEntry(ctx context.Context, name schema.TableName) (tableEntry, error) {
	declared, isExternal, err := c.reader.readTable(ctx, name)
	if err != nil {
		return tableEntry{}, translateNotFound(name.String(), err)
	}
	if !isExternal || strings.EqualFold(declared.SerDe.TableParameters["external.table.purge"], "true") {
		return tableEntry{}, fault.Conflict("dropping from table %s would delete files", name).
			WithHint("use --on-delete log")
	}
	return c.readEntry(ctx, name)
}

// formatDropPartition returns the statement that removes partition from the catalog entry of table.
func formatDropPartition(dialect ddl.Dialect, table schema.Table, partition schema.Partition) string {
	if dialect != ddl.Trino {
		return "ALTER TABLE " + dialect.TableName(table.Name) + " DROP IF EXISTS " + dialect.PartitionSpec(table, partition)
	}
	keyNames := make([]string, len(table.PartitionKeys))
	for i, key := range table.PartitionKeys {
		keyNames[i] = key.Name
	}
	return fmt.Sprintf("CALL system.unregister_partition(%s, ARRAY[%s], ARRAY[%s])",
		formatTrinoLiterals(table.Name.Database, table.Name.Table),
		formatTrinoLiterals(keyNames...),
		formatTrinoLiterals(partition.Values...))
}

// formatTrinoLiterals quotes each of values as a SQL string literal, and joins the literals with commas.
func formatTrinoLiterals(values ...string) string {
	literals := make([]string, len(values))
	for i, value := range values {
		literals[i] = "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return strings.Join(literals, ", ")
}
