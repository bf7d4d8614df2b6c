package ingest

import (
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// The types of this file mirror those of package s3hive, where each value and field is documented.

// Mode says what a push does with the rows that a table has. Its values are part of the stored command hash.
type Mode string

// The modes.
const (
	Append              Mode = "append"
	Overwrite           Mode = "overwrite"
	OverwritePartitions Mode = "overwrite-partitions"
	Create              Mode = "create"
)

func (m Mode) isOverwrite() bool { return m == Overwrite || m == OverwritePartitions }

// OnConflict says what an append does with a source that has changed, or that has the rows of another.
// The zero value makes that a conflict.
type OnConflict string

// The values of OnConflict.
const (
	Replace OnConflict = "replace"
	Keep    OnConflict = "keep"
	Skip    OnConflict = "skip"
)

// The values of PushOptions.Evolve besides "".
const (
	evolveAlways = "always"
	evolveNever  = "never"
)

// LayoutOptions say how a table's files are encoded and partitioned. It is convertible from s3hive.LayoutOptions.
type LayoutOptions struct {
	Format      schema.Format
	Delimiter   string
	Compression string
	Timestamps  string
	Newlines    string
	MaxFileSize int64

	Partition      []string
	PartitionBy    []string
	MaxPartitions  int
	EmptyKeyIsNull bool
	Projection     bool
	StoredUnits    map[string]string

	Comment    string
	Properties map[string]string
}

// PushOptions are the options of Push.
type PushOptions struct {
	Layout     LayoutOptions
	Mode       Mode
	OnConflict OnConflict
	// SourceName replaces the identity of a single source.
	SourceName string
	Evolve     string
	Widen      bool
	AllowEmpty bool
	Force      bool
	MaxShrink  *float64
	DryRun     bool

	// Converter writes the data files. nil converts on this machine.
	Converter Converter
	// ComputeChecksums asks for PushResult.Checksums.
	ComputeChecksums bool
	// AddUploadProgress is staging.Options.AddProgress.
	AddUploadProgress func(uploadedBytes, totalBytes int64)
}

// Validate returns a usage error for an invalid value, or for options that contradict each other.
func (o PushOptions) Validate() error {
	switch {
	case !slices.Contains([]Mode{Append, Overwrite, OverwritePartitions, Create}, o.Mode):
		return fault.InvalidChoice("--mode", o.Mode, Append, Overwrite, OverwritePartitions, Create)
	case !slices.Contains([]OnConflict{"", Replace, Keep, Skip}, o.OnConflict):
		return fault.InvalidChoice("--on-conflict", o.OnConflict, Replace, Keep, Skip)
	case !slices.Contains([]string{"", evolveAlways, evolveNever}, o.Evolve):
		return fault.InvalidChoice("--evolve", o.Evolve, evolveAlways, evolveNever)
	case o.MaxShrink != nil && !(*o.MaxShrink >= 0 && *o.MaxShrink <= 100): // NaN fails both comparisons.
		return fault.Usage("--max-shrink takes a percentage from 0 to 100 (got %g)", *o.MaxShrink)
	case o.DryRun && o.ComputeChecksums:
		return fault.Usage("--dry-run writes nothing that --verify could check")
	case o.Widen && o.Evolve == evolveNever:
		return fault.Usage("--widen and --evolve never contradict each other")
	}
	return nil
}
