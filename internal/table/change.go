package table

import (
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// Operation says what a change does to the rows of a table.
type Operation int

const (
	// Append adds rows or changes metadata. It may also replace the rows of single sources.
	Append Operation = iota
	// Overwrite replaces all rows in Change.Scope.
	Overwrite
	// Delete only removes rows.
	Delete
	// Rewrite moves rows to new files, and adds or removes none.
	Rewrite
)

// Change is everything that one commit does. The zero value changes nothing.
//
// Data files are immutable. To delete or retype some rows of a file, a planner adds a rewritten file, removes the
// original, and puts the records whose rows have moved.
type Change struct {
	Operation Operation
	// Scope is what an Overwrite replaces. The planner still lists each file and record that is removed.
	Scope Scope
	// Metadata is the definition after the commit. nil keeps the present one.
	Metadata *Metadata

	AddFiles    []DataFile
	RemoveFiles []string

	// PutSources adds each record whose ID is "", and replaces the stored record with the ID of each other one.
	PutSources    []SourceRecord
	RemoveSources []SourceRecord
}

// IsEmpty reports whether the change needs no commit.
func (c Change) IsEmpty() bool {
	return c.Metadata == nil && len(c.AddFiles)+len(c.RemoveFiles)+len(c.PutSources)+len(c.RemoveSources) == 0
}

// DataFile is a staged file that a commit publishes.
type DataFile struct {
	upload.Staged
	RowCount int64
	// PartitionValues has one value for each partition key, unless ReplacedKey is set.
	PartitionValues []string
	// ReplacedKey is one of Change.RemoveFiles whose rows this file has, or "" if it has only new rows.
	// The file is in the partition of that one.
	ReplacedKey string
}

// IsRewrite reports whether the file has rows that the table already had.
func (f DataFile) IsRewrite() bool { return f.ReplacedKey != "" }

// Result describes a commit.
type Result struct {
	// CommitID is 0 if the change was empty, or if the table tracks no sources.
	CommitID int64
	// IsAborted marks a commit that lost an upload and was rolled back. Only RecoverCommit and LoadCommit return one.
	IsAborted bool
	// Change is what was applied. Its new records have their IDs, and RemoveFiles also has the files of the table
	// format that were deleted. From RecoverCommit and LoadCommit, it has only the source records and RemoveFiles.
	Change Change

	// Before is the table that engines knew before the commit, or nil for a new one.
	Before *schema.Table
	// After is nil only for an empty change to a table that does not exist.
	After *Metadata
	// AddedPartitions are new. RedeclaredPartitions were declared with other columns than their new files have.
	AddedPartitions      []schema.Partition
	RedeclaredPartitions []schema.Partition

	Warnings []string
	// CatalogError is why the table was not registered after the commit, or nil.
	CatalogError error
}
