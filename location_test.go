package s3hive_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestLocationPrecedence(t *testing.T) {
	for name, test := range map[string]struct {
		given, registered, warehouse string
		expectedURL                  string
		expectedErr                  error
	}{
		"given":                    {given: "s3a://b/given/", warehouse: "s3://b/w", expectedURL: "s3a://b/given"},
		"given and registered":     {given: "s3a://b/r", registered: "s3://b/r/", expectedURL: "s3a://b/r"},
		"registered":               {registered: "s3://b/r/", warehouse: "s3://b/w", expectedURL: "s3://b/r"},
		"warehouse":                {warehouse: "s3://b/w", expectedURL: "s3://b/w/ext/t"},
		"differs from registered":  {given: "s3://b/r2", registered: "s3://b/r", expectedErr: s3hive.ErrConflict},
		"local warehouse":          {warehouse: "directory", expectedErr: s3hive.ErrUsage},
		"default never registered": {expectedErr: s3hive.ErrUsage},
	} {
		env := pushtest.NewEnvironment(t)
		if test.registered != "" {
			env.RegisterTable(schema.Table{
				Location: test.registered,
				Storage:  schema.Storage{Format: schema.Parquet},
				Columns:  []schema.Column{{Name: "id"}},
			})
		}
		setWarehouse := func(o *s3hive.PushOptions) { o.Table.Warehouse = test.warehouse }
		_, err := env.TryPush(pushtest.WriteNumberedFiles(t, 1), pushtest.WithLocation(test.given), setWarehouse)
		if actualURL := env.GetOpenedURL(); !errors.Is(err, test.expectedErr) || actualURL != test.expectedURL {
			t.Errorf("%s: the push opened %q and returned %v, expected %q and %v",
				name, actualURL, err, test.expectedURL, test.expectedErr)
		}
	}
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1")
	env.AssertPushConflict("b.csv", "id 2", "holds the table ext.t", pushtest.WithTable("ext.other"))
}

func TestCatalogLocationHintsWork(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	localTable := schema.Table{Name: pushtest.TableName, Location: "file:///data/t"}
	err := env.Glue.Catalog().Register(t.Context(), catalog.Registration{Table: localTable})
	if expected := "give an s3:// URL as --location"; fault.Hint(err) != expected {
		t.Fatalf("Register returned %v with the hint %q, expected %q", err, fault.Hint(err), expected)
	}
	env.PushRows("a.csv", "id 1")
	env.AssertPushConflict("b.csv", "id 2", "omit --location", pushtest.WithLocation("s3://bucket/other"))
	env.PushRows("b.csv", "id 2", pushtest.WithLocation(""))
	env.AssertTableContents("1 2", "id:bigint")
}

func TestCommandsRejectANilStoreOpener(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	ctx := t.Context()
	table := env.NewTableOptions()
	crawlOptions := s3hive.CrawlOptions{Database: "ext", State: env.StoreDirectory}
	for name, err := range map[string]error{
		"Push":     discardResult(s3hive.Push(ctx, nil, pushtest.WriteNumberedFiles(t, 1), env.NewPushOptions())),
		"Describe": discardResult(s3hive.Describe(ctx, nil, s3hive.Files("s3://bucket/a.csv"), s3hive.InputOptions{})),
		"TableDDL": discardResult(s3hive.TableDDL(ctx, nil, table)),
		"Status":   discardResult(s3hive.Status(ctx, nil, table)),
		"Repair":   discardResult(s3hive.Repair(ctx, nil, table)),
		"Remove":   discardResult(s3hive.Remove(ctx, nil, s3hive.RemoveOptions{Table: table, Source: "a.csv"})),
		"Crawl":    discardResult(s3hive.Crawl(ctx, nil, "s3://bucket/data", crawlOptions)),
	} {
		if !errors.Is(err, s3hive.ErrUsage) || !strings.Contains(err.Error(), "needs a StoreOpener") {
			t.Errorf("%s returned %v, expected a usage error about the StoreOpener", name, err)
		}
	}
}

// discardResult returns only the error of a call that has two results.
func discardResult[T any](_ T, err error) error { return err }
