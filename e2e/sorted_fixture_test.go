//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/s3hive/s3hive/e2e/harness"
)

// sortedRowCount rows of about 1 KB each fill several row groups.
const sortedRowCount = 70_000

var (
	longPrefix = strings.Repeat("long ключ ", 30)
	// unicodePrefixes are in the order of their UTF-8 bytes, which is neither that of signed bytes nor that of UTF-16.
	unicodePrefixes = []string{"Z", "a", "é", "я", "東", "\uff5e", "🐝"}
)

// newSortedFixture returns a fixture in which most columns increase with the row index, so that a filter matches few
// row groups. Incorrect statistics then make a reader skip a row group that has matching rows.
func newSortedFixture() csvFixture {
	start := time.Date(1969, time.December, 31, 12, 0, 0, 0, time.UTC)
	columns := []struct {
		name, hiveType string
		formatCell     func(row int) string
	}{
		{"id", "bigint", strconv.Itoa},
		{"slot", "bigint", func(row int) string { return strconv.Itoa(row % 101) }},
		{"signed", "bigint", func(row int) string { return strconv.Itoa((row - sortedRowCount/2) * 1e12) }},
		{"ratio", "double", func(row int) string { return formatDouble(float64(row-sortedRowCount/2) / 4) }},
		{"with_nan", "double", func(row int) string {
			if row == 0 || row == 30_000 {
				return "NaN"
			}
			return formatDouble(float64(row) + 0.5)
		}},
		{
			"money", "decimal(38,2)",
			func(row int) string { return fmt.Sprintf("%d000000000000000001.25", 2*(row-sortedRowCount/2)+1) },
		},
		{"day", "date", func(row int) string { return start.AddDate(0, 0, row-20_000).Format(time.DateOnly) }},
		{"moment", "timestamp", func(row int) string {
			return start.Add(time.Duration(row) * 1500 * time.Millisecond).Format(harness.TimestampLayout)
		}},
		{"flag", "boolean", func(row int) string { return strconv.FormatBool(row >= sortedRowCount-50) }},
		{"word", "string", func(row int) string {
			return fmt.Sprintf("%s%05d", unicodePrefixes[row*len(unicodePrefixes)/sortedRowCount], row)
		}},
		{"long", "string", func(row int) string { return fmt.Sprintf("%s%05d", longPrefix, row) }},
		{"rare", "string", func(row int) string {
			if row < 40_000 || row > 40_020 {
				return ""
			}
			return unicodePrefixes[row%len(unicodePrefixes)]
		}},
		{"gaps", "bigint", func(row int) string {
			if row > 20_000 && row < 20_030 {
				return ""
			}
			return strconv.Itoa(row / 1000)
		}},
		{"padding", "string", func(row int) string { return paddingValues[row%len(paddingValues)] }},
	}
	f := make(csvFixture, len(columns))
	for i, c := range columns {
		f[i] = csvColumn{header: c.name, name: c.name, hiveType: c.hiveType}
		for row := range sortedRowCount {
			cell := c.formatCell(row)
			f[i].values = append(f[i].values, cellValue{cell, cmp.Or(cell, harness.Null)})
		}
	}
	return f
}

var paddingValues = []string{strings.Repeat("x", 500), strings.Repeat("y", 450), strings.Repeat("z", 550)}

// formatDouble formats number as harness.Rows does.
func formatDouble(number float64) string { return strconv.FormatFloat(number, 'g', -1, 64) }

// evaluateFilter returns the filter "name op constant", and the indexes of the rows of f that it matches.
// NaN matches only "<>", unless nanIsGreatest.
func (f csvFixture) evaluateFilter(name, op, constant string, nanIsGreatest bool) (*harness.Filter, []int) {
	c := f[slices.IndexFunc(f, func(c csvColumn) bool { return c.name == name })]
	var rowIndexes []int
	for row, v := range c.values {
		var isMatch bool
		switch {
		case op == "IS NULL" || v == nullValue:
			isMatch = op == "IS NULL" && v == nullValue
		case v.expected == "NaN":
			isMatch = op == "<>" || nanIsGreatest && op[0] == '>'
		default:
			relation := [...]string{"<", "=", ">"}[1+compareValues(c.hiveType, v.expected, constant)]
			isMatch = strings.Contains(op, relation)
		}
		if isMatch {
			rowIndexes = append(rowIndexes, row)
		}
	}
	return &harness.Filter{Column: name, Op: op, Value: constant, Type: c.hiveType}, rowIndexes
}

// compareValues returns -1, 0 or 1 as a is less than, equal to or greater than b, which are values of hiveType.
// Numbers are compared numerically, and all other types bytewise.
func compareValues(hiveType, a, b string) int {
	if hiveType != "bigint" && hiveType != "double" && !strings.HasPrefix(hiveType, "decimal") {
		return strings.Compare(a, b)
	}
	x, _ := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	return x.Cmp(y)
}
