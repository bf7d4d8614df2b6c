package s3hive

import (
	"github.com/s3hive/s3hive/schema"
)

// LayoutOptions say how a table's files are encoded and partitioned. Where one is not set, a table that exists keeps what it has.
type LayoutOptions struct {
	// Format is schema.Parquet, the default, or schema.Text.
	Format schema.Format
	// Delimiter separates the cells of a text table: one ASCII character, or "tab". The default is ";".
	Delimiter string
	// Compression is snappy (the default), zstd, gzip or none for Parquet; none (the default) or gzip for text.
	Compression string
	// Timestamps is how Parquet stores them: "int96", the default, which every engine reads, or "int64".
	Timestamps string
	// Newlines is what a text table does with a line break in a value: "refuse" (the default) or "space".
	Newlines string
	// MaxFileSize is the size at which a new data file starts. Zero means 512 MB.
	MaxFileSize int64

	// Partition gives keys that have one value for all rows, each as "key=value".
	Partition []string
	// PartitionBy gives keys that come from the rows, each as "column" or as "key=day(column)", with year, month, day or hour.
	// In an overwrite, a list that is empty but not nil removes a table's keys.
	PartitionBy []string
	// MaxPartitions is how many partitions one push may fill. Zero means 10,000.
	MaxPartitions int
	// EmptyKeyIsNull puts a row whose key is the empty string in the partition of NULL. Otherwise it is bad data.
	EmptyKeyIsNull bool
	// Projection declares Athena's partition projection in place of partitions.
	Projection bool
	// StoredUnits say, by column, what the numbers in a table that exists count, such as "duration[us]". A push
	// needs one only for a Parquet duration or period whose unit the table has not recorded, and then records it.
	StoredUnits map[string]string

	Comment    string
	Properties map[string]string
}
