package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/internal/crawl"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/table/hive"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// CrawlResult describes what a crawl found and what it changed in the catalog.
type CrawlResult struct {
	Tables   []CrawledTable `json:"tables"`
	Refusals []Refusal      `json:"refusals"`
	// Gone names the tables of earlier crawls that no longer have data.
	Gone []string `json:"gone"`
	// Objects is the number of data files.
	Objects int `json:"objects"`
	// Read is the number of data files that were new or changed, and were therefore read.
	Read     int      `json:"read"`
	Warnings []string `json:"warnings"`
}

// CrawledTable is the table that a crawl declared for one data set.
type CrawledTable struct {
	Table    string        `json:"table"`
	Location string        `json:"location"`
	Format   schema.Format `json:"format"`
	// Action is "created", "updated" or "unchanged", or "described" without a catalog.
	Action string `json:"action"`
	// Rows is the row count. If text was sampled, it counts only the rows that were read.
	Rows          int64           `json:"rows"`
	Columns       []schema.Column `json:"columns"`
	PartitionKeys []schema.Column `json:"partition_keys,omitempty"`
	Partitions    int             `json:"partitions"`
	Files         []File          `json:"files"`
	// DDL declares the table or, if the catalog already had it, applies this crawl's additions and changes.
	DDL []string `json:"ddl"`
}

// Refusal describes a data set for which a crawl created no table, or left the existing table unchanged.
type Refusal struct {
	Table    string `json:"table"`
	Location string `json:"location"`
	Reason   string `json:"reason"`
	// Fix is the command or the flag that resolves the refusal, or "" if there is none.
	Fix string `json:"fix,omitempty"`
}

// Crawl declares tables for the CSV, JSON Lines and Parquet files under url. It never modifies those files.
// A refused data set does not stop the others: Crawl then returns the result together with [ErrBadData],
// or with [ErrConflict] if every refusal is a conflict with the catalog.
func Crawl(ctx context.Context, open StoreOpener, url string, opts CrawlOptions) (*CrawlResult, error) {
	request, err := newCrawlRequest(url, opts)
	if err != nil {
		return nil, err
	}
	request.OpenStore = open.openLocation
	request.NewSource = source.FromObject
	request.ReadPushedTableName = readPushedTableName
	result, err := crawl.Run(ctx, request)
	if result == nil {
		return nil, err
	}
	return newCrawlResult(result), err
}

// readPushedTableName returns the table name in the ledger of store, and false if there is no readable ledger.
func readPushedTableName(ctx context.Context, store upload.Store) (schema.TableName, bool) {
	snapshot, err := hive.New(hive.Config{Store: store}).LoadSnapshot(ctx)
	if err != nil || !snapshot.GetState().Exists {
		return schema.TableName{}, false
	}
	return snapshot.GetState().Name, true
}

// newCrawlResult converts result to the public type. An empty list is not nil, so that its JSON form is [].
func newCrawlResult(result *crawl.Result) *CrawlResult {
	converted := &CrawlResult{
		Tables:   make([]CrawledTable, len(result.Tables)),
		Refusals: make([]Refusal, len(result.Rejections)),
		Gone:     append([]string{}, result.MissingTables...),
		Objects:  result.FileCount,
		Read:     result.ReadCount,
		Warnings: append([]string{}, result.Warnings...),
	}
	for i, table := range result.Tables {
		converted.Tables[i] = newCrawledTable(table)
	}
	for i, rejection := range result.Rejections {
		converted.Refusals[i] = Refusal(rejection)
	}
	return converted
}

func newCrawledTable(table crawl.Table) CrawledTable {
	converted := CrawledTable{
		Table:         table.Name.String(),
		Location:      table.Location,
		Format:        table.Format,
		Action:        string(table.Action),
		Columns:       table.Columns,
		PartitionKeys: table.PartitionKeys,
		Partitions:    table.PartitionCount,
		DDL:           append([]string{}, table.Statements...),
	}
	for _, file := range table.Files {
		converted.Files = append(converted.Files, File{Path: file.URL, Size: file.Size, Rows: file.RowCount})
		converted.Rows += file.RowCount
	}
	return converted
}
