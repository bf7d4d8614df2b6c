// Package infer derives a column's type from its values, as docs/types.md specifies.
//
// Call [Rules.ClassifyCell] for each cell, and accumulate the results in the [TypeStatistics] of the column's [Node].
// Nodes of separately read splits are combined with [Node.Merge]. [Rules.InferSpec] then returns the type and its
// parse settings, and [Rules.ExplainType] the reason for it.
package infer

import (
	"time"

	"github.com/s3hive/s3hive/internal/value"
)

// The values of Rules.DateOrder and schema.Conventions.DateOrder.
const (
	dayFirstOrder   = "dmy"
	monthFirstOrder = "mdy"
)

// Rules holds the user's inference options and the properties of the input files that affect inference.
// The zero value applies the defaults.
type Rules struct {
	// NullWords are the cell texts that mean NULL, matched case-sensitively. Nil selects defaultNullWords.
	NullWords []string
	// DateOrder is "dmy", "mdy" or "". It applies to columns whose values do not prove an order.
	DateOrder string
	// DecimalSeparator is ".", "," or "". It applies to columns whose values do not prove a separator.
	DecimalSeparator string
	// PreferDecimal selects decimal instead of double wherever both hold the values.
	PreferDecimal bool
	// CountRunes tells readers to maintain TypeStatistics.MaxRuneCount, which --varchar needs.
	CountRunes bool
	// TimeLayouts are additional date and time formats. They are tried before the built-in ones.
	TimeLayouts []value.Layout
	// Timezone is the zone of times that have no offset. Nil leaves such times unconverted.
	Timezone *time.Location

	// HasSemicolonDelimiter is set if an input file is delimited by semicolons, where 1.234 is likely to mean 1234.
	HasSemicolonDelimiter bool
	// HasCommaDelimiter is set if an input file is delimited by commas, where the decimal separator that one column
	// proves does not apply to other columns.
	HasCommaDelimiter bool
}
