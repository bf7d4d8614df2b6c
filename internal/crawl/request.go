package crawl

import (
	"context"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// Request is the input of [Run]. The caller must have validated it, and its names must be in lower case.
type Request struct {
	// Root is the directory to crawl.
	Root     upload.Location
	Database string
	// Table, if set, is the name of a single table for all of Root. TableLevel is then ignored.
	Table string
	// TablePrefix is prepended to the name of each table.
	TablePrefix string
	// TableLevel, if positive, is the depth of every table's directory, where Root is 1.
	TableLevel int
	// Exclude has valid glob patterns, relative to Root.
	Exclude []string
	// SampleRows, if positive, is the number of rows to read from each text file.
	SampleRows int64
	Header     convert.Header
	// StateDirectory is the URL or path of the directory for the crawl state, or "" for the user's cache directory.
	StateDirectory string
	Policy         Policy

	// OpenStore opens the store at location. Run closes it.
	OpenStore func(ctx context.Context, location upload.Location) (upload.Store, error)
	// NewSource returns the source that reads object from store, which is opened at root.
	NewSource func(store upload.Store, root upload.Location, object upload.Object) convert.Source
	// ReadPushedTableName returns the name of the table that s3hive pushed to store, and false if it is unreadable.
	ReadPushedTableName func(ctx context.Context, store upload.Store) (schema.TableName, bool)
}

// Result is the output of [Run].
type Result struct {
	Tables     []Table
	Rejections []Rejection
	// MissingTables names the tables of earlier crawls that no longer have data.
	MissingTables []string
	// FileCount is the number of data files, and ReadCount the number of those that were new or changed.
	FileCount int
	ReadCount int
	Warnings  []string
}

// Table is the table that was declared for one data set.
type Table struct {
	Name           schema.TableName
	Location       string
	Format         schema.Format
	Columns        []schema.Column
	PartitionKeys  []schema.Column
	PartitionCount int
	Files          []File
	Action         Action
	// Statements declare the table or, if the catalog already had it, apply this crawl's changes.
	Statements []string
}

// File is one data file of a [Table].
type File struct {
	URL  string
	Size int64
	// RowCount counts only the rows that were read, if the file was sampled.
	RowCount int64
}

// Action is what a crawl did to a table in the catalog.
type Action string

// The actions. ActionDescribed means that there is no catalog.
const (
	ActionDescribed Action = "described"
	ActionCreated   Action = "created"
	ActionUpdated   Action = "updated"
	ActionUnchanged Action = "unchanged"
)

// Rejection describes a data set for which no table was created, or whose table was left unchanged.
type Rejection struct {
	Table    string
	Location string
	Reason   string
	// Fix is the command or the flag that resolves the rejection, or "".
	Fix string
}
