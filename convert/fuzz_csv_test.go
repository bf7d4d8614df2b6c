package convert_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/s3hive/s3hive/convert"
)

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,\"x\n\"\"y\"\n2,z\n", "Title\n\na;b\r\n1,5;2025-01-31\r\n;\r\n", "a\n1\n\n2",
		"a, b\n#c\n1, \"x\\\"\"\n2\n", "a,b\r1,\"x\ry\"\r\n2,3\n4\r", "a,b\n1,2\r3,4\n5,6,\n,\n7\n8,\"\n",
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(255))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		if len(text) > 300 {
			t.Skip()
		}
		options := convert.ReadOptions{Format: convert.FormatCSV, MaxRejects: int(flags & 1), SkipRows: int(flags >> 1 & 1)}
		if flags&4 != 0 {
			options.Escape = `\`
			options.CommentPrefix = "#"
		}
		wholeResult := formatCSVResult(t, text, options, 0)
		splitResult := formatCSVResult(t, text, options, 3+int64(flags>>4))
		if wholeResult != splitResult {
			t.Fatalf("one range gives %q\ntiny ranges give %q", wholeResult, splitResult)
		}
		compareWithEncodingCSV(t, text)
	})
}

// formatCSVResult converts text in splits of rangeSize, and returns its error, or its types, values and rejects.
func formatCSVResult(t *testing.T, text string, options convert.ReadOptions, rangeSize int64) string {
	c, err := conversion{readOptions: options, resources: convert.Resources{RangeSize: rangeSize, Workers: 2}}.
		convertSources(t, newMemorySource("in.csv", text))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(c.formatTypes(), c.formatValues(t), c.Rejects)
}

// compareWithEncodingCSV checks that text has the cells that encoding/csv reads. It prepends a header,
// so that the start of text is not mistaken for a byte order mark or a title.
func compareWithEncodingCSV(t *testing.T, text string) {
	text = "a,b\nx,y\n" + text
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	// encoding/csv drops a CR inside quotes, and keeps all-empty rows.
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\r") ||
		slices.ContainsFunc(rows, func(row []string) bool { return strings.TrimSpace(row[0]+row[1]) == "" }) {
		return
	}
	options := convert.ReadOptions{
		Format:     convert.FormatCSV,
		Delimiter:  ",",
		Header:     convert.HeaderPresent,
		AllStrings: true,
	}
	result := conversion{readOptions: options}.mustConvert(t, newMemorySource("in.csv", text))
	for i, actual := range result.readLeafValues(t) {
		matchesRow := func(cell string, row []string) bool { return cell == row[i] || cell == nullText && row[i] == "" }
		if !slices.EqualFunc(actual, rows[1:], matchesRow) {
			t.Fatalf("column %d is %q, and encoding/csv reads %q", i, actual, rows[1:])
		}
	}
}
