package ingest_test

import (
	"os"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// tableHintCases fail because of the state of the table, its store or its catalog.
var tableHintCases = map[string]hintCase{
	"missing data file": {
		setup: func(env *pushtest.Environment) {
			newPushOldStep()(env)
			removePath(env, filepath.Join(env.StoreDirectory, env.ListDataFiles()[0]))
		},
		inputs: "old.csv",
		fixes: []hintFix{
			{phrase: "--on-conflict replace", option: pushtest.WithOnConflict(s3hive.Replace), expectedRows: "x,1"},
			{phrase: "--on-conflict skip", option: pushtest.WithOnConflict(s3hive.Skip)},
		},
	},
	"foreign projection": {
		setup: newForeignTableStep("", map[string]string{"projection.enabled": "true"}),
		fixes: []hintFix{otherTableFix},
	},
	"foreign format": {setup: newWriteObjectStep("_delta_log/0.json", "{}"), fixes: []hintFix{otherTableFix}},
	"foreign SerDe": {
		setup: func(env *pushtest.Environment) {
			storage := schema.Storage{Format: schema.QuotedText, Delimiter: ",", Quote: `"`, Escape: `\`}
			env.RegisterTable(schema.Table{
				Location: pushtest.TableLocation,
				Storage:  storage,
				Columns:  []schema.Column{{Name: "v"}},
			})
		},
		fixes: []hintFix{otherTableFix},
	},
	"foreign text files": {
		setup: newWriteObjectStep("foreign", "x;0\n"), option: pushtest.DisableCatalog,
		fixes: []hintFix{
			otherTableFix,
			{
				phrase:       "--mode overwrite --force",
				option:       pushtest.CombineOptions(overwriteMode, pushtest.EnableForce),
				expectedRows: "x,2",
			},
			{phrase: "--register", expectedRows: "x;0 x;2", setup: func(env *pushtest.Environment) {
				env.RegisterTable(schema.Table{
					Location: pushtest.TableLocation,
					Storage:  schema.TextStorage(";"),
					Columns:  []schema.Column{{Name: "k"}, {Name: "v"}},
				})
			}},
		},
	},
	"other storage": {
		setup: newPushOldStep(), option: pushtest.UseTextFormat,
		fixes: []hintFix{
			{phrase: "omit --format", expectedRows: "x,1 x,2"},
			{
				phrase:       "sources again with --mode overwrite",
				inputs:       "old.csv new.csv",
				option:       pushtest.CombineOptions(overwriteMode, pushtest.UseTextFormat),
				expectedRows: "x;1 x;2",
			},
		},
	},
	"other keys": {
		setup: newPushOldStep(), option: pushtest.WithPartitionBy("k"),
		fixes: []hintFix{{phrase: "leave the keys", expectedRows: "x,1 x,2"}, repartitionFix},
	},
	"overwrite-partitions of a new table": {
		option: pushtest.WithMode(s3hive.OverwritePartitions),
		fixes: []hintFix{
			{
				phrase: "add --partition-by",
				option: pushtest.CombineOptions(pushtest.WithMode(s3hive.OverwritePartitions),
					pushtest.WithPartitionBy("k")),
				expectedRows: "k=x/2",
			},
		},
	},
	"overwrite-partitions without keys": {
		setup: newPushOldStep(), option: pushtest.WithMode(s3hive.OverwritePartitions),
		fixes: []hintFix{{phrase: "omit --mode", expectedRows: "x,1 x,2"}, repartitionFix},
	},
	"projection of a new table": {
		option: pushtest.EnableProjection,
		fixes: []hintFix{
			{
				phrase:       "add --partition-by",
				option:       pushtest.CombineOptions(pushtest.EnableProjection, pushtest.WithPartitionBy("k")),
				expectedRows: "k=x/2",
			},
		},
	},
	"projection without keys": {
		setup: newPushOldStep(), option: pushtest.EnableProjection,
		fixes: []hintFix{{phrase: "omit --projection", expectedRows: "x,1 x,2"}, repartitionFix},
	},
	"projection of a moved partition": {
		setup: movePartition, option: pushtest.EnableProjection,
		fixes: []hintFix{{phrase: "omit --projection", expectedRows: "moved/2"}},
	},
	"append outside the location": {
		setup: newForeignTableStep("s3://bucket/other", nil),
		fixes: []hintFix{{phrase: "move the partition there", setup: movePartition, expectedRows: "moved/2"}},
	},
	"overwrite outside the location": {
		setup:  newForeignTableStep("s3://bucket/other", nil),
		inputs: "empty.csv",
		option: pushtest.CombineOptions(overwriteMode, pushtest.WithPartition("k=x")),
		fixes: []hintFix{
			{
				phrase: "deletes only below --location; move the partition there",
				setup:  movePartition,
				option: pushtest.CombineOptions(overwriteMode, pushtest.WithPartition("k=x")),
			},
		},
	},
	"key is also a column": {
		option: pushtest.WithPartition("k=y"),
		fixes: []hintFix{
			{phrase: "--partition-by k", option: pushtest.WithPartitionBy("k"), expectedRows: "k=x/2"},
			{
				phrase:       "--drop",
				option:       pushtest.CombineOptions(pushtest.WithPartition("k=y"), pushtest.WithDrop("k")),
				expectedRows: "k=y/2",
			},
			{
				phrase:       "--rename",
				expectedRows: "k=y/x,2",
				option:       pushtest.CombineOptions(pushtest.WithPartition("k=y"), pushtest.WithRename("k", "j")),
			},
			{phrase: "another name", option: pushtest.WithPartition("j=y"), expectedRows: "j=y/x,2"},
		},
	},
	"fixed value of another type": {
		setup:  newPushOldStep(pushtest.WithPartitionBy("v")),
		option: pushtest.CombineOptions(pushtest.WithPartition("v=02"), pushtest.WithDrop("v")),
		fixes: []hintFix{
			{
				phrase:       "as in the names of the table's directories",
				option:       pushtest.CombineOptions(pushtest.WithPartition("v=2"), pushtest.WithDrop("v")),
				expectedRows: "v=1/x v=2/x",
			},
		},
	},
	"create of a table with data": {
		setup: newPushOldStep(), option: pushtest.WithMode(s3hive.Create),
		fixes: []hintFix{
			{phrase: "--mode append", expectedRows: "x,1 x,2"},
			{phrase: "--mode overwrite", option: overwriteMode, expectedRows: "x,2"},
		},
	},
	"new partition without the ledger": {
		setup: newPushOldStep(pushtest.WithPartitionBy("v")), option: pushtest.DisableLedger,
		fixes: []hintFix{{phrase: "omit --no-ledger", expectedRows: "v=1/x v=2/x"}},
	},
	"data file changed by another tool": {
		setup: func(env *pushtest.Environment) {
			env.PushFiles([]string{"old.csv", "new.csv"}, pushtest.UseTextFormat)
			env.WriteObject(env.ListDataFiles()[0], "x;1\nx;2\nx;9\n")
			env.WriteInput("new.csv", "k,v x,3")
		},
		option: pushtest.WithOnConflict(s3hive.Replace),
		fixes: []hintFix{
			{
				phrase:       "restore that file",
				setup:        func(env *pushtest.Environment) { env.WriteObject(env.ListDataFiles()[0], "x;1\nx;2\n") },
				option:       pushtest.WithOnConflict(s3hive.Replace),
				expectedRows: "x;1 x;3",
			},
			{
				phrase:       "sources again with --mode overwrite",
				inputs:       "old.csv new.csv",
				option:       overwriteMode,
				expectedRows: "x;1 x;3",
			},
		},
	},
	"widening of foreign files": {
		setup:  pushOldWithoutLedger,
		option: pushtest.EnableWiden,
		fixes:  []hintFix{mergeIntoNewTableFix},
	},
	"type mismatch without the ledger": {
		setup:  pushOldWithoutLedger,
		option: pushtest.DisableLedger,
		fixes:  []hintFix{mergeIntoNewTableFix},
	},
	"stored text as timestamps in a zone": {
		setup: func(env *pushtest.Environment) {
			env.WriteInput("old.csv", "at 2025-01-01T10:00:00")
			env.WriteInput("new.csv", "at 2025-01-01T11:00:00")
			newPushOldStep(pushtest.UseTextFormat, pushtest.WithType("at", schema.String))(env)
		},
		option: pushtest.CombineOptions(pushtest.EnableWiden, useBerlinTimestamps),
		fixes: []hintFix{{
			phrase: "--mode overwrite in place of --widen", inputs: "old.csv new.csv",
			option:       pushtest.CombineOptions(overwriteMode, useBerlinTimestamps),
			expectedRows: "09:00:00 10:00:00 2025-01-01 2025-01-01",
		}},
	},
	"corrupt ledger": {
		setup: func(env *pushtest.Environment) {
			newPushOldStep()(env)
			env.WriteObject("_s3hive/_head", "{")
		},
		fixes: []hintFix{
			{
				phrase: "delete the directory _s3hive",
				setup: func(env *pushtest.Environment) {
					removePath(env, filepath.Join(env.StoreDirectory, "_s3hive"))
				},
				expectedRows: "x,1 x,2",
			},
		},
	},
	"role that may only write": {
		setup: func(env *pushtest.Environment) { env.Hook = pushtest.FailCalls(upload.ErrDenied, "Get", "List") },
		fixes: []hintFix{{phrase: "--no-ledger", option: pushtest.DisableLedger, expectedRows: "x,2"}},
	},
	"aborted uploads": {
		setup: func(env *pushtest.Environment) { env.Hook = pushtest.FailCalls(upload.ErrUploadGone, "Publish") },
		fixes: []hintFix{{phrase: "aborts multipart uploads", setup: removeHook, expectedRows: "x,2"}},
	},
	"store without conditional writes": {
		setup: func(env *pushtest.Environment) { env.IgnoresConditions = true },
		fixes: []hintFix{{phrase: "--no-ledger", option: pushtest.DisableLedger, expectedRows: "x,2"}},
	},
	"store that rejects conditional writes": {
		setup: func(env *pushtest.Environment) {
			var putCount int
			env.Hook = func(method string, isAfterCall bool) error {
				if method == "Put" && !isAfterCall {
					putCount++
				}
				if method == "Put" && putCount == 2 { // This is the probe's first conditional write.
					return pushtest.ErrInjected
				}
				return nil
			}
		},
		fixes: []hintFix{
			{phrase: "if the store has none, --no-ledger", option: pushtest.DisableLedger, expectedRows: "x,2"},
		},
	},
	"unsupported type in the catalog": {
		setup: func(env *pushtest.Environment) {
			newPushOldStep()(env)
			env.AlterTable(func(storage *types.StorageDescriptor) {
				storage.Columns[0].Type = new("uniontype<int,string>")
			})
		},
		fixes: []hintFix{otherTableFix},
	},
	"failed catalog": {
		setup: func(env *pushtest.Environment) { env.Hook = pushtest.FailCalls(pushtest.ErrInjected, "CreateTable") },
		fixes: []hintFix{{phrase: "rerun the same command", setup: removeHook, expectedRows: "x,2"}},
	},
}

var (
	otherTableFix = hintFix{phrase: "another --table", setup: switchTable, expectedRows: "x,2"}
	movePartition = newForeignTableStep("s3://bucket/t/moved", nil)
)

var mergeIntoNewTableFix = hintFix{
	phrase: "together to a new --table", inputs: "copy new.csv", expectedRows: "x,1d x,2.5d",
	setup: func(env *pushtest.Environment) {
		if err := os.CopyFS("copy", os.DirFS(env.StoreDirectory)); err != nil {
			env.Fatal(err)
		}
		switchTable(env)
	},
}

var repartitionFix = hintFix{
	phrase: "sources again with --mode overwrite --partition-by", inputs: "old.csv new.csv",
	option: pushtest.CombineOptions(overwriteMode, pushtest.WithPartitionBy("k")), expectedRows: "k=x/1 k=x/2",
}

// newPushOldStep returns a step that pushes old.csv with options.
func newPushOldStep(options ...pushtest.Option) setupStep {
	return func(env *pushtest.Environment) { env.PushFiles([]string{"old.csv"}, options...) }
}

// pushOldWithoutLedger pushes old.csv with --no-ledger, and gives new.csv a value that is not a bigint.
func pushOldWithoutLedger(env *pushtest.Environment) {
	newPushOldStep(pushtest.DisableLedger)(env)
	env.WriteInput("new.csv", "k,v x,2.5")
}

// newWriteObjectStep returns a step that writes content under key into the store.
func newWriteObjectStep(key, content string) setupStep {
	return func(env *pushtest.Environment) { env.WriteObject(key, content) }
}

// switchTable gives env an empty store and catalog. That simulates another --table and --location, because an
// environment has only one store.
func switchTable(env *pushtest.Environment) {
	other := pushtest.NewEnvironment(env.T)
	env.StoreDirectory = other.StoreDirectory
	env.Glue = other.Glue
}

// removePath deletes path and everything below it.
func removePath(env *pushtest.Environment, path string) {
	if err := os.RemoveAll(path); err != nil {
		env.Fatal(err)
	}
}

func removeHook(env *pushtest.Environment) { env.Hook = nil }

// newForeignTableStep returns a step that registers a Parquet table of another tool, with properties, whose partition
// k=x is at location. It replaces an existing table.
func newForeignTableStep(location string, properties map[string]string) setupStep {
	return func(env *pushtest.Environment) {
		if _, err := env.Glue.Catalog().Table(env.Context(), pushtest.TableName); err == nil {
			switchTable(env)
		}
		foreignTable := schema.Table{
			Location:      pushtest.TableLocation,
			Storage:       schema.Storage{Format: schema.Parquet},
			Properties:    properties,
			Columns:       []schema.Column{{Name: "v", Type: schema.Type{Kind: schema.BigInt}}},
			PartitionKeys: []schema.Column{{Name: "k"}},
		}
		env.RegisterTable(foreignTable, schema.Partition{Values: []string{"x"}, Location: location})
	}
}

// useBerlinTimestamps reads the column "at" as timestamps in the time zone Europe/Berlin.
func useBerlinTimestamps(o *s3hive.PushOptions) {
	pushtest.WithType("at", schema.Timestamp)(o)
	o.Input.Timezone = "Europe/Berlin"
}
