package crawl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

const (
	testRoot     = "s3://raw"
	testDatabase = "testing-database"
	sampleCSV    = "a,b\n1,x\n"
	sampleJSON   = `{"c":1}`
)

// fileContents maps keys to the contents of their files.
type fileContents = map[string]string

// fixture crawls a temporary directory as testRoot, with a fake Glue catalog and the default policies.
type fixture struct {
	t         *testing.T
	directory string
	request   Request
	// openCount is the number of times that a data file was opened.
	openCount atomic.Int64
}

func newFixture(t *testing.T, files fileContents) *fixture {
	f := &fixture{t: t, directory: t.TempDir()}
	f.request = Request{
		Root:           parseLocation(t, testRoot),
		Database:       testDatabase,
		StateDirectory: t.TempDir(),
		Policy:         Policy{Catalog: gluetest.New().Catalog(), OnChange: PolicyAddColumns, OnDelete: PolicyLog},
		OpenStore:      f.openStore,
		NewSource:      f.newSource,
	}
	f.writeFiles(files)
	return f
}

func parseLocation(t *testing.T, url string) upload.Location {
	t.Helper()
	location, err := upload.ParseLocation(url)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func (f *fixture) openStore(_ context.Context, location upload.Location) (upload.Store, error) {
	return local.New(parseLocation(f.t, strings.Replace(location.String(), testRoot, f.directory, 1))), nil
}

func (f *fixture) newSource(store upload.Store, root upload.Location, object upload.Object) convert.Source {
	open := func(ctx context.Context) (convert.ReaderAtCloser, error) {
		f.openCount.Add(1)
		return store.Open(ctx, object)
	}
	return convert.Source{Name: root.Join(object.Key).String(), Size: object.Size, Open: open}
}

func (f *fixture) writeFiles(files fileContents) {
	f.t.Helper()
	for key, contents := range files {
		path := filepath.Join(f.directory, key)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			f.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			f.t.Fatal(err)
		}
	}
}

// removePaths deletes the files or directories at relativePaths.
func (f *fixture) removePaths(relativePaths ...string) {
	f.t.Helper()
	for _, relativePath := range relativePaths {
		if err := os.RemoveAll(filepath.Join(f.directory, relativePath)); err != nil {
			f.t.Fatal(err)
		}
	}
}

// runCrawl runs f.request, and fails the test unless its error is expectedErr, which may be nil.
func (f *fixture) runCrawl(expectedErr error) *Result {
	f.t.Helper()
	result, err := Run(f.t.Context(), f.request)
	if !errors.Is(err, expectedErr) {
		f.t.Fatalf("error is %v, expected %v: %+v", err, expectedErr, result)
	}
	return result
}

// getEntry returns the catalog's entry for the named table in testDatabase.
func (f *fixture) getEntry(table string) (catalog.Entry, error) {
	return f.request.Policy.Catalog.Table(f.t.Context(), schema.TableName{Database: testDatabase, Table: table})
}

// requireEntry is like getEntry, but fails the test on an error.
func (f *fixture) requireEntry(table string) catalog.Entry {
	f.t.Helper()
	entry, err := f.getEntry(table)
	if err != nil {
		f.t.Fatal(err)
	}
	return entry
}

// countPartitions returns the number of registered partitions of the named table.
func (f *fixture) countPartitions(table string) int {
	f.t.Helper()
	partitions, err := f.request.Policy.Catalog.Partitions(f.t.Context(), f.requireEntry(table).Table)
	if err != nil {
		f.t.Fatal(err)
	}
	return len(partitions)
}

func (f *fixture) registerTable(registration catalog.Registration) {
	f.t.Helper()
	if err := f.request.Policy.Catalog.Register(f.t.Context(), registration); err != nil {
		f.t.Fatal(err)
	}
}

// registerForeignTable registers the named table at location, as a tool other than s3hive would.
func (f *fixture) registerForeignTable(table, location string) {
	f.t.Helper()
	f.registerTable(catalog.Registration{Table: schema.Table{
		Name:     schema.TableName{Database: testDatabase, Table: table},
		Location: location,
		Columns:  []schema.Column{{Name: "x"}},
	}})
}

// formatColumns returns the concatenation of lists as "name:type name:type ...".
func formatColumns(lists ...[]schema.Column) string {
	var texts []string
	for _, column := range slices.Concat(lists...) {
		texts = append(texts, fmt.Sprintf("%s:%s", column.Name, column.Type))
	}
	return strings.Join(texts, " ")
}

// assertWarning fails the test unless a warning of result contains fragment. If fragment is "", there must be none.
func assertWarning(t *testing.T, result *Result, fragment string) {
	t.Helper()
	warnings := strings.Join(result.Warnings, "\n")
	if !strings.Contains(warnings, fragment) || fragment == "" && warnings != "" {
		t.Errorf("warnings are %q, expected %q", result.Warnings, fragment)
	}
}
