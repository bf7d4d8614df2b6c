package ingest_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestOverwrite(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	overwrite := pushtest.WithMode(s3hive.Overwrite)
	env.PushRows("a.csv", "id,old 1,x 2,y")
	result := env.PushRows("b.csv", "id 1.5", overwrite)
	if result.DeletedRows != 2 || !strings.HasPrefix(result.Statements[0], "DROP TABLE") {
		t.Errorf("the overwrite returned %+v, expected 2 deleted rows and DROP TABLE", result)
	}
	env.ResetCalls()
	env.PushRows("b.csv", "id 1.5", overwrite)
	if stageCount := env.CountCalls("Stage"); stageCount > 0 {
		t.Errorf("the rerun staged %d files, expected none", stageCount)
	}
	env.PushRows("a.csv", "id,old 1,x 2,y") // The overwrite removed this source, so it is added again.
	env.PushRows("b.csv", "id 1.5", overwrite)
	env.AssertTableContents("1.5d", "id:double")

	env.WriteObject("sub/foreign", "x")
	env.AssertPushConflict("b.csv", "id 1.5", "--force", overwrite)
	env.AssertPushConflict("none.csv", "id", "--allow-empty", overwrite, pushtest.EnableForce)
	env.PushRows("none.csv", "id", overwrite, pushtest.EnableForce, pushtest.AllowEmpty)
	env.AssertTableContents("", "id:string")

	_, err := env.TryPush(s3hive.Files(env.WriteInput("a.csv", "id 1")), pushtest.DisableCatalog, overwrite,
		pushtest.WithLocation("s3://bucket"))
	if !errors.Is(err, s3hive.ErrUsage) {
		t.Errorf("the overwrite of a bucket's root returned %v, expected a usage error", err)
	}
}

func TestOverwritePartitions(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "p,q,v a,x,1 a,y,2 b,x,3", pushtest.WithPartitionBy("p", "q"))
	env.PushRows("b.csv", "p,q,v a,x,4 c,x,5", pushtest.WithMode(s3hive.OverwritePartitions))
	env.AssertTableContents("p=a/q=x/4 p=a/q=y/2 p=b/q=x/3 p=c/q=x/5", "v:bigint p:string q:string a/x a/y b/x c/x")
	env.AssertPushConflict("c.csv", "q,v z,text", "--widen",
		pushtest.WithMode(s3hive.Overwrite), pushtest.WithPartition("p=a"))
	env.PushRows("c.csv", "q,v z,6", pushtest.WithMode(s3hive.Overwrite), pushtest.WithPartition("p=a"))
	env.AssertTableContents("p=a/q=z/6 p=b/q=x/3 p=c/q=x/5", "v:bigint p:string q:string a/x a/y a/z b/x c/x")

	env.PushRows("c.csv", "q,v z,6", pushtest.WithMode(s3hive.Overwrite), pushtest.WithPartitionBy([]string{}...))
	env.AssertTableContents("z,6", "q:string v:bigint")
	if keys := pushtest.ListTree(t, env.StoreDirectory); slices.Contains(keys, "p=a") {
		t.Errorf("the store has %q; Hive fails on the directory p=a in an unpartitioned table", keys)
	}
}

func TestCreate(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1", pushtest.WithMode(s3hive.Create))
	env.AssertPushConflict("a.csv", "id 1", "already has data", pushtest.WithMode(s3hive.Create))
	env.AssertPushConflict("b.csv", "id 2", "already has data", pushtest.WithMode(s3hive.Create))
}

// The first run commits its rows. The second stages nothing and so writes no intent. It must keep the intent of the
// first, by which the third recognizes itself as a rerun.
func TestCreateSucceedsAfterTwoCatalogFailures(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	paths := []string{env.WriteInput("a.csv", "id 1")}
	create := pushtest.WithMode(s3hive.Create)
	env.Hook = pushtest.FailCalls(pushtest.ErrInjected, "CreateTable")
	for range 2 {
		_, err := env.TryPush(s3hive.Files(paths...), create)
		env.AssertError(err, pushtest.ErrInjected)
		env.AssertTableContents("1", "")
	}

	env.Hook = nil
	env.PushFiles(paths, create)
	env.AssertTableContents("1", "id:bigint")

	env.AssertPushFails(paths, s3hive.ErrConflict, []string{"already has data"}, create)
	env.AssertTableContents("1", "id:bigint")
}

// The ledger stores U+FFFD for an invalid byte, so the stored comment never equals the option byte for byte.
func TestRerunWithInvalidUTF8InTheCommentCommitsNothing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	setComment := func(options *s3hive.PushOptions) { options.Layout.Comment = "caf\xe9" }
	paths := []string{env.WriteInput("a.csv", "id 1")}
	env.PushFiles(paths, setComment)
	env.PushFiles(paths, setComment)
	status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
	if err != nil || status.Commit != 1 {
		t.Errorf("the status is %+v (%v), expected commit 1", status, err)
	}
}

func TestFirstOverwriteListsEachPartitionOnce(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "k,v a,1 b,2 c,3 d,4", pushtest.WithPartitionBy("k"), pushtest.WithMode(s3hive.OverwritePartitions))
	const expected = 2 + 4 // The intents, another tool's table, and the four partitions.
	if actual := env.CountCalls("List"); actual != expected {
		t.Errorf("the push made %d listings, expected %d", actual, expected)
	}
}
