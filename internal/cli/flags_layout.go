package cli

import (
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
)

// layoutFlags holds the flags for the file format and the partitioning of a table.
type layoutFlags struct {
	// options receives the flags that need no parsing. buildOptions parses the other fields.
	options                            s3hive.LayoutOptions
	properties, partition, partitionBy stringList
	maxFileSize, maxPartitions         string
}

func (f *layoutFlags) declareFlags() []cli.Flag {
	const files, partitions flagCategory = "Files", "Partitions"
	opts := &f.options
	return []cli.Flag{
		files.newEnvString((*string)(&opts.Format), "format",
			"the `FORMAT` of the table's files: parquet (default) or csv"),
		files.newEnvString(&opts.Delimiter, "output-delimiter",
			"the `CHAR` between the cells of a csv table (default: ;)"),
		files.newEnvString(&opts.Compression, "compression",
			"the `CODEC`: snappy (default), zstd, gzip or none; csv supports none and gzip"),
		files.newEnvString(&opts.Timestamps, "timestamps", "the Parquet timestamp `TYPE`: int96 (default) or int64"),
		files.newEnvString(&opts.Newlines, "newlines",
			"the `POLICY` for a line break in a csv table: refuse (default) or space"),
		files.newEnvString(&f.maxFileSize, "max-file-size", "start a new file at this `SIZE` (default: 512MB)"),
		files.newString(&opts.Comment, "comment", "the table's comment, as `TEXT`"),
		files.newList(&f.properties, "property", "a table property, as `KEY=VALUE`"),

		partitions.newList(&f.partitionBy, "partition-by",
			"comma-separated `KEYS`: a column, or dt=day(column) with year, month, day or hour"),
		partitions.newList(&f.partition, "partition", "a partition key with one value for all rows, as `KEY=VALUE`"),
		partitions.newEnvString(&f.maxPartitions, "max-partitions",
			"fail instead of writing more than `N` partitions (default: 10000)"),
		partitions.newEnvBool(&opts.EmptyKeyIsNull, "empty-key-as-null",
			"write rows whose key is the empty string to the NULL partition"),
		partitions.newBool(&opts.Projection, "projection",
			"declare Athena's partition projection instead of partitions"),
	}
}

// buildOptions validates the flags and returns them as options.
func (f *layoutFlags) buildOptions() (s3hive.LayoutOptions, error) {
	opts := f.options
	opts.Partition = f.partition
	if f.partitionBy != nil {
		// --partition-by '' results in a list that is empty but not nil.
		opts.PartitionBy = slices.DeleteFunc(f.partitionBy.splitAtCommas(), isEmptyString)
	}
	if f.maxFileSize != "" {
		size, ok := parseSize(f.maxFileSize)
		if !ok {
			return opts, fault.Usage("--max-file-size takes a size such as 128MB or 1GB (got %s)",
				fault.Quote(f.maxFileSize))
		}
		opts.MaxFileSize = size
	}
	properties, err := f.properties.parsePairs("--property", "KEY=VALUE", strings.Cut)
	if err != nil {
		return opts, err
	}
	opts.Properties = properties
	err = parseIntFlag(&opts.MaxPartitions, "--max-partitions", f.maxPartitions, 1, math.MaxInt32)
	return opts, err
}
