package catalog

import (
	"context"

	"github.com/s3hive/s3hive/schema"
)

// DeprecatedKey is the parameter with which Glue's crawler marks a table or partition whose data is missing.
const DeprecatedKey = "DEPRECATED_BY_CRAWLER"

// Lister is a Catalog that can list the tables of a database.
type Lister interface {
	// TablesWith returns the tables of database in which property is set. A missing database has no tables.
	TablesWith(ctx context.Context, database, property string) ([]schema.TableName, error)
}

// Pruner is a Catalog that can drop tables and partitions. It never deletes data files: if a drop would delete
// some, the method returns a conflict error instead.
type Pruner interface {
	DropTable(ctx context.Context, name schema.TableName) error
	DropPartitions(ctx context.Context, name schema.TableName, partitions []schema.Partition) error
}

// Deprecator is a Catalog that can mark tables and partitions with [DeprecatedKey].
type Deprecator interface {
	// Deprecate sets DeprecatedKey on partitions, and on the table if deprecateTable is true.
	// It removes the key from all other partitions, and from the table if deprecateTable is false.
	Deprecate(ctx context.Context, name schema.TableName, deprecateTable bool, partitions []schema.Partition) error
}
