package catalog

import (
	"context"
	"path"
	"strings"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// SparkDetector is a Catalog whose server may be Spark.
type SparkDetector interface {
	// IsSpark reports whether the server is Spark.
	IsSpark(ctx context.Context) (bool, error)
}

// CheckSparkReads returns a conflict error if table is a text table that Spark cannot read correctly, and either
// dialect is Spark or the server of c is. c may be nil. Only the storage, partition keys and location of table are used.
func CheckSparkReads(ctx context.Context, c Catalog, dialect ddl.Dialect, table schema.Table) error {
	conflict := findSparkConflict(table)
	if conflict == nil || dialect == ddl.Spark {
		return conflict
	}
	detector, ok := c.(SparkDetector)
	if !ok {
		return nil
	}
	isSpark, err := detector.IsSpark(ctx)
	if err != nil || !isSpark {
		return err
	}
	return conflict
}

// findSparkConflict returns a conflict error that says why Spark cannot read table correctly, or nil if it can.
func findSparkConflict(table schema.Table) error {
	if table.Storage.Format == schema.Parquet {
		return nil
	}
	// Spark's own CSV source skips a header, but Hive and Trino cannot read a table that is declared with it.
	if count := table.Storage.HeaderLines; count > 0 {
		return fault.Conflict(
			"Spark ignores skip.header.line.count, and would read the %d header line(s) of each file as rows", count)
	}
	// Hadoop's text reader applies its filter for hidden names to the directory that contains the files.
	directory := path.Base(table.Location)
	if count := len(table.PartitionKeys); count > 0 {
		directory = table.PartitionKeys[count-1].Name + "="
	}
	if strings.HasPrefix(directory, "_") {
		return fault.Conflict("Spark cannot read text files in the directory %s, whose name starts with _",
			fault.Quote(directory))
	}
	return nil
}
