package ingest_test

import (
	"path/filepath"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestOverwriteWithEvolveNeverKeepsTheSchema(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	overwrite := pushtest.WithMode(s3hive.Overwrite)
	evolveNever := pushtest.WithEvolve("never")
	env.PushRows("a.csv", "k,id,price x,1,1.5", pushtest.WithPartitionBy("k"))
	env.AssertPushConflict("b.csv", "k,id,price,more x,2,2,m", "--evolve is never", overwrite, evolveNever)
	env.AssertPushConflict("b.csv", "k,id x,2", "--evolve is never", overwrite, evolveNever)
	env.AssertPushConflict("b.csv", "k,id,price x,two,2", `"two"`, overwrite, evolveNever)
	env.AssertPushConflict("b.csv", "p,q 1,2", "--evolve always", overwrite, evolveNever)
	env.PushRows("b.csv", "price,id,k 2,2,x", overwrite, evolveNever)
	env.AssertTableContents("k=x/2,2d", "id:bigint price:double k:string x")
	env.AssertRerunWritesNothing(s3hive.Files(filepath.Join(env.InputDirectory, "b.csv")), overwrite, evolveNever)

	env.PushRows("b.csv", "price,id,k 2,2,x", overwrite, evolveNever, pushtest.UseTextFormat)
	env.AssertTableContents("k=x/2;2.0", "id:bigint price:double k:string x")
	env.PushRows("b.csv", "price,id,k 2,2,x", overwrite)
	env.AssertTableContents("k=x/2;2", "price:bigint id:bigint k:string x")
}

func TestOverwriteWithEvolveNeverNeedsKnownColumns(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	overwrite := pushtest.WithMode(s3hive.Overwrite)
	env.WriteObject("foreign.csv", "x")
	env.AssertPushConflict("a.csv", "id 1", "--evolve always --force", overwrite,
		pushtest.EnableForce, pushtest.WithEvolve("never"))
	env.PushRows("a.csv", "id 1", overwrite, pushtest.EnableForce, pushtest.WithEvolve("always"))
	env.AssertTableContents("1", "id:bigint")
}

func TestOverwriteNeedsACommonColumn(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	overwrite := pushtest.WithMode(s3hive.Overwrite)
	env.PushRows("dt=1/a.csv", "id,name 1,a", pushtest.AddSourceColumn)
	env.AssertPushConflict("dt=1/b.csv", "error denied", "--evolve always", overwrite, pushtest.AddSourceColumn)
	env.PushRows("dt=1/b.csv", "error denied", overwrite, pushtest.WithEvolve("always"))
	env.AssertTableContents("dt=1/denied", "error:string dt:string 1")
	env.PushRows("dt=1/c.csv", "Error,code none,7", overwrite)
	env.AssertTableContents("dt=1/none,7", "error:string code:bigint dt:string 1")
}
