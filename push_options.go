package s3hive

import (
	"cmp"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/schema"
)

// Mode says what a push does with the rows that a table has.
type Mode string

// The modes. The zero value is Append.
const (
	Append Mode = "append"
	// Overwrite replaces the table and infers its types again or, with fixed keys, replaces the partitions that have them.
	Overwrite Mode = "overwrite"
	// OverwritePartitions replaces the partitions that the input has rows for.
	OverwritePartitions Mode = "overwrite-partitions"
	// Create is a conflict if the table has data.
	Create Mode = "create"
)

// OnConflict says what an append does with a source that has changed since it was pushed, or that has
// the rows of another. The zero value makes that a conflict.
type OnConflict string

// The choices of OnConflict.
const (
	Replace OnConflict = "replace" // swap the source's rows
	Keep    OnConflict = "keep"    // add the rows too
	Skip    OnConflict = "skip"    // omit the source
)

// PushOptions are the options of Push. Only Table.Name is required.
type PushOptions struct {
	Input  InputOptions
	Table  TableOptions
	Layout LayoutOptions

	Mode       Mode
	OnConflict OnConflict
	// Source is the name by which the ledger knows a single input, in place of its path or URL.
	Source string
	// Evolve is "always", "never", or "" to add new columns unless a CSV or sheet also lacks some, which may be a rename.
	// In an overwrite, "never" keeps the table's columns and types, and only "always" accepts an input with none of them.
	Evolve string
	// Widen gives a column that a value does not fit a type that holds it, and rewrites the table's files.
	Widen bool
	// AllowEmpty lets an overwrite or a replace delete rows although the input has none, and turns MaxShrink off.
	AllowEmpty bool
	// Force lets an overwrite delete files that s3hive did not write.
	Force bool
	// MaxShrink is the percentage by which an overwrite or a replace may shrink a table, a partition or a source that has
	// 100 rows or more. nil means 90, and 100 sets no limit.
	MaxShrink *float64
	// NoLedger makes the push a plain append that needs no right to read. A rerun then adds the rows again.
	NoLedger bool
	// DryRun converts the input and returns the result, but changes nothing.
	DryRun bool
	// Verify, if set, is asked afterwards whether it reads the input's rows from the table. The caller closes it.
	Verify engine.Engine
}

// toIngestOptions returns the options of the push pipeline, without a converter and a progress callback.
func (o PushOptions) toIngestOptions() ingest.PushOptions {
	return ingest.PushOptions{
		Layout:           ingest.LayoutOptions(o.Layout),
		Mode:             ingest.Mode(cmp.Or(o.Mode, Append)),
		OnConflict:       ingest.OnConflict(o.OnConflict),
		SourceName:       o.Source,
		Evolve:           o.Evolve,
		Widen:            o.Widen,
		AllowEmpty:       o.AllowEmpty,
		Force:            o.Force,
		MaxShrink:        o.MaxShrink,
		DryRun:           o.DryRun,
		ComputeChecksums: o.Verify != nil,
	}
}

// validateForTable checks every option that needs neither the input nor the table's current state.
func (o PushOptions) validateForTable(target *tableHandle) error {
	options := o.toIngestOptions()
	if err := options.Validate(); err != nil {
		return err
	}
	needsLedger := options.Mode != ingest.Append || o.Widen || o.OnConflict != "" || o.Source != "" || o.Layout.Projection
	if o.NoLedger && needsLedger {
		return fault.Usage("--no-ledger is a plain append, without --mode, --widen, --on-conflict, --source or --projection")
	}
	// A delimiter is valid without a format if the table turns out to be a text table.
	layout := o.Layout
	if layout.Format == "" && layout.Delimiter != "" {
		layout.Format = schema.Text
	}
	return target.validateLayout(layout, o.Input.Timezone)
}
