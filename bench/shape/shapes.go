package shape

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

var columnBuilders = map[string]func(generator) []column{
	"mixed":   buildMixedColumns,
	"numbers": buildNumberColumns,
	"text":    buildTextColumns,
	"wide":    buildWideColumns,
	"doubles": buildDoubleColumns,
	"sparse":  buildSparseColumns,
	"unique":  buildUniqueColumns,
	"stores":  buildStoreColumns,
}

// buildMixedColumns returns the columns of a shop's orders.
func buildMixedColumns(g generator) []column {
	return []column{
		{"id", appendRowNumber},
		{"ordered_at", g.newTimestampCell(3*time.Second, time.DateTime)},
		{"customer_id", g.newIntegerCell(100_000, 5_000_000)},
		{"customer", joinCells(g.newChoiceCell(g.generateNames(3000)), " ", g.newChoiceCell(g.generateNames(20_000)))},
		{"country", g.newChoiceCell(strings.Fields("US DE GB FR IN BR JP CA ES IT MX PL SE AU KR NG"))},
		{"city", g.newChoiceCell(g.generateNames(5000))},
		{"sku", g.newCodeCell("SKU-", 6)},
		{"quantity", g.newCountCell(3)},
		{"price", g.newExponentialCell(40, 2)},
		{"discount", g.newSparseCell(0.3, g.newUniformCell(0, 0.5, 2))},
		{"paid", g.newChoiceCell([]string{"true", "false"})},
		{"status", g.newChoiceCell([]string{"delivered", "shipped", "processing", "returned", "cancelled"})},
		{"ship_date", g.newSparseCell(0.9, g.newDateCell(1500))},
		{"note", g.newSparseCell(0.15, g.newTextCell(2, 12, false))},
	}
}

// buildStoreColumns returns the columns of buildMixedColumns and a store number from 1 to 100, for partitioning.
func buildStoreColumns(g generator) []column {
	return append(buildMixedColumns(g), column{"store", g.newIntegerCell(1, 100)})
}

// buildNumberColumns returns the columns of vehicle telemetry, which has only numbers and timestamps.
func buildNumberColumns(g generator) []column {
	return []column{
		{"id", appendRowNumber},
		{"measured_at", g.newTimestampCell(40*time.Millisecond, "2006-01-02 15:04:05.000")},
		{"received_at", g.newTimestampCell(40*time.Millisecond, "2006-01-02T15:04:05.000000Z")},
		{"device", g.newIntegerCell(1, 20_000)},
		{"latitude", g.newUniformCell(-60, 70, 6)},
		{"longitude", g.newUniformCell(-180, 180, 6)},
		{"speed", g.newExponentialCell(35, 1)},
		{"temperature", g.newSparseCell(0.97, g.newNormalCell(12, 11, 2))},
		{"pressure", g.newNormalCell(1013, 9, 3)},
		{"signal", g.newIntegerCell(-110, -40)},
		{"bytes_sent", g.newCountCell(2_000_000)},
		{"errors", g.newCountCell(0.6)},
	}
}

// buildTextColumns returns the columns of product reviews: quoted text with commas, quotes, line breaks and some
// non-ASCII words.
func buildTextColumns(g generator) []column {
	return []column{
		{"id", appendRowNumber},
		{"posted", g.newDateCell(3000)},
		{"author", joinCells(g.newChoiceCell(g.generateNames(3000)), "_", g.newIntegerCell(1, 9999))},
		{"stars", g.newIntegerCell(1, 5)},
		{"title", g.newTextCell(2, 10, false)},
		{"body", g.newTextCell(20, 250, true)},
	}
}

// buildWideColumns returns 400 columns of ten kinds, whose order and value ranges depend on the seed.
func buildWideColumns(g generator) []column {
	constructors := []func() cellFunc{
		func() cellFunc { return g.newCountCell(float64(1 + g.IntN(50))) },
		func() cellFunc { return g.newIntegerCell(0, 10<<g.IntN(20)) },
		func() cellFunc { return g.newSparseCell(0.8, g.newIntegerCell(0, 100)) },
		func() cellFunc { return g.newUniformCell(0, 1, 4) },
		func() cellFunc { return g.newNormalCell(0, float64(1+g.IntN(100)), 3) },
		func() cellFunc { return g.newSparseCell(0.7, g.newExponentialCell(200, 2)) },
		func() cellFunc { return g.newChoiceCell(g.generateNames(3 + g.IntN(10))) },
		func() cellFunc { return g.newSparseCell(0.9, g.newChoiceCell(g.generateNames(50+g.IntN(500)))) },
		func() cellFunc { return g.newChoiceCell([]string{"false", "true"}) },
		func() cellFunc { return g.newDateCell(2000) },
	}
	columns := []column{{"id", appendRowNumber}}
	for i, n := range g.Perm(399) {
		columns = append(columns, column{fmt.Sprintf("feature_%03d", i+1), constructors[n%len(constructors)]()})
	}
	return columns
}

// buildDoubleColumns returns an ID and eight columns of doubles, formatted with all the digits of a round trip.
func buildDoubleColumns(g generator) []column {
	columns := []column{{"id", appendRowNumber}}
	for i := range 8 {
		scale := math.Pow10(i % 4)
		columns = append(columns, column{fmt.Sprint("x", i), func(b []byte, _ int64) []byte {
			return strconv.AppendFloat(b, g.NormFloat64()*scale, 'g', -1, 64)
		}})
	}
	return columns
}

// buildSparseColumns returns an ID and 60 survey answers, each of which has a value in one row of ten.
func buildSparseColumns(g generator) []column {
	columns := []column{{"id", appendRowNumber}}
	for i, c := range buildWideColumns(g)[1:61] {
		columns = append(columns, column{fmt.Sprint("answer_", i), g.newSparseCell(0.1, c.appendCell)})
	}
	return columns
}

// buildUniqueColumns returns the columns of a log whose strings never repeat.
func buildUniqueColumns(g generator) []column {
	return []column{
		{"id", appendRowNumber},
		{"session", g.newCodeCell("s-", 32)},
		{"email", joinCells(g.newChoiceCell(g.generateNames(3000)), ".",
			joinCells(g.newCodeCell("", 8), "@", g.newChoiceCell([]string{"example.com", "example.org"})))},
		{"url", g.newCodeCell("https://example.com/orders/", 12)},
	}
}
