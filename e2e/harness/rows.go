//go:build e2e

package harness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Rows are values as text, in the same format for every reader: doubles in Go's shortest 'g' format,
// decimals with no trailing zeros, dates and timestamps as [time.DateOnly] and [TimestampLayout], and [Null].
type Rows [][]string

const (
	// Null represents NULL. It is not valid UTF-8, so no value is equal to it.
	Null = "\xffNULL"
	// TimestampLayout is the format of timestamps.
	TimestampLayout = "2006-01-02 15:04:05.999999999"
)

// A Reader is an engine or a library that reads a table.
type Reader interface {
	fmt.Stringer
	// Select returns the rows that the query matches, in any order.
	Select(t *testing.T, table Table, query Query) Rows
}

// Query is a projection and a filter, which every [Reader] supports. The zero value selects everything.
type Query struct {
	Columns []string `json:"columns"`
	Where   *Filter  `json:"where"`
}

// Filter compares a column with a constant, in a form that readers check against Parquet's statistics.
type Filter struct {
	Column string `json:"column"`
	Op     string `json:"op"`    // = <> < <= > >=, or "IS NULL", which takes no value
	Value  string `json:"value"` // formatted as in Rows
	Type   string `json:"type"`  // the column's Hive type
}

// AssertRowsEqual fails the test unless actual and expected contain the same rows, in any order.
func AssertRowsEqual(t *testing.T, actual, expected Rows) {
	t.Helper()
	const maxReportedDifferences = 20
	actual = slices.SortedFunc(slices.Values(actual), slices.Compare)
	expected = slices.SortedFunc(slices.Values(expected), slices.Compare)
	if len(actual) != len(expected) {
		t.Fatalf("read %d rows, expected %d; the first are %.60q and %.60q",
			len(actual), len(expected), actual[:min(3, len(actual))], expected[:min(3, len(expected))])
	}
	differenceCount := 0
	for r, row := range actual {
		if len(row) != len(expected[r]) {
			t.Fatalf("read the row %.60q, expected %.60q", row, expected[r])
		}
		for c, value := range row {
			if value == expected[r][c] {
				continue
			}
			t.Errorf("row %q, column %d: read %q, expected %q", row[0], c+1, value, expected[r][c])
			differenceCount++
			if differenceCount == maxReportedDifferences {
				t.FailNow()
			}
		}
	}
}

// formatValue converts a value from a driver to the format of [Rows]. typeName is the engine's name for its type.
func formatValue(value any, typeName string) string {
	typeName = strings.ToLower(typeName)
	switch v := value.(type) {
	case nil:
		return Null
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case time.Time:
		if typeName == "date" {
			return v.Format(time.DateOnly)
		}
		return v.Format(TimestampLayout)
	case string:
		return normalizeText(v, typeName)
	}
	return fmt.Sprint(value)
}

// normalizeText converts a value that a driver returned as text to the format of [Rows]. typeName is in lower case.
func normalizeText(text, typeName string) string {
	switch {
	case strings.HasPrefix(typeName, "double"):
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return formatValue(number, typeName)
		}
	case strings.HasPrefix(typeName, "decimal"), strings.HasPrefix(typeName, "timestamp"):
		if strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	}
	return text
}
