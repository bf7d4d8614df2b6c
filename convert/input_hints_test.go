package convert_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// inputHintCase is bad data, its hint, and the conversion that follows the hint.
type inputHintCase struct {
	name    string
	sources []convert.Source
	options convert.ReadOptions
	hint    string

	nextSources []convert.Source // nil means the same sources
	nextOptions convert.ReadOptions
	expected    string // the start of the values
}

func runInputHintCases(t *testing.T, cases []inputHintCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := conversion{readOptions: c.options}.convertSources(t, c.sources...)
			if !errors.Is(err, fault.ErrBadData) || !strings.Contains(fault.Hint(err), c.hint) {
				t.Fatalf("got %v (%s), expected bad data with the hint %q", err, fault.Hint(err), c.hint)
			}
			if c.nextSources == nil {
				c.nextSources = c.sources
			}
			actual := conversion{readOptions: c.nextOptions}.mustConvert(t, c.nextSources...).formatValues(t)
			if !strings.HasPrefix(actual, c.expected) {
				t.Errorf("got %.200q, expected %q", actual, c.expected)
			}
		})
	}
}

func newSources(name, text string) []convert.Source {
	return []convert.Source{newMemorySource(name, text)}
}

func TestDetectionHintsWork(t *testing.T) {
	const rows = "1|2 / a|b"
	plain := newSources("in.csv", twoRows)
	compressed := compressGzip(twoRows)
	var wideObject []string
	for i := range 200 {
		var fields []string
		for k := range 100 {
			fields = append(fields, fmt.Sprintf(`"k%d":1`, k))
		}
		wideObject = append(wideObject, fmt.Sprintf(`"k%d":{%s}`, i, strings.Join(fields, ",")))
	}
	commas := strings.Repeat("x,", schema.MaxColumns)
	runInputHintCases(t, []inputHintCase{
		{
			name:        "UTF-16LE",
			sources:     newSources("in.csv", encodeUTF16(twoRows, unicode.LittleEndian)),
			hint:        "--encoding utf-16le",
			nextOptions: convert.ReadOptions{Encoding: "utf-16le"},
			expected:    rows,
		},
		{
			name:        "UTF-16BE without a header",
			sources:     newSources("in.csv", encodeUTF16("東京\n大阪\n", unicode.BigEndian)),
			options:     convert.ReadOptions{Header: convert.HeaderAbsent},
			hint:        "--encoding utf-16be",
			nextOptions: convert.ReadOptions{Encoding: "utf-16be", Header: convert.HeaderAbsent},
			expected:    "東京|大阪",
		},
		{
			name:        "UTF-16 JSON in the other byte order",
			sources:     newSources("in", encodeUTF16(`{"a":1}`, unicode.BigEndian)),
			options:     convert.ReadOptions{Encoding: "utf-16le"},
			hint:        "--encoding utf-16be",
			nextOptions: convert.ReadOptions{Encoding: "utf-16be"},
			expected:    "1",
		},
		{
			name:     "not UTF-16",
			sources:  plain,
			options:  convert.ReadOptions{Encoding: "utf-16le"},
			hint:     "omit --encoding",
			expected: rows,
		},
		{
			name:        "Parquet as text",
			sources:     newSources("in", readFixture(t, "index_named.parquet")),
			options:     convert.ReadOptions{Format: convert.FormatCSV, Encoding: "latin1"},
			hint:        "omit --input-format",
			nextOptions: convert.ReadOptions{Encoding: "latin1"},
			expected:    "1|2 / 7|3",
		},
		{
			name:        "text as Parquet",
			sources:     newSources("in.parquet", twoRows),
			hint:        "give --input-format",
			nextOptions: convert.ReadOptions{Format: convert.FormatCSV},
			expected:    rows,
		},
		{
			name:    "XML values",
			sources: newSources("in.csv", "<a>1</a>\n<a>2</a>\n"),
			options: convert.ReadOptions{Header: convert.HeaderAbsent},
			hint:    "--input-format csv",
			nextOptions: convert.ReadOptions{
				Header: convert.HeaderAbsent,
				Format: convert.FormatCSV,
			},
			expected: "<a>1</a>|<a>2</a>",
		},
		{
			name:        "error page",
			sources:     newSources("in.csv", "<html>503</html>"),
			hint:        "download the file again",
			nextSources: plain,
			expected:    rows,
		},
		{
			name:        "too many layers",
			sources:     newSources("in.gz", compressGzip(compressGzip(compressGzip(compressGzip(compressed))))),
			hint:        "decompress or extract it first",
			nextSources: newSources("in.gz", compressGzip(compressGzip(compressGzip(compressed)))),
			expected:    rows,
		},
		{
			name:        "truncated",
			sources:     newSources("in.gz", compressed[:len(compressed)-3]),
			hint:        "fetch or write it again",
			nextSources: newSources("in.gz", compressed),
			expected:    rows,
		},
		{
			name:        "unrelated file",
			sources:     newSources("in.zip", buildZip("a.csv", twoRows, "b.txt", "notes\n")),
			hint:        "extract an archive first",
			nextSources: plain,
			expected:    rows,
		},
		{
			name:        "wide nested column",
			sources:     newSources("in.json", `{"a":{`+strings.Join(wideObject, ",")+`}}`),
			hint:        "as text with --type",
			nextOptions: convert.ReadOptions{Types: parseTypes("a", "string")},
			expected:    `{"k0":{"k0":1,`,
		},
		{
			name:        "wrong delimiter",
			sources:     newSources("in.csv", commas+":b\n"+commas+":1\n"),
			hint:        "--delimiter",
			nextOptions: convert.ReadOptions{Delimiter: ":"},
			expected:    commas + " / 1",
		},
	})
}

func TestParquetHintsWork(t *testing.T) {
	type event struct {
		At int64 `parquet:"Event Time,timestamp(nanosecond)"`
	}
	type nestedEvent struct {
		Events []event `parquet:"events,list"`
	}
	type farDate struct {
		Day int32 `parquet:"day,date"`
	}
	type farTimestamp struct {
		At int64 `parquet:"at,timestamp(millisecond)"`
	}
	type text struct {
		Value string `parquet:"value"`
	}
	type blobs struct {
		Value [][]byte `parquet:"value,list"`
	}
	nanos := newSources("in.parquet", encodeParquet(t, []nanosecondRow{{123_456_789}}))
	nestedNanos := newSources("in.parquet", encodeParquet(t, []nestedEvent{{[]event{{123_456_789}}}}))
	blobList := newMemorySource("blobs.parquet", encodeParquet(t, []blobs{{[][]byte{{0xff}}}}))
	withType := func(name, typeName string) convert.ReadOptions {
		return convert.ReadOptions{Types: parseTypes(name, typeName)}
	}
	runInputHintCases(t, []inputHintCase{
		{
			name:        "nanoseconds",
			sources:     nanos,
			hint:        "--type at=string",
			nextOptions: withType("at", "string"),
			expected:    "1970-01-01 00:00:00.123456789",
		},
		{
			name:        "nanoseconds under --all-strings",
			sources:     nanos,
			hint:        "as text",
			nextOptions: convert.ReadOptions{AllStrings: true},
			expected:    "1970-01-01 00:00:00.123456789",
		},
		{name: "nested nanoseconds", sources: nestedNanos, hint: "--type 'events=array<struct<event_time:string>>'",
			nextOptions: withType("events", "array<struct<event_time:string>>"), expected: "1970-01-01 00:00:00.123456789@"},
		{
			name:        "nested nanoseconds truncated",
			sources:     nestedNanos,
			hint:        "--type 'events=array<struct<event_time:timestamp>>'",
			nextOptions: withType("events", "array<struct<event_time:timestamp>>"),
			expected:    "1970-01-01 00:00:00.123456@",
		},
		{
			name:        "far date",
			sources:     newSources("in.parquet", encodeParquet(t, []farDate{{3e6}})),
			hint:        "--type day=string",
			nextOptions: withType("day", "string"),
			expected:    "10183-09-21",
		},
		{
			name:        "far timestamp",
			sources:     newSources("in.parquet", encodeParquet(t, []farTimestamp{{3e6*86_400_000 + 500}})),
			hint:        "--type at=string",
			nextOptions: withType("at", "string"),
			expected:    "10183-09-21 00:00:00.5",
		},
		{
			name:        "string that is not UTF-8",
			sources:     newSources("in.parquet", encodeParquet(t, []text{{"Zo\xeb"}})),
			hint:        "--type value=binary",
			nextOptions: withType("value", "binary"),
			expected:    "Zo\xeb",
		},
		{
			name:        "unknown frequency",
			sources:     newSources("in.parquet", readFixture(t, "unknown_frequency.parquet")),
			hint:        "--type p=bigint",
			nextOptions: withType("p", "bigint"),
			expected:    "5",
		},
		{
			name:        "nested binary as text",
			sources:     []convert.Source{blobList},
			options:     withType("value", "array<string>"),
			hint:        "--type 'value=array<binary>'",
			nextOptions: withType("value", "array<binary>"),
			expected:    "\xff@",
		},
		{
			name:     "nested column as text",
			sources:  []convert.Source{blobList},
			options:  withType("value", "string"),
			hint:     "leave the column's type to the file",
			expected: "\xff@",
		},
		{
			name:    "files that disagree",
			sources: []convert.Source{newMemorySource("text.parquet", encodeParquet(t, []text{{"a"}})), blobList},
			hint:    "separately, with --rename value=NAME",
			nextSources: []convert.Source{
				blobList,
			},
			nextOptions: convert.ReadOptions{Rename: map[string]string{"value": "blobs"}},
			expected:    "\xff@",
		},
	})
}
