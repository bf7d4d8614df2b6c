package ingest_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestRemove(t *testing.T) {
	for _, format := range []pushtest.Option{pushtest.KeepDefaults, pushtest.UseTextFormat} {
		env := pushtest.NewEnvironment(t)
		env.PushFiles([]string{
			env.WriteInput("a.csv", "k,v x,1 y,2"),
			env.WriteInput("b.csv", "k,v x,3 z,4"),
			env.WriteInput("c.csv", "k,v x,5"),
		}, pushtest.WithPartitionBy("k"), format)
		for range 2 { // The second run simulates a rerun after a crash.
			if _, err := env.RemoveSource("b.csv"); err != nil {
				t.Fatal(err)
			}
		}
		env.AssertTableContents("k=x/1 k=x/5 k=y/2", "v:bigint k:string x y z")

		result, err := env.RemoveSource("c.csv")
		if err != nil || result.DeletedRows != 1 {
			t.Fatalf("Remove returned %+v and %v, expected one deleted row", result, err)
		}
		if keys := pushtest.ListTree(t, env.StoreDirectory); !slices.Contains(keys, "k=z/_s3hive-empty") {
			t.Fatalf("the store has %q, expected a marker in the empty partition k=z", keys)
		}
		if _, err := env.RemoveSource("b.csv"); !errors.Is(err, s3hive.ErrConflict) {
			t.Errorf("the removal of an absent source returned %v, expected a conflict", err)
		}

		env.PushRows("b.csv", "k,v x,3 z,4")
		env.AssertTableContents("k=x/1 k=x/3 k=y/2 k=z/4", "v:bigint k:string x y z")
		status, err := s3hive.Status(t.Context(), env.OpenStore, env.NewTableOptions())
		if err != nil || len(status.Sources) != 2 || status.Rows != 4 || status.Files != 4 {
			t.Errorf("Status returned %+v and %v, expected 2 sources, 4 rows and 4 files", status, err)
		}
	}
}
