package formattest_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format/csv"
	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/internal/format/json"
)

const null = formattest.Null

func TestReadTableFormatsNestedValues(t *testing.T) {
	const text = `{"a":[[1,null],[],null],"s":{"x":"","y":[true]},"m":{"k":1.5,"l":null}}
{"a":[],"s":{},"m":{}}
{"late":"2025-01-31"}
`
	reader, err := json.Open(t.Context(), formattest.SourceName, formattest.NewContent(text))
	if err != nil {
		t.Fatal(err)
	}
	options := formattest.Options{Types: map[string]string{"m": "map<string,decimal(3,2)>"}}
	actual := formattest.ReadAtSplitSizes(t, reader, options)
	expected := &formattest.Table{
		Names: []string{"a", "s", "m", "late"},
		Types: []string{"array<array<bigint>>", "struct<x:string,y:array<boolean>>", "map<string,decimal(3,2)>", "date"},
		Rows: [][]string{
			{"[[1,<NULL>],[],<NULL>]", "{x:,y:[true]}", "{k:1.50,l:<NULL>}", null},
			{"[]", "{x:<NULL>,y:<NULL>}", "{}", null},
			{null, null, null, "2025-01-31"},
		},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual   %#v\nexpected %#v", actual, expected)
	}
}

func TestReadTableReportsAbsoluteLineNumbers(t *testing.T) {
	const text = "n,s,\n1,\"a\nb\",\n,,\nx,c,\n3,,\n"
	reader, err := csv.Open(t.Context(), formattest.SourceName, formattest.NewContent(text), csv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	options := formattest.Options{Types: map[string]string{"n": "int"}, MaxRejects: 1}
	actual := formattest.ReadAtSplitSizes(t, reader, options)
	expected := &formattest.Table{
		Names:         []string{"n", "s"},
		Types:         []string{"int", "string"},
		Rows:          [][]string{{"1", "a\nb"}, {"3", null}},
		Rejects:       []formattest.Reject{{Line: 5, Message: `column "n": "x" does not fit int unchanged`, Raw: "x,c,"}},
		EmptyRowCount: 1,
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual   %#v\nexpected %#v", actual, expected)
	}

	options.MaxRejects = 0
	for options.SplitSize = range int64(len(text)) {
		_, err := formattest.ReadTable(t.Context(), reader, options)
		if located, ok := errors.AsType[*fault.Error](err); !ok || located.Line != 5 {
			t.Errorf("split size %d: error %v, expected one on line 5", options.SplitSize, err)
		}
	}
}
