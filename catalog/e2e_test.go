//go:build e2e

package catalog_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// getServerURLs returns the URLs of the stack's engines.
func getServerURLs(t *testing.T) (hiveURL, trinoURL string) {
	if os.Getenv("STACK_HIVE_ADDR") == "" {
		t.Fatal("the stack's variables are not set: run make e2e")
	}
	hiveURL = "hive://" + os.Getenv("STACK_HIVE_ADDR")
	trinoURL = strings.Replace(os.Getenv("STACK_TRINO_URL"), "http", "trino", 1) + "/hive"
	return hiveURL, trinoURL
}

func openCatalog(t *testing.T, name string) catalog.Catalog {
	connector, err := connect.New(connect.Settings{})
	requireNoError(t, err)
	opened, err := connector.Catalog(t.Context(), name)
	requireNoError(t, err)
	t.Cleanup(func() { opened.Close() })
	return opened
}

func openEngine(t *testing.T, url string) engine.Engine {
	connector, err := connect.New(connect.Settings{})
	requireNoError(t, err)
	opened, err := connector.Engine(t.Context(), url)
	requireNoError(t, err)
	t.Cleanup(func() { opened.Close() })
	return opened
}

func putObject(t *testing.T, url, content string) {
	awsConfig, err := config.LoadDefaultConfig(t.Context())
	requireNoError(t, err)
	client := s3.NewFromConfig(awsConfig, func(o *s3.Options) { o.UsePathStyle = true })
	_, err = client.PutObject(t.Context(), &s3.PutObjectInput{
		Bucket: new("lake"),
		Key:    new(strings.TrimPrefix(url, "s3://lake/")),
		Body:   strings.NewReader(content),
	})
	requireNoError(t, err)
}

func TestContract(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	for label, name := range map[string]string{"glue": "glue", "hive": hiveURL, "trino": trinoURL} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			catalogtest.Run(t, catalogtest.Subject{
				Open:        func(t *testing.T) catalog.Catalog { return openCatalog(t, name) },
				PutFile:     putObject,
				Concurrency: 4,
			})
		})
	}
}

// Queries return partition values with special characters, and a column that was added after their partitions.
func TestPartitionValues(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	values := []string{"a b", "x/y", "k=v", "50%", "12:30", "../up", "Zürich", "a+b", "it's", schema.NullPartition}
	for label, urls := range map[string]struct{ catalog, engine string }{
		"glue":  {"glue", trinoURL},
		"hive":  {hiveURL, hiveURL},
		"trino": {trinoURL, trinoURL},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			c := openCatalog(t, urls.catalog)
			name := catalogtest.NewTableName()
			var r catalog.Registration
			for i, content := range []string{"1\n", "1;2\n"} {
				r = catalogtest.NewRegistration(name, int64(i+1), i+1, values...)
				r.Table.PartitionKeys = append(r.Table.PartitionKeys,
					schema.Column{Name: "n", Type: schema.Type{Kind: schema.Int}},
					schema.Column{Name: "d", Type: schema.Type{Kind: schema.Date}})
				for j, value := range values {
					r.Partitions[j].Commit = r.Stamp.Commit
					r.Partitions[j].Values = []string{value, "7", "2025-01-31"}
					if j == 0 {
						r.Partitions[j].Values = []string{value, schema.NullPartition, schema.NullPartition}
					}
					putObject(t, r.Table.PartitionLocation(r.Partitions[j].Partition)+"/f", content)
				}
				if urls.catalog == hiveURL { // Spark needs no MSCK, which would declare this directory too
					putObject(t, r.Table.Location+"/p=unregistered/n=7/d=2025-01-31/f", content)
				}
				requireNoError(t, c.Register(t.Context(), r))
			}
			var result engine.Result
			server := openEngine(t, urls.engine)
			if urls.engine == hiveURL {
				// In a text table, Spark casts the name of the NULL partition to the key's type.
				_, err := server.Query(t.Context(), "SET spark.sql.ansi.enabled=false", nil)
				requireNoError(t, err)
			}
			_, err := server.Query(t.Context(), "SELECT p, c1, n, d FROM "+name.String(), &result)
			requireNoError(t, err)
			for _, partition := range r.Partitions {
				expected := partition.Values[0] + "|2|" + strings.Join(partition.Values[1:], "|")
				expected = strings.ReplaceAll(expected, schema.NullPartition, "")
				isExpected := func(row []string) bool {
					return strings.TrimPrefix(strings.Join(row, "|"), schema.NullPartition) == expected
				}
				if len(result.Rows) != len(values) || !slices.ContainsFunc(result.Rows, isExpected) {
					t.Fatalf("%s is not among %q", expected, result.Rows)
				}
			}
			catalogtest.AssertRegistered(t, c, r)
		})
	}
}

func TestCancelledQuery(t *testing.T) {
	hiveURL, trinoURL := getServerURLs(t)
	for url, slowQuery := range map[string]string{
		hiveURL: "SELECT reflect('java.lang.Thread', 'sleep', 5000L)",
		trinoURL: "SELECT sum(a * b % c) " +
			"FROM UNNEST(sequence(1, 9999)) x(a), UNNEST(sequence(1, 9999)) y(b), UNNEST(sequence(1, 9)) z(c)",
	} {
		server := openEngine(t, url)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		_, err := server.Query(ctx, slowQuery, nil)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: Query returned %v, expected a deadline error", url, err)
		}
		_, err = server.Query(t.Context(), "SELECT 1", nil)
		requireNoError(t, err)
	}
}

func TestUnsupportedTablesAreConflicts(t *testing.T) {
	hiveURL, _ := getServerURLs(t)
	c := openCatalog(t, hiveURL)
	server := openEngine(t, hiveURL)
	name := catalogtest.NewTableName()
	for _, statement := range []string{
		"CREATE DATABASE DB", "CREATE VIEW DB.v AS SELECT 1 AS a", "CREATE TABLE DB.o (a int) STORED AS ORC",
		"CREATE TABLE DB.t (a int) STORED AS PARQUET",
	} {
		_, err := server.Query(t.Context(), strings.ReplaceAll(statement, "DB", name.Database), nil)
		requireNoError(t, err)
	}
	for _, table := range []string{"v", "o"} {
		_, err := c.Table(t.Context(), schema.TableName{Database: name.Database, Table: table})
		if !errors.Is(err, fault.ErrConflict) {
			t.Errorf("%s returned %v", table, err)
		}
	}
	managed, err := c.Table(t.Context(), name)
	requireNoError(t, err)
	managed.Columns[0].Type = schema.Type{}
	if err := c.Register(t.Context(), catalog.Registration{Table: managed.Table}); !errors.Is(err, fault.ErrConflict) {
		t.Errorf("retyping a managed table returned %v", err)
	}
}

func TestMissingTrinoCatalogIsUsageError(t *testing.T) {
	_, trinoURL := getServerURLs(t)
	for url, expected := range map[string]error{trinoURL: catalog.ErrNotFound, trinoURL + "_typo": fault.ErrUsage} {
		if _, err := openCatalog(t, url).Table(t.Context(), catalogtest.NewTableName()); !errors.Is(err, expected) {
			t.Errorf("%s returned %v, expected %v", url, err, expected)
		}
	}
}
