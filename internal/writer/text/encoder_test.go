package text

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// newEmptyBatch returns a batch without rows, whose columns have the given types and are named a, b, c and so on.
func newEmptyBatch(types ...schema.Type) *column.Batch {
	var columns []schema.Column
	for i, columnType := range types {
		columns = append(columns, schema.Column{Name: string(rune('a' + i)), Type: columnType})
	}
	batch := new(column.Batch)
	batch.Reset(column.ListLeaves(columns))
	return batch
}

// newTextRow returns a batch of one row, with a string column for each of cells.
func newTextRow(cells ...string) *column.Batch {
	batch := newEmptyBatch(slices.Repeat([]schema.Type{{Kind: schema.String}}, len(cells))...)
	batch.RowCount = 1
	for i, cell := range cells {
		batch.Vectors[i].Def = []uint8{1}
		batch.Vectors[i].AppendBytes([]byte(cell))
	}
	return batch
}

// newMixedBatch returns a row with a value in each of several types, and then a row of NULLs.
func newMixedBatch() *column.Batch {
	batch := newEmptyBatch(schema.Type{Kind: schema.Double}, schema.Type{Kind: schema.Date}, schema.DecimalOf(5, 2),
		schema.Type{Kind: schema.Binary})
	batch.RowCount = 2
	for i := range batch.Vectors {
		batch.Vectors[i].Def = []uint8{1, 0}
	}
	batch.Vectors[0].Words = []uint64{math.Float64bits(2)}
	batch.Vectors[1].Words = []uint64{31}
	batch.Vectors[2].AppendDecimal(0, 150)
	batch.Vectors[3].AppendBytes([]byte("hi"))
	return batch
}

func TestAppendRows(t *testing.T) {
	hive := NewHiveEncoder(schema.TextStorage(";"))
	csvEncoder := NewCSVEncoder(',')
	newCustomNull := func(null string) *Encoder {
		return NewHiveEncoder(schema.Storage{Delimiter: ";", Escape: `\`, Null: null})
	}
	for _, test := range []struct {
		name     string
		encoder  *Encoder
		batch    *column.Batch
		expected string
	}{
		{"Hive types", hive, newMixedBatch(), "2.0;1970-02-01;1.50;aGk=\n\\N;\\N;\\N;\\N\n"},
		{"Hive escapes", hive, newTextRow(`a;b`, `\N`, `"`, ""), `a\;b;\\N;";` + "\n"},
		{"Hive line breaks", hive, newTextRow("a\r\nb\nc\rd\n\r"), "a b c d  \n"},
		{"Hive byte order mark", hive, newTextRow("\ufeffa"), "\\\ufeffa\n"},
		{"text equals the NULL string", newCustomNull("NULL"), newTextRow("NULL", "NULLS"), "\\NULL;NULLS\n"},
		{"NULL string starts with n", newCustomNull("null"), newTextRow("null"), "n\\ull\n"},
		{"CSV types", csvEncoder, newMixedBatch(), "2.0,1970-02-01,1.50,aGk=\r\n,,,\r\n"},
		{"CSV quotes", csvEncoder, newTextRow("a,b", `c"d`, "e\nf", " g", "", `h\`),
			"\"a,b\",\"c\"\"d\",\"e\nf\",\" g\",\"\",h\\\r\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for range 2 { // The first call must not consume the batch.
				actual, err := test.encoder.AppendRows([]byte("prefix"), test.batch)
				if expected := "prefix" + test.expected; err != nil || string(actual) != expected {
					t.Fatalf("actual %q, %v, expected %q", actual, err, expected)
				}
			}
		})
	}
}

func TestAppendRowsRejectsUnrepresentableValues(t *testing.T) {
	noEscape := schema.Storage{Delimiter: ";", Null: "NULL"}
	for _, test := range []struct {
		name     string
		storage  schema.Storage
		batch    *column.Batch
		expected string
	}{
		{"delimiter without an escape", noEscape, newTextRow("a;b"), `cannot escape the ";"`},
		{"delimiter in a date", schema.TextStorage("-"), newMixedBatch(), `column "b" has the value "1970-02-01"`},
		{"byte order mark without an escape", noEscape, newTextRow("\ufeffa"), "byte order mark"},
		{"NULL string without an escape", noEscape, newTextRow("NULL"), "reads that as NULL"},
		{"empty NULL string", schema.Storage{Delimiter: ";", Escape: `\`}, newTextRow(""), "reads that as NULL"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := NewHiveEncoder(test.storage).AppendRows(nil, test.batch)
			if !errors.Is(err, fault.ErrConflict) || !strings.Contains(err.Error(), test.expected) {
				t.Errorf("actual %v, expected a conflict with %q", err, test.expected)
			}
		})
	}
}

func TestEncodeHeader(t *testing.T) {
	columns := []schema.Column{{Name: "a"}, {Name: "b,c"}}
	for expected, encoder := range map[string]*Encoder{
		"a,\"b,c\"\r\n": NewCSVEncoder(','),
		"":              NewHiveEncoder(schema.TextStorage(",")),
		"a,b\\,c\n\n\n": NewHiveEncoder(schema.Storage{Delimiter: ",", Escape: `\`, HeaderLines: 3}),
	} {
		if actual := string(encoder.EncodeHeader(columns)); actual != expected {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}

func TestIsUnsafeDelimiter(t *testing.T) {
	for delimiter, expected := range map[string]bool{
		",": false, "\t": false, "|": false, "\x01": false, "E": true, "7": true, ":": true, "=": true, `\`: true,
	} {
		if actual := IsUnsafeDelimiter(delimiter); actual != expected {
			t.Errorf("IsUnsafeDelimiter(%q) = %t", delimiter, actual)
		}
	}
}

func FuzzCSVRoundTrip(f *testing.F) {
	f.Add("", " ")
	f.Add("a,\"b\"\n", "\"")
	f.Fuzz(func(t *testing.T, first, second string) {
		encoded, err := NewCSVEncoder(',').AppendRows(nil, newTextRow(first, second))
		if err != nil {
			t.Fatal(err)
		}
		// encoding/csv normalizes CRLF inside quotes.
		expected := []string{strings.ReplaceAll(first, "\r\n", "\n"), strings.ReplaceAll(second, "\r\n", "\n")}
		records, err := csv.NewReader(bytes.NewReader(encoded)).ReadAll()
		if err != nil || len(records) != 1 || !slices.Equal(records[0], expected) {
			t.Errorf("%q is parsed as %q, %v, expected %q", encoded, records, err, expected)
		}
	})
}
