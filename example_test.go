package s3hive_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/ddl"
)

func ExamplePush() {
	table, connector := newTable()
	defer os.RemoveAll(table.Warehouse)

	input := s3hive.Files("testdata/data.csv")
	result, err := s3hive.Push(context.Background(), connector.Store, input, s3hive.PushOptions{Table: table})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Table.Name, result.Rows, len(result.Files))
	// Output: ext.orders 5 1
}

// newTable returns the options of a table in a new local directory, and a connector that opens its store.
// The Warehouse can also be a URL such as s3://bucket/directory.
func newTable() (s3hive.TableOptions, *connect.Connector) {
	directory, err := os.MkdirTemp("", "warehouse")
	if err != nil {
		panic(err)
	}
	connector, err := connect.New(connect.Settings{})
	if err != nil {
		panic(err)
	}
	return s3hive.TableOptions{Name: "ext.orders", Warehouse: directory}, connector
}

// newTableWithRows is newTable after a push of five rows, as the source "january".
func newTableWithRows() (s3hive.TableOptions, *connect.Connector) {
	table, connector := newTable()
	options := s3hive.PushOptions{Table: table, Source: "january"}
	_, err := s3hive.Push(context.Background(), connector.Store, s3hive.Files("testdata/data.csv"), options)
	if err != nil {
		panic(err)
	}
	return table, connector
}

func ExampleStatus() {
	table, connector := newTableWithRows()
	defer os.RemoveAll(table.Warehouse)

	status, err := s3hive.Status(context.Background(), connector.Store, table)
	if err != nil {
		panic(err)
	}
	fmt.Println(status.Sources[0].Source, status.Rows)
	// Output: january 5
}

func ExampleRemove() {
	table, connector := newTableWithRows()
	defer os.RemoveAll(table.Warehouse)

	options := s3hive.RemoveOptions{Table: table, Source: "january"}
	result, err := s3hive.Remove(context.Background(), connector.Store, options)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.DeletedRows, "rows deleted")
	// Output: 5 rows deleted
}

func ExampleRepair() {
	table, connector := newTableWithRows()
	defer os.RemoveAll(table.Warehouse)

	result, err := s3hive.Repair(context.Background(), connector.Store, table)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(result.Finished), "commits were open")
	// Output: 0 commits were open
}

func ExampleTableDDL() {
	table, connector := newTableWithRows()
	defer os.RemoveAll(table.Warehouse)

	table.DDL.Dialect = ddl.Trino
	result, err := s3hive.TableDDL(context.Background(), connector.Store, table)
	if err != nil {
		panic(err)
	}
	firstLine, _, _ := strings.Cut(result.Statements[0], "\n")
	fmt.Println(firstLine)
	// Output: CREATE TABLE "ext"."orders" (
}

func ExampleCrawl() {
	table, connector := newTable()
	defer os.RemoveAll(table.Warehouse)
	raw := filepath.Join(table.Warehouse, "raw")
	files := fstest.MapFS{"sales/year=2025/a.csv": {Data: []byte("id,store\n1,north\n")}}
	if err := os.CopyFS(raw, files); err != nil {
		panic(err)
	}

	result, err := s3hive.Crawl(context.Background(), connector.Store, raw+"/sales", s3hive.CrawlOptions{
		Database: "raw", State: filepath.Join(table.Warehouse, "state"),
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Tables[0].Table, result.Tables[0].Partitions)
	// Output: raw.sales 1
}

// This example needs AWS and a Spark Thrift server.
func ExamplePushDistributed() {
	ctx := context.Background()
	connector, err := connect.New(connect.Settings{})
	if err != nil {
		panic(err)
	}
	spark, err := connector.Engine(ctx, "hive://localhost:10000")
	if err != nil {
		panic(err)
	}
	defer spark.Close()
	input := s3hive.Files("s3://my-bucket/raw/orders/")
	result, err := s3hive.PushDistributed(ctx, connector.Store, spark, input, s3hive.PushOptions{
		Table: s3hive.TableOptions{Name: "ext.orders", Location: "s3://my-bucket/orders"},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows)
}

func ExampleDescribe() {
	result, err := s3hive.Describe(context.Background(), nil, s3hive.Files("testdata/data.csv"), s3hive.InputOptions{})
	if err != nil {
		panic(err)
	}
	for _, column := range result.Columns[:4] {
		fmt.Println(column.Name, column.Type)
	}
	// Output:
	// order_id bigint
	// customer string
	// postcode string
	// ordered_at timestamp
}

func ExampleDDL() {
	result, err := s3hive.DDL(context.Background(), nil, s3hive.Files("testdata/data.csv"), s3hive.DDLOptions{
		Table: s3hive.TableOptions{
			Name:     "ext.orders",
			Location: "s3://bucket/orders",
			DDL:      ddl.Options{CreateDatabase: true},
		},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(len(result.Statements), result.Statements[0])
	// Output: 2 CREATE DATABASE IF NOT EXISTS `ext`
}

func ExampleConvert() {
	output := filepath.Join(os.TempDir(), fmt.Sprintf("orders-%d.parquet", os.Getpid()))
	defer os.Remove(output)

	input := s3hive.Files("testdata/data.csv")
	result, err := s3hive.Convert(context.Background(), nil, input, output, s3hive.ConvertOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows, "rows")
	// Output: 5 rows
}
