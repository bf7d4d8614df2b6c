package hivetext_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/internal/format/hivetext"
	"github.com/s3hive/s3hive/schema"
)

const null = formattest.Null

// newTable returns a text table whose columns are named a, b, c and so on, and have the given types.
func newTable(storage schema.Storage, types ...schema.Type) *schema.Table {
	table := &schema.Table{Storage: storage}
	for i, columnType := range types {
		table.Columns = append(table.Columns, schema.Column{Name: string(rune('a' + i)), Type: columnType})
	}
	return table
}

func TestReadRows(t *testing.T) {
	var (
		text    = schema.Type{Kind: schema.String}
		integer = schema.Type{Kind: schema.BigInt}
		storage = schema.TextStorage(";")
	)
	tests := []struct {
		name     string
		table    *schema.Table
		text     string
		expected [][]string
	}{
		{"empty file", newTable(storage, text), "", nil},
		{
			"scalar types",
			newTable(storage, integer, schema.Type{Kind: schema.Double}, schema.Type{Kind: schema.Boolean},
				schema.DecimalOf(5, 2), schema.Type{Kind: schema.Timestamp}),
			"1;1.234;true;1.50;2025-01-31 10:00:00.5\n-2;NaN;false;-0.01;1999-12-31 00:00:00\n",
			[][]string{
				{"1", "1.234", "true", "1.50", "2025-01-31 10:00:00.5"},
				{"-2", "NaN", "false", "-0.01", "1999-12-31 00:00:00"},
			},
		},
		{
			"NULL differs from the empty string and from NULL words",
			newTable(storage, text, integer),
			`\N;\N` + "\n;1\nNA;2\n" + `\\N;3` + "\n",
			[][]string{{null, null}, {"", "1"}, {"NA", "2"}, {`\N`, "3"}},
		},
		{
			"escaped delimiter and escape",
			newTable(storage, text, text),
			`a\;b;c\\` + "\n",
			[][]string{{"a;b", `c\`}},
		},
		{
			"no escape character and an empty NULL marker",
			newTable(schema.Storage{Format: schema.Text, Delimiter: ","}, text, text),
			`a\,b` + "\n,c\n",
			[][]string{{`a\`, "b"}, {null, "c"}},
		},
		{
			"file written before a column was added",
			newTable(storage, integer, text, text),
			"1\n2;\n3;x\n",
			[][]string{{"1", null, null}, {"2", "", null}, {"3", "x", null}},
		},
		{
			"base64 binary",
			newTable(storage, schema.Type{Kind: schema.Binary}, integer),
			"AP8K;1\n;2\n" + `\N;3` + "\n",
			[][]string{{"\x00\xff\n", "1"}, {"", "2"}, {null, "3"}},
		},
		{
			"header lines",
			newTable(schema.Storage{Format: schema.Text, Delimiter: ";", Null: `\N`, HeaderLines: 2}, integer),
			"title\nname\n1\n2\n",
			[][]string{{"1"}, {"2"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reader := hivetext.Open("data.csv", formattest.NewContent(test.text), test.table)
			options := formattest.Options{Types: formattest.GetColumnTypes(test.table.Columns)}
			actual := formattest.ReadAtSplitSizes(t, reader, options).Rows
			if !reflect.DeepEqual(actual, test.expected) {
				t.Errorf("rows = %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestReadRowsAcrossBufferBoundaries(t *testing.T) {
	var text strings.Builder
	var expected [][]string
	for i := range 3000 {
		row := []string{strconv.Itoa(i), strings.Repeat("x", i%200)}
		expected = append(expected, row)
		text.WriteString(strings.Join(row, ";") + "\n")
	}
	table := newTable(schema.TextStorage(";"), schema.Type{Kind: schema.Int}, schema.Type{})
	reader := hivetext.Open("data.csv", formattest.NewContent(text.String()), table)
	options := formattest.Options{Types: formattest.GetColumnTypes(table.Columns)}
	if actual := formattest.ReadAtSplitSizes(t, reader, options, 5000, 100_000).Rows; !reflect.DeepEqual(actual, expected) {
		t.Errorf("the %d rows differ from the %d that were written", len(actual), len(expected))
	}
}

func TestLineNumbersExcludeHeaderLines(t *testing.T) {
	storage := schema.TextStorage(";")
	storage.HeaderLines = 1
	table := newTable(storage, schema.Type{Kind: schema.Int})
	reader := hivetext.Open("data.csv", formattest.NewContent("a\n1\n2\nx\n4\n"), table)
	options := formattest.Options{Types: formattest.GetColumnTypes(table.Columns), MaxRejects: 1}
	rejects := formattest.ReadAtSplitSizes(t, reader, options).Rejects
	if len(rejects) != 1 || rejects[0].Line != 3 || rejects[0].Raw != "x" {
		t.Errorf("rejects %+v, expected x on line 3", rejects)
	}
}
