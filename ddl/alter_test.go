package ddl_test

import (
	"slices"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

func TestAlterAndPartitionsMatchGoldenFiles(t *testing.T) {
	old := newParquetTable()
	old.Columns = old.Columns[:1]
	old.PartitionKeys = []schema.Column{newColumn("p", "string"), newColumn("n", "int")}
	wider := old
	wider.Columns = append(slices.Clone(old.Columns), newColumn("z", "date"))
	wider.Comment = "new"
	text := old
	text.Storage = schema.Storage{Format: schema.Text, Delimiter: "\t", HeaderLines: 1}
	added := []schema.Partition{{Values: []string{"50%", schema.NullPartition}}}
	stale := []schema.Partition{{Values: []string{"it's", "1"}}}
	projected := []schema.Partition{{Values: []string{"2025-01", "9"}}, {Values: []string{"2025-03", "10"}}}
	properties, err := text.Projection(projected)
	if err != nil {
		t.Fatal(err)
	}
	text.Properties = properties
	for _, dialect := range ddl.Dialects() {
		options := ddl.Options{Dialect: dialect}
		script, err := ddl.Partitions(wider, added, stale, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range []schema.Table{old, wider, text} {
			statements, recreated, err := ddl.Alter(old, table, options)
			if err != nil || recreated != (table.Storage != old.Storage) {
				t.Fatalf("%s: recreated is %t, %v", dialect, recreated, err)
			}
			script = append(script, statements...)
		}
		assertGoldenFile(t, "changes_"+string(dialect), script)
	}
}
