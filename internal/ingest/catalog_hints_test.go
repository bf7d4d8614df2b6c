package ingest_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestPropertyHintsWork(t *testing.T) {
	setComment := func(o *s3hive.PushOptions) { o.Layout.Comment = "x" }
	setDelimiter := func(o *s3hive.PushOptions) { o.Layout.Delimiter = ";" }
	for _, test := range []struct {
		key, value   string
		expectedHint string
		fixOption    pushtest.Option
	}{
		{"", "x", "write --property name=value", pushtest.WithProperty("name", "x")},
		{"comment", "x", "use --comment", setComment},
		{"location", "s3://bucket/u", "use --location", pushtest.WithLocation("s3://bucket/u")},
		{
			"field.delim", ";", "use --format csv with --output-delimiter",
			pushtest.CombineOptions(pushtest.UseTextFormat, setDelimiter),
		},
		{
			"classification", "csv", "use --format csv",
			pushtest.CombineOptions(pushtest.UseTextFormat, pushtest.WithProperty("classification", "csv")),
		},
		{"classification", "json", "omit it", pushtest.KeepDefaults},
		{"skip.header.line.count", "1", "omit it", pushtest.KeepDefaults},
	} {
		t.Run(test.expectedHint, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			_, err := env.TryPush(s3hive.Files(env.WriteInput("a.csv", "id 1")),
				pushtest.WithProperty(test.key, test.value))
			if hint := fault.Hint(err); !strings.Contains(hint, test.expectedHint) {
				t.Fatalf("the push returned %v with the hint %q, expected %q", err, hint, test.expectedHint)
			}
			env.PushRows("a.csv", "id 1", test.fixOption)
			env.AssertTableContents("1", "id:bigint")
		})
	}
}

func TestPurgeHintWorks(t *testing.T) {
	const purgeKey = "external.table.purge"
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1", pushtest.WithProperty(purgeKey, "true"))
	env.AssertPushConflict("b.csv", "id 1.5", "--property "+purgeKey+"=false", pushtest.EnableWiden)
	env.PushRows("a.csv", "id 1", pushtest.WithProperty(purgeKey, "false"))
	env.PushRows("b.csv", "id 1.5", pushtest.EnableWiden)
	env.AssertTableContents("1d 1.5d", "id:double")
}

func TestPartitionIndexIsAConflictBeforeAnyFileChanges(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id,p,q 1,a,x", pushtest.WithPartitionBy("p"))
	index := &types.PartitionIndex{IndexName: new("by_p"), Keys: []string{"p"}}
	createInput := &glue.CreatePartitionIndexInput{DatabaseName: new("ext"), TableName: new("t"), PartitionIndex: index}
	if _, err := env.Glue.CreatePartitionIndex(t.Context(), createInput); err != nil {
		t.Fatal(err)
	}
	repartition := pushtest.CombineOptions(pushtest.WithMode(s3hive.Overwrite), pushtest.WithPartitionBy("q"))
	const expectedHint = "aws glue delete-partition-index --database-name ext --table-name t --index-name by_p"
	env.AssertPushConflict("b.csv", "id,p,q 2,b,y", expectedHint, repartition)
	if actual, expected := env.FormatCatalogEntry(), "id:bigint q:string p:string a"; actual != expected {
		t.Fatalf("after the conflict, the catalog entry is %q, expected %q", actual, expected)
	}

	deleteInput := &glue.DeletePartitionIndexInput{
		DatabaseName: new("ext"),
		TableName:    new("t"),
		IndexName:    index.IndexName,
	}
	if _, err := env.Glue.DeletePartitionIndex(t.Context(), deleteInput); err != nil {
		t.Fatal(err)
	}
	env.PushRows("b.csv", "id,p,q 2,b,y", repartition)
	if actual, expected := env.FormatCatalogEntry(), "id:bigint p:string q:string y"; actual != expected {
		t.Errorf("the catalog entry is %q, expected %q", actual, expected)
	}
}
