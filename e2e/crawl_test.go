//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// buildCrawlArgs returns the arguments that crawl the location of root and register its tables in database in Glue.
func buildCrawlArgs(t *testing.T, root harness.Table, database string, flags ...string) []string {
	return append([]string{
		"crawl", root.GetLocation(), "--database", database, "--register", "glue", "--state", t.TempDir(),
	}, flags...)
}

func TestCrawlPushCrawlPipeline(t *testing.T) {
	raw := harness.NewTable(t)
	lake := harness.NewTable(t)
	database := harness.NewUniqueName("shop")
	const header = "id,status,amount,day\n"
	raw.PutObject(t, "orders/2025/01/a.csv", header+"1,paid,10.5,2025-01-01\n2,open,,2025-01-02\n")
	crawlRaw := buildCrawlArgs(t, raw, database, "--table-prefix", "raw_")
	crawlLake := buildCrawlArgs(t, lake, database)
	runPipeline := func(expected harness.Rows) {
		t.Helper()
		harness.Run(t, crawlRaw...)
		harness.Run(t, "push", raw.GetLocation()+"orders/", "--table", database+".orders",
			"--location", lake.GetLocation()+"orders", "--partition-by", "status")
		harness.Run(t, crawlLake...)
		for _, table := range []string{"raw_orders", "orders"} {
			assertQueryRows(t, harness.Trino,
				"SELECT status, count(*), sum(amount) FROM "+database+"."+table+" GROUP BY status", expected)
		}
	}
	runPipeline(harness.Rows{{"paid", "1", "10.5"}, {"open", "1", harness.Null}})
	raw.PutObject(t, "orders/2025/02/b.csv", header+"3,paid,1.25,2025-02-01\n4,sent,7.5,2025-02-02\n")
	runPipeline(harness.Rows{{"paid", "2", "11.75"}, {"open", "1", harness.Null}, {"sent", "1", "7.5"}})
}

func TestCrawlText(t *testing.T) {
	raw := harness.NewTable(t)
	database := harness.NewUniqueName("text")
	compressed := compressGzip(t, "id,name\n1,a\n2,\n")
	cases := map[string]struct {
		file, text, columns string
		expected            harness.Rows
	}{
		"quoted":  {"a.csv", "id,name\n1,\"a, \"\"b\"\"\"\n2,c:\\d\n", "*", harness.Rows{{"1", `a, "b"`}, {"2", `c:\d`}}},
		"gzipped": {"a.csv.gz", compressed, "id + 1, name", harness.Rows{{"2", "a"}, {"3", harness.Null}}},
		"words":   {"a.csv", "name,city\nAda,London\n", "name, city", harness.Rows{{"Ada", "London"}}},
		"single":  {"a.csv", "name\nAda\nBob\n", "name", harness.Rows{{"Ada"}, {"Bob"}}},
		"titled": {
			"a.csv", "\ufeffReport\r\n\r\nn;d;x\r\n1;2025/01/31;1,5\r\nNA;2025/02/01;2\r\n", "n, d, x",
			harness.Rows{{"1", "2025/01/31", "1,5"}, {"NA", "2025/02/01", "2"}},
		},
		"nested": {
			"a.json", `{"ID":1,"u":{"Name":"a\nb","tags":["x"]},"v":1.50,"m":{"a b":2},"t":"2025-01-31 10:00:00"}` + "\n" +
				`{"id":2,"v":"x"}` + "\n",
			"id, u.name, u.tags[1], v, m['a b'], year(t)", harness.Rows{
				{"1", "a\nb", "x", "1.50", "2", "2025"},
				{"2", harness.Null, harness.Null, "x", harness.Null, harness.Null},
			},
		},
	}
	for name, c := range cases {
		raw.PutObject(t, name+"/"+c.file, c.text)
		raw.PutObject(t, name+"/_SUCCESS", "")
	}
	raw.PutObject(t, "broken/a.csv", "id,name\n1,\"a\nb\"\n")
	result := harness.Start(t, nil, buildCrawlArgs(t, raw, database, "--output", "json")...).Wait(exitBadData)
	if !strings.Contains(result.Stdout, "s3hive push "+raw.GetLocation()+"broken") {
		t.Errorf("the output does not suggest a push: %s", result.Stdout)
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			assertQueryRows(t, harness.Trino, "SELECT "+c.columns+" FROM "+database+"."+name, c.expected)
		})
	}
}

func TestCrawlParquet(t *testing.T) {
	raw := harness.NewTable(t)
	database := harness.NewUniqueName("pq")
	directory := t.TempDir()
	const script = `import pyarrow as a, pyarrow.parquet as q
q.write_table(a.table({"ID": a.array([1], a.int32()), "s": [{"X": 1}]}), "1")
q.write_table(a.table({"s": [{"y": "b", "X": 2}], "ID": [2**40], "more": [[1.5]]}), "2")
q.write_table(a.table({"u": a.array([2**63], a.uint64())}), "3")
q.write_table(a.table({"ID": ["x"]}), "4")`
	python := exec.CommandContext(t.Context(), harness.GetPythonPath(t), "-c", script)
	python.Dir = directory
	if pythonOutput, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, pythonOutput)
	}
	for key, file := range map[string]string{
		"arrow/k=a/1.parquet": "1",
		"arrow/k=b%2Fc/2":     "2",
		"huge/3.parquet":      "3",
		"clash/1.parquet":     "1",
		"clash/4.parquet":     "4",
	} {
		data, err := os.ReadFile(filepath.Join(directory, file))
		if err != nil {
			t.Fatal(err)
		}
		raw.PutObject(t, key, string(data))
	}
	harness.Spark.Exec(t,
		"INSERT OVERWRITE DIRECTORY '"+strings.Replace(raw.GetLocation(), "s3:", "s3a:", 1)+"spark' USING parquet "+
			"SELECT 1 AS id, CAST(1.25 AS decimal(9,2)) AS price, TIMESTAMP '2025-01-31 10:00:00' AS t, map('a', 1) AS m")
	result := harness.Start(t, nil, buildCrawlArgs(t, raw, database)...).Wait(exitBadData)
	if !strings.Contains(result.Stderr, "uint64") || !strings.Contains(result.Stderr, "are incompatible:") {
		t.Errorf("stderr does not report both rejected tables: %s", result.Stderr)
	}
	assertQueryRows(t, harness.Trino, "SELECT id, s.x, s.y, more[1], k FROM "+database+".arrow", harness.Rows{
		{"1", "1", harness.Null, harness.Null, "a"},
		{"1099511627776", "2", "b", "1.5", "b/c"},
	})
	assertQueryRows(t, harness.Trino, "SELECT id, price, year(t), m['a'] FROM "+database+".spark",
		harness.Rows{{"1", "1.25", "2025", "1"}})
}

func TestCrawlDeletesOnlyEntries(t *testing.T) {
	for name, register := range map[string]string{
		"glue":  "glue",
		"trino": harness.GetTrinoURL(t),
		"hive":  harness.GetHiveURL(t),
	} {
		t.Run(name, func(t *testing.T) {
			raw := harness.NewTable(t)
			state := t.TempDir()
			push := func(file, key string, flags ...string) {
				harness.Run(t, raw.BuildPushArgs(harness.WriteFile(t, file, "id,k\n1,"+key+"\n"),
					append(flags, "--partition-by", "k")...)...)
			}
			crawlAndAssert := func(expected harness.Rows) {
				harness.Run(t, "crawl", raw.GetLocation(), "--database", raw.Database, "--register", register,
					"--state", state, "--on-delete", "delete")
				if name == "hive" {
					assertQueryRows(t, harness.Spark, "SELECT concat('k=', k) FROM "+raw.String(), expected)
					assertQueryRows(t, harness.Spark, "SHOW PARTITIONS "+raw.String(), expected)
				} else {
					assertQueryRows(t, harness.Trino, `SELECT 'k=' || k FROM "default"."`+raw.Name+`$partitions"`,
						expected)
				}
			}
			push("a.csv", "a")
			crawlAndAssert(harness.Rows{{"k=a"}})
			push("b.csv", "b", "--mode", "overwrite")
			crawlAndAssert(harness.Rows{{"k=b"}})
		})
	}
}

func TestCrawlUnderscoreKey(t *testing.T) {
	for name, test := range map[string]struct {
		register string
		reader   harness.Reader
	}{"glue": {"glue", harness.Trino}, "trino": {harness.GetTrinoURL(t), harness.Trino}} {
		t.Run(name, func(t *testing.T) {
			raw := harness.NewTable(t)
			raw.PutObject(t, "_k=a/1.csv", "1,x\n")
			raw.PutObject(t, "_k=b/1.csv", "2,y\n")
			raw.PutObject(t, "_temporary/_k=c/1.csv", "3,z\n")
			harness.Run(t, "crawl", raw.GetLocation(), "--table", raw.String(), "--no-header",
				"--register", test.register, "--state", t.TempDir())
			assertTableRows(t, test.reader, raw, harness.Rows{{"1", "x", "a"}, {"2", "y", "b"}})
		})
	}
}

func TestCrawlUnderscoreKeyOnSpark(t *testing.T) {
	getCrawlArgs := func(table harness.Table) []string {
		return []string{
			"crawl", table.GetLocation(), "--table", table.String(), "--no-header", "--register", harness.GetHiveURL(t),
			"--state", t.TempDir(),
		}
	}
	nested := harness.NewTable(t)
	text := harness.NewTable(t)
	parquet := harness.NewTable(t)
	nested.PutObject(t, "_k=a/j=b/1.csv", "1,x\n")
	harness.Run(t, getCrawlArgs(nested)...)
	assertTableRows(t, harness.Spark, nested, harness.Rows{{"1", "x", "a", "b"}})

	// Spark fails on text directly in such a directory, and reads the Parquet that the suggested push writes.
	text.PutObject(t, "_k=a/1.csv", "1,x\n")
	assertStderrContains(t, exitConflict, getCrawlArgs(text), "whose name starts with _", "try: s3hive push")
	harness.Run(t, parquet.BuildPushArgs(text.GetLocation(), "--no-header")...)
	harness.Run(t, getCrawlArgs(parquet)...)
	assertTableRows(t, harness.Spark, parquet, harness.Rows{{"1", "x", "a"}})
}

func TestCrawlRejectsHeaderLinesOnSpark(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	sparkURL := harness.GetHiveURL(t)
	raw.PutObject(t, "a.csv", "id,name\n1,x\n")
	crawl := []string{"crawl", raw.GetLocation(), "--table", raw.String(), "--register", sparkURL, "--state", t.TempDir()}
	assertStderrContains(t, exitConflict, crawl, "Spark ignores skip.header.line.count",
		"try: s3hive push "+strings.TrimSuffix(raw.GetLocation(), "/"))
	assertQueryRows(t, harness.Spark, "SHOW TABLES LIKE '"+raw.Name+"'", nil)
	harness.Run(t, table.BuildPushArgs(raw.GetLocation(), "--register", sparkURL)...)
	assertTableRows(t, harness.Spark, table, harness.Rows{{"1", "x"}})
}

func TestPushRejectsAdoptedHeaderLinesOnSpark(t *testing.T) {
	table := harness.NewTable(t)
	table.PutObject(t, "a.csv", "name\nx\n")
	harness.Spark.Exec(t,
		"CREATE EXTERNAL TABLE "+table.String()+" (name string) "+
			"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE "+
			"LOCATION '"+table.GetLocation()+"' TBLPROPERTIES ('skip.header.line.count' = '1')")
	assertStderrContains(t, exitConflict,
		table.BuildPushArgs(harness.WriteFile(t, "b.csv", "name\ny\n"),
			"--register", harness.GetHiveURL(t)), "Spark ignores skip.header.line.count")
	// The existing header is still a row, which is the reason for the rejection.
	assertTableRows(t, harness.Spark, table, harness.Rows{{"name"}, {"x"}})
}
