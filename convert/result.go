package convert

import (
	"github.com/s3hive/s3hive/internal/writer"
	"github.com/s3hive/s3hive/schema"
)

// Result describes the converted table: its columns, its row count, and any warnings and rejected rows.
type Result struct {
	Columns []Column
	Rows    int64
	// Warnings are single-line messages for the user, safe to print.
	Warnings []string
	// Rejects are the invalid rows that ReadOptions.MaxRejects allowed, in order.
	Rejects []Reject
	// Tallies are the checksums by column name. The map is nil unless they were requested and there are rows.
	Tallies map[string]Tally
	// SubmillisecondColumns are the dotted names of the timestamp columns with values finer than a millisecond.
	SubmillisecondColumns []string `json:"-"`
	// HasTypeWarnings says that some of the Warnings are about columns that stay strings.
	HasTypeWarnings bool `json:"-"`
}

// Reject is an invalid row that was skipped.
type Reject struct {
	Source string
	Line   int64
	Cause  string
	Row    []byte // the raw text, which may not be UTF-8
}

// Column is an output column, with its NULL count and the reason for its type.
type Column struct {
	schema.Column
	Nulls int64 `json:"nulls"`
	// Reason says why the column has its type. It is safe to print.
	Reason string `json:"reason"`
	// Forced says that ReadOptions.Types or ReadOptions.Schema chose the type.
	Forced bool `json:"-"`
	// ParseHints are the conventions that later files of the table inherit.
	ParseHints schema.ParseHints `json:"-"`
	// LongestBytes is the size in bytes of the longest value of a text column.
	LongestBytes int `json:"-"`
}

// Schema returns the columns without their statistics.
func (r *Result) Schema() []schema.Column {
	columns := make([]schema.Column, len(r.Columns))
	for i, c := range r.Columns {
		columns[i] = c.Column
	}
	return columns
}

// File is a finished, closed output file in the temp directory.
type File = writer.File

// Run is a range of consecutive rows of a File that came from one source.
type Run = writer.Run

// Sink receives the files of a conversion, in row order, from one goroutine at a time.
// Take(ctx, file) owns the file, and must move or delete it. Discard(ctx) drops every file taken so far,
// because all rows will be written again with other column types.
type Sink = writer.Sink

// Tally holds the NULL count and the checksums of one column. They do not depend on the order of the rows,
// and a query engine can compute them too.
type Tally = writer.Tally

// Sum is the sum of the [ComputeChecksum] results of each value's canonical text.
type Sum = writer.Sum

// ComputeChecksum returns the contribution of one value's canonical text to a [Sum].
// It is never zero, so that an empty text counts.
func ComputeChecksum(text []byte) uint64 { return writer.Checksum(text) }
