package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/engine"
)

// writeRows passes columns and rows to the writer for outputFormat, and returns the results that it emits.
func writeRows(
	t *testing.T, outputFormat string, nestedIsJSON bool, columns []engine.Column, rows [][]*string,
) []Result {
	t.Helper()
	var results []Result
	con := newConsole(io.Discard, func(result Result) error {
		results = append(results, result)
		return nil
	})
	writer := newRowWriter(con, outputFormat, nestedIsJSON)
	if err := writer.Columns(columns); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if err := writer.Row(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.flushRows(); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestRowWriters(t *testing.T) {
	columns := []engine.Column{{Name: "a", Type: "DOUBLE"}, {Name: "a", Type: "array<int>"},
		{Name: "a_2", Type: "varchar"}}
	rows := [][]*string{{new("1.5"), new("[1, 2]"), new(`<"x">`)}, {new("NaN"), nil, new("")}}
	const secondObject = `{"a":"NaN","a_3":null,"a_2":""}` + "\n"
	for _, test := range []struct {
		format       string
		nestedIsJSON bool
		expected     string
	}{
		{csvFormat, true, "a,a,a_2\n" + `1.5,"[1, 2]","<""x"">"` + "\n" + `NaN,,""` + "\n"},
		{jsonFormat, true, `{"a":1.5,"a_3":[1,2],"a_2":"<\"x\">"}` + "\n" + secondObject},
		{jsonFormat, false, `{"a":1.5,"a_3":"[1, 2]","a_2":"<\"x\">"}` + "\n" + secondObject},
		{textFormat, true, "  a  a       a_2\n---  ------  -----\n1.5  [1, 2]  <\"x\">\nNaN  NULL    \n"},
	} {
		results := writeRows(t, test.format, test.nestedIsJSON, columns, rows)
		actual, err := results[0].FormatOutput()
		if err != nil || len(results) != 1 || actual != test.expected {
			t.Errorf("%s: %d results, %q and error %v, expected %q", test.format, len(results), actual, err,
				test.expected)
		}
	}
}

func TestJSONRowsAreEmittedInBatchesOfCompleteObjects(t *testing.T) {
	const rowCount, expected = 10_000, `{"v":"a\nb"}`
	rows := make([][]*string, rowCount)
	for i := range rows {
		rows[i] = []*string{new("a\nb")}
	}
	results := writeRows(t, jsonFormat, true, []engine.Column{{Name: "v", Type: "varchar"}}, rows)
	objectCount := 0
	for _, result := range results {
		objects, err := result.EncodeJSON()
		if err != nil {
			t.Fatal(err)
		}
		for _, object := range objects {
			if string(object) != expected {
				t.Fatalf("object %d is %s, expected %s", objectCount, object, expected)
			}
			objectCount++
		}
	}
	// The rows have 130,000 bytes, which is between three and four times batchSize.
	if len(results) != 4 || objectCount != rowCount {
		t.Errorf("%d objects in %d results, expected %d in 4", objectCount, len(results), rowCount)
	}
}

func TestWriteJSONStringMatchesEncoder(t *testing.T) {
	fragments := []string{"\u2028", "\u2029", "\ufffd", "é", "😀", "\xed\xa0\x80", "\xe2\x80"}
	for value := range 256 {
		fragments = append(fragments, string([]byte{byte(value)}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		var actual, expected bytes.Buffer
		writeJSONString(&actual, text.String())
		encoder := json.NewEncoder(&expected)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(text.String()); err != nil || actual.String()+"\n" != expected.String() {
			t.Fatalf("%q: wrote %s, expected %s (error %v)", text.String(), &actual, &expected, err)
		}
	}
}
