package ingest_test

import (
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

// usageHintCases fail because of their inputs or options.
var usageHintCases = map[string]hintCase{
	"no input":        {inputs: " ", fixes: newUsageFix("name a file", nil)},
	"unsupported URL": {inputs: "ftp://127.0.0.1/new.csv", fixes: newUsageFix("give a path", nil)},
	"input twice":     {inputs: "new.csv ./new.csv", fixes: newUsageFix("each input once", nil)},
	"open bracket": {
		inputs: "ne[w.csv",
		fixes:  []hintFix{{phrase: "close each [", inputs: "ne[w].csv", expectedRows: "x,2"}},
	},
	"no table": {option: pushtest.WithTable(""), fixes: newUsageFix("--table db.table", nil)},
	"bucket root": {
		option: pushtest.CombineOptions(overwriteMode, pushtest.WithLocation("s3://bucket")),
		fixes:  newUsageFix("directory of its own", overwriteMode),
	},
	"local in catalog": {
		option: pushtest.WithLocation("table"),
		fixes: slices.Concat(
			newUsageFix("--location s3://", nil),
			newUsageFix("omit --register", pushtest.UseLocalTable),
		),
	},
	"no location": {
		option: pushtest.WithLocation(""),
		fixes:  slices.Concat(newUsageFix("--location s3://", nil), newUsageFix("--warehouse s3://", useWarehouse)),
	},
	"database in HDFS": {
		setup: func(env *pushtest.Environment) {
			database := &types.DatabaseInput{Name: new("ext"), LocationUri: new("hdfs://cluster/ext")}
			_, err := env.Glue.CreateDatabase(env.Context(), &glue.CreateDatabaseInput{DatabaseInput: database})
			if err != nil {
				env.Fatal(err)
			}
		},
		option: pushtest.WithLocation(""), fixes: newUsageFix("add --location s3://", nil),
	},
	"only hidden files": {
		setup: func(env *pushtest.Environment) { env.WriteInput("in/_a.csv", "k,v x,2") }, inputs: "in",
		fixes: []hintFix{{phrase: "start with _ or . are skipped", inputs: "in/_a.csv", expectedRows: "x,2"}},
	},
	"location inside the input": {
		setup:  func(env *pushtest.Environment) { env.WriteInput("in/a.csv", "k,v x,2") },
		inputs: "in",
		option: pushtest.CombineOptions(pushtest.DisableCatalog, pushtest.WithLocation("in/table")),
		fixes:  []hintFix{{phrase: "another output path", option: pushtest.UseLocalTable, expectedRows: "x,2"}},
	},
	"rejects file is the input": {
		option: pushtest.WithRejects("new.csv"),
		fixes:  newUsageFix("another output path", pushtest.WithRejects("r.jsonl")),
	},
	"rejects file is a directory": {
		setup:  createMissingDirectory,
		option: pushtest.WithRejects("missing"),
		fixes:  newUsageFix("a file that can be written", pushtest.WithRejects("r.jsonl")),
	},
	"no rejects directory": {
		option: pushtest.WithRejects("missing/r.jsonl"),
		fixes: []hintFix{
			{
				phrase:       "create it",
				setup:        createMissingDirectory,
				option:       pushtest.WithRejects("missing/r.jsonl"),
				expectedRows: "x,2",
			},
		},
	},
	"no temp directory": {
		option: pushtest.WithTempDir("missing"),
		fixes: []hintFix{
			{
				phrase:       "create it",
				setup:        createMissingDirectory,
				option:       pushtest.WithTempDir("missing"),
				expectedRows: "x,2",
			},
		},
	},
	"one name for two inputs": {
		inputs: "old.csv new.csv", option: pushtest.WithSource("feed"),
		fixes: slices.Concat(
			newUsageFix("one at a time", pushtest.WithSource("feed")),
			[]hintFix{{phrase: "omit the flag", expectedRows: "x,1 x,2"}},
		),
	},
	"fixed key without a value": {
		option: pushtest.WithPartition("dt="),
		fixes: []hintFix{
			{
				phrase:       "--partition dt=2025-01-31",
				option:       pushtest.WithPartition("dt=2025-01-31"),
				expectedRows: "dt=2025-01-31/x,2",
			},
			{
				phrase:       schema.NullPartition,
				option:       pushtest.WithPartition("dt=" + schema.NullPartition),
				expectedRows: "dt=" + schema.NullPartition + "/x,2",
			},
		},
	},
	"registered at another location": {
		setup: newPushOldStep(), option: pushtest.WithLocation("s3://bucket/other"),
		fixes: []hintFix{
			{phrase: "omit --location", option: pushtest.WithLocation(""), expectedRows: "x,1 x,2"},
			otherTableFix,
		},
	},
	"registered in HDFS": {
		setup: func(env *pushtest.Environment) {
			newPushOldStep()(env)
			env.AlterTable(func(storage *types.StorageDescriptor) { storage.Location = new("hdfs://cluster/t") })
		},
		fixes: []hintFix{otherTableFix},
	},
	"location of another table": {
		setup: newPushOldStep(), option: pushtest.WithTable("ext.other"),
		fixes: []hintFix{{phrase: "check --table", expectedRows: "x,1 x,2"}},
	},
	"value too long for Redshift": {
		setup:  func(env *pushtest.Environment) { env.WriteInput("new.csv", "k,v "+longValue+",2") },
		option: pushtest.WithDialect(ddl.Redshift),
		fixes: []hintFix{
			{
				phrase:       "--drop",
				option:       pushtest.CombineOptions(pushtest.WithDialect(ddl.Redshift), pushtest.WithDrop("k")),
				expectedRows: "2",
			},
			{phrase: "another --dialect", option: pushtest.WithDialect(ddl.Athena), expectedRows: longValue + ",2"},
		},
	},
	"sheet options": {
		option: pushtest.CombineOptions(pushtest.WithSheets("a"), pushtest.WithSheets("b", "c")),
		fixes:  newUsageFix("every sheet in Sheets", pushtest.WithSheets("a", "b", "c")),
	},
	"empty sheet name": {
		option: pushtest.WithSheets("a", ""),
		fixes:  newUsageFix("a name or a number", pushtest.WithSheets("a", "2")),
	},
}

// newUsageFix returns the one fix of a usage error: a push of new.csv with option, whose row is then the only one.
func newUsageFix(phrase string, option pushtest.Option) []hintFix {
	return []hintFix{{phrase: phrase, inputs: "new.csv", option: option, expectedRows: "x,2"}}
}

// createMissingDirectory creates the directory "missing" in the working directory.
func createMissingDirectory(env *pushtest.Environment) {
	if err := os.Mkdir("missing", 0o777); err != nil {
		env.Fatal(err)
	}
}

// useWarehouse replaces the location with a warehouse.
func useWarehouse(o *s3hive.PushOptions) {
	o.Table.Location = ""
	o.Table.Warehouse = "s3://bucket/w"
}

// longValue is one byte longer than the maximum varchar of Redshift.
var longValue = strings.Repeat("x", schema.MaxVarchar+1)
