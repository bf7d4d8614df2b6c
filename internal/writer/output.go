package writer

import (
	"bufio"
	"cmp"
	"context"
	"os"

	parquetwriter "github.com/s3hive/s3hive/internal/writer/parquet"
	textwriter "github.com/s3hive/s3hive/internal/writer/text"
	"github.com/s3hive/s3hive/schema"
)

// minBatchSize is the limit to which a small Options.MaxFileSize can lower the batch size.
const minBatchSize = 4 << 10

// Output encodes batches as parts, and writes the parts to files. BeginPart, EncodePart and ComputeChecksums may run
// concurrently with each other and with WritePart. The other methods must be called from one goroutine at a time.
type Output struct {
	options        Options
	sink           Sink // nil if isChecksumOnly is true
	tempDir        string
	isChecksumOnly bool

	// The state of the current pass.
	columns             []schema.Column     // the columns of the files, without the partition columns
	textEncoder         *textwriter.Encoder // nil for Parquet
	freeBuffers         chan []byte         // the buffers of parts that were written
	isSchemaUnsupported bool
	partitioner         *partitioner // nil without partition keys
	finishedFileCount   int          // the number of files that the sink holds

	// The state of the current file.
	tempFile   *os.File      // nil if no file is open
	fileWriter *bufio.Writer // writes to tempFile
	file       File
	footer     *parquetwriter.Footer
}

// New returns an Output that writes files in tempDir and passes them to sink.
func New(options Options, sink Sink, tempDir string) *Output {
	return &Output{options: options, sink: sink, tempDir: tempDir}
}

// NewChecksumOnly returns an Output that computes checksums and encodes nothing. options.EnableChecksums must be true.
func NewChecksumOnly(options Options, tempDir string) *Output {
	return &Output{options: options, tempDir: tempDir, isChecksumOnly: true}
}

// BeginPass discards the output of any earlier pass, prepares for batches with batchSchema, and lowers limits.Size if
// the options require smaller batches. If the columns are invalid for the encoding or the partition keys, it returns
// that error only for a final schema; see [Output.IsSchemaUnsupported].
func (o *Output) BeginPass(ctx context.Context, batchSchema *Schema, limits *BatchLimits) error {
	if err := o.discardFiles(ctx); err != nil {
		return err
	}
	o.columns = batchSchema.Columns
	o.freeBuffers = make(chan []byte, limits.WorkerCount+2)
	if o.options.MaxFileSize > 0 {
		limits.Size = min(limits.Size, max(o.options.MaxFileSize/2, minBatchSize))
	}
	switch o.options.Encoding {
	case Parquet:
	case HiveText:
		storage := cmp.Or(o.options.Storage, new(schema.TextStorage(o.options.Delimiter)))
		o.textEncoder = textwriter.NewHiveEncoder(*storage)
	case CSV:
		o.textEncoder = textwriter.NewCSVEncoder(o.options.Delimiter[0])
	}

	var err error
	if nestedErr := checkNestedColumns(batchSchema.Columns, o.options.Encoding); nestedErr != nil {
		err = nestedErr.At(batchSchema.FirstSourceName, 0)
	} else if len(o.options.PartitionBy) > 0 {
		o.partitioner, o.columns, err = o.newPartitioner(batchSchema, limits)
	}
	o.isSchemaUnsupported = err != nil
	if batchSchema.IsFinal {
		return err
	}
	return nil
}

// IsSchemaUnsupported reports whether the schema of the current pass cannot be written, in which case the caller
// must encode no batch. If that schema was inferred from a sample, the final one may still be supported.
func (o *Output) IsSchemaUnsupported() bool { return o.isSchemaUnsupported }

// WritePart appends part to the output, and reuses its memory. Parts must be passed in input order.
// With partition keys, it only buffers the rows until [Output.Finish].
func (o *Output) WritePart(ctx context.Context, part Part) error {
	if o.partitioner == nil {
		return o.appendToFile(ctx, part, nil)
	}
	defer o.releaseBuffer(part.data)
	return o.partitioner.storePart(part)
}

// Finish passes the last file to the sink. If no part was written, that is a file without rows.
// With partition keys, it writes all files, of which there may be none.
func (o *Output) Finish(ctx context.Context) error {
	if o.partitioner != nil {
		return o.writePartitions(ctx)
	}
	if err := o.ensureFileOpen(); err != nil {
		return err
	}
	return o.finishFile(ctx)
}

// Abort deletes the unfinished file and the buffered rows of all partitions. The files that the sink has taken
// remain, so it may also be called after [Output.Finish].
func (o *Output) Abort() {
	if o.partitioner != nil {
		o.partitioner.log.Close()
		o.partitioner = nil
	}
	if o.tempFile != nil {
		_ = o.tempFile.Close()
		_ = os.Remove(o.tempFile.Name())
		o.tempFile = nil
	}
}

// discardFiles deletes all output so far, including the files that the sink has taken.
func (o *Output) discardFiles(ctx context.Context) error {
	o.Abort()
	if o.finishedFileCount == 0 {
		return nil
	}
	o.finishedFileCount = 0
	return o.sink.Discard(ctx)
}
