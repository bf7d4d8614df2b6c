package ingest_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestSeveralSheetsAreAllRead(t *testing.T) {
	for name, option := range map[string]pushtest.Option{
		"ledger":    pushtest.WithMode(s3hive.Append),
		"no ledger": pushtest.DisableLedger,
		"overwrite": pushtest.WithMode(s3hive.Overwrite),
	} {
		t.Run(name, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			workbook := env.WriteWorkbook("Jan=a", "Feb=b", "Mar=c")
			t.Chdir(env.InputDirectory)
			env.WriteInput("other.csv", "v d")
			env.AssertPushFails(workbook, s3hive.ErrUsage, []string{`"Feb" twice`, "name each sheet once"},
				pushtest.WithSheets("feb", "2"), option)
			env.PushFiles([]string{"book.xlsx", "other.csv"},
				pushtest.WithSheets("Jan", "2"), pushtest.AddSourceColumn, option)
			env.AssertTableContents("a,book.xlsx[Jan] b,book.xlsx[Feb] d,other.csv", "v:string file:string")
		})
	}
}

func TestSheetIsPartOfASource(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	workbook := env.WriteWorkbook("Jan=a", "Feb=b", "Mar=c")
	env.PushFiles(workbook, pushtest.WithSheets("Jan"))
	env.PushFiles(workbook, pushtest.WithSheets("Feb"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("a b", "v:string")
	for _, selectors := range [][]string{{"Jan"}, {"FEB"}, {"1"}, {"2", "jan"}} {
		env.AssertRerunWritesNothing(s3hive.Files(workbook...),
			pushtest.WithSheets(selectors...), pushtest.WithOnConflict(s3hive.Replace))
	}
	env.PushFiles(workbook, pushtest.WithSheets("Jan", "Feb", "Mar"))
	env.AssertTableContents("a b c", "v:string")

	env.WriteWorkbook("Apr=d", "Jan=a", "Feb=new", "Mar=c")
	env.AssertPushFails(workbook, s3hive.ErrConflict, []string{"has changed", "--on-conflict replace"},
		pushtest.WithSheets("Feb"))
	env.PushFiles(workbook, pushtest.WithSheets("1", "Feb"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("a new c d", "v:string")

	_, err := s3hive.Remove(t.Context(), env.OpenStore, s3hive.RemoveOptions{
		Table:  env.NewTableOptions(),
		Source: workbook[0],
		Sheet:  "mar",
	})
	if err != nil {
		t.Fatal(err)
	}
	env.AssertTableContents("a new d", "v:string")
	status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil || status.Sources[0].Sheet != "Jan" {
		t.Errorf("status is %+v (%v), expected the sheet Jan first", status, err)
	}
}

func TestSheetThatNoFlagSelected(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	workbook := env.WriteWorkbook("Jan=a", ".Notes=n")
	env.PushFiles(workbook, pushtest.WithSheets(".Notes"))
	env.PushFiles(workbook, pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("a n", "v:string")
	env.AssertRerunWritesNothing(s3hive.Files(workbook...), pushtest.WithSheets("Jan"))

	env.WriteWorkbook("Jan=a", "Feb=b", ".Notes=n")
	env.AssertPushFails(workbook, s3hive.ErrBadData, []string{"--sheet NAME"})
	env.PushFiles(workbook, pushtest.WithSheets("Feb"))
	env.AssertTableContents("a b n", "v:string")
}

func TestHiddenSheetIsReadOnlyByName(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	workbook := env.WriteWorkbook("Blank=", ".Data=a")
	env.AssertPushFails(workbook, s3hive.ErrBadData, []string{"only hidden sheets", "--sheet NAME"})
	env.PushFiles(workbook, pushtest.WithSheets(".Data"))
	env.AssertTableContents("a", "v:string")
}

func TestRenamedSheet(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	workbook := env.WriteWorkbook("Report 1=a")
	env.PushFiles(workbook)
	env.PushFiles(env.WriteWorkbook("Report 2=b"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("b", "v:string")

	// Either of these may be the sheet that the table has.
	env.WriteWorkbook("Jan=b", "Feb=c")
	env.AssertPushFails(workbook, s3hive.ErrConflict, []string{"--on-conflict keep", "s3hive remove"},
		pushtest.WithSheets("Feb"), pushtest.WithOnConflict(s3hive.Replace))
	env.PushFiles(workbook, pushtest.WithSheets("Feb"), pushtest.WithOnConflict(s3hive.Keep))
	env.AssertTableContents("b c", "v:string")
	if _, err := env.RemoveSource("book.xlsx"); err != nil {
		t.Fatal(err)
	}
	env.PushFiles(workbook, pushtest.WithSheets("Jan", "Feb"))
	env.AssertTableContents("b c", "v:string")
}

func TestRenamedSheetThatWasSelectedByName(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	replace := pushtest.WithOnConflict(s3hive.Replace)
	workbook := env.WriteWorkbook("Jan=a")
	env.PushFiles(workbook, pushtest.WithSheets("Jan"))
	env.PushFiles(env.WriteWorkbook("JAN=b"), pushtest.WithSheets("Jan"), replace)
	env.AssertTableContents("b", "v:string")
	env.WriteWorkbook("January=b")
	for _, option := range []pushtest.Option{
		replace,
		pushtest.WithSheets("January"),
		pushtest.WithOnConflict(s3hive.Skip),
	} {
		env.AssertPushFails(workbook, s3hive.ErrConflict, []string{`may or may not be "January"`}, option)
	}
}

func TestEmptiedWorkbookLosesOnlyTheSelectedSheets(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	replace := pushtest.CombineOptions(pushtest.WithOnConflict(s3hive.Replace), pushtest.AllowEmpty)
	workbook := env.WriteWorkbook("Jan=a", "Feb=b", "Mar=c")
	env.PushFiles(workbook, pushtest.WithSheets("Jan", "2", "Mar"))
	pushtest.WriteFile(t, workbook[0], "")
	env.PushFiles(workbook, pushtest.WithSheets("Jan"), replace)
	env.AssertTableContents("b c", "v:string")
	env.PushFiles(workbook, pushtest.WithSheets("Jan", "2"), replace)
	env.AssertTableContents("c", "v:string")
	env.PushFiles(env.WriteWorkbook("Jan=a", "Feb=b", "Mar=c"), pushtest.WithSheets("Jan", "2"), replace)
	env.AssertTableContents("a b c", "v:string")
}

// writeArchive writes books.zip, and returns a slice of its path for PushFiles. Each of members has the arguments of
// WriteWorkbook for one workbook in the archive.
func writeArchive(env *pushtest.Environment, members ...[]string) []string {
	env.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i, sheets := range members {
		content := pushtest.ReadFile(env.T, env.WriteWorkbook(sheets...)[0])
		member, err := archive.Create(strconv.Itoa(i) + ".xlsx")
		if err != nil {
			env.Fatal(err)
		}
		if _, err := io.WriteString(member, content); err != nil {
			env.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		env.Fatal(err)
	}
	return []string{pushtest.WriteFile(env.T, filepath.Join(env.InputDirectory, "books.zip"), data.String())}
}

func TestSheetsOfAnArchive(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	replace := pushtest.WithOnConflict(s3hive.Replace)
	env.PushFiles(writeArchive(env, []string{"Jan=a"}))
	env.PushFiles(writeArchive(env, []string{"Feb=b"}, []string{"Jan=a"}), replace)
	env.AssertTableContents("a b", "v:string")

	env = pushtest.NewEnvironment(t)
	archive := writeArchive(env, []string{"Jan=a", "Feb=b"}, []string{"Feb=c", "Jan=d"})
	env.PushFiles(archive, pushtest.WithSheets("Jan"))
	for _, selectors := range [][]string{{"1"}, {"Feb"}, {"Jan", "Feb"}} {
		env.AssertPushFails(archive, s3hive.ErrConflict, []string{"--on-conflict keep"},
			pushtest.WithSheets(selectors...), replace)
	}
	env.PushFiles(archive, pushtest.WithSheets("Feb"), pushtest.WithOnConflict(s3hive.Keep))
	for _, sheet := range []string{"Jan", "Feb"} {
		env.AssertRerunWritesNothing(s3hive.Files(archive...), pushtest.WithSheets(sheet), replace)
	}
	env.AssertTableContents("a b c d", "v:string")
}

func TestSheetsOfACopyAndOfAStream(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	workbook := env.WriteWorkbook("Jan=a", "Feb=b", "Mar=c", "Apr=d")
	data, err := os.ReadFile(workbook[0])
	if err != nil {
		t.Fatal(err)
	}
	duplicate := []string{pushtest.WriteFile(t, filepath.Join(env.InputDirectory, "copy.xlsx"), string(data))}
	env.PushFiles(workbook, pushtest.WithSheets("Jan"))
	env.AssertPushFails(duplicate, s3hive.ErrConflict, []string{"same rows"}, pushtest.WithSheets("1"))
	env.PushFiles(duplicate, pushtest.WithSheets("Feb"))
	env.PushInput(s3hive.Reader("stdin", bytes.NewReader(data)), pushtest.WithSheets("Mar", "Apr"))
	env.AssertRerunWritesNothing(s3hive.Reader("stdin", bytes.NewReader(data)), pushtest.WithSheets("Apr"))
	env.AssertTableContents("a b c d", "v:string")
}
