package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
)

func newMemorySource(name, text string) convert.Source {
	open := func(context.Context) (convert.ReaderAtCloser, error) {
		return content.NopCloser(strings.NewReader(text)), nil
	}
	return convert.Source{Name: name, Size: int64(len(text)), Open: open}
}

// requireProfile returns the profile of a file with the given name and text, and fails the test on an error.
func requireProfile(t *testing.T, name, text string) fileProfile {
	t.Helper()
	profile, err := profileSource(t.Context(), newMemorySource(name, text), 0)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return profile
}

func compressGzip(t *testing.T, text string) string {
	t.Helper()
	var compressed strings.Builder
	writer := gzip.NewWriter(&compressed)
	if _, err := writer.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return compressed.String()
}

func TestCellsDetermineColumnType(t *testing.T) {
	for _, c := range []struct {
		cells                string // separated by "|"
		isSemicolonDelimited bool
		expected             string
	}{
		{"1|-2", false, "bigint"},
		{"1|2.5|1.5e3|NaN|-Infinity", false, "double"},
		{"true|FALSE", false, "boolean"},
		{"12345678901234567890.12|1.123", false, "decimal(38,3)"},
		{"2025-01-31", false, "date"},
		{"2025-01-31 10:00:00|2025-01-31 10:00:00.123456", false, "timestamp"},
		{"1.234", false, "double"},
		{"1.234", true, "string"},
		{"1.234|1.5", true, "double"},
		{"1|NA", false, "string"},
		{"1| 1", false, "string"},
		{"007", false, "string"},
		{"1,5", true, "string"},
		{"1|nan", false, "string"},
		{"1|true", false, "string"},
		{"2025/01/31", false, "string"},
		{"2025-02-30", false, "string"},
		{"2025-01-31T10:00:00", false, "string"},
		{"2025-01-31 10:00:00Z", false, "string"},
		{"2025-01-31 10:00:00.1234567", false, "string"},
	} {
		// Profiling the cells together must give the same type as merging their separate profiles.
		var classifier valueClassifier
		var together, merged columnProfile
		for cell := range strings.SplitSeq(c.cells, "|") {
			var separate columnProfile
			classifier.recordCell(&together, []byte(cell))
			classifier.recordCell(&separate, []byte(cell))
			merged.mergeFrom(&separate)
		}
		for _, column := range []columnProfile{together, merged} {
			if actual := column.inferScalarType(c.isSemicolonDelimited); actual.String() != c.expected {
				t.Errorf("%+v: type is %s", c, actual)
			}
		}
	}
}

func TestJSONValuesDetermineColumnType(t *testing.T) {
	for text, expected := range map[string]string{
		`{"a":null}`:                         "string",
		`{"a":true}`:                         "boolean",
		`{"a":12e3}`:                         "double",
		`{"a":"2025-01-31 10:00:00"}`:        "timestamp",
		`{"a":"2025-13-31"}`:                 "string",
		`{"a":"\ud800"}`:                     "string",
		`{"a":[1,"x"]}`:                      "array<string>",
		` { "a" : [ [ 1 ] , [ ] , null ] } `: "array<array<bigint>>",
		`{"a":{"\u0042":1,"c":{"b":1.5}}}`:   "struct<b:bigint,c:struct<b:double>>",
		`{"a":{"x y":1,"z":2.5}}`:            "map<string,double>",
		`{"a":{}}`:                           "map<string,string>",
		"{\"a\":1}\r\n{\"A\":2}\r\n":         "bigint",
	} {
		columns := requireProfile(t, "a.json", text).ColumnProfiles
		if actual, err := columns[0].inferJSONType(); err != nil || len(columns) != 1 || actual.String() != expected {
			t.Errorf("%s: type is %s, %v, expected one column of %s", text, actual, err, expected)
		}
	}
}

func TestUnreadableFileIsBadData(t *testing.T) {
	const notOneObject = "not one whole JSON object"
	compressed := compressGzip(t, sampleCSV)
	for _, c := range []struct{ name, text, message string }{
		{"a.json", "{}\n[1]", "line 2: the line is " + notOneObject},
		{"a.json", "{}\n\n{}", notOneObject},
		{"a.json", `{"a":1}{"a":2}`, notOneObject},
		{"a.json", `{"a":[1,}`, notOneObject},
		{"a.json", `{"a":1,"A":2`, notOneObject},
		{"a.json", `{"a":1,"A":2}`, `the key "A" twice`},
		{"a.json", `{"a":` + strings.Repeat("[", 65) + strings.Repeat("]", 65) + "}", "nests deeper"},
		{"a.json", "{\"a\":\"\xe9\"}", "not UTF-8"},
		{"a.csv", sampleCSV + "2,y\n3\n", "line 4: the row has 1 cells"},
		{"a.csv", sampleCSV + "2,y\n3,z,4\n", "line 4: the row has 3 cells"},
		{"a.csv", sampleCSV + "2,\"y\"z\n", "does not enclose a whole cell"},
		{"a.csv", sampleCSV + "2,y\r3,z\n", "line break (CR)"},
		{"a.csv", "\xff\xfea\x00,\x00b\x00\n\x00", "UTF-16"},
		{"a.csv", compressed, "only if its name ends in .gz"},
		{"a.csv.gz", compressed[:len(compressed)-4], "a.csv.gz"},
	} {
		_, err := profileSource(t.Context(), newMemorySource(c.name, c.text), 0)
		if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: error is %v, expected bad data with %q", c.text, err, c.message)
		}
	}
}

func TestSampleLimitsRowCount(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv":    "a,b\n1,x\n2,y\n3,z\n",
		"a.csv.gz": compressGzip(t, "a,b\n1,x\n2,y\n3,z\n"),
		"a.json":   strings.Repeat(sampleJSON+"\n", 3),
	} {
		for sampleRows, expected := range map[int64]int64{0: 3, 2: 2, 5: 3} {
			profile, err := profileSource(t.Context(), newMemorySource(name, text), sampleRows)
			if err != nil || profile.RowCount != expected {
				t.Errorf("%s, sample of %d: %d rows, %v, expected %d", name, sampleRows, profile.RowCount, err, expected)
			}
		}
	}
}

// FuzzJSONLine checks that recordLine agrees with encoding/json on which lines are one object.
func FuzzJSONLine(f *testing.F) {
	for _, line := range []string{
		"", " ", "{}", "{} ", "{}}", "{},", "1", `{"a"}`, `{"a":}`, `{1:2}`, `{"a":1,}`, `{"a":[1}`, `{"a":tru}`,
		`{"a":01}`, `{"\ud800":[{"b":-1e5}]}`, `{"a":1,"a":2}`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Skip("lineScanner never yields such a line")
		}
		isObject := json.Valid([]byte(line)) && strings.HasPrefix(strings.TrimSpace(line), "{")
		err := new(jsonProfiler).recordLine(new(columnProfile), []byte(line))
		if errors.Is(err, errNotOneObject) == isObject {
			t.Errorf("%q: error is %v, and isObject is %t", line, err, isObject)
		}
	})
}

// A crawl cannot rename a field, so the JSON object becomes a map, and the Parquet file is rejected.
func TestInvalidFieldNameIsNeverDeclared(t *testing.T) {
	profile := requireProfile(t, "in.json", `{"s":{"नाम":1}}`)
	if actual, err := profile.ColumnProfiles[0].inferJSONType(); err != nil || actual.String() != "map<string,bigint>" {
		t.Errorf("JSON type is %s, %v, expected a map", actual, err)
	}
	type row struct {
		S struct {
			Name int64 `parquet:"नाम"`
		} `parquet:"s"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{}}); err != nil {
		t.Fatal(err)
	}
	_, err := profileSource(t.Context(), newMemorySource("in.parquet", file.String()), 0)
	if !errors.Is(err, fault.ErrBadData) {
		t.Errorf("Parquet error is %v, expected bad data", err)
	}
}

func TestProfileKeepsPhysicalParquetTypes(t *testing.T) {
	for name, expected := range map[string]string{
		"pandas_us.parquet":   "took:bigint month:bigint __index_level_0__:bigint",
		"index_range.parquet": "n:bigint",
	} {
		source, err := convert.NewFileSource(filepath.Join("..", "..", "convert", "testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		profile, err := profileSource(t.Context(), source, 0)
		if err != nil {
			t.Fatal(err)
		}
		var actual []string
		for _, column := range profile.ParquetColumns {
			actual = append(actual, column.Name+":"+column.Type.String())
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s: columns are %q, expected %q", name, actual, expected)
		}
	}
}
