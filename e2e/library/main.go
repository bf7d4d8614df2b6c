// Command libraryuser pushes rows to S3 and Glue as a user's program would, and prints the columns.
//
//	libraryuser TABLE LOCATION structs
//	libraryuser TABLE LOCATION pgx|postgres QUERY
package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "github.com/lib/pq"              // the driver "postgres"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
)

type orderLine struct {
	SKU   string
	Price string `s3hive:",decimal(6,2)"`
}

type order struct {
	OrderID  uint64
	Postcode string
	Weight   float64
	Paid     bool
	PlacedAt time.Time
	Due      sql.NullTime `s3hive:",date"`
	Note     *string
	Lines    []orderLine
	Tags     map[string]int8
	Seal     []byte
}

var (
	tokyo  = time.FixedZone("", 9*3600)
	orders = []order{
		{
			math.MaxUint64, "007", 0.30000000000000004, true, time.Date(2025, 1, 1, 8, 0, 0, 123456000, tokyo),
			sql.NullTime{Time: time.Date(2025, 2, 1, 0, 0, 0, 0, tokyo), Valid: true}, new("a\nb"),
			[]orderLine{{"é", "9.90"}, {"", "-0.01"}}, map[string]int8{"b": -128, "a": 1}, []byte{0, 0xff},
		},
		{PlacedAt: time.Unix(0, 0)},
	}
)

func main() {
	if err := loadAndPush(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[4:]); err != nil {
		log.Fatal(err)
	}
}

// loadAndPush pushes orders if driver is "structs", and otherwise the rows that query[0] returns with that SQL driver.
func loadAndPush(ctx context.Context, table, location, driver string, query []string) error {
	if driver == "structs" {
		return pushInput(ctx, table, location, s3hive.Structs(orders))
	}
	db, err := sql.Open(driver, os.Getenv("STACK_POSTGRES_URL"))
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query[0]) //nolint:rowserrcheck // Push checks it.
	if err != nil {
		return err
	}
	defer rows.Close()
	return pushInput(ctx, table, location, s3hive.SQLRows(rows))
}

// pushInput pushes input to location, registers table in Glue, and prints the name and type of each column.
func pushInput(ctx context.Context, table, location string, input s3hive.Input) error {
	services, err := connect.New(connect.Settings{})
	if err != nil {
		return err
	}
	glue, err := services.Catalog(ctx, "glue")
	if err != nil {
		return err
	}
	defer glue.Close()
	result, err := s3hive.Push(ctx, services.Store, input, s3hive.PushOptions{
		Table: s3hive.TableOptions{Name: table, Location: location, Catalog: glue},
	})
	if err != nil {
		return err
	}
	for _, column := range result.Table.Columns {
		fmt.Println(column.Name, column.Type)
	}
	return nil
}
