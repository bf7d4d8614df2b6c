//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// formatCSV returns header and rows as CSV. It does not quote fields.
func formatCSV(header []string, rows harness.Rows) string {
	var text strings.Builder
	for _, row := range slices.Concat(harness.Rows{header}, rows) {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return text.String()
}

// writeEvolvingFiles writes fileCount CSV files that gain four columns over time, which every seventh file lacks.
// Each has a row for the first partition and one for a recent partition. It also returns the query that selects all
// columns, and the rows that the query must return after all files are pushed.
func writeEvolvingFiles(t *testing.T, fileCount int) (paths []string, query harness.Query, expected harness.Rows) {
	t.Helper()
	columns := []string{"id", "part", "name", "c1", "c2", "c3", "c4"}
	for i := range fileCount {
		columnCount := 3 + i*5/fileCount
		if i%7 == 6 {
			columnCount = 3
		}
		var rows harness.Rows
		for r, part := range []int{0, 1 + i/4} {
			id := strconv.Itoa(2*i + r)
			allValues := []string{id, fmt.Sprint("p", part), "name " + id, id, "text " + id, id + ".5", "2025-01-31"}
			row := allValues[:columnCount]
			rows = append(rows, row)
			expected = append(expected,
				slices.Concat(row, slices.Repeat([]string{harness.Null}, len(columns)-columnCount)))
		}
		paths = append(paths, harness.WriteFile(t, fmt.Sprintf("%02d.csv", i), formatCSV(columns[:columnCount], rows)))
	}
	return paths, harness.Query{Columns: columns}, expected
}

func TestPushLoopIsIdempotent(t *testing.T) {
	hiveReaders := []harness.Reader{harness.Spark, harness.Hive}
	for _, c := range []struct {
		format, dialect string
		fileCount       int
		execScript      func(*testing.T, string)
		readers         []harness.Reader
	}{
		{"parquet", "hive", 50, harness.RunBeeline, hiveReaders},
		{"csv", "hive", 10, harness.RunBeeline, hiveReaders[1:]},
		{"parquet", "trino", 10, harness.Trino.ExecScript, []harness.Reader{harness.Trino}},
		{"csv", "trino", 5, harness.Trino.ExecScript, []harness.Reader{harness.Trino}},
	} {
		t.Run(c.dialect+"/"+c.format, func(t *testing.T) {
			table := harness.NewTable(t)
			table.Name = harness.NewUniqueName("loop") // not part of the location, so that a script can be renamed
			paths, query, expected := writeEvolvingFiles(t, c.fileCount)
			pushAllFiles := func() string {
				var script strings.Builder
				for _, path := range paths {
					script.WriteString(harness.Run(t, table.BuildPushArgs(path, "--partition-by", "part",
						"--format", c.format, "--dialect", c.dialect)...))
				}
				return script.String()
			}
			script := pushAllFiles()
			objects := table.ListObjects(t)
			secondScript := pushAllFiles()
			if secondScript != script {
				t.Errorf("the second run printed\n%s\nand the first\n%s", secondScript, script)
			}
			if after := table.ListObjects(t); !slices.Equal(after, objects) {
				t.Errorf("the second run changed the objects from %v to %v", objects, after)
			}
			assertNoOpenUploads(t, table)

			recreated := table
			recreated.Name = harness.NewUniqueName("recreated")
			ddl := harness.Run(t, table.BuildArgs("ddl", "--dialect", c.dialect)...)
			c.execScript(t, script+strings.ReplaceAll(ddl, table.Name, recreated.Name))
			forEachReader(t, c.readers, func(t *testing.T, reader harness.Reader) {
				t.Run("the loop's script", func(t *testing.T) {
					harness.AssertRowsEqual(t, reader.Select(t, table, query), expected)
				})
				t.Run("ddl with no input", func(t *testing.T) {
					harness.AssertRowsEqual(t, reader.Select(t, recreated, query), expected)
				})
			})
		})
	}
}
