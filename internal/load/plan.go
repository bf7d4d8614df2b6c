package load

import (
	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// Plan describes the columns that one pass over the input produces. It must not be modified during the pass.
type Plan struct {
	Rules   *infer.Rules
	Columns []schema.Column
	// Keys holds the infer.Node key of each of Columns.
	Keys []string
	// Specs holds the parse spec of each of Columns.
	Specs []infer.ParseSpec
	// Leaves is column.ListLeaves(Columns).
	Leaves []column.Leaf
	// OptionalKeys holds the keys of input columns that are omitted only as long as they have no values.
	// The loader collects their statistics.
	OptionalKeys []string
	// IgnoredKeys holds the keys of input columns that the user excluded.
	IgnoredKeys []string

	// Final means that Specs were inferred from all rows, so the cells of text columns need not be classified.
	Final bool
	// AllowMismatch records a value that does not fit an inherited type as infer.TypeMismatch, instead of failing.
	AllowMismatch bool
	// RejectNewlines makes a value that contains a line break bad data.
	RejectNewlines bool
	// MaxRejects is the maximum number of invalid rows to skip. If it is 0, the first invalid row is an error.
	MaxRejects int
}
