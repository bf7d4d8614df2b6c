package csv

import (
	stdcsv "encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/schema"
)

const null = formattest.Null

func openText(t *testing.T, text string, options Options) *Reader {
	t.Helper()
	reader, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(text), options)
	if err != nil {
		t.Fatalf("Open(%q): %v", text, err)
	}
	return reader
}

// readText opens text and reads all its rows. It returns the first error of either step.
func readText(t *testing.T, text string, options Options, readOptions formattest.Options) error {
	t.Helper()
	reader, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(text), options)
	if err != nil {
		return err
	}
	_, err = formattest.ReadTable(t.Context(), reader, readOptions)
	return err
}

func assertEqual[T any](t *testing.T, description string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s:\nactual   %#v\nexpected %#v", description, actual, expected)
	}
}

// assertBadData checks that err is a bad-data error on the given line, whose message and hint contain the given texts.
func assertBadData(t *testing.T, err error, line int64, message, hint string) {
	t.Helper()
	actual, ok := errors.AsType[*fault.Error](err)
	if !ok || !errors.Is(err, fault.ErrBadData) {
		t.Fatalf("error is %v, expected bad data", err)
	}
	if actual.Line != line || !strings.Contains(actual.Error(), message) || !strings.Contains(actual.Hint, hint) {
		t.Errorf("error is %q with hint %q, expected line %d, %q and %q", actual, actual.Hint, line, message, hint)
	}
}

func TestReadCells(t *testing.T) {
	backslash := Options{Escape: '\\'}
	for _, test := range []struct {
		name     string
		rows     string // They follow the header "a,b".
		options  Options
		expected [][]string
	}{
		{"unquoted", "x,y\nz,w\n", Options{}, [][]string{{"x", "y"}, {"z", "w"}}},
		{"empty cell is NULL", "x,\n,y\n", Options{}, [][]string{{"x", null}, {null, "y"}}},
		{"quoted empty cell is text", "x,\"\"\nz,w\n", Options{}, [][]string{{"x", ""}, {"z", "w"}}},
		{"quoted delimiter", "\"x,y\",z\n", Options{}, [][]string{{"x,y", "z"}}},
		{"doubled quotes", `"x""y","""z"""` + "\n", Options{}, [][]string{{`x"y`, `"z"`}}},
		{"quoted line breaks", "\"x\ny,z\n\",\"u\r\nv\"\np,q\n", Options{}, [][]string{{"x\ny,z\n", "u\r\nv"}, {"p", "q"}}},
		{"quote inside an unquoted cell", "5\" disk,y\nz,w\n", Options{}, [][]string{{`5" disk`, "y"}, {"z", "w"}}},
		{"space after a closing quote", "\"x\" ,y\n", Options{}, [][]string{{"x", "y"}}},
		{"no quoting", "\"x,y\"\n", Options{Quote: NoQuote}, [][]string{{`"x`, `y"`}}},
		{"single quotes", "'x,y',\"z\n", Options{Quote: '\''}, [][]string{{"x,y", `"z`}}},
		{"backslash without an escape option", `x\n,\N` + "\n", Options{}, [][]string{{`x\n`, `\N`}}},
		{"escaped delimiter and quote", `x\,y,"z\"w"` + "\n", backslash, [][]string{{"x,y", `z"w`}}},
		{"escaped control characters", `x\ny,z\t\\` + "\n", backslash, [][]string{{"x\ny", "z\t\\"}}},
		{"escaped NULL", `\N,x\N` + "\n", backslash, [][]string{{null, "xN"}}},
		{"other escape character", "x^n,y^,z\n", Options{Escape: '^'}, [][]string{{"xn", "y,z"}}},
		{"escape equal to the quote", `"x""y",z` + "\n", Options{Escape: '"'}, [][]string{{`x"y`, "z"}}},
		{"comments", "#c,d\nx,y\n#\"\nz,#w\n", Options{Comment: "#"}, [][]string{{"x", "y"}, {"z", "#w"}}},
		{"multi-byte characters", "é,日本\n", Options{}, [][]string{{"é", "日本"}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			reader := openText(t, "a,b\n"+test.rows, test.options)
			assertEqual(t, "rows", formattest.ReadAtSplitSizes(t, reader, formattest.Options{}).Rows, test.expected)
		})
	}
}

func TestBlankLineInOneColumnIsNull(t *testing.T) {
	table := formattest.ReadAtSplitSizes(t, openText(t, "a\nx\n\ny\n\n\n", Options{}), formattest.Options{})
	assertEqual(t, "rows", table.Rows, [][]string{{"x"}, {null}, {"y"}})
}

func TestRowsOfOnlyDelimitersAreCounted(t *testing.T) {
	table := formattest.ReadAtSplitSizes(t, openText(t, "a,b\nx,y\n,\n\n , \nz,w\n", Options{}), formattest.Options{})
	assertEqual(t, "rows", table.Rows, [][]string{{"x", "y"}, {"z", "w"}})
	assertEqual(t, "empty row count", table.EmptyRowCount, 2)
}

func TestInvalidRowIsReported(t *testing.T) {
	for _, test := range []struct {
		name, text    string
		line          int64
		message, hint string
	}{
		{"short row", "a,b\nx,y\nz\nu,v\n", 3, `the row has 1 of 2 cells: "z"`, "complete the row"},
		{"extra cell", "a,b\nx,y\nz,w,v\n", 3, "the row has 3 cells, and the table has 2 columns", "--delimiter"},
		{"unclosed quote", "a,b\nx,y\nz,\"w\n", 3, "never closed", "--quote none"},
		{"text after a quote", "a,b\nx,y\n\"z\\\"w\",v\n", 3, "text after its closing quote", `--escape '\'`},
		{"invalid UTF-8", "a,b\nx,y\nz,\xe9\n", 3, "not UTF-8 (byte 0xE9)", "--encoding"},
		{"after a multi-line cell", "a,b\n\"x\n\ny\",z\nw\nu,v\n", 5, "1 of 2 cells", "complete the row"},
		{"footer", "a,b\nx,y\nz,w\nend\n\n2 rows\n", 4, "1 of 2 cells", "--skip-footer 2"},
		{"comment", "a,b\nx,y\n# note\nz,w\n", 3, "1 of 2 cells", "--comment-prefix"},
		{"later header", "k,v\na,b,c\n1,2,3\n4,5,6\n", 2, "3 cells", "--skip-rows 1 if line 2 is the header"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, splitSize := range []int64{0, 1, 5} {
				err := readText(t, test.text, Options{}, formattest.Options{SplitSize: splitSize})
				assertBadData(t, err, test.line, test.message, test.hint)
			}
		})
	}
}

func TestRejectedRowsKeepTheirLineAndText(t *testing.T) {
	reader := openText(t, "a,b\r\n\"x\r\ny\",1\r\nshort\r\nz,2\r\np,3,extra\r\nq,text\r\nw,4\r\n", Options{})
	options := formattest.Options{MaxRejects: 10, Types: map[string]string{"b": "int"}}
	table := formattest.ReadAtSplitSizes(t, reader, options, 1024)
	assertEqual(t, "rows", table.Rows, [][]string{{"x\r\ny", "1"}, {"z", "2"}, {"w", "4"}})

	var rejects []string
	for _, reject := range table.Rejects {
		rejects = append(rejects, fmt.Sprintf("%d %s", reject.Line, reject.Raw))
	}
	assertEqual(t, "rejects", rejects, []string{"4 short", "6 p,3,extra", "7 q,text"})
}

func TestRowWiderThanTheColumnLimitIsRejected(t *testing.T) {
	text := "a,b\nx,y\nz,w" + strings.Repeat(",", 2*schema.MaxColumns) + "v,,\n"
	err := readText(t, text, Options{}, formattest.Options{})
	assertBadData(t, err, 3, "and the table has 2 columns", "")
}

func TestTotalRowIsDetected(t *testing.T) {
	for _, test := range []struct {
		name, text string
		label      string
		lineCount  int
	}{
		{"last row", "a,b\nx,1\nTotal,1\n", "Total", 1},
		{"quoted, in the second column", "a,b,c\nx,y,1\n,\"Total\",1\n\n", "Total", 1},
		{"above a row of delimiters", "a,b\nx,1\nTotal,1\n,\n", "Total", 2},
		{"not the last row", "a,b\nTotal,1\nx,1\n", "", 0},
		{"one column", "a\nx\nTotal\n", "", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			reader := openText(t, test.text, Options{})
			if _, err := formattest.ReadTable(t.Context(), reader, formattest.Options{}); err != nil {
				t.Fatal(err)
			}
			label, lineCount := reader.Total()
			assertEqual(t, "label", label, test.label)
			assertEqual(t, "line count", lineCount, test.lineCount)
		})
	}
}

// generateRows returns rowCount rows of columnCount text cells that contain delimiters, quotes and newlines.
func generateRows(random *rand.Rand, rowCount, columnCount int) [][]string {
	fragments := []string{"x", "word", "é", ",", ";", `"`, "\n", " "}
	rows := make([][]string, rowCount)
	for i := range rows {
		for range columnCount {
			cell := "x"
			for range random.IntN(5) {
				cell += fragments[random.IntN(len(fragments))]
			}
			rows[i] = append(rows[i], cell+"x")
		}
	}
	return rows
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		header := []string{"a", "b", "c", "d", "e"}[:2+random.IntN(4)]
		rowCount := 1 + random.IntN(30)
		splitSizes := []int64{3, 17, 100}
		if i == 0 {
			rowCount = 20_000 // The text takes several blocks.
			splitSizes = []int64{10_000, 100_000}
		}
		rows := generateRows(random, rowCount, len(header))

		var text strings.Builder
		writer := stdcsv.NewWriter(&text)
		writer.Comma = rune(detectableDelimiters[i%len(detectableDelimiters)])
		if err := writer.WriteAll(slices.Concat([][]string{header}, rows)); err != nil {
			t.Fatal(err)
		}

		// The SIMD scanner reads the first variant. The comment makes the second use the scalar parser.
		for _, variant := range []string{text.String(), text.String() + "#\n"} {
			reader := openText(t, variant, Options{Delimiter: byte(writer.Comma), Comment: "#"})
			table := formattest.ReadAtSplitSizes(t, reader, formattest.Options{}, splitSizes...)
			if !reflect.DeepEqual(table.Rows, rows) {
				t.Fatalf("the rows of %.500q differ from those that were written", variant)
			}
		}
	}
}

// FuzzSplitSize checks that any text is either bad data, or gives the same table at every split size.
func FuzzSplitSize(f *testing.F) {
	for _, text := range []string{
		"a,b\n\"x\n1,2\n\",y\r\n,\nz\n", "t\n\na;b\n1;\"\"\"\"\n", "a\r\rx\\\ry", "a, b\n1, \"2\"\n",
	} {
		f.Add(text, uint8(3), false)
		f.Add(text, uint8(0), true)
	}
	f.Fuzz(func(t *testing.T, text string, splitSize uint8, useEscape bool) {
		var options Options
		if useEscape {
			options.Escape = '\\'
		}
		readOptions := formattest.Options{MaxRejects: len(text)}
		err := readText(t, text, options, readOptions)
		if errors.Is(err, fault.ErrBadData) {
			return
		}
		formattest.ReadAtSplitSizes(t, openText(t, text, options), readOptions, int64(splitSize)+1)
	})
}
