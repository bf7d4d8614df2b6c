package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

// testSheet is a sheet of a workbook that buildWorkbook creates.
type testSheet struct {
	name  string
	state string // It is "hidden" for a hidden sheet.
	xml   string
}

// buildWorkbook returns an .xlsx file with the given sheets and the given attributes of <workbookPr>. Its styles 1, 2
// and 3 are a date, a time of day and the mask 00-00, and its shared strings are "first", "", "the third" and "last".
func buildWorkbook(t *testing.T, properties string, sheets ...testSheet) []byte {
	t.Helper()
	parts := map[string]string{
		"_rels/.rels": `<R><R Type="officeDocument" Target="workbook"/></R>`,
		"styles": `<s><numFmts><numFmt numFmtId="164" formatCode="00-00"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/></cellXfs></s>`,
		"strings": `<sst><si><t>first</t></si><si/><si><t>the third</t></si><si><t>last</t></si></sst>`,
	}
	links := `<R Id="f" Type="styles" Target="styles"/><R Id="s" Type="sharedStrings" Target="/Strings"/>`
	var sheetList string
	for i, sheet := range sheets {
		links += fmt.Sprintf(`<R Id="%d" Type="worksheet" Target="sheet%[1]d"/>`, i)
		sheetList += fmt.Sprintf(`<sheet name=%q state=%q r:id="%d"/>`, sheet.name, sheet.state, i)
		parts[fmt.Sprint("sheet", i)] = sheet.xml
	}
	parts["_rels/workbook.rels"] = "<R>" + links + "</R>"
	parts["workbook"] = "<workbook><workbookPr " + properties + "/><sheets>" + sheetList + "</sheets></workbook>"

	var output bytes.Buffer
	zipWriter := zip.NewWriter(&output)
	for name, text := range parts {
		part, err := zipWriter.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(part, text); err != nil {
			t.Fatal(err)
		}
	}
	if err := zipWriter.Close(); err != nil {
		t.Fatal(err)
	}
	return output.Bytes()
}

// formatRows returns the <sheetData> element of rows. Each row is a comma-separated list of cells: nothing for an empty
// cell, the XML of a <c> element, or inline text. The prefix "hidden:" hides a row.
func formatRows(rows ...string) string {
	var xml strings.Builder
	for _, row := range rows {
		cells, isHidden := strings.CutPrefix(row, "hidden:")
		fmt.Fprintf(&xml, `<row hidden="%t">`, isHidden)
		for cell := range strings.SplitSeq(cells, ",") {
			switch {
			case cell == "":
				xml.WriteString("<c/>")
			case strings.HasPrefix(cell, "<c"):
				xml.WriteString(cell)
			default:
				xml.WriteString(`<c t="inlineStr"><is><t>` + cell + "</t></is></c>")
			}
		}
		xml.WriteString("</row>")
	}
	return "<sheetData>" + xml.String() + "</sheetData>"
}

// newSheet returns a visible sheet whose <worksheet> element has the given children.
func newSheet(name, children string) testSheet {
	return testSheet{name: name, xml: "<worksheet>" + children + "</worksheet>"}
}

func openSheet(t *testing.T, data []byte, options Options) (*Sheet, error) {
	t.Helper()
	return Open(t.Context(), formattest.SourceName, formattest.NewContent(data), t.TempDir(), options)
}

// assertError checks that err is of the given kind, and that its message followed by its hint contains expected.
func assertError(t *testing.T, err, kind error, expected string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error()+"; "+fault.Hint(err), expected) {
		t.Errorf("error is %v with hint %q, expected %v with %q", err, fault.Hint(err), kind, expected)
	}
}

func TestSheetSelection(t *testing.T) {
	rows := formatRows("a", "x")
	empty := newSheet("Empty", formatRows("", ","))
	sales := newSheet("Sales", rows)
	numbered := newSheet("1", rows)
	hidden := newSheet("Archive", rows)
	hidden.state = "hidden"

	for _, test := range []struct {
		name      string
		sheets    []testSheet
		selector  string
		errorKind error
		expected  string // It is the name of the sheet, or a part of the error.
	}{
		{"only visible sheet with data", []testSheet{empty, hidden, sales}, "", nil, "Sales"},
		{"name in another case", []testSheet{numbered, sales}, "SALES", nil, "Sales"},
		{"number", []testSheet{sales, hidden}, "2", nil, "Archive"},
		{"name before number", []testSheet{sales, numbered}, "1", nil, "1"},
		{"several sheets", []testSheet{sales, empty, numbered}, "", fault.ErrBadData, `2 sheets with data: "Sales", "1"`},
		{"only hidden data", []testSheet{empty, hidden}, "", fault.ErrBadData, `only hidden sheets have data: "Archive"`},
		{"no data", []testSheet{empty}, "", fault.ErrBadData, "empty"},
		{"selected sheet is empty", []testSheet{empty, sales}, "Empty", fault.ErrBadData, "empty"},
		{"no sheets", nil, "", fault.ErrBadData, "it has no sheets"},
		{"unknown sheet", []testSheet{sales}, "2", fault.ErrUsage, `no sheet "2"; the sheets are "Sales"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			sheet, err := openSheet(t, buildWorkbook(t, "", test.sheets...), Options{Sheet: test.selector})
			if test.errorKind != nil {
				assertError(t, err, test.errorKind, test.expected)
			} else if err != nil || sheet.Name != test.expected {
				t.Errorf("Open = %+v, %v, expected the sheet %q", sheet, err, test.expected)
			}
		})
	}
}

func TestListSheets(t *testing.T) {
	source := formattest.NewContent(buildWorkbook(t, "", newSheet("A", ""), newSheet("B", formatRows("x"))))
	all, selected, err := ListSheets(t.Context(), "in.xlsx", source, t.TempDir(), []string{"", "a"})
	if err != nil || !slices.Equal(all, []string{"A", "B"}) || !slices.Equal(selected, []string{"B", "A"}) {
		t.Errorf("ListSheets = %q, %q, %v, expected [A B], [B A]", all, selected, err)
	}
	_, _, err = ListSheets(t.Context(), "in.xlsx", source, t.TempDir(), []string{"b", "2"})
	assertError(t, err, fault.ErrUsage, `the sheet "B" twice`)
}

func TestCorruptFileIsBadData(t *testing.T) {
	workbook := buildWorkbook(t, "", newSheet("a", formatRows("name", "value")))
	for name, data := range map[string][]byte{
		"not a zip file":    []byte("a,b\n1,2\n"),
		"truncated":         workbook[:len(workbook)/2],
		"checksum mismatch": bytes.Replace(workbook, []byte("value"), []byte("other"), 1),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := openSheet(t, data, Options{})
			assertError(t, err, fault.ErrBadData, "the workbook is corrupt")
		})
	}
}

func TestFailedOpenLeavesNoTemporaryFile(t *testing.T) {
	for _, children := range []string{formatRows("a", "hidden:x"), formatRows("a", "<c><v>x</v></c>")} {
		tempDir := t.TempDir()
		source := formattest.NewContent(buildWorkbook(t, "", newSheet("a", children)))
		_, openErr := Open(t.Context(), "in.xlsx", source, tempDir, Options{})
		if files, err := os.ReadDir(tempDir); openErr == nil || err != nil || len(files) > 0 {
			t.Errorf("Open returned %v and left %v (%v), expected an error and no file", openErr, files, err)
		}
	}
}

// failingData is content.ReaderAtCloser whose reads fail with io.ErrClosedPipe.
type failingData struct{}

func (failingData) ReadAt([]byte, int64) (int, error) { return 0, io.ErrClosedPipe }
func (failingData) Close() error                      { return nil }

func TestSourceErrorIsNotBadData(t *testing.T) {
	source := content.Fixed{
		Length: 100,
		Opener: func(context.Context) (content.ReaderAtCloser, error) { return failingData{}, nil },
	}
	_, err := Open(t.Context(), "in.xlsx", source, t.TempDir(), Options{})
	if !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, fault.ErrBadData) {
		t.Fatalf("error is %v, expected the source's error", err)
	}
}

func TestSharedStringsSpillToFile(t *testing.T) {
	data := buildWorkbook(t, "")
	a, err := openArchive(t.Context(), "in.xlsx", bytes.NewReader(data), int64(len(data)), true)
	if err != nil {
		t.Fatal(err)
	}
	for memoryLimit := 0; memoryLimit < 100; memoryLimit += 4 {
		table := newSharedStrings(t.TempDir(), memoryLimit)
		if err := table.readPart(a, "strings"); err != nil {
			t.Fatal(err)
		}
		for i, expected := range []string{"first", "", "the third", "last"} {
			if actual, err := table.appendString(nil, i); err != nil || string(actual) != expected {
				t.Errorf("memory limit %d: string %d is %q, %v, expected %q", memoryLimit, i, actual, err, expected)
			}
		}
		table.Close()
	}
}
