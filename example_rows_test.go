package s3hive_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
)

type Order struct {
	OrderID  int64
	Price    string `s3hive:",decimal(10,2)"`
	PlacedAt time.Time
	Note     *string
	Tags     []string
}

// This example needs AWS.
func Example() {
	ctx := context.Background()
	orders := []Order{{OrderID: 1, Price: "9.90"}}

	aws, err := connect.New(connect.Settings{})
	if err != nil {
		panic(err)
	}
	glue, err := aws.Catalog(ctx, "glue")
	if err != nil {
		panic(err)
	}
	defer glue.Close()
	result, err := s3hive.Push(ctx, aws.Store, s3hive.Structs(orders), s3hive.PushOptions{
		Table: s3hive.TableOptions{Name: "ext.orders", Location: "s3://my-bucket/orders", Catalog: glue},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows, result.Files, result.Statements)
}

func ExampleStructs() {
	table, connector := newTable()
	defer os.RemoveAll(table.Warehouse)

	orders := []Order{
		{OrderID: 1, Price: "9.90", PlacedAt: time.Now().Truncate(time.Microsecond), Tags: []string{"gift"}},
	}
	options := s3hive.PushOptions{Table: table}
	result, err := s3hive.Push(context.Background(), connector.Store, s3hive.Structs(orders), options)
	if err != nil {
		panic(err)
	}
	for _, column := range result.Table.Columns {
		fmt.Println(column.Name, column.Type)
	}
	// Output:
	// order_id bigint
	// price decimal(10,2)
	// placed_at timestamp
	// note string
	// tags array<string>
}

func ExampleSeq() {
	table, connector := newTable()
	defer os.RemoveAll(table.Warehouse)

	type Square struct{ N, Square int }
	squares := func(yield func(Square) bool) {
		for n := range 1000 {
			if !yield(Square{n, n * n}) {
				return
			}
		}
	}
	var uploaded s3hive.Progress
	result, err := s3hive.Push(context.Background(), connector.Store, s3hive.Seq(squares), s3hive.PushOptions{
		Table: table,
		Input: s3hive.InputOptions{Progress: func(p s3hive.Progress) {
			if p.Step == s3hive.Uploading {
				uploaded = p
			}
		}},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows, uploaded.Done == result.Files[0].Size)
	// Output: 1000 true
}

// This example needs a database, and its driver.
func ExampleSQLRows() {
	table, connector := newTable()
	db, err := sql.Open("pgx", "postgres://localhost/shop")
	if err != nil {
		panic(err)
	}
	defer db.Close()
	rows, err := db.Query("SELECT * FROM orders") //nolint:rowserrcheck // Push checks it.
	if err != nil {
		panic(err)
	}
	defer rows.Close()
	options := s3hive.PushOptions{Table: table, Mode: s3hive.Overwrite}
	if _, err := s3hive.Push(context.Background(), connector.Store, s3hive.SQLRows(rows), options); err != nil {
		panic(err)
	}
}

func ExampleError() {
	input := s3hive.Reader("orders.csv", strings.NewReader("id,qty\n1,2\n3\n"))
	_, err := s3hive.Describe(context.Background(), nil, input, s3hive.InputOptions{})
	if dataErr, ok := errors.AsType[*s3hive.Error](err); ok && errors.Is(err, s3hive.ErrBadData) {
		fmt.Println(dataErr.File, dataErr.Line, dataErr.Hint != "")
	}
	// Output: orders.csv 3 true
}
