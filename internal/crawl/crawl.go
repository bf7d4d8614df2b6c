// Package crawl declares tables for existing data files without moving or modifying them, and keeps a catalog in sync
// with those files. Call [Run].
//
// A crawl lists the files, profiles those that the cached state does not cover, groups them into data sets,
// describes each data set as a table, and applies the [Policy] to the catalog.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// crawler holds the state of one call of [Run].
type crawler struct {
	request Request
	result  Result
	state   *state
	store   upload.Store // at request.Root
	listing *listing
	// conflictCount is the number of result.Rejections that are conflicts rather than bad data.
	conflictCount int
	// tablesWithHeaders names the created tables that skip header lines.
	tablesWithHeaders []string
}

// Run crawls request.Root. A rejected data set does not stop the others: Run then returns the result together with
// [fault.ErrBadData], or with [fault.ErrConflict] if every rejection is a conflict. After any other error the
// result is nil.
func Run(ctx context.Context, request Request) (*Result, error) {
	if request.Table != "" {
		request.TableLevel = 1
	}
	c := &crawler{request: request, state: newState(request.Root, request.SampleRows)}
	if err := c.crawlWithState(ctx); err != nil {
		return nil, err
	}
	return &c.result, c.summarizeRejections()
}

func (c *crawler) addWarning(format string, args ...any) {
	c.result.Warnings = append(c.result.Warnings, fmt.Sprintf(format, args...))
}

// crawlWithState loads the cached state, calls crawlRoot, and saves the state even if crawlRoot fails.
// A failure to load or save the state is only a warning.
func (c *crawler) crawlWithState(ctx context.Context) error {
	location, err := resolveStateLocation(c.request.StateDirectory, c.request.Root)
	if err != nil {
		return err
	}
	if location == nil {
		c.addWarning("there is no cache directory outside the data, so the next crawl reads every file again; " +
			"--state gives one")
		return c.crawlRoot(ctx)
	}
	store, err := c.request.OpenStore(ctx, *location)
	if err != nil {
		return err
	}
	defer store.Close()
	if err := c.state.loadFrom(ctx, store); err != nil {
		c.addWarning("every file is read, because the state in %s cannot be loaded: %v", location, err)
	}
	crawlErr := c.crawlRoot(ctx)
	if err := c.state.saveTo(ctx, store); err != nil {
		c.addWarning("the next crawl reads these files again, because the state was not saved: %v", err)
	}
	return crawlErr
}

// crawlRoot runs the stages of a crawl on the root directory, and fills c.result.
func (c *crawler) crawlRoot(ctx context.Context) error {
	root := c.request.Root
	if root.IsLocal() {
		if info, err := os.Stat(root.Dir()); err == nil && !info.IsDir() {
			c.rejectRootFile()
			return nil
		}
	}
	store, err := c.request.OpenStore(ctx, root)
	if err != nil {
		return err
	}
	defer store.Close()
	c.store = store
	c.listing, err = listFiles(ctx, store, root, c.request.Exclude)
	if err != nil {
		return err
	}
	crawledTables, err := c.request.Policy.findCrawledTables(ctx, c.state, c.request.Database, c.request.TablePrefix)
	if err != nil {
		return err
	}
	c.result.FileCount = len(c.listing.files)
	c.result.ReadCount, err = profileFiles(ctx, c.listing.files, c.state, c.newSource, c.request.SampleRows)
	if err != nil {
		return err
	}
	if err := c.pruneMissingTables(ctx, crawledTables); err != nil {
		return err
	}
	dataSets := c.listing.groupFiles(c.request.TableLevel, c.request.TablePrefix, crawledTables)
	c.result.Warnings = append(c.result.Warnings, c.listing.warnings...)
	for _, set := range dataSets {
		if err := c.declareTable(ctx, set); err != nil {
			return err
		}
	}
	if len(c.tablesWithHeaders) > 0 {
		c.addWarning("Spark reads the header lines of %s as rows; s3hive push writes a table that it reads correctly",
			strings.Join(c.tablesWithHeaders, ", "))
	}
	if len(c.result.Tables)+len(c.result.Rejections)+len(c.result.MissingTables) == 0 {
		return c.explainEmptyRoot(ctx)
	}
	return nil
}

// explainEmptyRoot handles a root without data files. It records a rejection if the root is an S3 object,
// and otherwise returns a usage error.
func (c *crawler) explainEmptyRoot(ctx context.Context) error {
	root := c.request.Root
	if root.IsLocal() {
		if _, err := os.Stat(root.Dir()); errors.Is(err, os.ErrNotExist) {
			return fault.Usage("no such directory").At(root.Dir(), 0).
				WithHint("check the path; a bucket's directory is s3://bucket/directory")
		}
	}
	if !c.isRootAnObject(ctx) {
		return fault.Usage("there is no file to crawl").At(root.String(), 0).
			WithHint("check the URL and --exclude; empty files, and names that start with _ or ., are skipped")
	}
	c.rejectRootFile()
	return nil
}

// isRootAnObject reports whether the root URL names a non-empty S3 object. It returns false after any error.
func (c *crawler) isRootAnObject(ctx context.Context) bool {
	root := c.request.Root
	if root.IsLocal() || root.Prefix() == "" {
		return false
	}
	bucket, err := c.request.OpenStore(ctx, root.Root())
	if err != nil {
		return false
	}
	defer bucket.Close()
	object, err := bucket.Stat(ctx, strings.TrimSuffix(root.Prefix(), "/"))
	return err == nil && object.Size > 0
}

// rejectRootFile records the rejection of a root URL that names a file instead of a directory.
func (c *crawler) rejectRootFile() {
	rejection := Rejection{
		Table:    c.request.Database + "." + c.request.TablePrefix + cmp.Or(c.request.Table, "data"),
		Location: c.request.Root.String(),
		Reason:   "it is one file, and a table reads a whole directory",
	}
	if !isNonDataFile(rejection.Location) {
		rejection.Fix = c.formatPushCommand([]string{rejection.Location}, rejection.Table)
	}
	c.result.Rejections = append(c.result.Rejections, rejection)
}

// pruneMissingTables applies the delete policy to each of crawledTables, a map from table name to location,
// whose directory has no data, and reports it in the result.
func (c *crawler) pruneMissingTables(ctx context.Context, crawledTables map[string]string) error {
	policy := c.request.Policy
	for _, table := range slices.Sorted(maps.Keys(crawledTables)) {
		location := crawledTables[table]
		if !c.listing.isDataMissing(location) {
			continue
		}
		name := schema.TableName{Database: c.request.Database, Table: table}
		if err := policy.pruneTable(ctx, name); err != nil {
			return err
		}
		c.result.MissingTables = append(c.result.MissingTables, name.String())
		c.addWarning("%s: the data at %s is missing (--on-delete %s)", name, location, policy.OnDelete)
	}
	return nil
}

// declareTable describes set as a table, applies the policy, and adds the table or a rejection to the result.
// It returns only errors that end the crawl.
func (c *crawler) declareTable(ctx context.Context, set *dataSet) error {
	policy := c.request.Policy
	name := schema.TableName{Database: c.request.Database, Table: set.tableName}
	if c.request.Table != "" {
		name.Table = c.request.TablePrefix + c.request.Table
	}
	description, err := set.describeTable(name, c.request.Header)
	if err != nil {
		return c.rejectWithFix(ctx, set, name, err)
	}
	err = catalog.CheckSparkReads(ctx, policy.Catalog, policy.DDL.Dialect, description.table)
	if errors.Is(err, fault.ErrConflict) {
		return c.rejectWithFix(ctx, set, name, err)
	}
	if err != nil {
		return err
	}
	action, statements, err := policy.syncTable(ctx, c.listing, description)
	// A usage error means that the dialect cannot express this table, which does not affect the others.
	if errors.Is(err, fault.ErrConflict) || errors.Is(err, fault.ErrUsage) {
		c.addRejection(set, name, err, fault.Hint(err))
		return nil
	}
	if err != nil {
		return err
	}
	if action == ActionCreated {
		c.state.Tables[name.String()] = set.getURL()
		if description.table.Storage.HeaderLines > 0 {
			c.tablesWithHeaders = append(c.tablesWithHeaders, name.String())
		}
	}
	table := Table{
		Name:           name,
		Location:       set.getURL(),
		Format:         description.table.Storage.Format,
		Columns:        description.table.Columns,
		PartitionKeys:  description.table.PartitionKeys,
		PartitionCount: len(description.partitions),
		Action:         action,
		Statements:     statements,
	}
	for _, file := range set.files {
		url := c.request.Root.Join(file.Key).String()
		table.Files = append(table.Files, File{URL: url, Size: file.Size, RowCount: description.countRows(file)})
	}
	c.result.Tables = append(c.result.Tables, table)
	c.result.Warnings = append(c.result.Warnings, description.warnings...)
	return nil
}

// rejectWithFix records the rejection of set for cause. Its fix is the hint of cause, or else that of suggestFix.
func (c *crawler) rejectWithFix(ctx context.Context, set *dataSet, name schema.TableName, cause error) error {
	fix := fault.Hint(cause)
	if fix == "" {
		var err error
		fix, err = c.suggestFix(ctx, set, name.String())
		if err != nil {
			return err
		}
	}
	c.addRejection(set, name, cause, fix)
	return nil
}

func (c *crawler) addRejection(set *dataSet, name schema.TableName, cause error, fix string) {
	rejection := Rejection{Table: name.String(), Location: set.getURL(), Reason: cause.Error(), Fix: fix}
	c.result.Rejections = append(c.result.Rejections, rejection)
	if errors.Is(cause, fault.ErrConflict) {
		c.conflictCount++
	}
}

// summarizeRejections returns nil if no data set was rejected, a conflict if every rejection is one,
// and otherwise a bad-data error.
func (c *crawler) summarizeRejections() error {
	rejectionCount := len(c.result.Rejections)
	if rejectionCount == 0 {
		return nil
	}
	newError := fault.BadData
	if c.conflictCount == rejectionCount {
		newError = fault.Conflict
	}
	return newError("%d of %d data set(s) refused", rejectionCount, rejectionCount+len(c.result.Tables))
}

// newSource returns the source that reads object, whose key is relative to the root.
func (c *crawler) newSource(object upload.Object) convert.Source {
	return c.request.NewSource(c.store, c.request.Root, object)
}
