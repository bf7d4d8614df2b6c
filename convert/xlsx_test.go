package convert_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// rawWorkbook is a workbook of one sheet, in strict OOXML with prefixes and an absolute target.
// Its styles are 1 date, 2 timestamp, 3 time of day, 4 duration, 5 code and 6 a CJK date.
type rawWorkbook struct {
	properties, columns, rows, shared string
	padding                           uint64 // the declared size of one more part
}

func (b rawWorkbook) encodeZip(t *testing.T) string {
	t.Helper()
	const kind = "http://purl.oclc.org/ooxml/officeDocument/relationships/"
	var out bytes.Buffer
	files := zip.NewWriter(&out)
	for name, text := range map[string]string{
		"_rels/.rels": `<Relationships><Relationship Id="a" Type="` + kind + `officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="` + kind + `worksheet" Target="/xl/one.xml"/>` +
			`<Relationship Id="b" Type="` + kind + `styles" Target="styles.xml"/>` +
			`<Relationship Id="c" Type="` + kind + `sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/workbook.xml": `<x:workbook>` + b.properties + `<x:sheets><x:sheet name="One" sheetId="1" r:id="a"/></x:sheets></x:workbook>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>` +
			`<xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="164"/><xf numFmtId="31"/></cellXfs></styleSheet>`,
		"xl/strings.xml": `<sst>` + b.shared + `</sst>`,
		"xl/one.xml":     `<?xml version="1.0"?><x:worksheet>` + b.columns + `<x:sheetData>` + b.rows + `</x:sheetData></x:worksheet>`,
	} {
		file, err := files.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(file, text); err != nil {
			t.Fatal(err)
		}
	}
	_, err := files.CreateRaw(&zip.FileHeader{Name: "padding", UncompressedSize64: b.padding})
	if err = errors.Join(err, files.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// formatSheetRows returns the XML of rows whose cells are separated by |.
// A cell is XML, a number with an optional @style, or text.
func formatSheetRows(rows ...string) string {
	var out strings.Builder
	for _, row := range rows {
		row, hidden := strings.CutPrefix(row, "hidden:")
		fmt.Fprintf(&out, `<x:row hidden="%t">`, hidden)
		for cell := range strings.SplitSeq(row, "|") {
			switch number, style, _ := strings.Cut(cell, "@"); {
			case cell == "":
				out.WriteString("<c/>")
			case cell[0] == '<':
				out.WriteString(cell)
			case strings.ContainsAny(cell[:1], "-0123456789"):
				fmt.Fprintf(&out, `<x:c s="0%s"><x:v>%s</x:v></x:c>`, style, number)
			default:
				fmt.Fprintf(&out, `<c t="inlineStr"><is><t>%s</t></is></c>`, cell)
			}
		}
		out.WriteString("</x:row>")
	}
	return out.String()
}

func buildWorkbook(t *testing.T, rows ...string) string {
	return rawWorkbook{rows: formatSheetRows(rows...)}.encodeZip(t)
}

func runWorkbookCases(t *testing.T, cases []testCase) {
	for i := range cases {
		cases[i].file = "in.xlsx"
	}
	runTestCases(t, cases)
}

func TestXLSXCells(t *testing.T) {
	runWorkbookCases(t, []testCase{
		{
			name: "numbers",
			text: buildWorkbook(
				t,
				"a|b",
				"0.10000000000000001|1.2345678901E10",
				"1.0E-3|-0",
				"1E+300|9007199254740993",
				"1.234|7.0",
			),
			types:  "a:double b:bigint",
			values: "0.1|0.001|1e+300|1.234 / 12345678901|0|9007199254740993|7",
		},
		{
			name:   "codes",
			text:   buildWorkbook(t, "a", "42@5", "123456@5", "0@5"),
			types:  "a:string",
			values: "00042|123456|00000",
		},
		{
			name:   "dates",
			text:   buildWorkbook(t, "a|b", "1@1|45688.520834756942@2", "59@1|45688@2", "61@6|45688.99999999999@1"),
			types:  "a:date b:timestamp",
			values: "1900-01-01|1900-02-28|1900-03-01 / 2025-01-31 12:30:00.123|2025-01-31 00:00:00|2025-02-01 00:00:00",
		},
		{name: "nonexistent leap day", text: buildWorkbook(t, "a", "60@1"), types: "a:string", values: "1900-02-29"},
		{
			name: "1904",
			text: rawWorkbook{
				properties: `<workbookPr date1904="1"/>`,
				rows:       formatSheetRows("a", "0@1", "44226@1"),
			}.encodeZip(
				t,
			),
			types:  "a:date",
			values: "1904-01-01|2025-01-31",
		},
		{
			name:   "times",
			text:   buildWorkbook(t, "a|b", "0.52083333333333337@3|1.5@4"),
			types:  "a:string b:string",
			values: "12:30:00 / 36:00:00",
		},
		{
			name: "ISO",
			text: buildWorkbook(
				t,
				"a|b",
				`<c t="d" s="1"><v>2025-01-31T00:00:00</v></c>|<c t="d"><v>2025-01-31T12:30:00.1229999Z</v></c>`,
			),
			types:  "a:date b:timestamp",
			values: "2025-01-31 / 2025-01-31 12:30:00.123",
		},
		{name: "text", text: rawWorkbook{
			shared: `<si><r><t>a </t></r><r><rPr><b/></rPr><t>&lt;b&#x3E;</t></r><rPh><t>no</t></rPh></si><si><t>_x0009__x005F_x0041_</t></si>`,
			rows: formatSheetRows(
				"a",
				`<c t="s"><v>0</v></c>`,
				`<c t="s"><v>1</v></c>`,
				`<c t="str"><f>B1</f><v>0042</v></c>`,
			),
		}.encodeZip(t), types: "a:string", values: "a <b>|\t_x0041_|0042"},
		{
			name:   "errors",
			text:   buildWorkbook(t, "a", "1", `<c t="e"><v>#N/A</v></c>`),
			types:  "a:bigint",
			values: "1|" + nullText,
		},
		{
			name:       "no saved result",
			text:       buildWorkbook(t, "a|b", "1|<c><f>A2*2</f><v/></c>"),
			errorTexts: []string{"line 2", "B2", "save"},
		},
	})
}

func TestXLSXTable(t *testing.T) {
	total := buildWorkbook(t, "a", "1", "2", "<c><f>SUM(A2:A3)</f><v>3</v></c>")
	hidden := rawWorkbook{
		columns: `<cols><col min="2" max="2" hidden="1"/></cols>`,
		rows:    formatSheetRows("a|b|c", "1|2|3", "hidden:4|5|6"),
	}.
		encodeZip(
			t,
		)
	runWorkbookCases(t, []testCase{
		{
			name:     "titles and gaps",
			text:     buildWorkbook(t, "Report", "", "|a|b", "|1|2", "", "|3||4", ""),
			types:    "a:bigint b:bigint col_3:bigint",
			values:   "1|3 / 2|∅ / ∅|4",
			warnings: []string{"line 3", "Report", "line 5"},
		},
		{name: "unnamed index", text: buildWorkbook(t, "|a", "0|x"), types: "col_1:bigint a:string", values: "0 / x"},
		{
			name:    "skips",
			text:    buildWorkbook(t, "x|y", "", "1|2", "end", ""),
			types:   "col_1:bigint col_2:bigint",
			values:  "1 / 2",
			options: convert.ReadOptions{SkipRows: 2, SkipFooter: new(1), Header: convert.HeaderAbsent},
		},
		{name: "empty", text: buildWorkbook(t, "|"), errorTexts: []string{"empty"}},
		{name: "total", text: total, errorTexts: []string{"line 4", "--skip-footer 1"}},
		{
			name:     "typed total",
			text:     buildWorkbook(t, "a|b", "x|1", "Total|1"),
			types:    "a:string b:bigint",
			values:   "x|Total / 1|1",
			warnings: []string{"--skip-footer 1"},
		},
		{
			name:     "numbers as text",
			text:     buildWorkbook(t, "a", `<c t="str"><v>12.5</v></c>`),
			types:    "a:string",
			values:   "12.5",
			warnings: []string{"line 2", "--type a=double"},
		},
		{
			name:    "total dropped",
			text:    total,
			options: convert.ReadOptions{SkipFooter: new(1)},
			types:   "a:bigint",
			values:  "1|2",
		},
		{
			name:    "total kept",
			text:    total,
			options: convert.ReadOptions{SkipFooter: new(0)},
			types:   "a:bigint",
			values:  "1|2|3",
		},
		{
			name:       "total of a table",
			text:       buildWorkbook(t, "a", "1", "<c><f>SUBTOTAL(109,T[a])</f><v>1</v></c>"),
			errorTexts: []string{"--skip-footer 1"},
		},
		{
			name:       "shared total",
			errorTexts: []string{"line 3", "--skip-footer 1"},
			options:    convert.ReadOptions{Hidden: "drop"},
			text: rawWorkbook{
				columns: `<cols><col min="1" max="1" hidden="1"/></cols>`,
				rows: formatSheetRows(
					"a|b",
					"1|2",
					`<c><f t="shared" si="0">SUM(A2:A2)</f><v>1</v></c>|<c><f t="shared" si="0"/><v>2</v></c>`,
				),
			}.encodeZip(t),
		},
		{
			name:   "running total",
			types:  "a:bigint",
			values: "1|1|2",
			text: buildWorkbook(
				t,
				"a",
				"1",
				`<c><f t="shared" si="0">SUM(A$2:A2)</f><v>1</v></c>`,
				`<c><f t="shared" si="0"/><v>2</v></c>`,
			),
		},
		{name: "hidden column", text: hidden, errorTexts: []string{"column B", "--hidden"}},
		{name: "hidden row", text: buildWorkbook(t, "a", "hidden:1"), errorTexts: []string{"line 2", "--hidden"}},
		{
			name:    "hidden kept",
			text:    hidden,
			options: convert.ReadOptions{Hidden: "keep"},
			types:   "a:bigint b:bigint c:bigint",
			values:  "1|4 / 2|5 / 3|6",
		},
		{
			name:    "hidden dropped",
			text:    hidden,
			options: convert.ReadOptions{Hidden: "drop"},
			types:   "a:bigint c:bigint",
			values:  "1 / 3",
		},
		{
			name:       "line of a type mismatch",
			text:       buildWorkbook(t, "a", "1", "", "x"),
			options:    convert.ReadOptions{Types: parseTypes("a", "bigint")},
			errorTexts: []string{"line 4"},
		},
	})
}

func TestXLSXLimits(t *testing.T) {
	complete := buildWorkbook(t, "a", "1")
	runWorkbookCases(t, []testCase{
		{name: "truncated", text: complete[:len(complete)/2], errorTexts: []string{"corrupt"}},
		{name: "unclosed", text: rawWorkbook{rows: "<row><c><v>1"}.encodeZip(t), errorTexts: []string{"corrupt"}},
		{
			name:       "no such string",
			text:       buildWorkbook(t, "a", `<c t="s"><v>9</v></c>`),
			errorTexts: []string{"line 2", "corrupt"},
		},
		{name: "decompressed size", text: rawWorkbook{padding: 5 << 30}.encodeZip(t), errorTexts: []string{"4 GB"}},
		{name: "columns", text: buildWorkbook(t, `<c r="XFE1"><v>1</v></c>`), errorTexts: []string{"16384"}},
		{name: "long row", errorTexts: []string{"line 2", "32 MB"}, text: rawWorkbook{
			shared: "<si><t>" + strings.Repeat("x", 1<<20) + "</t></si>",
			rows:   formatSheetRows("a", strings.Repeat(`<c t="s"><v>0</v></c>`, 33)),
		}.encodeZip(t)},
	})
}

func TestXLSXSheets(t *testing.T) {
	book := excelize.NewFile()
	var out bytes.Buffer
	_, first := book.NewSheet("Staff")
	_, second := book.NewSheet("Notes")
	err := errors.Join(
		first,
		second,
		book.SetSheetRow("Staff", "A1", &[]string{"id", "at", "ok"}),
		book.SetCellStr("Staff", "A2", "0042"),
		book.SetCellValue(
			"Staff",
			"B2",
			time.Date(2025, 1, 31, 12, 30, 0, 0, time.UTC),
		),
		book.SetCellBool("Staff", "C2", true),
		book.SetCellStr("Notes", "A1", "note"),
		book.Write(&out),
	)
	several := out.String()
	out.Reset()
	if err = errors.Join(err, book.SetSheetVisible("Notes", false), book.Write(&out), book.Close()); err != nil {
		t.Fatal(err)
	}
	const types, values = "id:string at:timestamp ok:boolean", "0042 / 2025-01-31 12:30:00 / true"
	runWorkbookCases(t, []testCase{
		{name: "several", text: several, errorTexts: []string{`"Staff", "Notes"`, "--sheet"}},
		{name: "by name", text: several, options: convert.ReadOptions{Sheet: "STAFF"}, types: types, values: values},
		{name: "by number", text: several, options: convert.ReadOptions{Sheet: "2"}, types: types, values: values},
		{name: "one filled and visible", text: out.String(), types: types, values: values},
	})
	_, err = conversion{readOptions: convert.ReadOptions{Sheet: "4"}}.
		convertSources(t, newMemorySource("in.xlsx", several))
	if !errors.Is(err, fault.ErrUsage) {
		t.Fatalf("got error %v, expected a usage error", err)
	}
	assertContains(t, err.Error(), "Sheet1", "Staff", "Notes")
}

func TestXLSXManyBlocks(t *testing.T) {
	rows := []string{"a"}
	var expected []string
	for i := range 40000 {
		expected = append(expected, fmt.Sprint(i))
	}
	text := buildWorkbook(t, append(rows, expected...)...)
	c := conversion{resources: convert.Resources{RangeSize: 500 << 10, Workers: 2}}.
		mustConvert(t, newMemorySource("in.xlsx", text))
	if c.formatValues(t) != strings.Join(expected, "|") {
		t.Fatal("the values differ")
	}
}
