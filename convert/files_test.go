package convert_test

import (
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

// newDialectCase returns a case that expects the same two-row table from text in any dialect.
func newDialectCase(name, text string, options convert.ReadOptions, warnings ...string) testCase {
	return testCase{
		name:     name,
		text:     text,
		options:  options,
		types:    "id:bigint name:string",
		values:   "1|2 / Zoë|Bo",
		warnings: warnings,
	}
}

func TestDialectsYieldSameTable(t *testing.T) {
	var defaults convert.ReadOptions
	runTestCases(t, []testCase{
		newDialectCase("commas", "id,name\n1,Zoë\n2,Bo", defaults),
		newDialectCase("semicolons and CRLF", "id;name\r\n1;Zoë\r\n2;Bo\r\n", defaults),
		newDialectCase("tabs and CR", "id\tname\r1\tZoë\r2\tBo\r", defaults),
		newDialectCase("bars", "id|name\n1|Zoë\n2|Bo\n", defaults),
		newDialectCase("mixed line ends", "id,name\r\n1,Zoë\n2,Bo\r\n", defaults),
		newDialectCase("BOM", "\ufeff\"id\",name\n1,Zoë\n2,Bo\n", defaults),
		newDialectCase(
			"UTF-16",
			"\xff\xfe"+strings.Join(strings.Split("id,name\n1,Zo\xeb\n2,Bo\n", ""), "\x00")+"\x00",
			defaults,
		),
		newDialectCase("encoding", "id,name\n1,Zo\xeb\n2,Bo\n", convert.ReadOptions{Encoding: "windows-1252"}),
		newDialectCase("blank lines", "\nid,name\n\n1,Zoë\n \n2,Bo\n\n", defaults),
		newDialectCase("empty rows", "id,name\n1,Zoë\n,\n2,Bo\n,\n", defaults, "line 3", "2 in all"),
		newDialectCase("trailing delimiters", "id,name,\n1,Zoë,\n2,Bo,\n", defaults),
		newDialectCase("trailing delimiters below the header", "id,name\n1,Zoë,\n2,Bo,,\n", defaults),
		newDialectCase("sep line", "sep=:\nid:name\n1:Zoë\n2:Bo\n", defaults),
		newDialectCase("titles", "Staff list\n\nid,name\n1,Zoë\n2,Bo\n", defaults, "Staff list"),
		newDialectCase("padded titles", "Staff;\n2025;\nid;name\n1;Zoë\n2;Bo\n", defaults, "Staff"),
		newDialectCase("spaces after delimiters", "id, name\n1, Zoë\n2, \"Bo\"\n", defaults, "--delimiter"),
		newDialectCase("spaces except before quotes", "id, name\n1, Zoë\n2,\"Bo\"\n", defaults, "--delimiter"),
		newDialectCase("quote", "'id','name'\n1,'Zoë'\n2,'Bo'\n", convert.ReadOptions{Quote: "'"}),
		newDialectCase("comments", "# a, \"b\nid,name\n1,Zoë\n#3,Cy\n2,Bo\n# end", convert.ReadOptions{CommentPrefix: "#"}),
		newDialectCase("skipped rows", "a,b,\"c\n\nid,name\n1,Zoë\n2,Bo\n", convert.ReadOptions{SkipRows: 2}),
		newDialectCase(
			"skipped footer",
			"id,name\r\n1,Zoë\r\n2,Bo\r\nTotal,2\r\n(2 rows)\r\n\r\n",
			convert.ReadOptions{SkipFooter: new(2)},
		),
	})
}

func TestQuotesAndEscapes(t *testing.T) {
	var defaults convert.ReadOptions
	runTestCases(t, []testCase{
		newColumnCase("\"a\tb\"|\"c \"\"d\"\"\"|\"e\r\nf\"", "string", "a\tb|c \"d\"|e\r\nf", defaults),
		newColumnCase(`5" nail|6" nail`, "string", "", defaults),
		newColumnCase(`"a|b"`, "string", "", convert.ReadOptions{Quote: "none"}),
		newColumnCase(`"a\"b"|c\\d|\N|e\nf`, "string", "a\"b|c\\d|∅|e\nf", convert.ReadOptions{Escape: `\`}),
		{name: "all quoted", text: "\"a\",\"b\"\n\"x, y\",\"z\"\n", types: "a:string b:string", values: "x, y / z"},
		{name: "a quoted cell is not empty", text: "a,b\nx,1\n\"\",\n", types: "a:string b:bigint", values: "x| / 1|∅"},
		{name: "one column", text: "a\n1\n\n2\n\n", types: "a:bigint", values: "1|∅|2"},
		{name: "one column with commas", text: "a\n1,5\n2,25\n", types: "a:double", values: "1.5|2.25"},
	})
}

func TestHeaders(t *testing.T) {
	runTestCases(t, []testCase{
		{
			name:    "names",
			text:    "Größe (cm),Café,,A,a,a_2\n1,2,3,4,5,6\n",
			options: convert.ReadOptions{Select: []string{"cafe", "col_3", "a_3", "a_2"}},
			types:   "cafe:bigint col_3:bigint a_3:bigint a_2:bigint",
			values:  "2 / 3 / 5 / 6",
		},
		{name: "all text", text: "name,city\nAna,Rome\n", types: "name:string city:string", values: "Ana / Rome"},
		{name: "data", text: "1,x\n2,y\n", errorTexts: []string{"line 1", "--no-header", "--header"}},
		{
			name:    "absent",
			text:    "1,x\n2,y\n",
			options: convert.ReadOptions{Header: convert.HeaderAbsent},
			types:   "col_1:bigint col_2:string",
			values:  "1|2 / x|y",
		},
		{
			name:    "present",
			text:    "2024,x\n2,y\n",
			options: convert.ReadOptions{Header: convert.HeaderPresent},
			types:   "2024:bigint x:string",
			values:  "2 / y",
		},
	})
}

func TestBadRows(t *testing.T) {
	runTestCases(t, []testCase{
		{name: "empty", text: "\n", errorTexts: []string{"empty"}},
		{name: "not UTF-8", text: "a,b\n1,x\n2,Zo\xeb\n", errorTexts: []string{"line 3", "--encoding"}},
		{name: "short", text: "a,b\n1,\"x\ny\"\n2\n", errorTexts: []string{"line 4", "--rejects"}},
		{name: "extra cells", text: "a,b\n1,x\n2,y,z\n", errorTexts: []string{"line 3", "--rejects"}},
		{name: "unclosed quote", text: "a,b\n1,x\n2,\"y\n3,z\n", errorTexts: []string{"line 3", "--quote none"}},
		{name: "backslash", text: "a,b\n1,\"x\\\"y\"\n", errorTexts: []string{"line 2", "--escape"}},
		{
			name:       "too many",
			text:       "a,b\n1,x\n2\n3,y\n4\n",
			options:    convert.ReadOptions{MaxRejects: 1},
			errorTexts: []string{"--max-rejects"},
		},
		{
			name:       "all rejected",
			text:       "a,b\n1,2,3\n",
			options:    convert.ReadOptions{MaxRejects: 9},
			errorTexts: []string{"line 2", "no row is valid"},
		},
	})
}

func TestRejectsKeepTheirLinesAndText(t *testing.T) {
	for _, size := range []int64{0, 5} {
		c := conversion{
			readOptions: convert.ReadOptions{MaxRejects: 3, Types: parseTypes("a", "bigint")},
			resources:   convert.Resources{RangeSize: size},
		}.
			mustConvert(
				t,
				newMemorySource("in.csv", "a,b\n1,\"x\ny\"\n2\nq,r\n3,z\n4,5,6\r\n"),
			)
		actual := c.formatValues(t)
		for _, reject := range c.Rejects {
			actual += fmt.Sprintf(" %d:%s", reject.Line, reject.Row)
		}
		if expected := "1|3 / x\ny|z 4:2 5:q,r 7:4,5,6"; actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}

func TestDateFormatsAndZones(t *testing.T) {
	withFormats := func(formats ...string) convert.ReadOptions { return convert.ReadOptions{DateFormats: formats} }
	berlin := convert.ReadOptions{Timezone: "Europe/Berlin"}
	runTestCases(t, []testCase{
		newColumnCase("31/01/25|01/02/69", "date", "2025-01-31|1969-02-01", withFormats("%d/%m/%y")),
		newColumnCase("20250131|20240229", "date", "2025-01-31|2024-02-29", withFormats("%Y%m%d")),
		newColumnCase("20250131|7", "bigint", "", withFormats("%Y%m%d")),
		newColumnCase("01022025|31012025", "date", "2025-02-01|2025-01-31", withFormats("%d%m%Y")),
		newColumnCase(
			"31-Jan-25 12:05 AM|20250201",
			"timestamp",
			"2025-01-31 00:05:00|2025-02-01 00:00:00",
			withFormats("%d-%b-%y %I:%M %p", "%Y%m%d"),
		),
		newColumnCase(
			"2025-01-01 12:00:00|2025-07-01 12:00:00|2025-07-01T12:00:00Z",
			"timestamp",
			"2025-01-01 11:00:00|2025-07-01 10:00:00|2025-07-01 12:00:00",
			berlin,
		),
		newColumnCase("2025-03-30", "date", "", berlin),
		newRejectedColumnCase("2025-03-30 01:30:00|2025-03-30 02:30:00", berlin, "line 3", "Europe/Berlin"),
		newRejectedColumnCase("2025-10-26 02:30:00", berlin, "line 2", "Europe/Berlin"),
	})
}

func TestTypeWarningsNameTheCause(t *testing.T) {
	var defaults convert.ReadOptions
	const total = "a,b\nx,1\nTotal,1\n"
	runTestCases(t, []testCase{
		newColumnCase("$1,200.50|$3", "string", "", defaults, "line 2", "unit", "--type v=string"),
		newColumnCase("12,5 €", "string", "", defaults, "unit"),
		newColumnCase("0|15%|20%", "string", "", defaults, "line 3", "unit"),
		newColumnCase("3 kg", "string", "", defaults, "unit"),
		newColumnCase("12A|5 Main Street|1.2.10", "string", "", defaults),
		newColumnCase("1/31/25", "string", "", defaults, "line 2", "--date-format", "%m/%d/%y"),
		newColumnCase("31-Jan-25", "string", "", defaults, "%d-%b-%y"),
		{
			name:     "total among numbers",
			text:     "a,b\n1,1\nTotal,1\n",
			types:    "a:string b:bigint",
			values:   "1|Total / 1|1",
			warnings: []string{"line 3", "--skip-footer 1"},
		},
		{
			name:     "total among text",
			text:     total,
			types:    "a:string b:bigint",
			values:   "x|Total / 1|1",
			warnings: []string{"last row", "--skip-footer 1"},
		},
		{
			name:    "total accepted",
			text:    total,
			options: convert.ReadOptions{SkipFooter: new(0)},
			types:   "a:string b:bigint",
			values:  "x|Total / 1|1",
		},
		{
			name:     "second header",
			text:     "x,y\na,b\n1,2\n",
			types:    "x:string y:string",
			values:   "a|1 / b|2",
			warnings: []string{"line 2", "1 more", "--skip-rows 1"},
		},
		{
			name:     "repeated header",
			text:     "a,b\n1,2\na,b\n",
			types:    "a:string b:string",
			values:   "1|a / 2|b",
			warnings: []string{"line 3", "1 more", "repeats the header"},
		},
	})
}

func TestCompressedAndTypedFormats(t *testing.T) {
	var members strings.Builder
	for _, part := range []string{"a\n1\n", "2\n"} {
		w := gzip.NewWriter(&members)
		if _, err := w.Write([]byte(part)); err != nil || w.Close() != nil {
			t.Fatal("cannot compress")
		}
	}
	typed := conversion{
		readOptions: convert.ReadOptions{Types: parseTypes("a", "smallint", "b", "decimal(5,2)", "c", "string")},
	}.
		mustConvert(
			t,
			newMemorySource("in.csv", "a,b,c\n1,2.5,12\n"),
		)
	runTestCases(t, []testCase{
		newColumnCase("0x1F|12e45a|1234", "string", "", convert.ReadOptions{}),
		{name: "joined gzip members", file: "in.csv.gz", text: members.String(), types: "a:bigint", values: "1|2"},
		{
			name:   "JSON that drifts",
			file:   "in.jsonl",
			text:   `{"a":1}` + "\n" + `{"a":[1, 2],"b":true}`,
			types:  "a:string b:boolean",
			values: "1|[1, 2] / ∅|true",
		},
		{
			name:   "nested JSON",
			file:   "in.jsonl",
			text:   `{"a":{"b":[7]}}`,
			types:  "a:struct<b:array<bigint>>",
			values: "7@0,4",
		},
		{
			name:   "Parquet keeps its types",
			file:   "in.parquet",
			text:   string(typed.files[0]),
			types:  "a:smallint b:decimal(5,2) c:string",
			values: "1 / 2.50 / 12",
		},
	})
}

func TestRowAndColumnLimits(t *testing.T) {
	long := strings.Repeat("x", 33<<20)
	for _, e := range []testCase{
		{text: "a,b\n1,2\n3," + long + "\n", errorTexts: []string{"line 3", "32 MB"}},
		{text: long, errorTexts: []string{"line 1", "32 MB"}},
		{text: strings.Repeat("a,", schema.MaxColumns) + "a\n", errorTexts: []string{"columns"}},
	} {
		e.file = "in.csv"
		c, err := conversion{}.convertSources(t, newMemorySource(e.file, e.text))
		e.assertResult(t, c, err)
	}
}
