// Package catalog defines the interface of a table catalog, and the logic that its back ends share.
// Start at [Catalog]. The back ends are catalog/glue and catalog/sqlcatalog, and package connect opens them by name.
package catalog

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive/schema"
)

// ErrNotFound means that the catalog reported that a table or database does not exist.
// A permission error is never reported as ErrNotFound.
var ErrNotFound = errors.New("not in the catalog")

// Catalog stores the definitions of tables and their partitions.
type Catalog interface {
	// Table returns the registered table called name, or [ErrNotFound] if it or its database is missing.
	// It returns a conflict error for a table that schema.ParseTable cannot describe, such as a view or an ORC table.
	Table(ctx context.Context, name schema.TableName) (Entry, error)

	// DatabaseLocation returns the URL under which database stores its tables, "" if it has no location,
	// or [ErrNotFound] if it is missing.
	DatabaseLocation(ctx context.Context, database string) (string, error)

	// Partitions returns the partitions of a registered table, each with its location if the catalog reports it.
	// It returns a conflict error if the SerDe of a partition differs from that of the table.
	Partitions(ctx context.Context, table schema.Table) ([]schema.Partition, error)

	// Register creates registration.Table, and its database if the catalog reports that it is missing.
	// If the table exists, Register updates its columns, storage and partition keys, and preserves what other
	// clients have set. It then declares the missing partitions. It never deletes data, and returns a conflict
	// error if the table is registered at another location.
	// It is idempotent, also after a failure, and may run concurrently with other calls for the same table.
	Register(ctx context.Context, registration Registration) error

	// HoldsLocal reports whether the catalog accepts a table whose location is a local directory.
	HoldsLocal() bool

	// Close closes the connection, if there is one.
	Close() error
}

// Entry is a table as it is registered in a catalog.
type Entry struct {
	schema.Table
	// Stamp identifies the commit whose columns the entry has. It is zero if the catalog stores no stamp.
	Stamp Stamp
}

// Registration is the state of a table after the commit that Stamp identifies.
type Registration struct {
	Table schema.Table
	Stamp Stamp
	// Partitions are all partitions of the table, not only those that the commit added.
	Partitions []Partition
}

// Partition is a partition together with the commit that last required its declaration.
type Partition struct {
	schema.Partition
	// Commit is the number of the commit that added the partition, or that last wrote to it after columns were added.
	Commit int64
}
