package convert_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// encodeParquet returns a Parquet file of the rows, written by parquet-go, which shares no code with our writer.
func encodeParquet[T any](t testingT, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatalf("%v", err)
	}
	return file.String()
}

type nanosecondRow struct {
	At int64 `parquet:"at,timestamp(nanosecond)"`
}

func TestParquetTypes(t *testing.T) {
	type scalars struct {
		Small uint8    `parquet:"Small Count"`
		Bytes uint32   `parquet:"bytes"`
		Hash  uint64   `parquet:"hash"`
		Price int32    `parquet:"price,decimal(2:9)"`
		ID    [16]byte `parquet:"id,uuid"`
		Clock int32    `parquet:"clock,time(millisecond)"`
		Code  string   `parquet:"code,dict"`
		Ratio *float32 `parquet:"ratio"`
	}
	type nested struct {
		Bare []int64          `parquet:"bare"`
		List []string         `parquet:"list,list"`
		Map  map[int32]string `parquet:"map"`
	}
	type day struct {
		Day int32 `parquet:"day,date"`
	}
	nanos := encodeParquet(t, []nanosecondRow{{time.Date(1969, 1, 1, 12, 0, 0, 123456789, time.UTC).UnixNano()}})
	cases := []testCase{
		{
			name:   "scalars",
			text:   encodeParquet(t, []scalars{{255, 3e9, 1<<64 - 1, -150, [16]byte{15: 1}, 45_296_500, "2025-01-31", nil}}),
			types:  "small_count:smallint bytes:bigint hash:decimal(38,0) price:decimal(9,2) id:string clock:string code:string ratio:float",
			values: "255 / 3000000000 / 18446744073709551615 / -1.50 / 00000000-0000-0000-0000-000000000001 / 12:34:56.5 / 2025-01-31 / ∅",
		},
		{
			name:   "nested",
			text:   encodeParquet(t, []nested{{[]int64{1, 2}, []string{"a"}, map[int32]string{7: "x"}}, {}}),
			types:  "bare:array<bigint> list:array<string> map:map<int,string>",
			values: "1@0,3|2@1,3|∅@0,1 / a@0,3|∅@0,1 / 7@0,2|∅@0,1 / x@0,3|∅@0,1",
		},
		{name: "no rows", text: encodeParquet(t, []day{}), types: "day:date"},
		{name: "nanoseconds", text: nanos, errorTexts: []string{"finer than a microsecond", "--type at=timestamp"}},
		{
			name:    "nanoseconds truncated",
			text:    nanos,
			options: convert.ReadOptions{Types: parseTypes("at", "timestamp")},
			types:   "at:timestamp",
			values:  "1969-01-01 12:00:00.123456",
		},
		{name: "far year", text: encodeParquet(t, []day{{3e6}}), errorTexts: []string{"9999"}},
		{
			name:    "forced",
			text:    encodeParquet(t, []day{{1}}),
			options: convert.ReadOptions{AllStrings: true},
			types:   "day:string",
			values:  "1970-01-02",
		},
		{
			name:       "type mismatch",
			text:       encodeParquet(t, []scalars{{}, {Bytes: 300}}),
			options:    convert.ReadOptions{Types: parseTypes("bytes", "tinyint")},
			errorTexts: []string{"line 2", "300"},
		},
		{name: "truncated", text: nanos[:len(nanos)-9], errorTexts: []string{"corrupt or truncated"}},
	}
	for i := range cases {
		cases[i].file = "in.parquet"
	}
	runTestCases(t, cases)
}

func TestParquetFilesMergeByName(t *testing.T) {
	type older struct {
		N int32 `parquet:"N"`
		S []struct {
			A []int64 `parquet:"a"`
		} `parquet:"s"`
	}
	type newer struct {
		S []struct {
			B bool `parquet:"b"`
		} `parquet:"s"`
		N float64 `parquet:"n"`
	}
	old := older{N: 1}
	recent := newer{N: 2.5}
	old.S = append(old.S, struct {
		A []int64 `parquet:"a"`
	}{[]int64{5, 6}})
	recent.S = append(recent.S, struct {
		B bool `parquet:"b"`
	}{true})
	c := conversion{}.
		mustConvert(
			t,
			newMemorySource("a.parquet", encodeParquet(t, []older{old})),
			newMemorySource("b.parquet", encodeParquet(t, []newer{recent})),
			newMemorySource("c.csv", "n\n3\n"),
		)
	const types = "n:double s:array<struct<a:array<bigint>,b:boolean>>"
	const values = "1|2.5|3 / 5@0,6|6@2,6|∅@0,3|∅@0,0 / ∅@0,3|true@0,4|∅@0,0"
	if c.formatTypes() != types || c.formatValues(t) != values {
		t.Errorf("got %s with %s", c.formatTypes(), c.formatValues(t))
	}
}

func TestLargeRowGroupIsReadInSplits(t *testing.T) {
	type row struct {
		ID   int64   `parquet:"id"`
		Tags []int64 `parquet:"tags,list"`
		Name string  `parquet:"name,dict"`
	}
	rows := make([]row, 30_000)
	for i := range rows {
		rows[i] = row{int64(i), make([]int64, i%3), fmt.Sprint("n", i%7)}
	}
	file := newMemorySource(
		"in.parquet",
		encodeParquet(t, rows, parquet.PageBufferSize(4096), parquet.MaxRowsPerRowGroup(17_000)),
	)
	wholeResult := conversion{}.mustConvert(t, file)
	splitResult := conversion{resources: convert.Resources{Workers: 4, RangeSize: 20_000}}.mustConvert(t, file)
	actual := splitResult.formatValues(t)
	if actual != wholeResult.formatValues(t) || !strings.Contains(actual, "|29998|29999 / ∅@0,1|0@0,3|0@0,3|0@1,3|") {
		t.Errorf("the splits give other values: %.100s", actual)
	}
}

// Corrupt bytes give an error or a table, and never a crash.
func FuzzParquet(f *testing.F) {
	f.Add("PAR1")
	f.Add(encodeParquet(f, []nanosecondRow{{1000}}))
	nested := conversion{writeOptions: convert.WriteOptions{Compression: "none"}}.
		mustConvert(f, newMemorySource("in.json", `{"a":[{"b":"x"}],"c":1.5}`))
	f.Add(string(nested.files[0]))
	f.Fuzz(func(t *testing.T, file string) {
		_, err := conversion{readOptions: convert.ReadOptions{Format: convert.FormatParquet}}.
			convertSources(t, newMemorySource("in", file))
		if err != nil && !errors.Is(err, fault.ErrBadData) {
			t.Fatal(err)
		}
	})
}
