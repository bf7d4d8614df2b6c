package convert_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func runJSONCases(t *testing.T, cases []testCase) {
	for i := range cases {
		cases[i].file = "in.json"
	}
	runTestCases(t, cases)
}

func TestJSONFraming(t *testing.T) {
	var cases []testCase
	for name, text := range map[string]string{
		"lines":               "{\"a\":1,\"b\":\"x\"}\n{\"b\":\"y\",\"a\":2}\n",
		"BOM, CRLF, blanks":   "\ufeff\r\n{\"a\": 1, \"b\": \"x\"}\r\n\r\n{ \"a\" : 2 , \"b\" : \"y\" }",
		"array":               `[{"a":1,"b":"x"},{"a":2,"b":"y"}]`,
		"pretty array":        "[\n  {\n    \"a\": 1,\n    \"b\": \"x\"\n  },\n  {\n    \"a\": 2,\n    \"b\": \"y\"\n  }\n]\n",
		"pretty objects":      "{\n  \"a\": 1,\n  \"b\": \"x\"\n}\n{\n  \"a\": 2,\n  \"b\": \"y\"\n}\n",
		"pages":               "[]\n[{\"a\":1,\"b\":\"x\"}]\n[]\n[{\"a\":2,\"b\":\"y\"}]",
		"escapes in the keys": `{"\u0061":1,"b":"x"}{"a":2,"\u0062":"y"}`,
	} {
		cases = append(cases, testCase{name: name, text: text, types: "a:bigint b:string", values: "1|2 / x|y"})
	}
	runJSONCases(t, cases)
}

func TestJSONValues(t *testing.T) {
	runJSONCases(t, []testCase{
		{
			name:   "late key",
			text:   strings.Repeat("{}\n", 3) + `{"id":1700000000000000123}`,
			types:  "id:bigint",
			values: "∅|∅|∅|1700000000000000123",
		},
		{
			name:   "exact numbers",
			text:   `{"a":123456789012345678901,"b":0.1234567890123456789,"c":1e3,"d":1.234}`,
			types:  "a:decimal(38,0) b:decimal(38,19) c:double d:double",
			values: "123456789012345678901 / 0.1234567890123456789 / 1000 / 1.234",
		},
		{name: "strings stay strings", text: `{"a":"12","b":"true","c":"NA","d":"","e":"2025-01-31"}`,
			types: "a:string b:string c:string d:string e:date", values: "12 / true / NA /  / 2025-01-31"},
		{name: "escapes", text: `{"a":"\"\\\/\n\u00e9\ud83d\ude00"}`, types: "a:string", values: "\"\\/\né😀"},
		{name: "kinds vary", text: `{"a":1.50}{"a":"x\ty"}{"a":[1, 2]}{"a":{"b":"\n"}}{"a":null}{"a":true}`,
			types: "a:string", values: "1.50|x\ty|[1, 2]|{\"b\":\"\\n\"}|∅|true"},
		{name: "keys differ in case", text: `{"a":1,"A":2,"s":{"B":3,"b":4}}`,
			types: "a:bigint a_2:bigint s:struct<b:bigint,b_2:bigint>", values: "1 / 2 / 3@0,2 / 4@0,2"},
		{name: "NULL and empty", text: `{"l":[[1,null],[],null]}{"l":[]}{"l":null}`,
			types: "l:array<array<bigint>>", values: "1@0,5|∅@2,4|∅@1,3|∅@1,2|∅@0,1|∅@0,0"},
		{name: "nothing inside", text: `{"o":{},"l":[]}`, types: "o:string l:array<string>", values: "{} / ∅@0,1"},
		{
			name:    "as text",
			text:    `{"o":{"a": 1},"n":2}`,
			options: convert.ReadOptions{AllStrings: true},
			types:   "o:string n:string",
			values:  `{"a": 1} / 2`,
		},
		{
			name:    "forced nested",
			text:    `{"o":{"A":"1","b":true},"m":{"k":1}}`,
			options: convert.ReadOptions{Types: parseTypes("o", "struct<z:date,a:int>", "m", "map<string,double>")},
			types:   "o:struct<z:date,a:int,b:boolean> m:map<string,double>",
			values:  "∅@0,1 / 1@0,2 / true@0,2 / k@0,2 / 1@0,3",
		},
		{
			name:    "dropped",
			text:    `{"a":1,"b":{"c":[1]}}`,
			options: convert.ReadOptions{Drop: []string{"b"}},
			types:   "a:bigint",
			values:  "1",
		},
	})
}

func TestBadJSON(t *testing.T) {
	runJSONCases(t, []testCase{
		{name: "truncated row", text: "{\"a\":1}\n{\"a\":", errorTexts: []string{"line 2", "truncated"}},
		{name: "truncated array", text: "[{\"a\":1},\n{\"a\":2}", errorTexts: []string{"line 2", "truncated"}},
		{name: "repeated key", text: "{\"a\":1}\n{\"a\":1,\"a\":2}", errorTexts: []string{"line 2", "twice"}},
		{name: "no object", text: "[[1,2]]", errorTexts: []string{"line 1", "an object"}},
		{name: "leading zero", text: `{"a":007}`, errorTexts: []string{"line 1", "a number"}},
		{name: "unpaired surrogate", text: `{"a":"\ud83d"}`, errorTexts: []string{"surrogate"}},
		{name: "not UTF-8", text: "{\"a\":\"\xe9\"}", errorTexts: []string{"--encoding"}},
		{
			name:       "too deep",
			text:       `{"a":` + strings.Repeat("[", 65) + strings.Repeat("]", 65) + "}",
			errorTexts: []string{"limit of 64"},
		},
		{
			name:       "wrong kind",
			text:       `{"a":[1]}`,
			options:    convert.ReadOptions{Types: parseTypes("a", "struct<b:int>")},
			errorTexts: []string{"does not fit"},
		},
		{
			name:    "rejected rows",
			text:    "{\"a\":[1]}\n{\"a\":[2,\n7\n{\"b\":1,\"a\":[3],\"a\":[]}\n{\"a\":[4]}\n",
			options: convert.ReadOptions{MaxRejects: 3, Select: []string{"a"}},
			types:   "a:array<bigint>",
			values:  "1@0,3|4@0,3",
		},
	})
}

func TestJSONKeysOutsideTheSamples(t *testing.T) {
	filler := strings.Repeat("{\"id\":1,\"m\":{\"k\":1}}\n", 20_000)
	var keys strings.Builder
	for i := range 256 {
		fmt.Fprintf(&keys, "{\"m\":{\"k%d\":%d.5}}\n", i, i)
	}
	text := filler + keys.String() + "{\"Late\":\"x\"}\n{\"Late\":\"7\"}\n" + filler
	c := conversion{readOptions: convert.ReadOptions{Types: parseTypes("late", "int"), MaxRejects: 1}}.
		mustConvert(t, newMemorySource("in.jsonl", text))
	actual := c.formatTypes()
	if actual != "id:bigint m:map<string,double> late:int" || c.Rows != 40_257 || len(c.Rejects) != 1 ||
		c.Rejects[0].Line != 20_257 {
		t.Errorf("got %s, %d rows, and the rejects %v", actual, c.Rows, c.Rejects)
	}
	leaves := c.readLeafValues(t)
	if leaves[1][20_255] != "k255@0,2" || leaves[2][20_255] != "255.5@0,3" || leaves[3][20_256] != "7" {
		t.Errorf("got %s, %s and %s", leaves[1][20_255], leaves[2][20_255], leaves[3][20_256])
	}
}

func TestNestedColumnInText(t *testing.T) {
	_, err := conversion{writeOptions: convert.WriteOptions{Encoding: convert.HiveText}}.
		convertSources(t, newMemorySource("in.json", `{"a":[1]}`))
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(fault.Hint(err), "--format parquet") {
		t.Errorf("got %v", err)
	}
}

func generateNestedType(r *rand.Rand, depth int) schema.Type {
	switch r.IntN(2 + 2*min(depth, 1)) {
	case 0:
		return schema.Type{Kind: schema.BigInt}
	case 1:
		return schema.Type{}
	case 2:
		return schema.ArrayOf(generateNestedType(r, depth-1))
	}
	return schema.StructOf(
		schema.Field{Name: "x", Type: generateNestedType(r, depth-1)},
		schema.Field{Name: "y", Type: generateNestedType(r, depth-1)},
	)
}

// generateJSONValue returns a random JSON value of valueType, and appends its entries to leaves, with the levels that
// Parquet defines. If isComplete is set, the value has no NULL and no empty list, and so determines its whole type.
func generateJSONValue(
	r *rand.Rand,
	valueType schema.Type,
	leaves [][]string,
	rep, def, listDepth int,
	isComplete bool,
) string {
	appendEntry := func(text string, def int) {
		for i := range valueType.Leaves() {
			leaves[i] = append(leaves[i], fmt.Sprintf("%s@%d,%d", text, rep, def))
		}
	}
	if !isComplete && r.IntN(5) == 0 {
		appendEntry(nullText, def)
		return "null"
	}
	switch valueType.Kind {
	case schema.BigInt:
		text := fmt.Sprint(int64(r.Uint64()) >> r.IntN(64))
		appendEntry(text, def+1)
		return text
	case schema.String:
		text := []string{"", "plain", "a\"\\\n\x00<é😀", "},{\"v\":", "12"}[r.IntN(5)]
		appendEntry(text, def+1)
		quoted, _ := json.Marshal(text)
		return string(quoted)
	case schema.Array:
		var elements []string
		for i := 0; isComplete && i == 0 || i < 3 && r.IntN(2) == 0; i++ {
			elements = append(
				elements,
				generateJSONValue(r, valueType.Fields[0].Type, leaves, rep, def+2, listDepth+1, isComplete),
			)
			rep = listDepth + 1
		}
		if elements == nil {
			appendEntry(nullText, def+1)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	}
	x := `"x":` + generateJSONValue(r, valueType.Fields[0].Type, leaves, rep, def+1, listDepth, isComplete)
	y := `"y":` + generateJSONValue(
		r,
		valueType.Fields[1].Type,
		leaves[valueType.Fields[0].Type.Leaves():],
		rep,
		def+1,
		listDepth,
		isComplete,
	)
	switch {
	case x == `"x":null`:
		return "{" + y + "}"
	case !isComplete && r.IntN(2) == 0:
		return "{" + y + "," + x + "}"
	}
	return "{" + x + "," + y + "}"
}

func TestNestedValuesRoundTrip(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		valueType := schema.StructOf(
			schema.Field{Name: "x", Type: generateNestedType(r, 4)},
			schema.Field{Name: "y", Type: generateNestedType(r, 3)},
		)
		expected := make([][]string, valueType.Leaves())
		rows := make([]string, 1+r.IntN(12))
		for i := range rows {
			rows[i] = `{"v":` + generateJSONValue(r, valueType, expected, 0, 0, 0, i == 0) + "}"
		}
		text := strings.Join(rows, "\n")
		if r.IntN(2) == 0 {
			text = "[" + strings.Join(rows, ",") + "]"
		}
		source := newMemorySource("in.json", text)
		for range 2 {
			c := conversion{resources: convert.Resources{Workers: 3, RangeSize: 1 + r.Int64N(400)}}.
				mustConvert(t, source)
			actual := c.readLeafValues(t)
			if c.formatTypes() != "v:"+valueType.String() || fmt.Sprint(actual) != fmt.Sprint(expected) {
				t.Fatalf(
					"%s of %s:\nactual   %s %q\nexpected %s %q",
					source.Name,
					text,
					c.formatTypes(),
					actual,
					valueType,
					expected,
				)
			}
			source = newMemorySource("in.parquet", string(c.files[0]))
		}
	}
}

// A row that encoding/json accepts is read, with a few stated exceptions, and the split size never changes the result.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":1,"b":[{"c":null},{"c":"\u00e9"}]}`, "{\"a\":{}}\n{\"a\":{\"b\":-1.5e3}}\n{\"a\":[]}", `[{"a":true},{"A":"2025-01-31"}]`, "{\"a\":\n",
	} {
		f.Add(seed, uint8(5))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		readOptions := convert.ReadOptions{Format: convert.FormatJSON, MaxRejects: int(size % 2)}
		wholeResult, err := conversion{readOptions: readOptions}.convertSources(t, newMemorySource("in", text))
		splitResult, splitErr := conversion{
			readOptions: readOptions,
			resources:   convert.Resources{RangeSize: int64(size) + 1, Workers: 2},
		}.
			convertSources(
				t,
				newMemorySource("in", text),
			)
		if err != nil && !errors.Is(err, fault.ErrBadData) || (err == nil) != (splitErr == nil) {
			t.Fatalf("got %v, and in ranges %v", err, splitErr)
		}
		if err == nil && (wholeResult.formatTypes() != splitResult.formatTypes() ||
			wholeResult.Rows != splitResult.Rows || wholeResult.formatValues(t) != splitResult.formatValues(t)) {
			t.Fatalf(
				"got %s %s, and in ranges %s %s",
				wholeResult.formatTypes(),
				wholeResult.formatValues(t),
				splitResult.formatTypes(),
				splitResult.formatValues(t),
			)
		}
		errorContains := func(word string) bool { return strings.Contains(fmt.Sprint(err), word) }
		if err != nil && strings.HasPrefix(text, "{") && json.Valid([]byte(text)) &&
			!errorContains("twice") && !errorContains("surrogate") && !errorContains("UTF-8") &&
			!errorContains("limit") && !errorContains("no columns") {
			t.Fatalf("valid JSON is rejected: %v", err)
		}
	})
}
