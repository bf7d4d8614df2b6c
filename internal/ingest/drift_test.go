package ingest_test

import (
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestSchemaDrift(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", "A,a,Zip 1.5,x,007", pushtest.UseTextFormat)
	env.PushRows("2.csv", "zip,a,A,new 12,y,2,true")
	pushtest.AssertWarning(t, env.PushRows("3.csv", "a z"), `no column "zip"`)
	env.AssertPushConflict("4.csv", "A,a,postcode,new 3,q,1,false", "--rename postcode=zip")
	env.PushRows("4.csv", "A,a,postcode,new 3,q,1,false", pushtest.WithRename("postcode", "zip"))
	env.AssertPushConflict("5.csv", "A,a,zip,new,more 1,a,b,true,c", "--evolve is never", pushtest.WithEvolve("never"))
	env.PushRows("5.csv", "a,more m,5", pushtest.WithEvolve("always"))
	env.AssertPushConflict("6.csv", "p,q 1,2", "no column in common", pushtest.WithEvolve("always"))
	env.AssertPushConflict("6.csv", "a 1", "--format csv",
		func(o *s3hive.PushOptions) { o.Layout.Format = schema.Parquet })
	env.AssertTableContents(`1.5;x;007 2.0;y;12;true \N;z;\N;\N 3.0;q;1;false \N;m;\N;\N;5`,
		"a:double a_2:string zip:string new:boolean more:bigint")
}

func TestLaterFilesInheritParseHints(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", "day;price 31/01/2025;1,5", pushtest.UseTextFormat)
	env.PushRows("2.csv", "day;price 01/02/2025;1.234")
	env.AssertTableContents("2025-01-31;1.5 2025-02-01;1234.0", "day:date price:double")
}

func TestNestedFieldsDrift(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.jsonl", `{"s":{"A":1,"a":"x"}}`)
	env.PushRows("2.jsonl", `{"s":{"b":true,"a":"y","A":2},"n":1}`)
	env.AssertPushConflict("3.jsonl", `{"s":{"A":"3"}}`, `"s.a"`)
	env.AssertPushConflict("3.jsonl", `{"s":7}`, "does not fit")
	env.PushRows("3.jsonl", `{"s":{"A":2.5}}`, pushtest.EnableWiden)
	env.AssertTableContents("1d,x,, 2d,y,true,1 2.5d,,,", "s:struct<a:double,a_2:string,b:boolean> n:bigint")
}

func TestFileWithNoHeaderMatchesByPosition(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	disableHeader := func(o *s3hive.PushOptions) { o.Input.Header = convert.HeaderAbsent }
	env.PushRows("1.csv", "id,name 1,a")
	env.PushRows("2.csv", "2,b", disableHeader)
	env.AssertPushConflict("3.csv", "3,c,d", "no column in common", disableHeader)
	env.AssertTableContents("1,a 2,b", "id:bigint name:string")
}
