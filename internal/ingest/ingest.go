// Package ingest plans the changes that commands make to a table, and commits them with [table.Apply].
// Start at [Push] or [Remove]. Modes, deduplication and schema evolution are decided here, for every table format.
package ingest

import (
	"context"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// Destination is the table that a command acts on.
type Destination struct {
	Name     schema.TableName
	Location upload.Location
	// Dialect is that of the printed statements. Some dialects limit the values that a table may hold.
	Dialect ddl.Dialect

	// Store is opened at Location.
	Store upload.Store
	Table table.Table
	// RunID is the result of staging.NewRunID with which Table was opened.
	RunID string

	// RenderStatements returns the SQL that brings an engine from result.Before to result.After. A push calls it before
	// its commit, so that a table that the dialect cannot declare is never written.
	RenderStatements func(result table.Result) ([]string, error)
	// CheckEngineSupport returns a conflict if the user's engine would read a table with this storage and these
	// partition keys incorrectly.
	CheckEngineSupport func(ctx context.Context, definition schema.Table) error
}

// LoadCommittedMetadata returns what s3hive has committed to the table, or a conflict if it has committed nothing.
func (d Destination) LoadCommittedMetadata(ctx context.Context, base table.Snapshot) (*table.Metadata, error) {
	metadata, err := base.LoadMetadata(ctx, table.FromCommits)
	if err == nil && metadata == nil {
		return nil, d.NewMissingTableError()
	}
	return metadata, err
}

// NewMissingTableError returns the conflict of a command that needs the table to exist.
func (d Destination) NewMissingTableError() error {
	return fault.Conflict("s3hive has pushed nothing to %s", d.Location).
		WithHint("check --table, and give the --location, --warehouse or --register of the push")
}
