//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestEnginesReadFieldsWithCombiningMarks(t *testing.T) {
	table := harness.NewTable(t)
	first := harness.WriteFile(t, "first.jsonl", `{"s":{"नाम":"a","ชื่อ":"b","𠀀":"c"}}`)
	second := harness.WriteFile(t, "second.jsonl", `{"s":{"नीम":"d","नाम":"e"}}`)
	harness.Run(t, table.BuildPushArgs(first, "--register", "glue")...)
	harness.Run(t, table.BuildPushArgs(second, "--register", "glue")...)
	harness.Run(t, table.BuildPushArgs(second, "--register", harness.GetHiveURL(t))...)
	expected := harness.Rows{{"a", "b", "c", harness.Null}, {"e", harness.Null, harness.Null, "d"}}
	assertQueryRows(t, harness.Trino,
		`SELECT s."न_u093eम", s."ช_u0e37_u0e48อ", s._u20000, s."न_u0940म" FROM `+table.String(), expected)
	assertQueryRows(t, harness.Spark,
		"SELECT s.`न_u093eम`, s.`ช_u0e37_u0e48อ`, s._u20000, s.`न_u0940म` FROM "+table.String(), expected)
}

func TestForeignParquetWithARenamedFieldIsNotAdopted(t *testing.T) {
	table := harness.NewTable(t)
	table.PutObject(t, "theirs.parquet", encodeParquetWithCombiningMark(t))
	args := table.BuildPushArgs(harness.WriteFile(t, "input.jsonl", `{"s":{"नाम":1}}`))
	harness.Start(t, nil, args...).Wait(exitConflict)
	if files := table.ListDataFiles(t); len(files) != 1 {
		t.Errorf("the table has the files %v, expected only theirs.parquet", files)
	}
}

// encodeParquetWithCombiningMark returns a Parquet file with one row and a struct field whose name has a combining mark.
func encodeParquetWithCombiningMark(t *testing.T) string {
	t.Helper()
	type row struct {
		S struct {
			Name int64 `parquet:"नाम"`
		} `parquet:"s"`
	}
	var file strings.Builder
	if err := parquet.Write(&file, []row{{}}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}
