package convert_test

import (
	"bytes"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

func TestFieldNamesFromJSONAreParsable(t *testing.T) {
	forceType := func(text string) convert.ReadOptions { return convert.ReadOptions{Types: parseTypes("s", text)} }
	runJSONCases(t, []testCase{
		{
			name:   "marks",
			text:   `{"नाम":{"नाम":1,"नीम":2,"नम":3}}`,
			types:  "नाम:struct<न_u093eम:bigint,न_u0940म:bigint,नम:bigint>",
			values: "1@0,2 / 2@0,2 / 3@0,2",
		},
		{
			name:   "beyond U+FFFF",
			text:   `{"s":{"𠀀":1,"имя":2,"й":3}}`,
			types:  "s:struct<_u20000:bigint,имя:bigint,й:bigint>",
			values: "1@0,2 / 2@0,2 / 3@0,2",
		},
		{
			name:   "collision",
			text:   `{"s":{"नाम":1,"न_u093eम":2}}`,
			types:  "s:struct<न_u093eम:bigint,न_u093eम_2:bigint>",
			values: "1@0,2 / 2@0,2",
		},
		{
			name:    "type with the key",
			text:    `{"s":{"नाम":1}}`,
			options: forceType("struct<नाम:int>"),
			types:   "s:struct<न_u093eम:int>",
			values:  "1@0,2",
		},
		{
			name:    "type with the name",
			text:    `{"s":{"नाम":1}}`,
			options: forceType("struct<न_u093eम:int>"),
			types:   "s:struct<न_u093eम:int>",
			values:  "1@0,2",
		},
		{
			name:    "type with a hyphen",
			text:    `{"s":{"a-b":1}}`,
			options: forceType("struct<a-b:int>"),
			types:   "s:struct<a_b:int>",
			values:  "1@0,2",
		},
	})
}

type combiningMarkRow struct {
	S struct {
		Name int64 `parquet:"नाम" s3hive:"नाम"`
	} `parquet:"s"`
}

func newCombiningMarkParquetSource(t *testing.T) convert.Source {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, []combiningMarkRow{{}}); err != nil {
		t.Fatal(err)
	}
	return newMemorySource("in.parquet", file.String())
}

func TestFieldNamesFromTypedSourcesAreParsable(t *testing.T) {
	rows, stop, err := convert.NewSliceSource("rows", []combiningMarkRow{{}})
	if err != nil {
		t.Fatal(err)
	}
	if stop != nil {
		defer func() { _ = stop() }()
	}
	for _, source := range []convert.Source{rows, newCombiningMarkParquetSource(t)} {
		actual := conversion{}.mustConvert(t, source)
		if actual.formatTypes() != "s:struct<न_u093eम:bigint>" || actual.formatValues(t) != "0@0,2" {
			t.Errorf("%s gave %s: %s", source.Name, actual.formatTypes(), actual.formatValues(t))
		}
	}
}

func TestExistingTableKeepsItsFieldNames(t *testing.T) {
	for _, typeName := range []string{"struct<नाम:bigint>", "struct<न_u093eम:bigint>"} {
		target := &convert.Target{Columns: []schema.Column{{Name: "s", Header: "s", Type: parseTypes("s", typeName)["s"]}}}
		actual := conversion{readOptions: convert.ReadOptions{Target: target}}.
			mustConvert(t, newMemorySource("in.json", `{"s":{"नाम":1}}`))
		if actual.formatTypes() != "s:"+typeName || actual.formatValues(t) != "1@0,2" {
			t.Errorf("%s became %s: %s", typeName, actual.formatTypes(), actual.formatValues(t))
		}
	}
}
