package table

import (
	"path"

	"github.com/s3hive/s3hive/schema"
)

// Metadata is the definition of a table, with the settings that later pushes inherit.
type Metadata struct {
	schema.Table
	// ParseHints are, by column name, how earlier sources formatted their values.
	ParseHints map[string]schema.ParseHints
	// DerivedKeys are the partition keys that are computed from a date or timestamp column.
	DerivedKeys []schema.PartitionField

	// Compression and Timestamps are the convert.WriteOptions of the data files.
	Compression string
	Timestamps  string
	// Projection reports whether Athena's partition projection replaces declared partitions.
	Projection bool

	// Partitions are maintained by the table format. Commit ignores those of a change.
	Partitions []Partition
}

// Partition is a partition that a catalog declares.
type Partition struct {
	schema.Partition
	// Path is the partition's directory relative to the table's location, or its URL if it is outside that location.
	Path string
}

// MetadataOrigin says where Snapshot.LoadMetadata looks. Each origin includes those before it.
type MetadataOrigin int

const (
	// FromCommits is what s3hive has committed.
	FromCommits MetadataOrigin = iota
	// FromCatalog adds the table, columns and partitions that other tools have registered.
	FromCatalog
	// FromDataFiles adds the schema of another tool's files, if neither a commit nor the catalog describes them.
	FromDataFiles
)

// Scope is a set of partition paths, as a Snapshot returns them. The nil Scope is the whole table.
type Scope map[string]bool

// Contains reports whether the scope has partitionPath or one of its ancestors.
func (s Scope) Contains(partitionPath string) bool {
	if s == nil {
		return true
	}
	for !s[partitionPath] {
		if partitionPath == "." {
			return false
		}
		partitionPath = path.Dir(partitionPath)
	}
	return true
}
