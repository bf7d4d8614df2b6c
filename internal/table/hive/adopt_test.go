package hive_test

import (
	"errors"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestTextTableOfAnotherTool(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	foreignTable := schema.Table{
		Location:   pushtest.TableLocation,
		Comment:    "foreign",
		Properties: map[string]string{"owner": "etl"},
		Storage:    schema.Storage{Format: schema.Text, Delimiter: ",", Null: "", HeaderLines: 1},
		Columns: []schema.Column{
			{Name: "name", Comment: "who"},
			{Name: "n", Type: schema.Type{Kind: schema.Int}},
		},
		PartitionKeys: []schema.Column{{Name: "y"}},
	}
	env.RegisterTable(foreignTable,
		schema.Partition{Values: []string{"a"}, Location: "s3://bucket/t/2024/"},
		schema.Partition{Values: []string{"far"}, Location: "s3://bucket/other"})
	env.WriteObject("2024/000000_0", "name,n\nold,1\n")
	env.PushRows("1.csv", "y,N,name,more a,2,x,m b,,z,m")
	env.AssertPushConflict("2.csv", `y,n,name,more a,3,"x,y",m`, "x,y")
	env.AssertPushConflict("2.csv", "y,n,name,more far,3,x,m", "outside the table's directory")
	env.AssertPushConflict("2.csv", "y,n,name,more a,3000000000,x,m", "int")
	env.AssertTableContents("2024/name,n 2024/old,1 2024/name,n,more 2024/x,2,m y=b/name,n,more y=b/z,,m",
		"name:string n:int more:string y:string a b far")
	entry, err := env.Glue.Catalog().Table(t.Context(), pushtest.TableName)
	if err != nil {
		t.Fatal(err)
	}
	if entry.Comment != "foreign" || entry.Properties["owner"] != "etl" || entry.Columns[0].Comment != "who" {
		t.Errorf("the catalog entry is %+v, expected its original comments and properties", entry)
	}
}

func TestFilesOfAnotherTool(t *testing.T) {
	foreign := pushtest.NewEnvironment(t)
	foreign.PushRows("1.csv", "k,v a,1.5", pushtest.WithPartitionBy("k"), pushtest.DisableLedger)
	env := pushtest.NewEnvironment(t)
	env.CopyIntoStore(foreign.StoreDirectory)
	env.PushRows("2.csv", "v,k 2,b")
	env.AssertTableContents("k=a/1.5d k=b/2d", "v:double k:string a b")

	env = pushtest.NewEnvironment(t)
	env.WriteObject("old.csv", "x")
	env.AssertPushConflict("1.csv", "v 1", "--register")

	env = pushtest.NewEnvironment(t)
	env.RegisterTable(schema.Table{
		Location: pushtest.TableLocation,
		Storage:  schema.Storage{Format: schema.QuotedText, Delimiter: ",", Quote: `"`, Escape: `\`},
		Columns:  []schema.Column{{Name: "v"}},
	})
	env.AssertPushConflict("1.csv", "v 1", "OpenCSV")
}

func TestDirectoryOfAnotherTableFormatIsNeverWritten(t *testing.T) {
	forcedOverwrite := pushtest.CombineOptions(pushtest.WithMode(s3hive.Overwrite), pushtest.EnableForce)
	for key, format := range map[string]string{
		"_delta_log/0.json":           "Delta Lake",
		".hoodie/hoodie.properties":   "Hudi",
		"_spark_metadata/0":           "Spark streaming",
		"delta_1_1/_orc_acid_version": "Hive ACID",
		"metadata/v1.metadata.json":   "Iceberg",
	} {
		t.Run(format, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			env.WriteObject(key, "x")
			for _, option := range []pushtest.Option{
				pushtest.DisableLedger,
				forcedOverwrite,
				pushtest.WithMode(s3hive.Append),
			} {
				env.AssertPushConflict("a.csv", "id 1", format, option)
			}
		})
	}
}

func TestAdoptedHeaderLinesAreRejectedForSpark(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.RegisterTable(schema.Table{
		Location: pushtest.TableLocation,
		Storage:  schema.Storage{Format: schema.Text, Delimiter: ",", HeaderLines: 1},
		Columns:  []schema.Column{{Name: "name"}},
	})
	spark := pushtest.WithDialect(ddl.Spark)
	env.AssertPushConflict("1.csv", "name x", "Spark ignores skip.header.line.count", spark)
	env.AssertPushConflict("1.csv", "name x", "Spark ignores skip.header.line.count", spark, pushtest.DisableLedger)
	_, err := s3hive.TableDDL(t.Context(), env.OpenStore, env.NewPushOptions(spark).Table)
	const expectedHint = "push to a new --table and --location with --format parquet"
	if !errors.Is(err, s3hive.ErrConflict) || fault.Hint(err) != expectedHint {
		t.Errorf("TableDDL returned %v with the hint %q, expected a conflict with %q",
			err, fault.Hint(err), expectedHint)
	}

	env = pushtest.NewEnvironment(t)
	env.AssertPushConflict("1.csv", "name,_k x,a", "whose name starts with _", spark,
		pushtest.UseTextFormat, pushtest.WithPartitionBy("_k"))
	env.PushRows("1.csv", "name x", spark)
	env.AssertTableContents("x", "name:string")
}
