//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestNestedJSON(t *testing.T) {
	var mapEntries []string
	for i := range 300 {
		mapEntries = append(mapEntries, fmt.Sprintf(`"k%d":%d`, i, i))
	}
	table := pushToAllCatalogs(t, harness.WriteFile(t, "input.jsonl",
		`{"id":1,"v":[{"l":[[1,null],[],null]},{"l":[]},{"l":null},null],"m":{`+strings.Join(mapEntries, ",")+`}}
{"id":2,"v":[],"m":{}}
{"id":3,"v":null,"m":{"k299":null}}
{"id":4}`))
	expected := harness.Rows{
		{"1", `[{"l":[[1,null],[],null]},{"l":[]},{"l":null},null]`, "300", "299"},
		{"2", "[]", "0", harness.Null},
		{"3", harness.Null, "1", harness.Null},
		{"4", harness.Null, harness.Null, harness.Null},
	}
	assertQueryRows(t, harness.Trino,
		"SELECT id, nullif(json_format(CAST(v AS json)), 'null'), cardinality(m), element_at(m, 'k299') FROM "+
			table.String(), expected)
	assertQueryRows(t, harness.Spark,
		"SELECT id, to_json(v, map('ignoreNullFields', 'false')) AS v, "+
			"cardinality(m) AS n, try_element_at(m, 'k299') AS k FROM "+table.String(), expected)
}

func TestObjectsAsInput(t *testing.T) {
	raw := harness.NewTable(t)
	raw.PutObject(t, "in/a b.csv", "id,name\n"+strings.Repeat("1,some text to fill several ranges\n", 1_000_000))
	raw.PutObject(t, "in/2025/b.jsonl", `{"id":2}`)
	raw.PutObject(t, "in/_SUCCESS", "not a table")
	raw.PutObject(t, "in2/c.csv", "id\n3\n")
	for input, expected := range map[string][]string{
		"in": {"1000001", "2"}, "in/": {"1000001", "2"}, "in/a b.csv": {"1000000", "1"}, "in*/*.csv": {"1000001", "3"},
	} {
		table := harness.NewTable(t)
		harness.Run(t, table.BuildPushArgs(raw.GetLocation()+input, "--register", "glue")...)
		assertQueryRows(t, harness.Trino, "SELECT count(*), max(id) FROM "+table.String(), harness.Rows{expected})
	}
	harness.Start(t, nil, "schema", raw.GetLocation()+"missing.csv").Wait(exitUsage)
}
