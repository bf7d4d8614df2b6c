package convert_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// readFixture returns a file that testdata/make_fixtures.py wrote.
func readFixture(t testingT, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data)
}

// runFixtureCases is runTestCases that takes the text of each case from the Parquet fixture that its file names.
func runFixtureCases(t *testing.T, cases []testCase) {
	for i := range cases {
		e := &cases[i]
		e.name = strings.TrimSpace(e.file + " " + e.name)
		e.file += ".parquet"
		e.text = readFixture(t, e.file)
	}
	runTestCases(t, cases)
}

func TestParquetMetadataDeterminesTypes(t *testing.T) {
	const arrowTypes = "day:date clock:string moment:timestamp flag:boolean"
	const arrowValues = "2026-01-31 / 12:34:56 / 1970-01-02 00:00:01 / true"
	const pandasTypes, pandasValues = "took:string month:string", "01:00:00|36:00:00 / 2026-01|2026-02"
	runFixtureCases(t, []testCase{
		{file: "pandas_s", types: pandasTypes, values: pandasValues, warnings: []string{"index"}},
		{file: "pandas_us", types: pandasTypes, values: pandasValues, warnings: []string{"index"}},
		{
			file:  "durations",
			types: "s:string ms:string us:string ns:string",
			values: "-00:00:01|36000:00:00|∅|-2562047788015215:30:08 / " +
				"-00:00:00.001|36:00:00|∅|-2562047788015:12:55.808 / -00:00:00.000001|00:02:09.600|∅|-2562047788:00:54.775808 / " +
				"-00:00:00.000000001|00:00:00.129600|∅|-2562047:47:16.854775808",
		},
		{
			file:   "nested",
			types:  "laps:array<string> trip:struct<n:bigint,wait_time:string> limits:map<bigint,string> category:string",
			values: "00:01:00@0,3|00:01:01@1,3 / 5@0,2 / 00:00:05@0,2 / 1@0,2 / 00:00:02@0,3 / 00:01:30",
		},
		{file: "polars", types: "took:string laps:array<string>", values: "36:00:00 / -00:00:01.500@0,3"},
		{file: "fastparquet_style", types: "took:string", values: "36:00:00|-00:00:01|00:00:01.500"},
		{file: "duckdb_interval", types: "took:string", values: "36:00:00|14 months 1 day 00:00:00.500"},
		{file: "pandas_only", types: "year:string minute:string took:string", values: "2026 / 1970-01-01 01:01 / 00:00:01"},
		{file: "stale_pandas", types: "took:bigint", values: "5"},
		{file: "arrow_types", types: arrowTypes, values: arrowValues},
		{file: "arrow_integers", types: arrowTypes, values: arrowValues},
		{file: "nat", errorTexts: []string{"NaT", "has_nulls"}},
		{
			file:     "pandas_s",
			name:     "as numbers",
			options:  convert.ReadOptions{Types: parseTypes("took", "bigint", "month", "int")},
			types:    "took:bigint month:int",
			values:   "3600|129600 / 672|673",
			warnings: []string{"index"},
		},
	})
}

func TestPeriodsAreFormattedLikePandas(t *testing.T) {
	var expected [][]string
	if err := json.Unmarshal([]byte(readFixture(t, "periods.json")), &expected); err != nil {
		t.Fatal(err)
	}
	actual := conversion{}.
		mustConvert(t, newMemorySource("in.parquet", readFixture(t, "periods.parquet"))).readLeafValues(t)
	if !slices.EqualFunc(actual, expected, slices.Equal) {
		t.Errorf("got %q\nexpected %q", actual, expected)
	}
}

func TestPandasIndexes(t *testing.T) {
	const index = "__index_level_0__"
	const values = "01:00:00|36:00:00 / 2026-01|2026-02"
	runFixtureCases(t, []testCase{
		{
			file:     "pandas_s",
			name:     "left out",
			types:    "took:string month:string",
			values:   values,
			warnings: []string{"left out", "--rename " + index + "=NAME"},
		},
		{file: "pandas_s", name: "renamed", options: convert.ReadOptions{Rename: map[string]string{index: "row"}},
			types: "took:string month:string row:bigint", values: values + " / 7|3"},
		{
			file:    "pandas_s",
			name:    "selected",
			options: convert.ReadOptions{Select: []string{index}},
			types:   index + ":bigint",
			values:  "7|3",
		},
		{
			file:    "pandas_s",
			name:    "dropped",
			options: convert.ReadOptions{Drop: []string{index}},
			types:   "took:string month:string",
			values:  values,
		},
		{
			file:    "pandas_s",
			name:    "in a schema file",
			options: convert.ReadOptions{Schema: []convert.ColumnSpec{{Source: index}, {Source: "took"}, {Source: "month"}}},
			types:   index + ":bigint took:string month:string",
			values:  "7|3 / " + values,
		},
		{
			file:     "index_dates",
			types:    "n:bigint " + index + ":timestamp",
			values:   "1|2 / 2026-01-31 00:00:00|2026-02-01 00:00:00",
			warnings: []string{"--rename " + index + "=NAME", "--drop " + index},
		},
		{file: "index_dates", name: "renamed", options: convert.ReadOptions{Rename: map[string]string{index: "day"}},
			types: "n:bigint day:timestamp", values: "1|2 / 2026-01-31 00:00:00|2026-02-01 00:00:00"},
		{
			file:    "index_dates",
			name:    "dropped",
			options: convert.ReadOptions{Drop: []string{index}},
			types:   "n:bigint",
			values:  "1|2",
		},
		{
			file:     "index_levels",
			types:    "n:bigint " + index + ":bigint key:string",
			values:   "1|2 / 2025|2026 / a|b",
			warnings: []string{"unnamed"},
		},
		{file: "index_named", types: "n:bigint id:bigint", values: "1|2 / 7|3"},
		{file: "index_range", types: "n:bigint id:bigint", values: "1|2 / 10|8"},
		{file: "index_stale_range", types: "n:bigint", values: "2", warnings: []string{`"id" is left out`}},
	})
}

func TestUnitsMayDifferOnlyAsText(t *testing.T) {
	sources := []convert.Source{
		newMemorySource("s.parquet", readFixture(t, "pandas_s.parquet")),
		newMemorySource("us.parquet", readFixture(t, "pandas_us.parquet")),
	}
	_, err := conversion{readOptions: convert.ReadOptions{Types: parseTypes("took", "bigint")}}.
		convertSources(t, sources...)
	if !errors.Is(err, fault.ErrBadData) {
		t.Fatalf("got %v, expected bad data", err)
	}
	assertContains(t, err.Error()+fault.Hint(err), "duration[s]", "duration[us]", "leave the type of took to the files")
	assertContains(t, conversion{}.mustConvert(t, sources...).formatValues(t), "01:00:00|36:00:00|01:00:00|36:00:00 / ")
}

func TestUnitsOfNestedLeavesAreRecorded(t *testing.T) {
	source := newMemorySource("in.parquet", readFixture(t, "nested.parquet"))
	first := conversion{readOptions: convert.ReadOptions{Types: parseTypes("trip", "struct<wait_time:bigint,n:bigint>")}}.
		mustConvert(t, source)
	target := &convert.Target{
		Columns:    first.Schema(),
		ParseHints: map[string]schema.ParseHints{"trip": first.Columns[1].ParseHints},
	}
	assertContains(
		t,
		conversion{readOptions: convert.ReadOptions{Target: target}}.mustConvert(t, source).formatValues(t),
		" / 5@0,2 / 5@0,2 / ",
	)

	target.ParseHints["trip"].Units[".wait_time"] = "duration[ms]"
	_, err := conversion{readOptions: convert.ReadOptions{Target: target}}.convertSources(t, source)
	if !errors.Is(err, fault.ErrConflict) || !strings.Contains(err.Error(), "trip.wait_time") {
		t.Errorf("got %v, expected a conflict about trip.wait_time", err)
	}
}

func TestDeclaredColumnsHavePhysicalTypes(t *testing.T) {
	for name, expected := range map[string]string{
		"pandas_us.parquet":   "took:bigint month:bigint __index_level_0__:bigint",
		"index_range.parquet": "n:bigint",
	} {
		source := newMemorySource(name, readFixture(t, name))
		in, err := convert.Open(t.Context(), []convert.Source{source}, convert.ReadOptions{}, convert.Resources{})
		if err != nil {
			t.Fatal(err)
		}
		defer in.Close()
		if shape := in.GetFileLayout(); !shape.NeedsConversion[1] {
			t.Errorf("%s: an engine may read column %q, which it would misread", name, shape.Header[1])
		}
		columns, err := in.GetDeclaredColumns()
		if err != nil {
			t.Fatal(err)
		}
		var actual []string
		for _, column := range columns {
			actual = append(actual, column.Name+":"+column.Type.String())
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s: Declared gives %q, expected %q", name, actual, expected)
		}
	}
}

func TestMalformedParquetMetadataIsReported(t *testing.T) {
	type row struct {
		N int64 `parquet:"n"`
	}
	var cases []testCase
	for _, entry := range [][2]string{
		{"ARROW:schema", "?"}, {"ARROW:schema", "/////7AAAAAQAAAA"}, {"pandas", "{"}, {"pandas", `{"columns":7}`},
	} {
		text := encodeParquet(t, []row{{5}}, parquet.KeyValueMetadata(entry[0], entry[1]))
		cases = append(
			cases,
			testCase{
				name:     entry[0],
				file:     "in.parquet",
				text:     text,
				types:    "n:bigint",
				values:   "5",
				warnings: []string{"malformed"},
			},
		)
	}
	runTestCases(t, cases)
}

func TestINT96IsReadAsText(t *testing.T) {
	written := conversion{writeOptions: convert.WriteOptions{Timestamps: "int96"}}.
		mustConvert(t, newMemorySource("in.csv", "at\n1500-03-01 12:00:00.5\n"))
	runTestCases(
		t,
		[]testCase{
			{
				name:    "INT96 as text",
				file:    "in.parquet",
				text:    string(written.files[0]),
				options: convert.ReadOptions{AllStrings: true},
				types:   "at:string",
				values:  "1500-03-01 12:00:00.5",
			},
		},
	)
}
