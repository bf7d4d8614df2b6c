//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// externalEngine is an engine that creates tables without s3hive, and the catalog in which s3hive finds them.
type externalEngine struct {
	reader        harness.Reader
	execStatement func(*testing.T, string)
	catalog       string
	// These are format strings of CREATE TABLE statements, whose arguments are the table's name and location.
	createText, createParquet, createORC, createOpenCSV string
	// readMetadata returns text in which the table's comments and properties appear.
	readMetadata func(*testing.T, harness.Table) string
}

// forEachExternalEngine runs check as a subtest for Spark, for Trino with registration in Glue, and for Trino alone.
func forEachExternalEngine(t *testing.T, check func(*testing.T, externalEngine)) {
	t.Helper()
	const (
		sparkTable    = "CREATE EXTERNAL TABLE %s (id bigint COMMENT 'their column', name string) COMMENT 'their table' "
		sparkLocation = " LOCATION '%s' TBLPROPERTIES ('team'='their property'"
		trinoTable    = "CREATE TABLE %s (id bigint COMMENT 'their column', name varchar"
		trinoLocation = ") COMMENT 'their table' WITH (external_location = '%s', " +
			"extra_properties = map(ARRAY['team'], ARRAY['their property']), "
	)
	spark := externalEngine{
		reader: harness.Spark, execStatement: harness.Spark.Exec, catalog: harness.GetHiveURL(t),
		createText: sparkTable + "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE" +
			sparkLocation + ")",
		createParquet: sparkTable + "PARTITIONED BY (part string) STORED AS PARQUET" + sparkLocation + ")",
		createORC:     sparkTable + "STORED AS ORC" + sparkLocation + ")",
		createOpenCSV: sparkTable + "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE" +
			sparkLocation + ")",
		readMetadata: func(t *testing.T, table harness.Table) string {
			return fmt.Sprint(harness.Spark.Query(t, "DESCRIBE EXTENDED "+table.String()))
		},
	}
	trino := externalEngine{
		reader: harness.Trino, execStatement: harness.Trino.ExecScript, catalog: "glue",
		createText: trinoTable + trinoLocation +
			"format = 'TEXTFILE', textfile_field_separator = ',', skip_header_line_count = 1)",
		createParquet: trinoTable + ", part varchar" + trinoLocation +
			"format = 'PARQUET', partitioned_by = ARRAY['part'])",
		createORC:     trinoTable + trinoLocation + "format = 'ORC')",
		createOpenCSV: "CREATE TABLE %s (id varchar, name varchar" + trinoLocation + "format = 'CSV')",
		readMetadata: func(t *testing.T, table harness.Table) string {
			return fmt.Sprint(harness.Trino.Describe(t, table),
				harness.Trino.Query(t, `SELECT * FROM "`+table.Name+`$properties"`))
		},
	}
	t.Run("Spark", func(t *testing.T) { check(t, spark) })
	t.Run("Trino and Glue", func(t *testing.T) { check(t, trino) })
	trino.catalog = harness.GetTrinoURL(t)
	t.Run("Trino", func(t *testing.T) { check(t, trino) })
}

// createTable creates a new table with statement, which is one of the format strings of engine.
func (engine externalEngine) createTable(t *testing.T, statement string) harness.Table {
	t.Helper()
	table := harness.NewTable(t)
	table.PutObject(t, "_SUCCESS", "") // Trino requires an existing directory.
	engine.execStatement(t, fmt.Sprintf(statement, table, table.GetLocation()))
	return table
}

// startPush starts a push of the CSV content text to table, with registration in the engine's catalog.
func (engine externalEngine) startPush(t *testing.T, table harness.Table, text string) *harness.Process {
	t.Helper()
	return harness.Start(t, nil,
		table.BuildPushArgs(harness.WriteFile(t, "input.csv", text), "--register", engine.catalog)...)
}

// assertMetadataPreserved checks that table still has the comments and the property with which it was created.
func (engine externalEngine) assertMetadataPreserved(t *testing.T, table harness.Table) {
	t.Helper()
	metadata := engine.readMetadata(t, table)
	for _, text := range []string{"their column", "their table", "their property"} {
		if !strings.Contains(metadata, text) {
			t.Errorf("%q is missing from %s", text, metadata)
		}
	}
}

func TestAppendToAdoptedTextTable(t *testing.T) {
	forEachExternalEngine(t, func(t *testing.T, engine externalEngine) {
		table := engine.createTable(t, engine.createText)
		header := "id,name\n"
		if engine.reader == harness.Spark { // Spark cannot skip a header line.
			header = ""
		}
		table.PutObject(t, "theirs.csv", header+"1,old\n")
		engine.startPush(t, table, "name,id,extra\na;b\\c,2,x\n,3,y\n").Wait(exitSuccess)

		actual := engine.reader.Select(t, table, harness.Query{})
		harness.AssertRowsEqual(t, actual, harness.Rows{
			{"1", "old", harness.Null},
			{"2", `a;b\c`, "x"},
			{"3", harness.Null, "y"},
		})
		engine.assertMetadataPreserved(t, table)
	})
}

func TestAppendToAdoptedParquetTable(t *testing.T) {
	forEachExternalEngine(t, func(t *testing.T, engine externalEngine) {
		table := engine.createTable(t, engine.createParquet)
		engine.execStatement(t, "INSERT INTO "+table.String()+" VALUES (1, 'old', 'a'), (2, 'old', 'b')")
		engine.startPush(t, table, "id,name,part,extra\n3,new,b,x\n4,new,c,y\n").Wait(exitSuccess)

		if engine.reader == harness.Spark {
			engine.execStatement(t, "REFRESH TABLE "+table.String())
		}
		harness.AssertRowsEqual(t, engine.reader.Select(t, table,
			harness.Query{Columns: []string{"id", "name", "part", "extra"}}),
			harness.Rows{
				{"1", "old", "a", harness.Null},
				{"2", "old", "b", harness.Null},
				{"3", "new", "b", "x"},
				{"4", "new", "c", "y"},
			})
		engine.assertMetadataPreserved(t, table)
	})
}

func TestTablesOfOtherFormatsAreRejected(t *testing.T) {
	forEachExternalEngine(t, func(t *testing.T, engine externalEngine) {
		for name, statement := range map[string]string{"ORC": engine.createORC, "OpenCSV": engine.createOpenCSV} {
			t.Run(name, func(t *testing.T) {
				table := engine.createTable(t, statement)
				t.Log(engine.startPush(t, table, "id,name\n1,a\n").Wait(exitConflict).Stderr)
				if files := table.ListDataFiles(t); len(files) > 0 {
					t.Errorf("the rejected push left %v", files)
				}
			})
		}
	})
}
