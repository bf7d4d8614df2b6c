package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/connect"
)

const orderCount = 1_000_000

type order struct {
	ID       int64
	Customer int32
	Country  string
	SKU      string
	Quantity int32
	Price    float64
	Paid     bool
	PlacedAt time.Time
	Discount *float64
	Note     *string
}

// generateOrders returns orderCount orders whose values are determined by seed. One in five has the optional fields.
func generateOrders(seed uint64) []order {
	random := rand.New(rand.NewPCG(seed, 0))
	orders := make([]order, orderCount)
	for i := range orders {
		orders[i] = order{
			ID:       int64(i),
			Customer: random.Int32N(200_000),
			Country:  fmt.Sprint("country ", random.IntN(40)),
			SKU:      fmt.Sprintf("SKU-%08x", random.Uint32()),
			Quantity: random.Int32N(20),
			Price:    float64(random.IntN(50_000)) / 100,
			Paid:     random.IntN(4) > 0,
			PlacedAt: time.UnixMilli(1.7e12 + random.Int64N(3e10)),
		}
		if random.IntN(5) == 0 {
			orders[i].Discount = new(float64(random.IntN(30)) / 100)
			orders[i].Note = new(fmt.Sprint("leave at door ", random.IntN(1000)))
		}
	}
	return orders
}

// benchmarkStructs alternately times, in this process, a push of structs and parquet-go writing them to a file.
// It prints the median times to report as a Markdown table.
func (c config) benchmarkStructs(ctx context.Context, report io.Writer) error {
	const (
		sliceSnappy = iota
		iteratorSnappy
		sliceUncompressed
		parquetGoSnappy
		parquetGoUncompressed
	)
	orders := generateOrders(c.seed)
	writers := []func(dir string) error{
		sliceSnappy: func(dir string) error { return pushOrders(ctx, s3hive.Structs(orders), dir, "snappy") },
		iteratorSnappy: func(dir string) error {
			return pushOrders(ctx, s3hive.Seq(slices.Values(orders)), dir, "snappy")
		},
		sliceUncompressed: func(dir string) error { return pushOrders(ctx, s3hive.Structs(orders), dir, "none") },
		parquetGoSnappy: func(dir string) error {
			return writeOrders(orders, dir, parquet.Compression(&parquet.Snappy))
		},
		parquetGoUncompressed: func(dir string) error { return writeOrders(orders, dir) },
	}
	seconds := make([][]float64, len(writers))
	runCount := 3 * c.runCount // These runs are short, so their times vary more.
	for range runCount {
		for i, write := range writers {
			elapsed, err := c.timeOrderWriter(orders, write)
			if err != nil {
				return err
			}
			seconds[i] = append(seconds[i], elapsed.Seconds())
		}
	}
	printHeader(report, "Seconds for a million structs of ten fields", "Runs",
		"`s3hive.Push`", "parquet-go's `GenericWriter`", "parquet-go / s3hive", "Goal")
	for _, row := range []struct {
		title                       string
		s3hiveIndex, parquetGoIndex int
	}{
		{"a slice, both with Snappy", sliceSnappy, parquetGoSnappy},
		{"an iterator, both with Snappy", iteratorSnappy, parquetGoSnappy},
		{"a slice, both uncompressed", sliceUncompressed, parquetGoUncompressed},
		{"a slice, at the defaults: only s3hive compresses", sliceSnappy, parquetGoUncompressed},
	} {
		s3hiveMedian := computeMedian(seconds[row.s3hiveIndex])
		parquetGoMedian := computeMedian(seconds[row.parquetGoIndex])
		speedup := parquetGoMedian / s3hiveMedian
		printRow(report, row.title, strconv.Itoa(runCount), formatSeconds(s3hiveMedian), formatSeconds(parquetGoMedian),
			formatRatio(speedup, speedup < 1), "1x")
	}
	return nil
}

// timeOrderWriter times one call of write on a new temporary directory, and verifies that it wrote orders there.
func (c config) timeOrderWriter(orders []order, write func(dir string) error) (time.Duration, error) {
	dir, err := os.MkdirTemp(c.cacheDirectory, "structs-")
	if err != nil {
		return 0, err
	}
	runtime.GC()
	start := time.Now()
	err = write(dir)
	elapsed := time.Since(start)
	if err == nil {
		err = verifyOrders(orders, dir)
	}
	return elapsed, errors.Join(err, os.RemoveAll(dir))
}

// pushOrders pushes orders with s3hive to a local table in dir.
func pushOrders(ctx context.Context, orders s3hive.Input, dir, compression string) error {
	options := s3hive.PushOptions{Table: s3hive.TableOptions{Name: "orders", Location: dir}}
	options.Layout.Compression = compression
	services, err := connect.New(connect.Settings{})
	if err != nil {
		return err
	}
	_, err = s3hive.Push(ctx, services.Store, orders, options)
	return err
}

// writeOrders writes orders with parquet-go to one file in dir.
func writeOrders(orders []order, dir string, options ...parquet.WriterOption) error {
	file, err := os.Create(filepath.Join(dir, "orders.parquet"))
	if err != nil {
		return err
	}
	writer := parquet.NewGenericWriter[order](file, options...)
	_, err = writer.Write(orders)
	return errors.Join(err, writer.Close(), file.Close())
}

// verifyOrders returns an error unless dir has exactly one Parquet file, with the row count of orders and the SKU and
// price of the last order.
func verifyOrders(orders []order, dir string) error {
	const (
		skuColumnIndex   = 3
		priceColumnIndex = 5
	)
	paths, _ := filepath.Glob(filepath.Join(dir, "*.parquet"))
	if len(paths) != 1 {
		return fmt.Errorf("%s has %d Parquet files, expected 1", dir, len(paths))
	}
	file, err := os.Open(paths[0])
	if err != nil {
		return err
	}
	defer file.Close()
	reader := parquet.NewReader(file)
	if reader.NumRows() != orderCount {
		return fmt.Errorf("%s has %d rows, expected %d", paths[0], reader.NumRows(), orderCount)
	}
	lastOrder := orders[len(orders)-1]
	if err := reader.SeekToRow(lastOrder.ID); err != nil {
		return err
	}
	rows := make([]parquet.Row, 1)
	if n, err := reader.ReadRows(rows); n != 1 {
		return fmt.Errorf("reading the last row of %s: %w", paths[0], err)
	}
	lastRow := rows[0]
	if lastRow[skuColumnIndex].String() != lastOrder.SKU || lastRow[priceColumnIndex].Double() != lastOrder.Price {
		return fmt.Errorf("the last row of %s is %v, expected %+v", paths[0], lastRow, lastOrder)
	}
	return nil
}
