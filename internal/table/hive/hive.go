// Package hive implements [table.Table] for Hive tables: directories of data files that engines list.
//
// [New] commits through the ledger, which makes concurrent runs act as if they ran one at a time, with no lock.
// docs/ledger.md gives that protocol, and what a crash at each step leaves. [NewWithoutLedger] only appends files,
// and needs no permission to read.
package hive

import (
	"context"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// Config says where a table is.
type Config struct {
	Name     schema.TableName
	Location upload.Location
	// Store is opened at Location. The caller closes it.
	Store upload.Store
	// RunID is unique to this handle. It tells the handle's own commit from that of a concurrent run.
	RunID string

	// Catalog is where the table is registered, or nil.
	Catalog catalog.Catalog
	// CatalogEntry is what Catalog had under Name when the run started, or nil.
	CatalogEntry *catalog.Entry

	// ReadFileSchema returns the columns that the footers of some Parquet files of Store declare. A file that is not
	// Parquet, or that disagrees with the others, is bad data with that file's name.
	ReadFileSchema func(ctx context.Context, files []upload.Object) ([]schema.Column, error)
}

// Table is a Hive table whose commits go through the ledger.
type Table struct {
	config Config
	// registeredPartitions caches the catalog's partitions of an adopted table.
	registeredPartitions []schema.Partition
	// isStoreProbed is set once the store is known to honour conditional writes.
	isStoreProbed bool
}

// New returns a handle on the table that config describes. It does no I/O.
func New(config Config) *Table { return &Table{config: config} }

// TracksSources returns true.
func (*Table) TracksSources() bool { return true }

// LoadSnapshot reads the head, and the commit after it if there is one.
func (t *Table) LoadSnapshot(ctx context.Context) (table.Snapshot, error) {
	head, headVersion, err := t.readHead(ctx)
	if err != nil {
		return nil, err
	}
	base := t.newSnapshot(head, headVersion)
	base.pendingCommit, base.pendingVersion, err = t.readCommit(ctx, head.CommitID+1)
	if err != nil {
		return nil, err
	}
	return base, nil
}

// LoadCommit implements table.Table.
func (t *Table) LoadCommit(ctx context.Context, id int64) (*table.Result, error) {
	commit, _, err := t.readCommit(ctx, id)
	if err != nil || commit == nil {
		return nil, err
	}
	return new(commit.toResult(t.config.Location)), nil
}

// readHead returns the ledger's head. If there is none, or with an error, it returns the head of an empty ledger.
func (t *Table) readHead(ctx context.Context) (storedHead, upload.Version, error) {
	head, version, err := jsonstore.Read[storedHead](ctx, t.config.Store, headKey)
	if head == nil {
		return storedHead{Format: jsonstore.Format, LedgerID: t.config.RunID}, "", err
	}
	return *head, version, nil
}

// readCommit returns nil if the ledger has no commit with id.
func (t *Table) readCommit(ctx context.Context, id int64) (*storedCommit, upload.Version, error) {
	return jsonstore.Read[storedCommit](ctx, t.config.Store, getCommitKey(id))
}
