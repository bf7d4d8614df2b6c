package ingest_test

import (
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestIntegerKeyWithNullIsAStringInANewTable(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	paths := []string{env.WriteInput("a.csv", "n,v 7,a ,b")}
	env.AssertPushFails(paths, s3hive.ErrBadData, []string{"NULL partition", "force it to string"},
		pushtest.WithPartitionBy("n"), pushtest.WithType("n", schema.Int))
	pushtest.AssertWarning(t, env.PushFiles(paths, pushtest.WithPartitionBy("n")), `key "n" is a string and not bigint`)
	env.AssertTableContents("n=7/a n="+schema.NullPartition+"/b", "v:string n:string 7 "+schema.NullPartition)

	env = pushtest.NewEnvironment(t)
	env.PushFiles(paths, pushtest.WithPartitionBy("n"), pushtest.WithType("n", schema.String))
	env.AssertTableContents("n=7/a n="+schema.NullPartition+"/b", "v:string n:string 7 "+schema.NullPartition)

	env = pushtest.NewEnvironment(t)
	result := env.PushFiles(paths, pushtest.WithPartitionBy("n"), pushtest.UseLocalTable)
	if keyType := result.Table.PartitionKeys[0].Type; keyType.Kind != schema.BigInt {
		t.Errorf("the key of a local table is %s, expected bigint", keyType)
	}
}

func TestNullForAnIntegerKeyNeedsWiden(t *testing.T) {
	for rows, fixedPartition := range map[string]pushtest.Option{
		"n,v ,b": pushtest.WithPartition(),
		"v b":    pushtest.WithPartition("n=" + schema.NullPartition),
	} {
		env := pushtest.NewEnvironment(t)
		env.PushRows("a.csv", "n,v 7,a", pushtest.WithPartitionBy("n"))
		env.AssertPushConflict("b.csv", rows, "--widen", fixedPartition)
		result := env.PushRows("b.csv", rows, fixedPartition, pushtest.EnableWiden)
		if len(result.Rewritten) > 0 {
			t.Errorf("the push rewrote %v, expected no file", result.Rewritten)
		}
		env.AssertTableContents("n=7/a n="+schema.NullPartition+"/b", "v:string n:string 7 "+schema.NullPartition)
	}
}

// The second push reuses the files that it converted for a new table, and must also reuse that table's key type.
func TestKeyWithNullStaysAStringInConcurrentFirstPushes(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	var isStarted atomic.Bool
	env.Hook = func(method string, _ bool) error {
		if method == "Stage" && isStarted.CompareAndSwap(false, true) {
			_, err := env.TryPush(s3hive.Files(env.WriteInput("b.csv", "n,v 7,d ,c")), pushtest.WithPartitionBy("n"))
			return err
		}
		return nil
	}
	env.PushRows("a.csv", "n,v 7,a ,b", pushtest.WithPartitionBy("n"))
	nullDirectory := " n=" + schema.NullPartition
	env.AssertTableContents("n=7/a n=7/d"+nullDirectory+"/b"+nullDirectory+"/c", "v:string n:string 7 "+schema.NullPartition)
}
