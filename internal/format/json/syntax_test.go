package json

import (
	stdjson "encoding/json"
	"encoding/json/jsontext"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

// newTestParser returns a parser of text, with the spare capacity that content.Window would give it.
func newTestParser(text string, atEOF bool) *parser {
	p := new(parser)
	p.setInput(append(make([]byte, 0, 2*len(text)+128), text...), atEOF)
	return p
}

func TestParseScalar(t *testing.T) {
	for text, expected := range map[string]string{
		`""`:                      "",
		`"longer than one word"`:  "longer than one word",
		`"é日本"`:                   "é日本",
		`"\"\\\/\b\f\n\r\t"`:      "\"\\/\b\f\n\r\t",
		`"a\u00e9b"`:              "aéb",
		`"\uD83D\ude00"`:          "😀",
		"\"a\tb\"":                "a\tb",
		`0`:                       "0",
		`-0.50`:                   "-0.50",
		`12345678901234567890123`: "12345678901234567890123",
		`1E+5`:                    "1E+5",
		`1.5e-7`:                  "1.5e-7",
		`true`:                    "true",
		`false`:                   "false",
		`null`:                    "",
		`NaN`:                     "NaN",
		`Infinity`:                "Infinity",
		`-Infinity`:               "-Infinity",
	} {
		p := newTestParser(text+",", true)
		span, end := p.parseScalar(0)
		actual := string(span.GetText(p.buffer))
		if actual != expected || end != len(text) || span.IsNull() != (text == "null") {
			t.Errorf("parseScalar(%s) = %q, %d (NULL: %t), expected %q, %d",
				text, actual, end, span.IsNull(), expected, len(text))
		}
	}
}

func TestSkipValueReportsSyntaxErrors(t *testing.T) {
	for text, expected := range map[string]string{
		`01`:             "expected a number",
		`1.`:             "expected a number",
		`1e+`:            "expected a number",
		`.5`:             "expected a value",
		`-`:              "expected a value",
		`nul`:            "expected a value",
		`[1,]`:           "expected a value",
		`"a`:             "expected a closing quote, and found the end of the file",
		"\"a\nb\"":       "expected a closing quote",
		`"\x41"`:         "expected an escape",
		`"\u12G4"`:       "expected an escape",
		`"\ud83dx"`:      "the other half of a surrogate pair",
		`"\ude00\ud83d"`: "the other half of a surrogate pair",
		`{a:1}`:          "expected a key in double quotes",
		`{"a" 1}`:        "expected a colon",
		`{"a":1]`:        `expected a comma or }, and found "]"`,
		`[1 2]`:          "expected a comma or ]",
	} {
		p := newTestParser(text, true)
		if end := p.skipValue(0, 0); end != errorOffset || p.needMoreInput || !strings.Contains(p.err.Error(), expected) {
			t.Errorf("skipValue(%s) = %d with error %v, expected %q", text, end, p.err, expected)
		}
	}
}

func TestSkipValueLimitsNesting(t *testing.T) {
	for depth, isValid := range map[int]bool{schema.MaxDepth: true, schema.MaxDepth + 1: false} {
		p := newTestParser(strings.Repeat("[", depth)+strings.Repeat("]", depth), true)
		if end := p.skipValue(0, 0); (end == 2*depth) != isValid {
			t.Errorf("depth %d: skipValue = %d with error %v", depth, end, p.err)
		}
	}
}

func TestEveryPrefixOfValidJSONNeedsMoreInput(t *testing.T) {
	const text = `{"key\n": [-Infinity, 12345678901234.5e+10, "\ud83d\ude00", {"b": null}], "c" : false}`
	for size := range len(text) {
		p := newTestParser(text[:size], false)
		if end := p.skipValue(0, 0); end != errorOffset || !p.needMoreInput {
			t.Errorf("skipValue(%s) = %d with error %v, expected a request for more input", text[:size], end, p.err)
		}
	}
}

// FuzzSkipValue compares the parser with the standard library, apart from the documented differences.
func FuzzSkipValue(f *testing.F) {
	for _, text := range []string{
		`{"a":[1,-2.5e3,"x\u00e9\n"],"b":{}}`, ` [true, null] `, `{"a":01}`, `"\ud83d"`, `[NaN]`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := newTestParser(text, true)
		end := p.skipValue(p.skipSpace(0), 0)
		isAccepted := end != errorOffset && p.skipSpace(end) == len(text)

		mayUseExtension := strings.ContainsAny(text, "NI\t")
		if isAccepted && !mayUseExtension && !stdjson.Valid([]byte(text)) {
			t.Errorf("accepted invalid JSON %q", text)
		}
		mayExceedDepth := strings.Count(text, "[")+strings.Count(text, "{") > schema.MaxDepth
		if !isAccepted && !mayExceedDepth && jsontext.Value(text).IsValid() {
			t.Errorf("rejected valid JSON %q: %v", text, p.err)
		}
	})
}
