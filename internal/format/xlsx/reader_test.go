package xlsx

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

const (
	null = formattest.Null

	hiddenSecondColumn = `<cols><col min="2" max="2" hidden="1"/></cols>`
	one                = `<c><v>1</v></c>`
)

// formatFormula returns a cell with formula, whose cached result is 2.
func formatFormula(formula string) string { return "<c><f>" + formula + "</f><v>2</v></c>" }

// readSheet reads the only sheet of the workbook data at several split sizes.
func readSheet(t *testing.T, data []byte, options Options) (*Sheet, *formattest.Table) {
	t.Helper()
	sheet, err := openSheet(t, data, options)
	if err != nil {
		t.Fatal(err)
	}
	return sheet, formattest.ReadAtSplitSizes(t, sheet, formattest.Options{})
}

func TestCellTypes(t *testing.T) {
	for _, test := range []struct{ name, properties, cell, expectedType, expected string }{
		{"number", "", `<c t="n"><v> 1.5 </v></c>`, "double", "1.5"},
		{"large integer", "", `<c><v>9007199254740993</v></c>`, "bigint", "9007199254740993"},
		{"true", "", `<c t="b"><v>1</v></c>`, "boolean", "true"},
		{"false", "", `<c t="b"><v>0</v></c>`, "boolean", "false"},
		{"shared string", "", `<c t="s"><v>2</v></c>`, "string", "the third"},
		{"digits as text", "", `123`, "string", "123"},
		{"escapes", "", `a&amp;_x0009_b`, "string", "a&\tb"},
		{"rich text", "", `<c><is><r><rPr/><t>a </t></r><r><t>b</t></r><rPh><t>c</t></rPh></is></c>`, "string", "a b"},
		{"formula", "", `<c t="str"><f>A1</f><v>result</v></c>`, "string", "result"},
		{"date", "", `<c s="1"><v>45688</v></c>`, "date", "2025-01-31"},
		{"date from 1904", `date1904="1"`, `<c s="1"><v>44226</v></c>`, "date", "2025-01-31"},
		{"ISO timestamp", "", `<c t="d"><v>2025-01-31T10:00:00</v></c>`, "timestamp", "2025-01-31 10:00:00"},
		{"time of day", "", `<c s="2"><v>0.75</v></c>`, "string", "18:00:00"},
		{"digit mask", "", `<c s="3"><v>7</v></c>`, "string", "00-07"},
		{"unknown style", "", `<c s="99"><v>0.5</v></c>`, "double", "0.5"},
	} {
		t.Run(test.name, func(t *testing.T) {
			data := buildWorkbook(t, test.properties, newSheet("a", formatRows("v", test.cell)))
			_, table := readSheet(t, data, Options{})
			if table.Types[0] != test.expectedType || !reflect.DeepEqual(table.Rows, [][]string{{test.expected}}) {
				t.Errorf("read %q of type %s, expected %q of type %s",
					table.Rows, table.Types[0], test.expected, test.expectedType)
			}
		})
	}
}

func TestTableLocation(t *testing.T) {
	twoRows := [][]string{{"a", "b"}, {"p", "q"}, {"r", "s"}}
	withTotal := formatRows("n", one, one, formatFormula("SUM(A2:A3)"))
	for _, test := range []struct {
		name, xml string
		options   Options
		expected  [][]string // The header comes first.
		note      string
	}{
		{"top left", formatRows("a,b", "p,q", "r,s"), Options{}, twoRows, ""},
		{"margins and empty rows", formatRows("", ",,a,b", ",,p,q", "", ",,r,s", ""), Options{}, twoRows, ""},
		{"titles", formatRows("Report", "March", "a,b", "p,q", "r,s"), Options{}, twoRows, "2 title row(s)"},
		{"skipped rows", formatRows("x,y,z", "", "a,b", "p,q", "r,s"), Options{SkipRows: 2}, twoRows, ""},
		{"footer", formatRows("a,b", "p,q", "r,s", "", "x,y,z", "x"), Options{SkipFooter: 2}, twoRows, ""},
		{"one column", formatRows("a", "p", "q"), Options{}, [][]string{{"a"}, {"p"}, {"q"}}, ""},
		{"unnamed first column", formatRows(",b", "p,q"), Options{}, [][]string{{"", "b"}, {"p", "q"}}, ""},
		{"missing cells", formatRows("a,b", "p", ",s"), Options{}, [][]string{{"a", "b"}, {"p", null}, {null, "s"}}, ""},
		{"no header", formatRows("a", "p,q"), Options{NoHeader: true}, [][]string{{"", ""}, {"a", null}, {"p", "q"}}, ""},
		{
			"cell references", formatRows("a,b", `<c r="B9" t="s"><v>3</v></c>`), Options{},
			[][]string{{"a", "b"}, {null, "last"}}, "",
		},
		{
			"hidden cells kept", hiddenSecondColumn + formatRows("a,b", "hidden:p,q", "r,s"),
			Options{Hidden: "keep"}, twoRows, "",
		},
		{
			"hidden cells dropped", hiddenSecondColumn + formatRows("a,x,b", "p,x,q", "hidden:x,x,x", "r,,s"),
			Options{Hidden: hiddenDrop}, twoRows, "",
		},
		{"total dropped", withTotal, Options{SkipFooter: 1}, [][]string{{"n"}, {"1"}, {"1"}}, ""},
		{"total kept", withTotal, Options{SkipFooter: -1}, [][]string{{"n"}, {"1"}, {"1"}, {"2"}}, ""},
		{
			"running total", formatRows("n", one, formatFormula("SUM(A2:A2)"), formatFormula("SUM(A2:A3)")), Options{},
			[][]string{{"n"}, {"1"}, {"2"}, {"2"}}, "",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			sheet, table := readSheet(t, buildWorkbook(t, "", newSheet("a", test.xml)), test.options)
			if actual := slices.Concat([][]string{table.Names}, table.Rows); !reflect.DeepEqual(actual, test.expected) {
				t.Errorf("table is %q, expected %q", actual, test.expected)
			}
			notes := strings.Join(sheet.GetLayout().Warnings, "\n")
			if !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("notes are %q, expected %q", notes, test.note)
			}
		})
	}
}

func TestInvalidSheetIsRejected(t *testing.T) {
	for _, test := range []struct{ name, xml, expected string }{
		{"hidden row", formatRows("a", "hidden:x"), "line 2: the row is hidden"},
		{"hidden column", hiddenSecondColumn + formatRows("a,b"), "line 1: column B is hidden"},
		{"uncached formula", formatRows("a,b", "x,<c><f>A2</f></c>"), "line 2: the formula in cell B2 has no saved result"},
		{"total", formatRows("n", one, formatFormula("SUM(A2:A2)")), "line 3: the table ends in a total"},
		{
			"two totals", formatRows("n", one, one, formatFormula("SUM(A2:A3)"), formatFormula("MAX(A2:A3)")),
			"--skip-footer 2",
		},
		{"invalid number", formatRows("a", "<c><v>x</v></c>"), `"x" is not a number`},
		{"invalid boolean", formatRows("a", `<c t="b"><v>2</v></c>`), `"2" is not a value of type "b"`},
		{"unknown shared string", formatRows(`<c t="s"><v>4</v></c>`), "no shared string 4"},
		{"invalid UTF-8", formatRows("\xff"), "not UTF-8"},
		{"unordered cells", formatRows(`a,b,<c r="A1"/>`), "cells are out of order"},
		{"unordered rows", `<sheetData><row r="2"/><row r="1"/></sheetData>`, "rows are out of order"},
		{"column past XFD", formatRows(`<c r="XFE1"/>`), "more columns than the limit of 16384"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := openSheet(t, buildWorkbook(t, "", newSheet("a", test.xml)), Options{})
			assertError(t, err, fault.ErrBadData, test.expected)
		})
	}
}

func TestEmptyRowsAndTotalLabelAreReported(t *testing.T) {
	data := buildWorkbook(t, "", newSheet("a", formatRows("a,b", "", "p,q", "", "", ",Total")))
	sheet, table := readSheet(t, data, Options{})
	if table.EmptyRowCount != 2 {
		t.Errorf("%d empty rows, expected the 2 between the data rows", table.EmptyRowCount)
	}
	if label, rowCount := sheet.Total(); label != "Total" || rowCount != 1 {
		t.Errorf("Total = %q, %d, expected Total, 1", label, rowCount)
	}
}

func TestRejectedRowIsFormattedAsCSV(t *testing.T) {
	data := buildWorkbook(t, "", newSheet("a", formatRows("n,b", one+",x", "", `text,a"b`)))
	sheet, err := openSheet(t, data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	table := formattest.ReadAtSplitSizes(t, sheet, formattest.Options{MaxRejects: 1, Types: map[string]string{"n": "int"}})
	if len(table.Rejects) != 1 || table.Rejects[0].Line != 4 || table.Rejects[0].Raw != `text,"a""b"` {
		t.Errorf("rejects are %+v, expected line 4 as CSV", table.Rejects)
	}
}

func TestSheetOfSeveralBlocks(t *testing.T) {
	rows := []string{"id,name"}
	var expected [][]string
	for i := range 10_000 {
		rows = append(rows, fmt.Sprintf("<c><v>%d</v></c>,name %[1]d", i))
		expected = append(expected, []string{fmt.Sprint(i), fmt.Sprint("name ", i)})
	}
	sheet, err := openSheet(t, buildWorkbook(t, "", newSheet("a", formatRows(rows...))), Options{})
	if err != nil {
		t.Fatal(err)
	}
	table := formattest.ReadAtSplitSizes(t, sheet, formattest.Options{}, 5000, blockSize+1)
	if !reflect.DeepEqual(table.Rows, expected) {
		t.Error("the rows differ from those that were written")
	}
}

// FuzzSheet checks that any XML is either bad data, or gives cells that are valid UTF-8 and inside the table.
func FuzzSheet(f *testing.F) {
	for _, rows := range []string{
		`<row><c t="s"><v>0</v></c><c t="b"><v>1</v></c></row>` +
			`<row r="4"><c s="1"><v>60.5</v></c><c r="D4" s="3"><v>7</v></c></row>`,
		`<row hidden="1"><c t="inlineStr"><is><r><t>&#65;_xD83D__xDE00_<![CDATA[>]]></t></r></is></c><!-- > --></row>`,
		`<row><c s="2"><v>-1e3</v></c></row>` +
			`<row><c><f t="shared" si="0">SUM(A$1:A1)</f></c><c t="d"><v>2025-01-31</v></c></row>`,
	} {
		xml := "<worksheet>" + hiddenSecondColumn + "<sheetData>" + rows + "</sheetData></worksheet>"
		f.Add(xml, true)
		f.Add(xml, false)
	}
	f.Fuzz(func(t *testing.T, xml string, dropHidden bool) {
		options := Options{Hidden: "keep"}
		if dropHidden {
			options = Options{Hidden: hiddenDrop, SkipFooter: -1, NoHeader: true}
		}
		sheet, err := openSheet(t, buildWorkbook(t, "", testSheet{name: "a", xml: xml}), options)
		if errors.Is(err, fault.ErrBadData) {
			return
		}
		if err != nil {
			t.Fatalf("error is %v, expected bad data", err)
		}
		endColumn := sheet.firstColumn + len(sheet.layout.Header)
		err = sheet.rows.forEachRow(t.Context(), sheet.dataStart, sheet.dataEnd, func(row *sheetRow) bool {
			for c := range row.getNonEmptyCells() {
				if !utf8.Valid(c.text) || c.column < sheet.firstColumn || c.column >= endColumn {
					t.Errorf("line %d: %q in column %d is not UTF-8, or is outside the table", row.line, c.text, c.column)
				}
			}
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
