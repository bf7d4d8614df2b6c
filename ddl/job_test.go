package ddl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

func TestAthenaInsertsFitTheQueryLimit(t *testing.T) {
	const columnCount, groupCount = 2500, 250
	job := ddl.Job{
		Dialect: ddl.Athena, Name: schema.TableName{Database: "ext", Table: "job"}, Location: "s3://b/job",
		Sources: []int{0}, Text: &ddl.JobText{Delimiter: ',', FieldCount: columnCount}, Keys: []ddl.JobKey{{ColumnIndex: 0}},
	}
	for i := range columnCount {
		job.Columns = append(job.Columns, ddl.JobColumn{Column: newColumn(fmt.Sprint("c", i), "double"), SourceIndex: i})
	}
	if err := job.CheckQueryLength(); err != nil {
		t.Fatal(err)
	}
	groups := make([]ddl.Group, groupCount)
	for i := range groups {
		groups[i].Values = []string{fmt.Sprintf("%0900d", i)}
	}
	statements := job.GetInserts(groups)
	for _, statement := range statements {
		if len(statement) > ddl.MaxAthenaQueryBytes {
			t.Errorf("a statement has %d bytes", len(statement))
		}
	}
	script := strings.Join(statements, "\n")
	for i, group := range groups {
		if count := strings.Count(script, fmt.Sprintf("'%s' THEN %d", group.Values[0], i)); count != 1 {
			t.Errorf("group %d is written %d times", i, count)
		}
	}
}

func TestJobCreatesAndDropsBothStagingTables(t *testing.T) {
	job := ddl.Job{
		Dialect: ddl.Trino, Name: schema.TableName{Database: "ext", Table: "job"}, Location: "s3://b/job",
		Sources: []int{0}, Keys: []ddl.JobKey{{ColumnIndex: 1}},
		Columns: []ddl.JobColumn{
			{Column: newColumn("name", "varchar(5)"), SourceIndex: 0, SourceColumn: newColumn("name", "string")},
			{Column: newColumn("year", "int"), SourceIndex: -1, Constants: map[string][]int{"2025": {0}}},
		},
	}
	statements, err := job.Create()
	if err != nil {
		t.Fatal(err)
	}
	// The output table has no column for the key, and an unbounded type for the varchar.
	const expected = `CREATE SCHEMA IF NOT EXISTS "ext";
CREATE TABLE "ext"."job_in" (
  "name" VARCHAR,
  "s3hive_source" INTEGER
)
WITH (
  external_location = 's3://b/job/in/',
  format = 'PARQUET',
  partitioned_by = ARRAY['s3hive_source']
);
CALL system.sync_partition_metadata('ext', 'job_in', 'ADD');
CREATE TABLE "ext"."job_out" (
  "name" VARCHAR,
  "s3hive_batch" INTEGER,
  "s3hive_group" INTEGER
)
WITH (
  external_location = 's3://b/job/out/',
  format = 'PARQUET',
  partitioned_by = ARRAY['s3hive_batch', 's3hive_group']
);
`
	if actual := ddl.Script(statements); actual != expected {
		t.Errorf("script is:\n%s\nexpected:\n%s", actual, expected)
	}
	expectedDrops := []string{`DROP TABLE IF EXISTS "ext"."job_in"`, `DROP TABLE IF EXISTS "ext"."job_out"`}
	if actual := job.Drop(); !slices.Equal(actual, expectedDrops) {
		t.Errorf("statements are %q, expected %q", actual, expectedDrops)
	}
}

func TestGroupIndexIsParsedFromOutputPath(t *testing.T) {
	for _, c := range []struct {
		path    string
		index   int
		isValid bool
	}{
		{"out/s3hive_batch=100/s3hive_group=117/f.parquet", 117, true},
		{"out/s3hive_batch=0/s3hive_group=0/f.parquet", 0, true},
		{"out/s3hive_batch=0/s3hive_group=-1/f.parquet", 0, false},
		{"out/s3hive_batch=0/s3hive_group=" + schema.NullPartition + "/f.parquet", 0, false},
		{"out/f.parquet", 0, false},
	} {
		if index, ok := ddl.ParseGroupIndex(c.path); ok != c.isValid || ok && index != c.index {
			t.Errorf("%s: result is %d, %t, expected %d, %t", c.path, index, ok, c.index, c.isValid)
		}
	}
}
