package convert_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// newColumnCase returns a case whose column v has the cells "a|b|c", beside a column that keeps rows from being empty.
// It expects the type kind and the given values, or the cells themselves if values is empty.
func newColumnCase(cells, kind, values string, options convert.ReadOptions, warnings ...string) testCase {
	e := testCase{name: cells, options: options, text: "k\tv\n", types: "k:string v:" + kind, warnings: warnings}
	var keys []string
	for cell := range strings.SplitSeq(cells, "|") {
		e.text += "x\t" + cell + "\n"
		keys = append(keys, "x")
	}
	if values == "" {
		values = cells
	}
	e.values = strings.Join(keys, "|") + " / " + values
	return e
}

// newRejectedColumnCase is newColumnCase for cells that are bad data.
func newRejectedColumnCase(cells string, options convert.ReadOptions, errorTexts ...string) testCase {
	e := newColumnCase(cells, "", "", options)
	e.errorTexts = errorTexts
	return e
}

func TestInferredTypes(t *testing.T) {
	var defaults convert.ReadOptions
	runTestCases(t, []testCase{
		newColumnCase("TRUE|false||True", "boolean", "true|false|∅|true", defaults),
		newColumnCase("yes|no|t", "string", "", defaults),
		newColumnCase("1|0", "bigint", "", defaults),
		newColumnCase(
			"9223372036854775807|-9223372036854775808| 7 ",
			"bigint",
			"9223372036854775807|-9223372036854775808|7",
			defaults,
		),
		newColumnCase("60614|01013", "string", "", defaults),
		newColumnCase("1|+15550100123", "string", "", defaults),
		newColumnCase("007.1|250.0", "string", "", defaults),
		newColumnCase("1|2.5|-0.0|+1.5|.5", "double", "1|2.5|-0|1.5|0.5", defaults),
		newColumnCase(
			"0.30000000000000004|0.10000000000000001|5e-324",
			"double",
			"0.30000000000000004|0.1|5e-324",
			defaults,
		),
		newColumnCase("1|NaN|-inf|Infinity", "double", "1|NaN|-Inf|+Inf", defaults),
		newColumnCase("nan|inf", "string", "", defaults),
		newColumnCase("12e3|44e1", "string", "", defaults, "--type v=double"),
		newColumnCase("12e3|1.5", "double", "12000|1.5", defaults),
		newColumnCase("12e3|1E-2", "double", "12000|0.01", defaults),
		newColumnCase("9007199254740992|0.5", "double", "9.007199254740992e+15|0.5", defaults),
		newColumnCase("9007199254740994|0.5", "decimal(38,1)", "9007199254740994.0|0.5", defaults),
		newColumnCase("99999999999999.99|12.5", "decimal(38,2)", "99999999999999.99|12.50", defaults),
		newColumnCase("9223372036854775808|-1", "decimal(38,0)", "", defaults),
		newColumnCase("-"+strings.Repeat("9", 38), "decimal(38,0)", "", defaults),
		newColumnCase(strings.Repeat("9", 38)+"|0.5", "string", "", defaults, "38 digits"),
		newColumnCase("1e+400|1.5", "string", "", defaults, "line 2"),
		newColumnCase("1e-400|1.5", "string", "", defaults, "line 2"),
		newColumnCase("12.50|3", "decimal(38,2)", "12.50|3.00", convert.ReadOptions{Decimals: true}),

		newColumnCase("3,5|1.234,50|1,234", "double", "3.5|1234.5|1.234", defaults),
		newColumnCase("1,234|12,345,678", "bigint", "1234|12345678", defaults),
		newColumnCase("1\u00a0234,5|2", "double", "1234.5|2", defaults),
		newColumnCase("1,234|2,500", "string", "", defaults, "line 2", `"1,234"`, "--decimal-separator"),
		newColumnCase("1,234|2,500", "bigint", "1234|2500", convert.ReadOptions{DecimalSeparator: "."}),
		newColumnCase("1,234|2,500", "double", "1.234|2.5", convert.ReadOptions{DecimalSeparator: ","}),
		newColumnCase("1.234|2.500", "double", "1.234|2.5", defaults),
		newColumnCase("1.5|2,5", "string", "", defaults, "line 3"),
		newColumnCase("192.168.100.101|172.100.200.250", "string", "", defaults, "--decimal-separator"),
		newColumnCase("555 123 456", "string", "", defaults, "--decimal-separator"),
		{
			name:     "point in a semicolon file",
			text:     "a;b\n1.234;1\n",
			types:    "a:string b:bigint",
			values:   "1.234 / 1",
			warnings: []string{"--decimal-separator"},
		},
		{name: "another column's proof", text: "a;b\n1.234;1,5\n", types: "a:bigint b:double", values: "1234 / 1.5"},
		{
			name:     "opposite proofs",
			text:     "a;b;c\n1.234;1,5;2.5\n",
			types:    "a:string b:double c:double",
			values:   "1.234 / 1.5 / 2.5",
			warnings: []string{`"a"`},
		},
		{
			name:     "no borrowed proof in a comma file",
			text:     "a,b\n\"1,234\",1.5\n",
			types:    "a:string b:double",
			values:   "1,234 / 1.5",
			warnings: []string{`"a"`},
		},

		newColumnCase(
			"2025-01-31|2025/01/31|31 Jan 2025|Jan 31, 2025|january 31 2025|31.01.2025",
			"date",
			strings.Repeat("2025-01-31|", 5)+"2025-01-31",
			defaults,
		),
		newColumnCase("0001-01-01|9999-12-31|2024-02-29", "date", "", defaults),
		newColumnCase("2023-02-28|2023-02-29", "string", "", defaults, "line 3", "is not a date"),
		newColumnCase("03/04/2025|28/04/2025", "date", "2025-04-03|2025-04-28", defaults),
		newColumnCase("03/04/2025|4/28/2025", "date", "2025-03-04|2025-04-28", defaults),
		newColumnCase("03/04/2025|05/04/2025", "string", "", defaults, "--date-order"),
		newColumnCase("03/04/2025", "date", "2025-03-04", convert.ReadOptions{DateOrder: "mdy"}),
		newColumnCase("28/04/2025|04/28/2025", "string", "", defaults, "line 3"),
		newColumnCase(
			"2025-06-30|2025-07-01T12:30:00.5|1/13/2025 1:05 PM",
			"timestamp",
			"2025-06-30 00:00:00|2025-07-01 12:30:00.5|2025-01-13 13:05:00",
			defaults,
		),
		newColumnCase(
			"2025-03-30T01:30:00+01:00|2025-12-31 22:15:00-0500|2025-01-01T00:00:00Z",
			"timestamp",
			"2025-03-30 00:30:00|2026-01-01 03:15:00|2025-01-01 00:00:00",
			defaults,
		),
		newColumnCase("2025-03-30 08:00:00|2025-03-30T09:00:00Z", "string", "", defaults, "line 3", "zone"),
		newColumnCase("2025-01-01 00:00:00.123456000", "timestamp", "2025-01-01 00:00:00.123456", defaults),
		newColumnCase("2025-01-01 00:00:00.123456789", "string", "", defaults, "--type v=timestamp"),

		newColumnCase(`a|""|| b `, "string", "a||∅| b ", defaults),
		newColumnCase(`1|""|NA|n/a|Null|None|\N|#N/A|"NA"| `, "bigint", "1"+strings.Repeat("|∅", 9), defaults),
		newColumnCase("BW|NA", "string", "", defaults),
		newColumnCase("NA|null", "string", "", defaults),
		newColumnCase("|", "string", "∅|∅", defaults),
		newColumnCase(`1|-999|"-999"`, "bigint", "1|∅|∅", convert.ReadOptions{Nulls: []string{"-999"}}),
		newColumnCase(`a|-|"-"|NA`, "string", "a|∅|-|NA", convert.ReadOptions{Nulls: []string{"-"}}),
		newColumnCase("1|2|NA", "string", "", convert.ReadOptions{Nulls: []string{}}, "line 4", `"NA"`, "--null"),
		newColumnCase("1|2.0|NA|", "string", "1|2.0|NA|∅", convert.ReadOptions{AllStrings: true}),
	})
}

func TestForcedTypes(t *testing.T) {
	withType := func(kind string) convert.ReadOptions { return convert.ReadOptions{Types: parseTypes("v", kind)} }
	runTestCases(t, []testCase{
		newColumnCase("t|F|yes|no|1|0|true|NA", "boolean", "true|false|true|false|true|false|true|∅", withType("boolean")),
		newColumnCase("007|+5|12.0|1e3", "bigint", "7|5|12|1000", withType("bigint")),
		newColumnCase("127|-128|100", "tinyint", "", withType("tinyint")),
		newColumnCase("0.1|16777216|3.4e+38", "float", "0.1|1.6777216e+07|3.4e+38", withType("float")),
		newColumnCase("1.5|-999.99|2.500|0.25", "decimal(5,2)", "1.50|-999.99|2.50|0.25", withType("decimal(5,2)")),
		newColumnCase("añö|ab", "varchar(3)", "", withType("varchar(3)")),
		newColumnCase("1|2", "binary", "", withType("binary")),
		newColumnCase("2025-01-01 00:00:00", "date", "2025-01-01", withType("date")),
		newColumnCase("2025-01-01 00:00:00.123456789", "timestamp", "2025-01-01 00:00:00.123456", withType("timestamp")),
		newRejectedColumnCase("1|2.5", withType("bigint"), "line 3", `"2.5"`, `"v"`, "--type"),
		newRejectedColumnCase("100|127|128", withType("tinyint"), "line 4"),
		newRejectedColumnCase("32767|32768", withType("smallint"), "line 3"),
		newRejectedColumnCase("1|2147483648", withType("int"), "line 3"),
		newRejectedColumnCase("0.5|0.123456789", withType("float"), "line 3"),
		newRejectedColumnCase("1|9007199254740993", withType("double"), "line 3"),
		newRejectedColumnCase("1.500|1.505", withType("decimal(5,2)"), "line 3"),
		newRejectedColumnCase("999|1000", withType("decimal(5,2)"), "line 3"),
		newRejectedColumnCase("abc|abcd", withType("varchar(3)"), "line 3"),
		newRejectedColumnCase("2025-01-01 10:00:00", withType("date"), "line 2"),
		newRejectedColumnCase("1|1,234", withType("double"), "line 3", "--decimal-separator"),
		newRejectedColumnCase("01/02/2025", withType("date"), "line 2", "--date-order"),
	})
	_, err := conversion{readOptions: withType("int")}.convertSources(t, newMemorySource("in.csv", "a,b\n1,2\n"))
	if !errors.Is(err, fault.ErrUsage) || !strings.Contains(fault.Hint(err), "a, b") {
		t.Errorf("a type for no column gave %v", err)
	}
}

func TestLateValuesWidenTheirColumns(t *testing.T) {
	const rows = 60_000
	var text strings.Builder
	text.WriteString("qty,code,seen,day,sparse,big\n")
	for i := 1; i <= rows; i++ {
		if i == 33_333 {
			text.WriteString("2.5,00731,2025-01-15 18:45:00,1/13/2025,7,0.5\n")
		} else {
			fmt.Fprintf(&text, "%d,%d,2025-01-15,1/2/2025,,%d\n", i, i, 9007199254740992-50_000+i)
		}
	}
	c := conversion{
		resources:    convert.Resources{RangeSize: 100_000},
		writeOptions: convert.WriteOptions{MaxFileSize: 200_000},
	}.
		mustConvert(
			t,
			newMemorySource("in.csv", text.String()),
		)
	const expectedTypes = "qty:double code:string seen:timestamp day:date sparse:bigint big:decimal(38,1)"
	if actual := c.formatTypes(); actual != expectedTypes {
		t.Fatalf("got %s, expected %s", actual, expectedTypes)
	}
	if c.discards != 1 || c.Columns[4].Nulls != rows-1 {
		t.Errorf("%d discards, %d NULLs", c.discards, c.Columns[4].Nulls)
	}
	assertContains(t, c.Columns[0].Reason, "line 33334", `"2.5"`)
	assertContains(t, strings.Join(c.Warnings, "\n"), "line 33334", `"00731"`)
	for i, expected := range []string{
		"1 2.5", "1 00731", "2025-01-15 00:00:00 2025-01-15 18:45:00", "2025-01-02 2025-01-13", "∅ 7",
		"9007199254690993.0 0.5",
	} {
		if leaf := c.readLeafValues(t)[i]; len(leaf) != rows || leaf[0]+" "+leaf[33_332] != expected {
			t.Errorf("column %d has %d values, among them %s %s; expected %s", i, len(leaf), leaf[0], leaf[33_332], expected)
		}
	}
}

func TestVarchar(t *testing.T) {
	text := "a,b,c,n\nx," + strings.Repeat("é", 700) + "," + strings.Repeat("x", 70_000) + ",1\n"
	c := conversion{readOptions: convert.ReadOptions{Varchar: true}}.mustConvert(t, newMemorySource("in.csv", text))
	if actual, expected := c.formatTypes(), "a:varchar(512) b:varchar(700) c:string n:bigint"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
	if c.Columns[1].LongestBytes != 1400 {
		t.Errorf("the longest value has %d bytes", c.Columns[1].LongestBytes)
	}
}
