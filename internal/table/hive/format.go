package hive

import (
	"fmt"
	"time"

	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// This file declares ledger format 1. Its keys, JSON tags and embedded structs are stored, and must not change.

// Each segment starts with "_", because some engines test only the last segment of a key for being hidden.
const (
	headKey         = upload.ReservedDirectory + "/_head"
	commitKeyPrefix = upload.ReservedDirectory + "/_commits/_"
	shardKeyPrefix  = upload.ReservedDirectory + "/_sources/_"
)

func getCommitKey(id int64) string { return fmt.Sprintf("%s%010d", commitKeyPrefix, id) }

// storedHead is the table after its last finished commit.
type storedHead struct {
	Format int `json:"format"`
	// LedgerID tells this ledger from an earlier one at the same location.
	LedgerID string `json:"id"`
	CommitID int64  `json:"commit"`
	// Metadata is nil until a commit has succeeded.
	Metadata *storedMetadata `json:"table,omitempty"`
}

// storedMetadata is table.Metadata with the commit IDs from which catalog updates and DDL are derived.
type storedMetadata struct {
	schema.Table
	ParseHints  map[string]schema.ParseHints `json:"habits,omitempty"`
	DerivedKeys []schema.PartitionField      `json:"derived_keys,omitempty"`
	Partitions  []storedPartition            `json:"partitions,omitempty"`

	Compression string `json:"compression,omitempty"`
	Timestamps  string `json:"timestamps,omitempty"`
	Projection  bool   `json:"projection,omitempty"`
	// IsAdopted marks a table that another tool created, and may still add partitions to.
	IsAdopted bool `json:"adopted,omitempty"`

	// LastCatalogCommit is the last commit that requires a catalog update.
	LastCatalogCommit int64 `json:"changed"`
	// LastSchemaCommit is the last commit that changed the columns, the partition keys or the storage.
	LastSchemaCommit int64 `json:"reshaped"`
}

// storedPartition is a partition that a commit has written to, or that an adopted table had.
type storedPartition struct {
	Values []string `json:"values"`
	// CustomPath is the directory relative to the table's location, or a URL if it is outside that location.
	// It is "" for the default directory, which is made of key=value segments.
	CustomPath string `json:"folder,omitempty"`

	LastWriteCommit       int64 `json:"written"`
	CreationCommit        int64 `json:"added"`
	LastDeclarationCommit int64 `json:"declared"`
}

// storedCommit is one change to a table. It has all that any run needs to finish it.
type storedCommit struct {
	Format   int       `json:"format"`
	LedgerID string    `json:"ledger"`
	ID       int64     `json:"number"`
	RunID    string    `json:"run"`
	Time     time.Time `json:"time"`

	// Before is the table as engines knew it, or nil for a new one.
	Before       *schema.Table   `json:"before,omitempty"`
	After        storedMetadata  `json:"after"`
	PublishFiles []upload.Staged `json:"publish,omitempty"`
	DeleteKeys   []string        `json:"delete,omitempty"`
	// MarkerKeys are the empty objects to write in directories that lose their last data file.
	MarkerKeys []string `json:"markers,omitempty"`
	// PutRecords adds records, or replaces those with the same ID.
	PutRecords    []storedRecord `json:"put,omitempty"`
	RemoveRecords []storedRecord `json:"remove,omitempty"`

	// Status is "" until all files are published, or one of them is known to be lost. It is written once.
	Status commitStatus `json:"verdict,omitempty"`
}

type commitStatus string

const (
	statusCommitted commitStatus = "ok"
	statusAborted   commitStatus = "void"
)

// storedShard holds the records whose name, or whose content hash, hashes to it.
type storedShard struct {
	Format int `json:"format"`
	// CommitID is that of the last commit that changed the shard.
	CommitID int64          `json:"commit"`
	Records  []storedRecord `json:"records"`
}

// storedRecord is a table.SourceRecord, which describes the fields.
type storedRecord struct {
	ID                string           `json:"id"`
	Name              string           `json:"source"`
	IsLocal           bool             `json:"local,omitempty"`
	PathValuesHash    string           `json:"folders,omitempty"`
	PathValues        string           `json:"path_values,omitempty"`
	Sheet             string           `json:"sheet,omitempty"`
	SheetSelector     string           `json:"sheet_selector,omitempty"`
	SourceColumnValue string           `json:"source_column_value,omitempty"`
	ModifiedUnixNano  int64            `json:"modified,omitempty"`
	FixedPartition    string           `json:"fixed,omitempty"`
	ContentHash       string           `json:"hash"`
	ObjectVersion     string           `json:"version,omitempty"`
	ReadOptionsHash   string           `json:"options,omitempty"`
	WriteOptionsHash  string           `json:"layout,omitempty"`
	CommitID          int64            `json:"commit"`
	InferredSchema    bool             `json:"inferred,omitempty"`
	RowCount          int64            `json:"rows"`
	RowRanges         []storedRowRange `json:"parts,omitempty"`
}

// storedRowRange is a table.RowRange.
type storedRowRange struct {
	FileKey  string `json:"file"`
	FirstRow int64  `json:"start,omitempty"`
	RowCount int64  `json:"rows"`
}
