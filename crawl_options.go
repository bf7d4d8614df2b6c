package s3hive

import (
	"cmp"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/crawl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// CrawlOptions configure which tables a crawl declares, and what it may change. Only Database is required.
type CrawlOptions struct {
	Database string
	// Table, if set, is the name of a single table for all files under the URL. It may be "db.table".
	Table string
	// TablePrefix is prepended to the name of each table.
	TablePrefix string
	// TableLevel, if positive, is the depth of each table's directory, where the URL is 1.
	TableLevel int
	// Exclude has glob patterns of files and directories to skip, relative to the URL.
	Exclude []string
	// Sample, if positive, is the number of rows to read from each text file.
	Sample int
	// Header says whether the first row of delimited text has the column names.
	Header convert.Header
	// OnChange is "update", "add-columns" (the default) or "log".
	OnChange string
	// OnDelete is "log" (the default), "deprecate" or "delete". No data is ever deleted.
	OnDelete string
	// State is the directory that caches what was read from each file. The default is in the user's cache directory.
	State string
	// Catalog, if set, is where the tables are registered.
	Catalog catalog.Catalog
	DDL     ddl.Options
}

// newCrawlRequest validates url and opts, and converts them to a request with defaults and lower-case names.
func newCrawlRequest(url string, opts CrawlOptions) (crawl.Request, error) {
	root, err := upload.ParseLocation(url)
	if err != nil {
		return crawl.Request{}, fault.Usage("%w", err).WithHint("give s3://bucket/directory or a local directory")
	}
	database, table, isQualified := strings.Cut(opts.Table, ".")
	if isQualified && (opts.Database == "" || strings.EqualFold(opts.Database, database)) {
		opts.Database = database
		opts.Table = table
	}
	request := crawl.Request{
		Root:           root,
		Database:       strings.ToLower(opts.Database),
		Table:          strings.ToLower(opts.Table),
		TablePrefix:    strings.ToLower(opts.TablePrefix),
		TableLevel:     opts.TableLevel,
		Exclude:        opts.Exclude,
		SampleRows:     int64(opts.Sample),
		Header:         opts.Header,
		StateDirectory: opts.State,
		Policy: crawl.Policy{
			Catalog:  opts.Catalog,
			OnChange: cmp.Or(opts.OnChange, crawl.PolicyAddColumns),
			OnDelete: cmp.Or(opts.OnDelete, crawl.PolicyLog),
			DDL:      opts.DDL,
		},
	}
	return request, validateCrawlRequest(request)
}

// validateCrawlRequest returns a usage error for the first invalid option in request.
func validateCrawlRequest(request crawl.Request) error {
	_, nameErr := schema.ParseTableName(request.Database + "." + request.TablePrefix + cmp.Or(request.Table, "table"))
	switch {
	case request.Database == "":
		return fault.Usage("no database named").WithHint("add --database db")
	case nameErr != nil:
		return fault.Usage("%w", nameErr)
	case request.TableLevel < 0 || request.SampleRows < 0:
		return fault.Usage("--table-level and --sample cannot be negative")
	case request.Table != "" && request.TableLevel > 1:
		return fault.Usage("--table makes one table of the whole URL, so it takes no --table-level")
	case request.Policy.Catalog != nil && request.Root.IsLocal() && !request.Policy.Catalog.HoldsLocal():
		return fault.Usage("this catalog cannot register tables in the local directory %s", request.Root).
			WithHint("crawl an s3:// URL, or omit --register")
	}
	for _, glob := range request.Exclude {
		if err := source.ValidatePattern(glob); err != nil {
			return err
		}
	}
	if err := request.Policy.Validate(); err != nil {
		return err
	}
	return convert.ReadOptions{Header: request.Header}.Validate()
}
