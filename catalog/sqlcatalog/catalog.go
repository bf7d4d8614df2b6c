// Package sqlcatalog implements [catalog.Catalog] with SQL statements on a HiveServer2 or Trino server.
// Start at [New].
package sqlcatalog

import (
	"context"
	"maps"
	"strconv"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

// Catalog is a [catalog.Catalog] that runs SQL statements on an engine.
type Catalog struct {
	engine engine.Engine
	reader metadataReader
}

var (
	_ catalog.Catalog       = (*Catalog)(nil)
	_ catalog.SparkDetector = (*Catalog)(nil)
)

// metadataReader reads metadata with the statements of one dialect. Its methods return the engine's errors,
// which the caller passes to translateNotFound.
type metadataReader interface {
	// readTable returns the declaration of a table, and whether it is an external table.
	readTable(ctx context.Context, name schema.TableName) (declared schema.Declaration, isExternal bool, err error)
	// readDatabaseLocation returns "" for a database that has no location.
	readDatabaseLocation(ctx context.Context, database string) (string, error)
	// listPartitions returns the partitions of table with their values, and without their locations.
	listPartitions(ctx context.Context, table schema.Table) ([]schema.Partition, error)
	// fillPartitionLocations sets the Location of each element of partitions.
	fillPartitionLocations(ctx context.Context, table schema.Table, partitions []schema.Partition) error
}

// New returns a catalog that runs its statements on server. Closing the catalog closes server.
func New(server engine.Engine) *Catalog {
	if server.Dialect() == ddl.Trino {
		return &Catalog{engine: server, reader: trinoReader{server}}
	}
	return &Catalog{engine: server, reader: hiveReader{server}}
}

// HoldsLocal implements [catalog.Catalog]. It returns true.
func (*Catalog) HoldsLocal() bool { return true }

// Close implements [catalog.Catalog]. It closes the engine.
func (c *Catalog) Close() error { return c.engine.Close() }

// IsSpark implements [catalog.SparkDetector]. On a HiveServer2 connection, each call runs one query.
func (c *Catalog) IsSpark(ctx context.Context) (bool, error) {
	dialect, err := engine.DetectDialect(ctx, c.engine)
	return dialect == ddl.Spark, err
}

// Table implements [catalog.Catalog].
func (c *Catalog) Table(ctx context.Context, name schema.TableName) (catalog.Entry, error) {
	entry, err := c.readEntry(ctx, name)
	return entry.Entry, err
}

// DatabaseLocation implements [catalog.Catalog].
func (c *Catalog) DatabaseLocation(ctx context.Context, database string) (string, error) {
	location, err := c.reader.readDatabaseLocation(ctx, database)
	return normalizeFileURL(location), translateNotFound(database, err)
}

// Partitions implements [catalog.Catalog]. Trino reports the directory of a partition only if the partition
// contains rows, and never reports its SerDe.
func (c *Catalog) Partitions(ctx context.Context, table schema.Table) ([]schema.Partition, error) {
	if len(table.PartitionKeys) == 0 {
		return nil, nil
	}
	partitions, err := c.reader.listPartitions(ctx, table)
	if err == nil {
		err = c.reader.fillPartitionLocations(ctx, table, partitions)
	}
	return partitions, translateNotFound(table.Name.String(), err)
}

// columnCountKey is the table parameter that stores the column count at the time of the stamp. SQL cannot add a
// column and update the stamp atomically, so any additional columns may belong to a later commit.
const columnCountKey = schema.ReservedKeyPrefix + "columns"

// tableEntry is the state of a registered table at the time of one read.
type tableEntry struct {
	catalog.Entry
	// partitionStamp identifies the commit up to which all partitions are declared.
	partitionStamp catalog.Stamp
	// stampedColumnCount is the value of columnCountKey, or 0 if no column is known to be as old as the stamp.
	stampedColumnCount int
	isExternal         bool
	// isRecreated is true if the table has recreatedKey.
	isRecreated bool
	// hasSparkSchema is true if Spark reads its own copy of the columns, which an ALTER on another server does not update.
	hasSparkSchema bool
}

// readEntry reads the table called name, and omits the properties that servers maintain themselves.
// It returns [catalog.ErrNotFound] for a missing table, and a conflict error for an unsupported one.
func (c *Catalog) readEntry(ctx context.Context, name schema.TableName) (tableEntry, error) {
	declared, isExternal, err := c.reader.readTable(ctx, name)
	if err != nil {
		return tableEntry{}, translateNotFound(name.String(), err)
	}
	declared.Name = name
	declared.Location = normalizeFileURL(declared.Location)
	table, err := declared.ParseTable()
	if err != nil {
		return tableEntry{}, err
	}
	maps.DeleteFunc(table.Properties, func(key, _ string) bool { return catalog.IsServerProperty(key) })

	parameters := declared.SerDe.TableParameters
	columnCount, _ := strconv.Atoi(parameters[columnCountKey]) // A missing parameter counts as 0.
	hasSparkSchema := parameters["spark.sql.sources.schema"] != "" || parameters["spark.sql.sources.schema.numParts"] != ""
	return tableEntry{
		Entry:              catalog.Entry{Table: table, Stamp: catalog.ParseStamp(parameters[catalog.StampKey])},
		partitionStamp:     catalog.ParseStamp(parameters[catalog.PartitionStampKey]),
		stampedColumnCount: columnCount,
		isExternal:         isExternal,
		isRecreated:        parameters[recreatedKey] != "",
		hasSparkSchema:     hasSparkSchema,
	}, nil
}

var fileSchemePattern = lazy.Regexp(`^file:/+`)

// normalizeFileURL converts Hadoop's file:/path to file:///path. It returns any other location unchanged.
func normalizeFileURL(location string) string {
	return fileSchemePattern().ReplaceAllString(location, "file:///")
}
