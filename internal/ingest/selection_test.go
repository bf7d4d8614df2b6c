package ingest_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestSameSourceWritesNothing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	first := env.PushRows("a.csv", "id 1", pushtest.DisableCatalog)
	second := env.PushRows("b.csv", "id,x 2,y", pushtest.DisableCatalog)
	env.ResetCalls()
	rerun := env.PushRows("a.csv", "id 1")
	if env.CountCalls("Stage") > 0 || len(rerun.Skipped) != 1 || !slices.Equal(rerun.Statements, first.Statements) {
		t.Errorf("the rerun returned %+v, expected no upload and the statements %q", rerun, first.Statements)
	}
	rerun = env.PushRows("b.csv", "id,x 2,y")
	if !slices.Equal(rerun.Statements, second.Statements) || !strings.Contains(rerun.Statements[0], "ADD COLUMNS") {
		t.Errorf("the rerun has the statements %q, expected %q with ADD COLUMNS", rerun.Statements, second.Statements)
	}
	env.AssertTableContents("1 2,y", "id:bigint x:string") // The reruns registered the table.

	if err := os.Remove(filepath.Join(env.StoreDirectory, filepath.Base(first.Files[0].Path))); err != nil {
		t.Fatal(err)
	}
	env.AssertPushConflict("a.csv", "id 1", "is missing")
	env.PushRows("a.csv", "id 1", pushtest.WithOnConflict(s3hive.Replace))
	env.AssertTableContents("1, 2,y", "id:bigint x:string")
}

func TestChangedSource(t *testing.T) {
	for policy, expectedRows := range map[s3hive.OnConflict]string{
		s3hive.Replace: "2 3",
		s3hive.Keep:    "1 2 3",
		s3hive.Skip:    "1 2",
	} {
		env := pushtest.NewEnvironment(t)
		env.PushFiles([]string{
			env.WriteInput("a.csv", "id 1"),
			env.WriteInput("b.csv", "id 2"),
		}) // They share one data file.
		env.AssertPushConflict("a.csv", "id 3", "--on-conflict replace")
		env.AssertPushConflict("b.csv", "id 2", "other options",
			func(o *s3hive.PushOptions) { o.Input.Nulls = []string{"2"} })
		for range 2 {
			env.PushRows("a.csv", "id 3", pushtest.WithOnConflict(policy))
			env.AssertTableContents(expectedRows, "id:bigint")
		}
	}
}

func TestSameRowsUnderAnotherName(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1")
	env.AssertPushConflict("copy.csv", "id 1", "--on-conflict keep")
	env.PushRows("copy.csv", "id 1", pushtest.WithOnConflict(s3hive.Skip))
	_, err := env.TryPush(s3hive.Files(env.WriteInput("b.csv", "id 2"), env.WriteInput("c.csv", "id 2")))
	if !errors.Is(err, s3hive.ErrConflict) {
		t.Errorf("a push of two identical files returned %v, expected a conflict", err)
	}
	env.PushFiles([]string{env.WriteInput("none.csv", "id"), env.WriteInput("none2.csv", "id")})
	env.AssertTableContents("1", "id:bigint")

	moved := filepath.Join(env.InputDirectory, "moved.csv")
	if err := os.Rename(filepath.Join(env.InputDirectory, "a.csv"), moved); err != nil {
		t.Fatal(err)
	}
	env.PushFiles([]string{moved})
	env.AssertTableContents("1", "id:bigint")
	env.PushRows("copy.csv", "id 1", pushtest.WithOnConflict(s3hive.Keep))
	env.AssertTableContents("1 1", "id:bigint")
}

func TestFixedKeysArePartOfASource(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	for _, day := range []string{"day=1", "day=2", "day=1"} {
		env.PushRows("today.csv", "id 1", pushtest.WithPartition(day))
	}
	env.AssertTableContents("day=1/1 day=2/1", "id:bigint day:string 1 2")
	env.AssertPushConflict("other.csv", "id 2", "--partition day=VALUE")
}

// The hash is the same for a file and a stream, whatever the byte ranges and the number of workers.
func TestStreamsAreIdentifiedByContent(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	content := pushtest.FormatNumberedCSV(0, 20_000)
	newStream := func() s3hive.Input { return s3hive.Reader("stdin", strings.NewReader(content)) }
	env.PushInput(newStream())
	env.PushInput(newStream(), pushtest.WithWorkers(5))
	if stageCount := env.CountCalls("Stage"); stageCount != 1 {
		t.Fatalf("the two pushes staged %d files, expected 1", stageCount)
	}
	_, err := env.TryPush(s3hive.Files(pushtest.WriteFile(t, filepath.Join(env.InputDirectory, "same.csv"), content)))
	env.AssertError(err, s3hive.ErrConflict)
	_, err = env.TryPush(newStream(), pushtest.WithSource("feed"))
	env.AssertError(err, s3hive.ErrConflict)
}

func TestDirectoriesBecomePartitions(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.WriteInput("raw/y=2024/m=a%2Fb/1.csv", "v 1")
	env.WriteInput("raw/y=2025/m=c/1.csv", "v 1") // In another partition, the same content is no duplicate.
	raw := []string{filepath.Join(env.InputDirectory, "raw")}
	env.PushFiles(raw)
	env.WriteInput("raw/y=2025/m=c/2.csv", "v 2")
	env.ResetCalls()
	result := env.PushFiles(raw)
	if result.Rows != 1 || env.CountCalls("Stage") != 1 {
		t.Errorf("the rerun returned %+v, expected one row in one staged file", result)
	}
	env.PushRows("raw/y=2026/m=c/3.csv", "v,m 3,d") // The file's column m takes precedence over the directory.
	env.AssertTableContents("y=2024/m=a%2Fb/1 y=2025/m=c/1 y=2025/m=c/2 y=2026/m=d/3",
		"v:bigint y:string m:string 2024/a/b 2025/c 2026/d")
}
