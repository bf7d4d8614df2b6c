package ingest

import (
	"reflect"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

func newFullReadOptions(t *testing.T) convert.ReadOptions {
	t.Helper()
	nested, err := schema.ParseType("struct<a:array<decimal(9,2)>,b:map<string,varchar(3)>>")
	if err != nil {
		t.Fatal(err)
	}
	return convert.ReadOptions{
		Format: convert.FormatCSV, Encoding: "latin1", Delimiter: "|", Quote: "'", Escape: `\`, CommentPrefix: "<#>",
		SkipRows: 2, SkipFooter: new(0), Header: convert.HeaderPresent, Sheet: "Jan", Hidden: "keep",
		Schema: []convert.ColumnSpec{{Source: "A b", Name: "ab", Type: &nested, Comment: "é"}, {Source: "c"}},
		Rename: map[string]string{"z": "y", "a": "b"}, Select: []string{"b", "y"}, Drop: []string{"x"}, SourceColumn: "file",
		Types: map[string]schema.Type{"y": {Kind: schema.Date}}, AllStrings: true, Nulls: []string{"-"},
		DateOrder: "dmy", DateFormats: []string{"%d/%m/%y"}, Timezone: "Europe/Berlin", DecimalSeparator: ",",
		Decimals: true, Varchar: true, Target: &convert.Target{Evolve: "never"}, MaxRejects: 3,
	}
}

// Ledgers hold the expected hashes and must stay valid, so these never change.
func TestStoredHashes(t *testing.T) {
	storage := schema.TextStorage("|")
	defaultLayout := convert.WriteOptions{
		Encoding: convert.Parquet, Compression: "snappy", Timestamps: "int96", Newlines: "refuse",
		MaxFileSize: 512 << 20, PartitionBy: []schema.PartitionField{{Name: "k", Column: "k"}},
	}
	fullLayout := convert.WriteOptions{
		Encoding: convert.HiveText, Compression: "gzip", Timestamps: "int64", Delimiter: "|", Newlines: "space",
		MaxFileSize: 1, Storage: &storage, MaxPartitions: 7, EmptyKeyIsNull: true, Tally: true,
		PartitionBy: []schema.PartitionField{{Name: "dt", Column: "at", Unit: "day", Timezone: "Asia/Tokyo"}},
	}
	for _, test := range []struct{ name, actual, expected string }{
		{"default read options", hashReadOptions(convert.ReadOptions{}), "1349cde127705c16"},
		{"empty list of nulls", hashReadOptions(convert.ReadOptions{Nulls: []string{}}), "d84660f37514e086"},
		{"all read options", hashReadOptions(newFullReadOptions(t)), "5ae7e30b08bcfc8a"},
		{"several sheets", hashReadOptions(convert.ReadOptions{Sheets: []string{"Jan", "Feb"}}), "b85283684f15eb6c"},
		{"default layout", hashWriteOptions(defaultLayout), "e40d0f137fa9a75b"},
		{"all write options", hashWriteOptions(fullLayout), "bdd39f717a2e2ae8"},
		{"no path values", hashPathValues(nil), ""},
		{"one path value", hashPathValues([]convert.ConstantColumn{{Name: "k", Value: new("x")}}), "e484d9c2b2ed3ea7"},
		{"NULL path value", hashPathValues([]convert.ConstantColumn{{Name: "k"}, {Name: "j", Value: new("<&>")}}), "c7449e88172b6aac"},
		{"command", hashCommand(string(Append), "k=v", "1349cde127705c16", "/data/a.csv"), "b5980b5603d4282f"},
	} {
		if test.actual != test.expected {
			t.Errorf("hash of %s is %q, expected %q", test.name, test.actual, test.expected)
		}
	}
}

// A field that newFullReadOptions leaves zero could change the stored hash without failing TestStoredHashes.
func TestEveryHashedReadOptionIsPinned(t *testing.T) {
	for field, value := range reflect.ValueOf(newFullReadOptions(t)).Fields() {
		if value.IsZero() && field.Tag.Get("json") != "-" && field.Name != "Sheets" { // Sheets has a case of its own
			t.Errorf("ReadOptions.%s is hashed, and no golden hash covers it", field.Name)
		}
	}
}
