package writer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

func TestCheckColumns(t *testing.T) {
	type keys = []schema.PartitionField
	deriveKey := func(name, unit string) keys { return keys{{Name: name, Column: "k", Unit: unit}} }
	for _, test := range []struct {
		columns  string
		encoding Encoding
		keys     keys
		expected string // a part of the error
	}{
		{"a:array<int> k:int", "", keys{keyK}, "<nil>"},
		{"k:date", CSV, deriveKey("d", "day"), "<nil>"},
		{"a:array<int>", HiveText, nil, `column "a" is nested`},
		{"a:int", Parquet, keys{keyK}, "is not a column"},
		{"k:int", Parquet, keys{keyK}, "takes every column"},
		{"k:int n:int", Parquet, keys{keyK, keyK}, "twice"},
		{"k:timestamp n:int", Parquet, keys{keyK}, "has the type timestamp"},
		{"k:date", Parquet, deriveKey("h", "hour"), "has no hour"},
		{"k:string", Parquet, deriveKey("d", "day"), "takes a date or a timestamp"},
		{"k:date n:int", Parquet, deriveKey("n", "day"), "a column has that name"},
	} {
		err := CheckColumns(parseSchema(t, test.columns).Columns, test.encoding, test.keys)
		if !strings.Contains(fmt.Sprint(err), test.expected) {
			t.Errorf("%s by %v: actual %v, expected %q", test.columns, test.keys, err, test.expected)
		}
	}
}

func TestValidateKeys(t *testing.T) {
	for expected, options := range map[string]Options{
		"<nil>":    newPartitionOptions(keyK),
		"twice":    newPartitionOptions(keyK, keyK),
		"negative": {MaxPartitions: -1},
	} {
		if err := options.ValidateKeys(); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}
