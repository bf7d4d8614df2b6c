package hive_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

// releaseDirectory has tables that the first release wrote with the pushes of releaseTables. They never change.
const releaseDirectory = "../../../testdata/first-release"

type releaseOrder struct {
	ID       int64
	Price    string    `s3hive:",decimal(9,2)"`
	Day      time.Time `s3hive:",date"`
	Note     *string
	Tags     []string
	Customer struct{ Name string }
}

// releasePush returns the input and the options of one push.
// It names its source, because the path of a file differs between machines.
type releasePush func(env *pushtest.Environment) (s3hive.Input, []pushtest.Option)

// newFilePush returns a push of the space-separated rows, in which name is both the file and the source.
func newFilePush(name, rows string, options ...pushtest.Option) releasePush {
	return func(env *pushtest.Environment) (s3hive.Input, []pushtest.Option) {
		return s3hive.Files(env.WriteInput(name, rows)), append(options, pushtest.WithSource(name))
	}
}

// newWorkbookPush returns a push of one sheet of the fixture book.xlsx, as the source "book".
func newWorkbookPush(sheet string) releasePush {
	return func(*pushtest.Environment) (s3hive.Input, []pushtest.Option) {
		input := s3hive.Files(filepath.Join(releaseDirectory, "book.xlsx"))
		return input, []pushtest.Option{pushtest.WithSource("book"), pushtest.WithSheets(sheet)}
	}
}

// prepareSchemaFilePush is the releasePush of a file whose columns the fixture columns.csv describes.
func prepareSchemaFilePush(env *pushtest.Environment) (s3hive.Input, []pushtest.Option) {
	content := pushtest.ReadFile(env.T, filepath.Join(releaseDirectory, "columns.csv"))
	columns, err := s3hive.ReadSchemaFile("columns.csv", strings.NewReader(content))
	if err != nil {
		env.Fatal(err)
	}
	setSchema := func(o *s3hive.PushOptions) { o.Input.Schema = columns }
	return newFilePush("a.csv", "Zip,Price 1234,1.5", setSchema)(env)
}

// prepareTypedRowsPush is the releasePush of one struct.
func prepareTypedRowsPush(*pushtest.Environment) (s3hive.Input, []pushtest.Option) {
	day := time.Date(2025, time.January, 31, 0, 0, 0, 0, time.UTC)
	order := releaseOrder{ID: 1, Price: "1.50", Day: day, Tags: []string{"t"}}
	order.Customer.Name = "Ada"
	return s3hive.Structs([]releaseOrder{order}), nil
}

// releaseTables maps a subdirectory of releaseDirectory to the pushes that wrote it, and to its contents.
var releaseTables = map[string]struct {
	pushes        []releasePush
	expectedRows  string
	expectedEntry string
}{
	"partitioned": {
		pushes: []releasePush{
			newFilePush("a.csv", "k,at,v x,2025-01-31,1 y,2025-02-01,2",
				pushtest.WithPartitionBy("k", "m=month(at)"), pushtest.WithMode(s3hive.Overwrite)),
		},
		expectedRows:  "k=x/m=2025-01/20119,1 k=y/m=2025-02/20120,2",
		expectedEntry: "at:date v:bigint k:string m:string x/2025-01 y/2025-02",
	},
	"text": {
		pushes: []releasePush{
			newFilePush("a.csv", "id,name 1,a;b",
				pushtest.UseTextFormat, pushtest.WithPartition("day=1"), pushtest.WithMode(s3hive.Overwrite)),
		},
		expectedRows:  `day=1/1;a\;b`,
		expectedEntry: "id:bigint name:string day:string 1",
	},
	"schema-file": {
		pushes:        []releasePush{prepareSchemaFilePush},
		expectedRows:  "1234,96x",
		expectedEntry: "postcode:string price:decimal(9,2)",
	},
	"directories": {
		pushes:        []releasePush{newFilePush("dt=1/a.csv", "v 1"), newFilePush("dt=2/a.csv", "v 1")},
		expectedRows:  "dt=1/1 dt=2/1",
		expectedEntry: "v:bigint dt:string 1 2",
	},
	"typed-rows": {
		pushes:       []releasePush{prepareTypedRowsPush},
		expectedRows: "1,96x,20119,,t,Ada",
		expectedEntry: "id:bigint price:decimal(9,2) day:date note:string tags:array<string> " +
			"customer:struct<name:string>",
	},
	"sheet": {
		pushes:        []releasePush{newWorkbookPush("Jan")},
		expectedRows:  "a",
		expectedEntry: "v:string",
	},
	"sheet-number": {
		pushes:        []releasePush{newWorkbookPush("1")},
		expectedRows:  "a",
		expectedEntry: "v:string",
	},
	"null-key": {
		pushes:        []releasePush{newFilePush("a.csv", "n,v 7,a ,b", pushtest.WithPartitionBy("n"))},
		expectedRows:  "n=7/a n=" + schema.NullPartition + "/b",
		expectedEntry: "v:string n:bigint 7 " + schema.NullPartition,
	},
}

// openReleaseTable returns an environment whose store is a copy of the subdirectory name of releaseDirectory.
func openReleaseTable(t *testing.T, name string) *pushtest.Environment {
	t.Helper()
	env := pushtest.NewEnvironment(t)
	env.CopyIntoStore(filepath.Join(releaseDirectory, name))
	return env
}

func TestRerunsOnTablesOfTheFirstReleaseWriteNothing(t *testing.T) {
	for name, table := range releaseTables {
		t.Run(name, func(t *testing.T) {
			env := openReleaseTable(t, name)
			for _, preparePush := range table.pushes {
				input, options := preparePush(env)
				env.AssertRerunWritesNothing(input, options...)
			}
			env.AssertTableContents(table.expectedRows, table.expectedEntry)
			status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
			if expected := len(strings.Fields(table.expectedRows)); err != nil || status.Rows != int64(expected) {
				t.Errorf("status is %+v (%v), expected %d rows", status, err, expected)
			}
		})
	}
}

func TestFirstReleaseDirectoriesIdentifyACopy(t *testing.T) {
	env := openReleaseTable(t, "directories")
	env.AssertPushConflict("dt=2/copy.csv", "v 1", "same rows")
	env.PushRows("dt=3/copy.csv", "v 1")
	env.AssertTableContents("dt=1/1 dt=2/1 dt=3/1", "v:bigint dt:string 1 2 3")

	// The first release ignored a key=value directory that starts with "_", so this may be a rerun of its push.
	env.AssertPushConflict("_k=x/dt=1/a.csv", "v 1", "key=value directories", pushtest.WithSource("dt=1/a.csv"))
	env.PushRows("_k=x/dt=1/a.csv", "v 9", pushtest.WithSource("dt=1/a.csv"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("dt=1/9,x dt=2/1 dt=3/1", "v:bigint _k:string dt:string 1 2 3")
}

func TestFirstReleaseSheetSurvivesAnotherSheet(t *testing.T) {
	env := openReleaseTable(t, "sheet")
	input, options := newWorkbookPush("1")(env)
	env.AssertRerunWritesNothing(input, options...)
	workbook := []string{filepath.Join(releaseDirectory, "book.xlsx")}
	replace := pushtest.CombineOptions(pushtest.WithSource("book"), pushtest.WithOnConflict(s3hive.Replace))

	// With other options, the sheet cannot be recovered from the hash.
	env.AssertPushFails(workbook, s3hive.ErrConflict, []string{"may or may not be"}, replace,
		pushtest.WithSheets("Feb"), pushtest.WithType("v", schema.String))
	env.PushFiles(workbook, replace, pushtest.WithSheets("Feb"))
	env.PushFiles(workbook, replace, pushtest.WithSheets("Jan"))
	env.AssertTableContents("a b", "v:string")
	env.PushFiles(env.WriteWorkbook("Jan=new", "Feb=b"), replace, pushtest.WithSheets("Jan"))
	env.AssertTableContents("new b", "v:string")
}

func TestFirstReleaseSheetNumberInAChangedWorkbook(t *testing.T) {
	env := openReleaseTable(t, "sheet-number")
	workbook := env.WriteWorkbook("Feb=b", "Jan=a")
	for _, sheet := range []string{"Jan", "Feb"} {
		env.AssertPushFails(workbook, s3hive.ErrConflict, []string{"may or may not be"},
			pushtest.WithSource("book"), pushtest.WithSheets(sheet), pushtest.WithOnConflict(s3hive.Replace))
	}
	env.PushFiles(workbook,
		pushtest.WithSource("book"), pushtest.WithSheets("1"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("b", "v:string")
}

func TestFirstReleaseIntegerKeyWithNull(t *testing.T) {
	env := openReleaseTable(t, "null-key")
	pushtest.AssertWarning(t, env.PushRows("b.csv", "n,v ,c"), "with --widen")
	env.PushRows("c.csv", "n,v 8,d", pushtest.EnableWiden)
	env.AssertTableContents("n=7/a n=8/d n="+schema.NullPartition+"/b n="+schema.NullPartition+"/c",
		"v:string n:string 7 8 "+schema.NullPartition)
}

// The ledger of this table has /s3hive-first-release/a.csv, which was pushed with a source column.
func TestFirstReleaseFileThatMayHaveMoved(t *testing.T) {
	env := openReleaseTable(t, "local-path")
	moved := []string{env.WriteInput("a.csv", "v 1")}
	env.AssertPushFails(moved, s3hive.ErrConflict, []string{"same rows"}, pushtest.AddSourceColumn)
	_, err := s3hive.Remove(t.Context(), env.OpenStore, s3hive.RemoveOptions{
		Table:  env.NewTableOptions(),
		Source: "/s3hive-first-release/a.csv",
	})
	if err != nil {
		t.Fatal(err)
	}
	env.PushFiles(moved, pushtest.AddSourceColumn)
	env.AssertRowCount(1)
}

func TestFirstReleaseFieldWithACombiningMark(t *testing.T) {
	const firstRow = `{"s":{"नाम":1}}`
	env := openReleaseTable(t, "marked-field")
	env.AssertRerunWritesNothing(s3hive.Files(env.WriteInput("a.jsonl", firstRow)), pushtest.WithSource("a.jsonl"))
	env.PushRows("b.jsonl", `{"s":{"नाम":2}}`)
	env.AssertTableContents("1 2", "s:struct<नाम:bigint>")

	// Only an overwrite gives the field a name that engines can parse.
	env.PushFiles([]string{env.WriteInput("a.jsonl", firstRow), env.WriteInput("b.jsonl", `{"s":{"नाम":2}}`)},
		pushtest.WithMode(s3hive.Overwrite))
	env.AssertTableContents("1 2", "s:struct<न_u093eम:bigint>")
}

// testdata/ledger-v1 was written by the first release, and must open in every later one.
func TestLedgerOfFormat1(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.CopyIntoStore("../../../testdata/ledger-v1")
	result := env.PushRows("a.csv", "K;Day;Price x;31/01/2025;1,5", pushtest.WithSource("a"))
	if len(result.Skipped) != 1 {
		t.Errorf("the rerun returned %+v, expected one skipped source", result)
	}
	env.PushRows("b.csv", "K;Day;Price y;01/03/2025;2.000",
		pushtest.WithSource("b"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("k=x/20119,1.5d k=y/20148,2000d", "day:date price:double k:string x y")

	env.WriteObject("_s3hive/_head", `{"format":2,"table":[]}`)
	env.AssertPushConflict("c.csv", "k z", "upgrade s3hive")
}
