package ingest_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/pushtest"
)

var monday = time.Date(2026, time.March, 2, 6, 0, 0, 0, time.UTC)

// writeInputWithModTime is WriteInput with the modification time modTime. It returns a slice of the path for PushFiles.
func writeInputWithModTime(env *pushtest.Environment, name, rows string, modTime time.Time) []string {
	env.Helper()
	path := env.WriteInput(name, rows)
	if err := os.Chtimes(path, modTime, modTime); err != nil {
		env.Fatal(err)
	}
	return []string{path}
}

func deleteInput(env *pushtest.Environment, name string) {
	env.Helper()
	if err := os.Remove(filepath.Join(env.InputDirectory, name)); err != nil {
		env.Fatal(err)
	}
}

func TestIdenticalFileWrittenLaterIsNotAMove(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushFiles(writeInputWithModTime(env, "mon.csv", "id 1", monday))
	deleteInput(env, "mon.csv")
	tuesday := writeInputWithModTime(env, "tue.csv", "id 1", monday.AddDate(0, 0, 1))
	env.AssertPushFails(tuesday, s3hive.ErrConflict, []string{"same rows", "--on-conflict keep", "--on-conflict skip"})
	env.PushFiles(tuesday, pushtest.WithOnConflict(s3hive.Skip))
	env.AssertTableContents("1", "id:bigint")
	env.PushFiles(tuesday, pushtest.WithOnConflict(s3hive.Keep))
	env.AssertTableContents("1 1", "id:bigint")

	// The move of either file is recognized by its own modification time.
	deleteInput(env, "tue.csv")
	moved := writeInputWithModTime(env, "archive/tue.csv", "id 1", monday.AddDate(0, 0, 1))
	env.AssertRerunWritesNothing(s3hive.Files(moved...))
}

func TestMoveNeedsTheEarlierPathToBeMissing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushFiles(writeInputWithModTime(env, "a.csv", "id 1", monday))
	moved := writeInputWithModTime(env, "b.csv", "id 1", monday)
	env.AssertPushFails(moved, s3hive.ErrConflict, []string{"same rows"})
	deleteInput(env, "a.csv")
	env.AssertRerunWritesNothing(s3hive.Files(moved...))
	duplicate := writeInputWithModTime(env, "c.csv", "id 1", monday)
	env.AssertPushFails(slices.Concat(moved, duplicate), s3hive.ErrConflict, []string{"c.csv", "same rows"})
}

func TestMovedFileWhoseDataFileIsMissing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushFiles(writeInputWithModTime(env, "a.csv", "id 1", monday))
	deleteInput(env, "a.csv")
	if err := os.Remove(filepath.Join(env.StoreDirectory, env.ListDataFiles()[0])); err != nil {
		t.Fatal(err)
	}
	moved := writeInputWithModTime(env, "b.csv", "id 1", monday)
	env.AssertPushFails(moved, s3hive.ErrConflict, []string{"s3hive remove, and push again"})
	if _, err := env.RemoveSource("a.csv"); err != nil {
		t.Fatal(err)
	}
	env.PushFiles(moved)
	env.AssertTableContents("1", "id:bigint")
}

func TestSameContentIsAddedIfItsRowsDiffer(t *testing.T) {
	skipFirstRow := func(o *s3hive.PushOptions) {
		o.Input.SkipRows = 2
		o.Input.Header = convert.HeaderAbsent
	}
	for name, test := range map[string]struct {
		firstName, secondName       string
		firstOptions, secondOptions []pushtest.Option
		expectedRowCount            int
	}{
		"source column": {
			"mon.csv",
			"tue.csv",
			[]pushtest.Option{pushtest.AddSourceColumn},
			[]pushtest.Option{pushtest.AddSourceColumn},
			4,
		},
		"directories":  {"dt=1/a.csv", "dt=2/a.csv", nil, nil, 4},
		"read options": {"a.csv", "b.csv", nil, []pushtest.Option{skipFirstRow}, 3},
	} {
		for _, age := range []time.Duration{0, time.Hour} {
			t.Run(name+" "+age.String(), func(t *testing.T) {
				env := pushtest.NewEnvironment(t)
				env.PushFiles(writeInputWithModTime(env, test.firstName, "id 1 2", monday), test.firstOptions...)
				deleteInput(env, test.firstName)
				second := writeInputWithModTime(env, test.secondName, "id 1 2", monday.Add(age))
				result := env.PushFiles(second, test.secondOptions...)
				env.AssertRowCount(test.expectedRowCount)
				hasWarning := slices.ContainsFunc(result.Warnings, func(line string) bool {
					return strings.Contains(line, "is added because")
				})
				if expected := name != "directories"; hasWarning != expected {
					t.Errorf("the warnings are %q; expected one about the same content: %t", result.Warnings, expected)
				}
				env.AssertRerunWritesNothing(s3hive.Files(second...), test.secondOptions...)
			})
		}
	}
}

func TestSourceColumnDistinguishesIdenticalFiles(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushFiles([]string{env.WriteInput("mon.csv", "id 1"), env.WriteInput("tue.csv", "id 1")},
		pushtest.AddSourceColumn)
	env.AssertRowCount(2)

	// Both streams give the column the value "stdin".
	pushStream := func(name string) error {
		_, err := env.TryPush(s3hive.Reader("stdin", strings.NewReader("id\n2\n")),
			pushtest.AddSourceColumn, pushtest.WithSource(name))
		return err
	}
	firstErr := pushStream("a")
	secondErr := pushStream("b")
	if firstErr != nil || !errors.Is(secondErr, s3hive.ErrConflict) {
		t.Errorf("the streams returned %v and %v, expected a conflict for the second", firstErr, secondErr)
	}
}

func TestPathValuesArePartOfANamedSource(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	sourceName := pushtest.WithSource("x")
	for _, path := range []string{"dt=1/a.csv", "dt=2/a.csv", "dt=1/a.csv"} {
		env.PushRows(path, "id 1", sourceName)
	}
	env.AssertTableContents("dt=1/1 dt=2/1", "id:bigint dt:string 1 2")
	env.PushRows("dt=2/b.csv", "id 2", sourceName, pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("dt=1/1 dt=2/2", "id:bigint dt:string 1 2")

	status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil || len(status.Sources) != 2 || status.Sources[0].Partition != "dt=1" {
		t.Fatalf("status is %+v (%v), expected a source for each partition", status, err)
	}
	_, err = s3hive.Remove(t.Context(), env.OpenStore, s3hive.RemoveOptions{
		Table:     env.NewTableOptions(),
		Source:    "x",
		Partition: []string{"dt=1"},
	})
	if err != nil {
		t.Fatal(err)
	}
	env.AssertTableContents("dt=2/2", "id:bigint dt:string 1 2")
}

func TestNamedSourceWithItsPartitionGivenAnotherWay(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	sourceName := pushtest.WithSource("x")
	path := env.WriteInput("env=p/dt=1/a.csv", "id 1")
	t.Chdir(filepath.Join(env.InputDirectory, "env=p"))
	env.PushFiles([]string{"dt=1/a.csv"}, sourceName)
	env.AssertPushFails([]string{path}, s3hive.ErrConflict, []string{"key=value directories"}, sourceName)
	env.AssertRerunWritesNothing(s3hive.Reader("stdin", strings.NewReader("id\n1\n")), sourceName,
		pushtest.WithPartition("dt=1"))
	env.PushRows("b.csv", "id 2", sourceName, pushtest.WithPartition("dt=1"), pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("dt=1/2", "id:bigint dt:string 1")
}

func TestRelativePathWithoutPartitionDirectoriesIsTheSameSource(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	path := env.WriteInput("dt=1/a.csv", "id 1")
	env.PushFiles([]string{path})
	t.Chdir(filepath.Dir(path))
	env.AssertRerunWritesNothing(s3hive.Files("a.csv"))
}

func TestUnderscoreKeysArePartitions(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.WriteInput("raw/_k=a/1.csv", "v 1")
	env.WriteInput("raw/_k=b/1.csv", "v 2")
	env.WriteInput("raw/_temporary/1.csv", "v 3")
	env.PushFiles([]string{filepath.Join(env.InputDirectory, "raw")})
	env.PushRows("more.csv", "_k,v c,4")
	env.AssertTableContents("_k=a/1 _k=b/2 _k=c/4", "v:bigint _k:string a b c")

	env.WriteObject("_k=a/foreign", "x")
	env.AssertPushConflict("new.csv", "_k,v a,5", "--force", pushtest.WithMode(s3hive.Overwrite))
	env.PushRows("new.csv", "_k,v a,5", pushtest.WithMode(s3hive.Overwrite), pushtest.EnableForce)
	env.AssertTableContents("_k=a/5", "v:bigint _k:string a b c")
}
