//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// csvColumn is a column of a csvFixture. It is NULL in the rows after its last value.
type csvColumn struct {
	header   string
	name     string // the expected column name in the table
	comment  string
	hiveType string
	values   []cellValue
}

// cellValue is the text of a field in the CSV file, and the value that readers must return for it.
type cellValue struct{ input, expected string }

var nullValue = cellValue{"", harness.Null}

// newVerbatimValues returns values that readers must return exactly as they are written in the file.
func newVerbatimValues(cells ...string) []cellValue {
	values := make([]cellValue, len(cells))
	for i, cell := range cells {
		values[i] = cellValue{cell, cell}
	}
	return values
}

// newQuotedValues returns values that are quoted in the file, and that readers must return as texts.
func newQuotedValues(texts ...string) []cellValue {
	values := newVerbatimValues(texts...)
	for i := range values {
		values[i].input = quoteCSVField(values[i].input)
	}
	return values
}

func quoteCSVField(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// edgeCaseFixture has every inferred type, with its boundary values, under headers that need escaping in DDL.
var edgeCaseFixture = csvFixture{
	{
		header: "id", name: "id", hiveType: "bigint",
		values: newVerbatimValues("1", "2", "3", "4", "5", "6", "7", "8", "9"),
	},
	{
		header: "select", name: "select", hiveType: "boolean",
		values: []cellValue{{"true", "true"}, {"FALSE", "false"}, nullValue, {"True", "true"}},
	},
	{header: "From", name: "from", hiveType: "bigint", values: append(
		newVerbatimValues("9223372036854775807", "-9223372036854775808", "0", "9007199254740993"),
		nullValue, cellValue{"N/A", harness.Null}, cellValue{" 42 ", "42"})},
	{header: "user", name: "user", hiveType: "double", values: append(
		newVerbatimValues("0.1", "1.7976931348623157e+308", "5e-324", "0.30000000000000004", "NaN"),
		cellValue{"inf", "+Inf"}, cellValue{"-Infinity", "-Inf"}, cellValue{"-0.0", "-0"}, nullValue)},
	{header: "38 digits", name: "38_digits", comment: "38 digits", hiveType: "decimal(38,0)",
		values: newVerbatimValues(strings.Repeat("9", 38), "-"+strings.Repeat("9", 38), "0", "-1",
			"18446744073709551616")},
	{header: "_amount", name: "_amount", hiveType: "decimal(38,10)", values: append(
		newVerbatimValues("1234567890123456789012345678.0123456789", "-1234567890123456789012345678.0123456789",
			"-0.0000000001", "0"), cellValue{"2.50", "2.5"})},
	{
		header: "date", name: "date", hiveType: "date",
		values: newVerbatimValues("0001-01-01", "9999-12-31", "1969-12-31", "1970-01-01", "2024-02-29", "1582-10-15"),
	},
	{header: "timestamp", name: "timestamp", hiveType: "timestamp", values: append(
		newVerbatimValues("0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.000001",
			"2024-03-31 02:30:00.5"),
		cellValue{"2024-02-29T12:00:00", "2024-02-29 12:00:00"}, cellValue{"2024-02-29", "2024-02-29 00:00:00"})},
	{header: "Zoned (UTC)", name: "zoned_utc", comment: "Zoned (UTC)", hiveType: "timestamp", values: []cellValue{
		{"2025-01-01T00:30:00+01:00", "2024-12-31 23:30:00"}, {"2025-06-01T12:00:00.25Z", "2025-06-01 12:00:00.25"}}},
	{header: "${env:X}", name: "env_x", comment: "${env:X}", hiveType: "string", values: append(
		newQuotedValues("a;b", `back\slash`, `ends in \`, `\;`, `say "hi", it's`, `\N`, ""),
		nullValue, cellValue{`\N`, `\N`})},
	{header: "${env:HOME}", name: "env_home", comment: "${env:HOME}", hiveType: "string",
		values: newQuotedValues("${env:HOME}", "  spaces  ", "tab\there", `\n is not a line break`, "NULL", "NA",
			"-- no comment", "\x01")},
	{header: "Город", name: "город", hiveType: "string",
		values: newVerbatimValues("Москва", "東京", "القاهرة", "🐝🍯", "e\u0301", strings.Repeat("x", 700),
			strings.Repeat("é", 700))},
	{
		header: "it's a \\ `b`; \"c\" -- d", name: "it_s_a_b_c_d", comment: "it's a \\ `b`; \"c\" -- d",
		hiveType: "string", values: newVerbatimValues("007", "00123", "+49"),
	},
	{header: "empty", name: "empty", hiveType: "string"},
}

// lineBreakColumn is a column that only Parquet can store.
var lineBreakColumn = csvColumn{
	header: "lines", name: "lines", hiveType: "string", values: newQuotedValues("a\nb", "a\r\nb", "a\rb", "\n"),
}

// csvFixture describes a CSV file and the table expected from it. Its first column has a value in every row.
type csvFixture []csvColumn

// withColumn returns a copy of f with c as its last column.
func (f csvFixture) withColumn(c csvColumn) csvFixture { return append(slices.Clone(f), c) }

// buildRows transposes the columns into rows, and converts each value with getText.
func (f csvFixture) buildRows(getText func(cellValue) string) harness.Rows {
	rows := make(harness.Rows, len(f[0].values))
	for r := range rows {
		for _, c := range f {
			v := nullValue
			if r < len(c.values) {
				v = c.values[r]
			}
			rows[r] = append(rows[r], getText(v))
		}
	}
	return rows
}

// writeFile writes the CSV file and returns its path.
func (f csvFixture) writeFile(t *testing.T) string {
	t.Helper()
	var headers []string
	for _, c := range f {
		headers = append(headers, quoteCSVField(c.header))
	}
	lines := []string{strings.Join(headers, ",")}
	for _, row := range f.buildRows(func(v cellValue) string { return v.input }) {
		lines = append(lines, strings.Join(row, ","))
	}
	return harness.WriteFile(t, "input.csv", strings.Join(lines, "\n")+"\n")
}

func (f csvFixture) getExpectedRows() harness.Rows {
	return f.buildRows(func(v cellValue) string { return v.expected })
}

// getExpectedDescription returns each column's name, type and comment, as Describe must return them.
// renames contains pairs of a Hive type name and the engine's name for it.
func (f csvFixture) getExpectedDescription(renames ...string) harness.Rows {
	var rows harness.Rows
	for _, c := range f {
		rows = append(rows, []string{c.name, strings.NewReplacer(renames...).Replace(c.hiveType), c.comment})
	}
	return rows
}
