// Package formattest runs a [format.Reader] through a [load.Loader] as package convert does, so that a reader can be
// tested on its own. Open the reader on [NewContent], then call [ReadTable] or [ReadAtSplitSizes].
package formattest

import (
	"bytes"
	"context"
	"reflect"
	"testing"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// Null represents NULL in [Table.Rows]. Tests must not use it as a string value.
const Null = "<NULL>"

// SourceName is the file name in the errors that the loader reports.
const SourceName = "input"

const defaultSplitSize = 16 << 20

// Options configure [ReadTable]. The zero value infers every type and fails at the first invalid row.
type Options struct {
	// SplitSize is the format.SplitOptions.Size to read with. Zero selects 16 MB.
	SplitSize int64
	// Types forces the types of columns, as --type does. It maps a name of [Table.Names] to a Hive type string.
	Types map[string]string
	// Rules are the inference options. HasSemicolonDelimiter and HasCommaDelimiter are derived from the reader's layout.
	Rules infer.Rules
	// MaxRejects is the number of invalid rows that may go to [Table.Rejects] before reading fails.
	MaxRejects int
}

// Table is the result of reading a source.
type Table struct {
	// Names holds each column's header or JSON key, as the source has it. Unnamed trailing columns without values
	// are omitted.
	Names []string
	// Types holds each column's Hive type string.
	Types []string
	// Rows holds the formatted values. NULL is [Null], text and binary values are verbatim, and other scalars are
	// formatted as in a Hive text table: true, 12, 1.0, 2025-01-31, 2025-01-31 10:00:00.5. An array is [1,2], and a map
	// or a struct is {key:value,key:value}. Nested text is not quoted.
	Rows [][]string
	// Rejects holds the invalid rows.
	Rejects []Reject
	// EmptyRowCount is the number of skipped rows that had only delimiters.
	EmptyRowCount int64
}

// Reject is an invalid row. Message is its error without the location and the hint, and Raw its source text.
type Reject struct {
	Line    int64
	Message string
	Raw     string
}

// NewContent returns in-memory content that holds data.
func NewContent[T string | []byte](data T) content.Fixed {
	file := memoryFile{bytes.NewReader([]byte(data))}
	return content.Fixed{
		Length: file.Size(),
		Opener: func(context.Context) (content.ReaderAtCloser, error) { return file, nil },
	}
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// ReadTable reads all splits of reader to infer the column types, and then again to convert the values.
// Line numbers in errors and rejects are relative to the start of the source, for any options.SplitSize.
func ReadTable(ctx context.Context, reader format.Reader, options Options) (*Table, error) {
	s, err := newSource(reader, options)
	if err != nil {
		return nil, err
	}
	inferencePassCount := 1
	if s.layout.IsKeyed && len(options.Types) > 0 {
		inferencePassCount = 2 // The first pass finds the keys whose types the second one forces.
	}
	root := s.newRoot()
	for range inferencePassCount {
		result, err := s.runPass(ctx, s.buildPlan(root, false))
		if err != nil {
			return nil, err
		}
		root = result.summary.Root
	}

	plan := s.buildPlan(root, true)
	result, err := s.runPass(ctx, plan)
	if err != nil {
		return nil, err
	}
	table := &Table{Rows: result.rows, EmptyRowCount: result.summary.EmptyRowCount}
	for _, column := range plan.Columns {
		table.Names = append(table.Names, column.Header)
		table.Types = append(table.Types, column.Type.String())
	}
	for _, reject := range result.summary.Rejects {
		table.Rejects = append(table.Rejects, Reject{reject.Err.Line, reject.Err.Err.Error(), string(reject.Raw)})
	}
	return table, nil
}

// ReadAtSplitSizes returns the table that [ReadTable] reads with options. It fails the test if reading fails, or if
// one of splitSizes gives a different table. Without splitSizes, it tries several sizes from 1 byte to 64 KB.
func ReadAtSplitSizes(t testing.TB, reader format.Reader, options Options, splitSizes ...int64) *Table {
	t.Helper()
	expected, err := ReadTable(t.Context(), reader, options)
	if err != nil {
		t.Fatal(err)
	}
	if len(splitSizes) == 0 {
		splitSizes = []int64{1, 2, 3, 7, 16, 61, 1024, content.BlockSize}
	}
	for _, size := range splitSizes {
		options.SplitSize = size
		actual, err := ReadTable(t.Context(), reader, options)
		if err != nil {
			t.Fatalf("split size %d: %v", size, err)
		}
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("split size %d:\nactual   %#v\nexpected %#v", size, *actual, *expected)
		}
	}
	return expected
}

// GetColumnTypes returns the [Options.Types] that force the type of each of columns.
func GetColumnTypes(columns []schema.Column) map[string]string {
	types := make(map[string]string, len(columns))
	for _, column := range columns {
		types[column.Name] = column.Type.String()
	}
	return types
}
