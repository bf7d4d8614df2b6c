// Package writer partitions column batches, encodes them into files of limited size, and computes checksums.
//
// Call [New], and then [Output.BeginPass] for each pass over the input. For each batch, call [Output.BeginPart] and
// [Output.EncodePart] on any goroutine, and [Output.WritePart] in input order. Call [Output.Finish] after the last
// pass, and [Output.Abort] in any case.
package writer

import (
	"context"

	"github.com/s3hive/s3hive/schema"
)

// Encoding is the format of an output file.
type Encoding string

// The encodings. Their values equal those of convert.Encoding.
const (
	Parquet  Encoding = "parquet"
	HiveText Encoding = "text"
	CSV      Encoding = "csv"
)

// DefaultMaxPartitions is the partition limit if Options.MaxPartitions is 0.
const DefaultMaxPartitions = 10_000

// DefaultBatchSize is the number of input bytes in a batch. It gives row groups that are large enough to justify a
// seek, and keeps memory use independent of the size of the input.
const DefaultBatchSize = 16 << 20

// Options has the fields of convert.WriteOptions, which documents them, with every default filled in.
type Options struct {
	Encoding       Encoding
	Compression    string
	Timestamps     string
	Delimiter      string
	MaxFileSize    int64
	Storage        *schema.Storage
	PartitionBy    []schema.PartitionField
	MaxPartitions  int
	EmptyKeyIsNull bool
	// EnableChecksums makes Output.ComputeChecksums return checksums.
	EnableChecksums bool
}

// Schema describes the batches of one pass.
type Schema struct {
	Columns []schema.Column
	// IsFinal is true if the types were inferred from every row, and false if from a sample.
	IsFinal bool
	// HasNoValues is true for each column whose values are all NULL. It is read only if IsFinal is true.
	HasNoValues []bool
	// FirstSourceName is the file name in errors that concern the whole input.
	FirstSourceName string
}

// BatchLimits control how the caller splits the input into batches.
type BatchLimits struct {
	Size        int64 // the number of input bytes in a batch
	WorkerCount int   // the number of batches that are encoded concurrently
}

// File is a finished, closed output file in the temporary directory.
type File struct {
	Path string
	Size int64
	Rows int64
	// Partition has a value, or schema.NullPartition, for each field of WriteOptions.PartitionBy.
	Partition []string
	// Runs give the source of each row, in file order. A source has at most one run.
	Runs []Run
}

// Run is a sequence of consecutive rows from one source.
type Run struct {
	Source int // the index of the source among those that were passed to convert.Open
	Rows   int64
}

// Sink receives the files of a conversion, in row order, from one goroutine at a time.
// An unpartitioned input without rows gives one file without rows.
type Sink interface {
	// Take takes ownership of file, even if it returns an error, and must move or delete it. The conversion waits for
	// Take, so a sink that uploads files should do so in the background. ctx is the context of convert.Input.Write.
	Take(ctx context.Context, file File) error
	// Discard deletes every file that was passed to Take. It is called if a later value changes the type of a
	// column, before all rows are written again.
	Discard(ctx context.Context) error
}
