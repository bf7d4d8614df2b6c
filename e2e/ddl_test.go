//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestHiveParsesTheDDL(t *testing.T) {
	input := edgeCaseFixture.writeFile(t)
	storageFlags := [][]string{
		{"--format", "parquet"},
		{"--format", "csv"},
		{"--format", "csv", "--output-delimiter", "tab"},
	}
	for _, dialect := range []string{"hive", "athena"} {
		t.Run(dialect, func(t *testing.T) {
			var script strings.Builder
			for _, flags := range storageFlags {
				script.WriteString(harness.Run(t, append([]string{
					"ddl", input, "--dialect", dialect, "--table", "order.table", "--location", "s3://lake/it's here/",
					"--create-database", "--varchar", "--comment", `it's; a \ "table"`, "--property", "owner's=a;b",
				}, flags...)...))
			}
			trees := harness.ParseHiveScript(t, script.String())
			for node, countPerScript := range map[string]int{
				"tok_createdatabase": 1, "tok_createtable": 1, "tok_tabcol": len(edgeCaseFixture),
				"tok_tablecomment": 1, "tok_tablelocation": 1,
			} {
				actual := strings.Count(strings.ToLower(trees), "("+node+" ")
				if actual != countPerScript*len(storageFlags) {
					t.Errorf("found %d nodes %s, expected %d, in\n%s", actual, node, countPerScript*len(storageFlags),
						trees)
				}
			}
		})
	}
}

func TestCommentAndPropertiesReachTheCatalogs(t *testing.T) {
	const text = `it's; a \ "table" -- ${env:HOME} 東京`
	input := harness.WriteFile(t, "input.csv", "Col1,Col2\n11,Test1\n21,Test2\n")
	table := pushToAllCatalogs(t, input, "--comment", text, "--property", "note="+text)

	assertQueryRows(t, harness.Trino, `SELECT comment, note FROM "`+table.Name+`$properties"`, harness.Rows{{text, text}})
	assertQueryRows(t, harness.Spark, "SHOW TBLPROPERTIES "+table.String()+" ('note')", harness.Rows{{"note", text}})
	comment := harness.Null
	for _, row := range harness.Spark.Query(t, "DESCRIBE EXTENDED "+table.String()) {
		if row[0] == "Comment" {
			comment = row[1]
		}
	}
	if comment != text {
		t.Errorf("Spark has the comment %q, expected %q", comment, text)
	}
}
