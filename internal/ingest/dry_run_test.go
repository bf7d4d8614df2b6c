package ingest_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestDryRunChangesNothing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1")
	before := pushtest.ListTree(t, env.StoreDirectory)
	result := env.PushRows("b.csv", "id 1.5 2", pushtest.EnableWiden, pushtest.EnableDryRun)
	if len(result.Files) != 1 || len(result.Rewritten) != 1 || len(result.Deleted) != 1 {
		t.Errorf("the dry run reported %+v, expected one added, one rewritten and one deleted file", result.Changes)
	}
	if after := pushtest.ListTree(t, env.StoreDirectory); !slices.Equal(before, after) {
		t.Errorf("the dry run changed the objects from %q to %q", before, after)
	}
	env.AssertTableContents("1", "id:bigint")
}

func TestDryRunWritesNoRejectsFile(t *testing.T) {
	for _, option := range []pushtest.Option{pushtest.WithMode(s3hive.Append), pushtest.DisableLedger} {
		env := pushtest.NewEnvironment(t)
		result := env.PushRows("a.csv", "id,name 1,a 2,b,extra",
			pushtest.WithRejects(filepath.Join(env.InputDirectory, "r.jsonl")), pushtest.EnableDryRun, option)
		pushtest.AssertWarning(t, result, "1 invalid row(s), which would be in")
		files := slices.Concat(pushtest.ListTree(t, env.InputDirectory), pushtest.ListTree(t, env.StoreDirectory),
			pushtest.ListTree(t, env.TempDirectory))
		if !slices.Equal(files, []string{"a.csv"}) {
			t.Errorf("the dry run left %q, expected only its input", files)
		}
	}
}

func TestDryRunWithAnOpenCommitIsAConflict(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	paths := []string{env.WriteInput("a.csv", "id 1")}
	env.PushFiles(paths)
	env.Hook = pushtest.FailCalls(pushtest.ErrInjected, "Publish")
	_, err := env.TryPush(s3hive.Files(env.WriteInput("b.csv", "id 2")))
	env.AssertError(err, pushtest.ErrInjected, "commit 2 is not finished", "s3hive repair")
	env.Hook = nil

	removeOptions := s3hive.RemoveOptions{Table: env.NewTableOptions(), Source: paths[0], DryRun: true}
	_, err = s3hive.Remove(t.Context(), env.OpenStore, removeOptions)
	env.AssertError(err, s3hive.ErrConflict, "commit 2", "s3hive repair")
	env.AssertPushFails(paths, s3hive.ErrConflict, []string{"commit 2", "s3hive repair"}, pushtest.EnableDryRun)

	if _, err := s3hive.Repair(t.Context(), env.OpenStore, env.NewTableOptions()); err != nil {
		t.Fatal(err)
	}
	env.PushFiles(paths, pushtest.EnableDryRun)
	result, err := s3hive.Remove(t.Context(), env.OpenStore, removeOptions)
	if err != nil || result.DeletedRows != 1 {
		t.Errorf("the dry run returned %+v and %v, expected one deleted row", result, err)
	}
	env.AssertTableContents("1 2", "id:bigint")
}
