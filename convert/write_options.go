package convert

import (
	"cmp"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/writer"
	textwriter "github.com/s3hive/s3hive/internal/writer/text"
	"github.com/s3hive/s3hive/schema"
)

// Encoding is the format of an output file.
type Encoding string

// The encodings.
const (
	Parquet  Encoding = "parquet"
	HiveText Encoding = "text" // a text table's file: escaped, with no header, and \N for NULL
	CSV      Encoding = "csv"  // RFC 4180, with a header
)

// DefaultMaxPartitions is the limit that applies if WriteOptions.MaxPartitions is zero.
const DefaultMaxPartitions = writer.DefaultMaxPartitions

// WriteOptions configure how typed columns are written to files. The zero value writes one Snappy Parquet file.
type WriteOptions struct {
	Encoding Encoding
	// Compression is snappy (the default), zstd, gzip or none for Parquet; none (the default) or gzip for text.
	Compression string
	// Timestamps is "int64" (the default, microseconds) or "int96", for Parquet.
	Timestamps string
	// Delimiter of text, as in ReadOptions. The default is ";" for HiveText and "," for CSV.
	Delimiter string
	// Newlines is what HiveText does with a line break in a value: "refuse" (the default) or "space".
	Newlines string
	// MaxFileSize is the size at which a new file starts. Zero means never.
	MaxFileSize int64
	// Storage, if set, is the storage format of the table for which HiveText is written. It overrides Delimiter.
	Storage *schema.Storage
	// PartitionBy splits the rows into files by these keys.
	PartitionBy []schema.PartitionField
	// MaxPartitions is the maximum number of partitions in one conversion. Zero means DefaultMaxPartitions.
	MaxPartitions int
	// EmptyKeyIsNull puts a row whose key is the empty string in the partition of NULL. Otherwise it is bad data.
	EmptyKeyIsNull bool
	// Tally requests the column checksums in the Result, which takes time. It does not change the output.
	Tally bool `json:"-"`
}

// rejectNewlines is the default of WriteOptions.Newlines.
const rejectNewlines = "refuse"

// Resolve returns the options with every default filled in, or a usage error.
func (o WriteOptions) Resolve() (WriteOptions, error) {
	o.Encoding = cmp.Or(o.Encoding, Parquet)
	o.Timestamps = cmp.Or(o.Timestamps, "int64")
	o.Newlines = cmp.Or(o.Newlines, rejectNewlines)
	codecs := []string{"none", "gzip"} // the first is the default
	switch o.Encoding {
	case Parquet:
		codecs = []string{"snappy", "zstd", "gzip", "none"}
		if o.Delimiter != "" {
			return o, fault.Usage("--output-delimiter is for text, and the output is Parquet").
				WithHint("omit the flag, or make a new text table with --format csv")
		}
	case HiveText:
		o.Delimiter = cmp.Or(o.Delimiter, schema.DefaultDelimiter)
	case CSV:
		o.Delimiter = cmp.Or(o.Delimiter, ",")
	default:
		return o, fault.Usage("unknown encoding %q", o.Encoding)
	}
	o.Compression = cmp.Or(o.Compression, codecs[0])
	if o.MaxFileSize < 0 {
		return o, fault.Usage("--max-file-size is negative")
	}
	if err := o.resolveDelimiter(); err != nil {
		return o, err
	}
	if err := o.toWriterOptions().ValidateKeys(); err != nil {
		return o, err
	}
	return o, cmp.Or(
		validateChoice("--compression for this format", o.Compression, codecs...),
		validateChoice("--timestamps", o.Timestamps, "int96", "int64"),
		validateChoice("--newlines", o.Newlines, rejectNewlines, "space"))
}

// resolveDelimiter sets o.Delimiter to the delimiter of o.Storage, or to the character that it names.
// It returns an error if text with that delimiter or storage could not be read back.
func (o *WriteOptions) resolveDelimiter() error {
	if storage := o.Storage; storage != nil && o.Encoding == HiveText {
		o.Delimiter = storage.Delimiter
		if !isWritableTextStorage(storage) {
			return fault.Conflict("cannot write for a %s table with the delimiter %q, the escape %q and the NULL text %q",
				storage.Format, storage.Delimiter, storage.Escape, storage.Null).WithHint("push to a new table")
		}
		return nil
	}
	delimiter, err := parseCharacter("--output-delimiter", o.Delimiter)
	if delimiter != 0 {
		o.Delimiter = string(delimiter)
	}
	if textwriter.IsUnsafeDelimiter(o.Delimiter) {
		return fault.Usage("--output-delimiter %q occurs in numbers, dates or escapes", o.Delimiter).
			WithHint("use another, such as --output-delimiter ';' or --output-delimiter tab")
	}
	return err
}

// isWritableTextStorage reports whether storage is text with a one-byte delimiter and an escape of at most one byte,
// and its delimiter, escape and NULL text conflict neither with each other nor with line breaks.
func isWritableTextStorage(storage *schema.Storage) bool {
	return storage.Format == schema.Text &&
		len(storage.Delimiter) == 1 &&
		len(storage.Escape) <= 1 &&
		storage.Escape != storage.Delimiter &&
		!strings.ContainsAny(storage.Null, storage.Delimiter) &&
		!strings.ContainsAny(storage.Delimiter+storage.Escape+storage.Null, "\r\n")
}

// Check returns the error that Write would return for these columns, whatever their values: a nested column in text,
// or an invalid partition key.
func (o WriteOptions) Check(columns []schema.Column) error {
	return writer.CheckColumns(columns, writer.Encoding(o.Encoding), o.PartitionBy)
}

func (o WriteOptions) toWriterOptions() writer.Options {
	return writer.Options{
		Encoding:        writer.Encoding(o.Encoding),
		Compression:     o.Compression,
		Timestamps:      o.Timestamps,
		Delimiter:       o.Delimiter,
		MaxFileSize:     o.MaxFileSize,
		Storage:         o.Storage,
		PartitionBy:     o.PartitionBy,
		MaxPartitions:   o.MaxPartitions,
		EmptyKeyIsNull:  o.EmptyKeyIsNull,
		EnableChecksums: o.Tally,
	}
}

// Extension returns the file name extension, with its dot, by which query engines recognize the output.
// The options must be resolved.
func (o WriteOptions) Extension() string {
	switch {
	case o.Encoding == Parquet:
		return ".parquet"
	case o.Compression == "gzip":
		return ".csv.gz"
	}
	return ".csv"
}
