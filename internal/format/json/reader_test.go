package json

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

const null = formattest.Null

func openText(t *testing.T, text string) *Reader {
	t.Helper()
	reader, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(text))
	if err != nil {
		t.Fatalf("Open(%q): %v", text, err)
	}
	return reader
}

// assertField checks one field of a formattest.Table.
func assertField[T any](t *testing.T, fieldName string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("Table.%s = %.300q, expected %.300q", fieldName, any(actual), any(expected))
	}
}

func TestEveryRowLayoutGivesTheSameTable(t *testing.T) {
	const first, second, third = `{"a":1,"b":"x"}`, `{"a":2,"b":"y"}`, `{"b":"z","a":3}`
	for name, text := range map[string]string{
		"JSON Lines":           first + "\n" + second + "\n" + third + "\n",
		"CRLF and blank lines": "\r\n" + first + "\r\n\r\n" + second + "\r\n" + third,
		"byte order mark":      "\ufeff" + first + "\n" + second + "\n" + third,
		"concatenated":         first + second + " " + third,
		"separated by commas":  first + ",\n" + second + ",\n" + third + ",\n",
		"pretty-printed":       "{\n \"a\" : 1,\n \"b\" : \"x\"\n}\n{\n \"a\": 2,\n \"b\": \"y\"\n}\n" + third,
		"array":                "[" + first + "," + second + "," + third + "]",
		"indented array":       "[\n  " + first + ",\n  " + second + ",\n  " + third + "\n]\n",
		"several arrays":       "[]\n[" + first + "]\n[][" + second + "," + third + "]\n[]",
	} {
		t.Run(name, func(t *testing.T) {
			table := formattest.ReadAtSplitSizes(t, openText(t, text), formattest.Options{})
			assertField(t, "Names", table.Names, []string{"a", "b"})
			assertField(t, "Rows", table.Rows, [][]string{{"1", "x"}, {"2", "y"}, {"3", "z"}})
		})
	}
}

func TestValuesOfOneKey(t *testing.T) {
	for _, test := range []struct {
		name         string
		values       []string // Each is the value of the key "v" in one row.
		forcedType   string
		expectedType string
		expected     []string
	}{
		{"booleans", []string{`true`, `null`, `false`}, "", "boolean", []string{"true", null, "false"}},
		{"exact integers", []string{`9007199254740993`, `-1`}, "", "bigint", []string{"9007199254740993", "-1"}},
		{"Python's floats", []string{`1.5`, `NaN`, `-Infinity`}, "", "double", []string{"1.5", "NaN", "-Infinity"}},
		{"numeric strings", []string{`"1"`, `""`}, "", "string", []string{"1", ""}},
		{"dates", []string{`"2025-01-31"`}, "", "date", []string{"2025-01-31"}},
		{"escapes", []string{`"a\nb"`, `"\u00e9"`}, "", "string", []string{"a\nb", "é"}},
		{
			"struct", []string{`{"x":"p"}`, `null`, `{"y":true}`, `{}`}, "", "struct<x:string,y:boolean>",
			[]string{"{x:p,y:<NULL>}", null, "{x:<NULL>,y:true}", "{x:<NULL>,y:<NULL>}"},
		},
		{"array", []string{`["p",null]`, `[]`, `null`}, "", "array<string>", []string{"[p,<NULL>]", "[]", null}},
		{
			"nested arrays", []string{`[["p","q"],[],null]`, `[["r"]]`}, "", "array<array<string>>",
			[]string{"[[p,q],[],<NULL>]", "[[r]]"},
		},
		{
			"array of structs", []string{`[{"x":["p","q"]},{},null]`}, "", "array<struct<x:array<string>>>",
			[]string{"[{x:[p,q]},{x:<NULL>},<NULL>]"},
		},
		{"mixed kinds", []string{`"p"`, `1.50`, `{"x": [1]}`}, "", "string", []string{"p", "1.50", `{"x": [1]}`}},
		{"object without keys", []string{`{}`, `{ }`}, "", "string", []string{"{}", "{ }"}},
		{"forced string", []string{`[1, 2]`}, "string", "string", []string{"[1, 2]"}},
		{
			"forced map", []string{`{"x":1,"y":null}`, `{}`, `null`}, "map<string,int>", "map<string,int>",
			[]string{"{x:1,y:<NULL>}", "{}", null},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			var text string
			var expectedRows [][]string
			for i, value := range test.values {
				text += `{"v":` + value + "}\n"
				expectedRows = append(expectedRows, []string{test.expected[i]})
			}
			var options formattest.Options
			if test.forcedType != "" {
				options.Types = map[string]string{"v": test.forcedType}
			}
			table := formattest.ReadAtSplitSizes(t, openText(t, text), options)
			assertField(t, "Types", table.Types, []string{test.expectedType})
			assertField(t, "Rows", table.Rows, expectedRows)
		})
	}
}

func TestKeysAreMatchedExactly(t *testing.T) {
	// The long keys differ only after keyPrefixSize bytes, and each is predicted where the other occurs.
	const text = `{"a_key_with_a_long_name_1":"p","a":"q"}
{"a_key_with_a_long_name_2":"r","A":"s"}
{"a_key_with_a_long_name_1":"t","\u0061":"u","q\"":"v"}
{"q\"":"w"}
{}`
	table := formattest.ReadAtSplitSizes(t, openText(t, text), formattest.Options{})
	assertField(t, "Names", table.Names, []string{"a_key_with_a_long_name_1", "a", "a_key_with_a_long_name_2", "A", `q"`})
	assertField(t, "Rows", table.Rows, [][]string{
		{"p", "q", null, null, null},
		{null, null, "r", "s", null},
		{"t", "u", null, null, "v"},
		{null, null, null, null, "w"},
		{null, null, null, null, null},
	})
}

func TestObjectWithMoreThan256KeysIsMap(t *testing.T) {
	for keyCount, expectedPrefix := range map[int]string{256: "struct<", 257: "map<string,boolean>"} {
		var text strings.Builder
		for i := range keyCount {
			fmt.Fprintf(&text, "{\"v\":{\"k%d\":true}}\n", i)
		}
		table := formattest.ReadAtSplitSizes(t, openText(t, text.String()), formattest.Options{}, 1000)
		if !strings.HasPrefix(table.Types[0], expectedPrefix) {
			t.Errorf("%d keys: type is %.40s, expected %s", keyCount, table.Types[0], expectedPrefix)
		}
	}
}

func TestFileWithoutRowsIsEmpty(t *testing.T) {
	for _, text := range []string{"", " \n", "\ufeff", "[]", "[ ]\n[]\n"} {
		_, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(text))
		if !errors.Is(err, format.ErrEmpty) {
			t.Errorf("Open(%q): error is %v, expected format.ErrEmpty", text, err)
		}
	}
}

func TestInvalidRowIsReported(t *testing.T) {
	const row = `{"a":1}`
	for _, test := range []struct {
		name, text    string
		line          int64
		message       string
		offersRejects bool
	}{
		{"syntax error", row + "\n\n{\"a\":}\n" + row, 3, "expected a value", true},
		{"truncated row", row + "\n{\"a\":1", 2, "the end of the file, which may be truncated", true},
		{"not an object", row + "\n[1]\n", 2, "expected an object", true},
		{"duplicate key", row + "\n" + `{"a":1,"a":2}`, 2, `the key "a" is twice`, true},
		{"duplicate nested key", `{"a":[{"b":1,"b":2}]}`, 1, `the key "b" is twice`, true},
		{"invalid UTF-8", row + "\n{\"a\":\"\xff\"}", 2, "not UTF-8 (byte 0xFF)", true},
		{"too deep", `{"a":` + strings.Repeat("[", 65) + strings.Repeat("]", 65) + "}", 1, "limit of 64", true},
		{"scalar in an array", "[" + row + ",\n1," + row + "]", 2, "expected an object", true},
		{"syntax error in an array", "[" + row + ",\n{\"a\"}]", 2, "expected a colon", false},
		{"missing comma in an array", "[" + row + row + "]", 1, "expected a comma or ]", false},
		{"unclosed array", "[" + row, 1, "expected a comma or ]", false},
		{"text after an array", "[" + row + "] x", 1, "expected the end of the file", false},
		{"array of arrays", "[[1],[2]]", 1, "expected an object", false},
		{"delimited text", "a,b\n1,2\n", 1, "expected an object", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, splitSize := range []int64{0, 1, 9} {
				options := formattest.Options{SplitSize: splitSize}
				_, err := formattest.ReadTable(t.Context(), openText(t, test.text), options)
				prefix := fmt.Sprintf("%s: line %d: ", formattest.SourceName, test.line)
				if !errors.Is(err, fault.ErrBadData) || !strings.HasPrefix(err.Error(), prefix) ||
					!strings.Contains(err.Error(), test.message) {
					t.Fatalf("split size %d: error is %v, expected %q and %q", splitSize, err, prefix, test.message)
				}
				if hint := fault.Hint(err); strings.Contains(hint, "--rejects") != test.offersRejects {
					t.Errorf("split size %d: hint is %q, expected --rejects: %t", splitSize, hint, test.offersRejects)
				}
			}
		})
	}
}

func TestRejectedRowLeavesNoCellsOrColumns(t *testing.T) {
	const first, last = `{"a":["p"],"b":"q"}`, `{"a":["r","s"]}`
	const malformed = `{"a":["x","y"],"b":"z","unknown":1,}`
	const multiLine = "{\n \"a\": [\"x\"],\n \"b\"\n}"
	for _, test := range []struct {
		name, text string
		line       int64
		raw        string
	}{
		{"JSON Lines", first + "\n" + malformed + "\n" + last, 2, malformed},
		{"last line", first + "\n" + last + "\n" + malformed, 3, malformed},
		{"pretty-printed", "{\n" + first[1:] + "\n" + multiLine + "\n" + last, 3, multiLine},
		{"array", "[" + first + ",\n[1, 2],\n" + last + "]", 2, "[1, 2]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			table := formattest.ReadAtSplitSizes(t, openText(t, test.text), formattest.Options{MaxRejects: 1})
			assertField(t, "Rows", table.Rows, [][]string{{"[p]", "q"}, {"[r,s]", null}})
			if len(table.Rejects) != 1 || table.Rejects[0].Line != test.line || table.Rejects[0].Raw != test.raw {
				t.Errorf("rejects are %+v, expected line %d with %q", table.Rejects, test.line, test.raw)
			}
		})
	}
}

func TestMalformedRowInArrayCannotBeRejected(t *testing.T) {
	reader := openText(t, `[{"a":1},{"a":},{"a":3}]`)
	_, err := formattest.ReadTable(t.Context(), reader, formattest.Options{MaxRejects: 10})
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(fault.Hint(err), "cannot be found") {
		t.Errorf("error is %v with hint %q, expected that later rows cannot be found", err, fault.Hint(err))
	}
}

func TestReadsWhatEncodingJSONWrites(t *testing.T) {
	type item struct {
		Name string `json:"name"`
	}
	type record struct {
		Name  string `json:"name"`
		Items []item `json:"items"` // In an array of records, the items match the pattern of a row boundary.
	}
	random := rand.New(rand.NewPCG(1, 2))
	fragments := []string{"word", "é", "😀", `"`, `\`, "\n{", "<", "\x01", `},{"name":`}
	generateText := func() string {
		return "x" + fragments[random.IntN(len(fragments))] + fragments[random.IntN(len(fragments))]
	}

	records := make([]record, 4000) // The text takes several blocks.
	expected := make([][]string, len(records))
	for i := range records {
		records[i] = record{Name: generateText(), Items: make([]item, random.IntN(4))}
		var items []string
		for j := range records[i].Items {
			records[i].Items[j].Name = generateText()
			items = append(items, "{name:"+records[i].Items[j].Name+"}")
		}
		expected[i] = []string{records[i].Name, "[" + strings.Join(items, ",") + "]"}
	}

	for _, indent := range []string{"", "  "} {
		var text strings.Builder
		encoder := stdjson.NewEncoder(&text)
		encoder.SetIndent("", indent)
		if err := encoder.Encode(records); err != nil {
			t.Fatal(err)
		}
		table := formattest.ReadAtSplitSizes(t, openText(t, text.String()), formattest.Options{}, 997, 100_000)
		if !reflect.DeepEqual(table.Rows, expected) {
			t.Errorf("indent %q: the rows differ from those that were written", indent)
		}
	}
}
