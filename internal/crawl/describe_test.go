package crawl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func parseType(t *testing.T, text string) schema.Type {
	t.Helper()
	parsed, err := schema.ParseType(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestDeclaredTypesAreThoseTheSerDeReads(t *testing.T) {
	for expected, files := range map[string]fileContents{
		"t csv a:bigint b:double c:boolean d:date e:timestamp f:decimal(38,1)": {
			"t/a.csv": "a,b,c,d,e,f\r\n1,1.5,TRUE,2025-01-31,2025-01-31 10:00:00.5,12345678901234567890.1\r\n,,,,,\r\n",
		},
		"t csv a:string b:string c:string d:string e:string f:string": {
			"t/a.csv": "a;b;c;d;e;f\n1;1;1,5;2025/01/31;2025-01-31T10:00:00;007\nNA; 1;2;;;1\n",
		},
		"t opencsv a:string b:string":     {"t/a.csv": "a,b\n1,\"x,y\"\n"},
		"t csv a:bigint b:string":         {"t/a.csv": "\ufeff\"a\",\"b\"\n1,5\" pipe\n"},
		"t csv col_1:bigint col_2:string": {"t/a.csv": "1,x\n2,y\n"},
		"t csv a:double b:string partition_0:string partition_1:string": {
			"t/2025/01/a.csv": "a,b\n1,x\n", "t/2025/02/a.csv": "a,b\n1.5,y\n",
		},
		"t csv dt_2:bigint b:string dt:string": {"t/dt=1/a.csv": "dt,b\n1,x\n", "t/_SUCCESS": "x"},
		"t json a:string b:struct<c:array<double>,d:date> m:map<string,bigint>": {
			"t/a.json": `{"A":1,"b":{"c":[1,2.5]},"m":{"x y":1}}` + "\n" + `{"a":"x","b":{"d":"2025-01-31"}}`,
		},
		"u csv a:bigint b:bigint; v csv a:bigint b:bigint": {"u/a.csv": "a,b\n1,2\n", "v/a.csv": "a,b\n1,2\n"},
		"t json a:bigint k:string":                         {"t/k=1/a.json": `{"a":1,"k":2}`},
		"t csv a:bigint b:bigint":                          {"t/a.csv": "a,b,\n1,2,\n"},
	} {
		var tables []string
		for _, table := range newFixture(t, files).runCrawl(nil).Tables {
			columns := formatColumns(table.Columns, table.PartitionKeys)
			tables = append(tables, fmt.Sprintf("%s %s %s", table.Name.Table, table.Format, columns))
		}
		if actual := strings.Join(tables, "; "); actual != expected {
			t.Errorf("tables are %q, expected %q", actual, expected)
		}
	}
}

func TestRejectedDataSetDoesNotStopTheOthers(t *testing.T) {
	for reason, files := range map[string]fileContents{
		"line 2: a quote is still open": {"t/a.csv": "a,b\n1,\"x\ny\"\n"},
		"another order":                 {"t/a.csv": "a,b\n1,2\n", "t/b.csv": "b,a\n1,2\n"},
		"formats are mixed":             {"t/a.csv": "a,b\n1,2\n", "t/b.json": `{"a":1}`},
		"unrelated":                     {"t/a.json": `{"a":1}`, "t/b.json": `{"b":1}`},
		"sibling of the directories":    {"standalone.csv": "a,b\n1,2\n"},
		"not compressed":                {"t/a.csv.gz": "a,b\n1,2\n"},
		"one whole JSON object":         {"t/a.json": "{\n\"a\":1}\n"},
		"mixes objects":                 {"t/a.json": "{\"a\":1}\n{\"a\":[]}\n"},
		"same depth":                    {"t/k=1/a.csv": "a,b\n1,2\n", "t/a.csv": "a,b\n1,2\n"},
		"corrupt or truncated":          {"t/a.parquet": "PAR1"},
		"differ in their delimiter":     {"t/a.csv": "a,b\n1,2\n", "t/b.csv": "a;b\n1;2\n"},
		"no SerDe reads both":           {"t/a.csv": "a,b\n1,\"x\"\n", "t/b.csv": "a,b\n1,5\"\n"},
		"are the same partition":        {"t/k=a/a.csv": sampleCSV, "t/k=%61/a.csv": sampleCSV},
		"cannot be the name of a":       {"t/a.json": `{"x y":1}`},
	} {
		files["good/a.csv"] = "x,y\n1,2\n"
		result := newFixture(t, files).runCrawl(fault.ErrBadData)
		rejection := result.Rejections[0]
		suggestsPush := strings.Contains(rejection.Fix, "s3hive push s3://raw/")
		if len(result.Tables) != 1 || !strings.Contains(rejection.Reason, reason) || !suggestsPush {
			t.Errorf("%s: result is %+v", reason, result)
		}
	}
}

func TestForeignTableFormatIsRejectedWithoutFix(t *testing.T) {
	for owner, metadataKey := range map[string]string{
		"Delta Lake": "t/_delta_log/0.json",
		"Hudi":       "t/.hoodie/hoodie.properties",
		"Iceberg":    "t/metadata/v1.metadata.json",
	} {
		result := newFixture(t, fileContents{"t/data/a.json": sampleJSON, metadataKey: "{}"}).runCrawl(fault.ErrBadData)
		rejection := result.Rejections[0]
		if rejection.Location != "s3://raw/t" || !strings.Contains(rejection.Reason, owner) || rejection.Fix != "" {
			t.Errorf("%s: rejection is %+v", owner, rejection)
		}
	}
}

func TestHeaderDetection(t *testing.T) {
	const numbers = "2024,2025\n1,2\n"
	for name, c := range map[string]struct {
		files       fileContents
		header      convert.Header
		firstColumn string
		rowCount    int64 // of the first file
	}{
		"text above numbers":    {fileContents{"t/a.csv": sampleCSV}, convert.HeaderAuto, "a", 1},
		"numbers above numbers": {fileContents{"t/a.csv": numbers}, convert.HeaderAuto, "col_1", 2},
		"repeated first row":    {fileContents{"t/a.csv": numbers, "t/b.csv": numbers}, convert.HeaderAuto, "2024", 1},
		"--header":              {fileContents{"t/a.csv": numbers}, convert.HeaderPresent, "2024", 1},
		"--no-header":           {fileContents{"t/a.csv": sampleCSV}, convert.HeaderAbsent, "col_1", 2},
	} {
		f := newFixture(t, c.files)
		f.request.Header = c.header
		table := f.runCrawl(nil).Tables[0]
		if table.Columns[0].Name != c.firstColumn || table.Files[0].RowCount != c.rowCount {
			t.Errorf("%s: table is %+v, expected the column %s and %d rows", name, table, c.firstColumn, c.rowCount)
		}
	}
}

func TestHeaderLinesCauseWarningInSharedCatalog(t *testing.T) {
	warnings := newFixture(t, fileContents{"t/a.csv": "a,b\n1,2\n", "u/a.json": sampleJSON}).runCrawl(nil).Warnings
	const expected = "Spark reads the header lines of testing-database.t as rows"
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], expected) {
		t.Errorf("warnings are %q, expected %q", warnings, expected)
	}
}

func TestMergeParquetTypes(t *testing.T) {
	// An empty expected type means that a and b are incompatible.
	for _, c := range []struct{ a, b, expected string }{
		{"int", "bigint", "bigint"},
		{"double", "float", "double"},
		{"decimal(5,2)", "decimal(4,3)", "decimal(6,3)"},
		{"decimal(38,0)", "decimal(5,1)", ""},
		{"int", "double", ""},
		{"string", "binary", ""},
		{"array<tinyint>", "array<int>", "array<int>"},
		{"struct<a:int>", "struct<b:string,a:bigint>", "struct<a:bigint,b:string>"},
		{"struct<a:int>", "struct<a:string>", ""},
	} {
		merged, ok := mergeParquetTypes(parseType(t, c.a), parseType(t, c.b))
		if ok != (c.expected != "") || ok && merged.String() != c.expected {
			t.Errorf("%s and %s merge to %s, %t, expected %q", c.a, c.b, merged, ok, c.expected)
		}
	}
}
