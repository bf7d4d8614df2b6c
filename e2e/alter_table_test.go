//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/e2e/harness"
	"github.com/s3hive/s3hive/schema"
)

func TestPrintedChangesRunOnEngines(t *testing.T) {
	execSparkScript := func(t *testing.T, script string) {
		for statement := range strings.SplitSeq(strings.TrimSuffix(script, ";\n"), ";\n") {
			harness.Spark.Exec(t, statement)
		}
	}
	for _, c := range []struct {
		name, dialect string
		flags         []string
		execScript    func(*testing.T, string)
		reader        harness.Reader
	}{
		{"Trino in place", "trino", nil, harness.Trino.ExecScript, harness.Trino},
		{"Trino partitioned", "trino", []string{"--partition-by", "p"}, harness.Trino.ExecScript, harness.Trino},
		{"Spark partitioned", "hive", []string{"--partition-by", "p"}, execSparkScript, harness.Spark},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := harness.NewTable(t)
			push := func(content string, flags ...string) {
				flags = append(append(flags, "--dialect", c.dialect), c.flags...)
				c.execScript(t, harness.Run(t, table.BuildPushArgs(harness.WriteFile(t, "input.csv", content),
					flags...)...))
			}
			query := harness.Query{Columns: []string{"id", "p", "extra"}}
			push("id,p\n1,a\n")
			push("id,p,extra\n2,a,x\n")
			harness.AssertRowsEqual(t, c.reader.Select(t, table,
				query), harness.Rows{{"1", "a", harness.Null}, {"2", "a", "x"}})
			push("id,p,extra\nthree,b,y\n", "--widen")
			harness.AssertRowsEqual(t, c.reader.Select(t, table,
				query), harness.Rows{{"1", "a", harness.Null}, {"2", "a", "x"}, {"three", "b", "y"}})
		})
	}
}

func TestHiveParsesAlterationsInPlace(t *testing.T) {
	oldTable := schema.Table{
		Name: schema.TableName{Database: "db", Table: "t"}, Columns: []schema.Column{{Name: "a"}},
		PartitionKeys: []schema.Column{{Name: "p"}},
	}
	newTable := oldTable
	newTable.Columns = []schema.Column{{Name: "b", Comment: "it's"}}
	tree := harness.ParseHiveScript(t, ddl.Script(ddl.AlterInPlace(oldTable, newTable, ddl.Hive)))
	if !strings.Contains(strings.ToLower(tree), "tok_altertable_replacecols") {
		t.Errorf("the syntax tree has no REPLACE COLUMNS node: %s", tree)
	}
}
