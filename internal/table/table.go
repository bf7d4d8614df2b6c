// Package table declares what a table format provides, and has the loop that commits a change to one.
// Start at [Apply]. A [Planner] turns a [Snapshot] into a [Change], and a [Table] commits it.
//
// Package hive implements Table, and package tabletest is the contract suite that every implementation passes.
package table

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

var (
	// ErrStaleSnapshot means that another run has committed since the snapshot was loaded. Apply plans again.
	ErrStaleSnapshot = errors.New("the snapshot is not the latest")
	// ErrCommitPending means that a commit was started and its outcome is unknown. The caller must keep its uploads,
	// because the run that recovers the commit publishes them.
	ErrCommitPending = errors.New("the outcome of the commit is unknown")
	// ErrUnknownSchema means that the location has data files whose columns cannot be determined. Its text is a clause
	// of the conflict that wraps it.
	ErrUnknownSchema = errors.New("which s3hive did not write")
)

// OtherTableHint is the hint of a conflict with a table that s3hive cannot write to.
const OtherTableHint = "push to another --table and --location"

// Table is one run's handle on a table. It is not safe for concurrent use, but any number of handles on one table may
// be used at once, from any number of processes. The base argument of a method is a snapshot of the same handle.
type Table interface {
	// TracksSources reports whether the table stores source records. If it does not, it accepts only new files,
	// and its snapshots are never stale.
	TracksSources() bool

	// LoadSnapshot returns the table as of its last finished commit. It writes nothing. A table that does not exist yet
	// has a snapshot too, whose CommitID is 0.
	LoadSnapshot(ctx context.Context) (Snapshot, error)

	// LoadCommit returns the result of a finished commit, or nil if its record has expired or was deleted.
	LoadCommit(ctx context.Context, id int64) (*Result, error)

	// RecoverCommit completes or aborts the commit that is pending after base, whichever run started it.
	RecoverCommit(ctx context.Context, base Snapshot) (Result, error)

	// Commit applies change as a whole or not at all, and then updates the catalog. An empty change only updates
	// the catalog. A failure of the catalog is returned in Result.CatalogError if the commit stands despite it.
	//
	// It returns ErrStaleSnapshot if base is not the latest snapshot, and upload.ErrUploadGone if a staged file was
	// lost. After any error but ErrCommitPending, the table is unchanged.
	Commit(ctx context.Context, base Snapshot, change Change) (Result, error)
}

// Snapshot is a table as of one commit. Its methods read lazily and may see part of a later commit, so a conclusion
// that is drawn from them holds only if Commit or CheckLatest then succeeds. File keys are relative to the table's
// location.
type Snapshot interface {
	GetState() State

	// LoadMetadata returns the table's definition, or nil if origin has none. A change to this snapshot is relative
	// to the metadata that the last call returned, or to the committed metadata if there was no call.
	LoadMetadata(ctx context.Context, origin MetadataOrigin) (*Metadata, error)

	// FindSources returns the records that match query. The caller may modify them.
	FindSources(ctx context.Context, query SourceQuery) ([]SourceRecord, error)

	// FindFiles returns, by key, those of the data files that exist. The map may have other objects too.
	FindFiles(ctx context.Context, keys []string) (map[string]upload.Object, error)

	// ListUntrackedFiles returns the sorted keys of the data files in scope that no source record refers to.
	ListUntrackedFiles(ctx context.Context, scope Scope) ([]string, error)

	// FindPartitions returns the paths of the existing partitions that have values, which holds one entry for each
	// partition key. The entry "" matches any value.
	FindPartitions(values []string) ([]string, error)

	// GetPartitionPath returns the path of the partition that holds the data file key.
	GetPartitionPath(key string) string

	// GetDataDirectory returns the directory for a new data file whose partition keys have values.
	GetDataDirectory(keys []schema.Column, values []string) (string, error)

	// CheckWritable returns an error if the store cannot hold this table format. It may write a temporary object,
	// so a planner calls it before its first upload, and never in a dry run.
	CheckWritable(ctx context.Context) error

	// CheckCatalogSchema returns a conflict if the catalog's columns no longer describe the table's files.
	CheckCatalogSchema() error

	// PreviewChange validates change as Commit does, and returns the result that Commit would. It writes nothing.
	PreviewChange(ctx context.Context, change Change) (Result, error)

	// CheckLatest returns ErrStaleSnapshot if a later commit exists, even an unfinished one.
	CheckLatest(ctx context.Context) error
}

// State identifies a snapshot.
type State struct {
	// Name is the one that was committed or, if the table does not exist, the one under which it was opened.
	Name schema.TableName
	// CommitID is that of the last finished commit, or 0. An aborted commit uses up an ID too.
	CommitID int64
	// PendingCommitID is that of a later commit that was started and is not finished, or 0.
	PendingCommitID int64
	// LastSchemaCommitID is that of the last commit that changed the columns, the partition keys or the storage.
	LastSchemaCommitID int64
	// Exists reports whether any commit has succeeded.
	Exists bool
}
