//go:build e2e

package harness

import (
	"encoding/json"
	"strings"
	"testing"
)

// These readers read a local copy of a table's Parquet files and need no catalog.
const (
	PyArrow PythonLibrary = "pyarrow"
	DuckDB  PythonLibrary = "DuckDB"
)

// PythonLibrary is the type of [PyArrow] and [DuckDB].
type PythonLibrary string

func (l PythonLibrary) String() string { return string(l) }

// Select implements [Reader].
func (l PythonLibrary) Select(t *testing.T, table Table, query Query) Rows {
	t.Helper()
	return decodeRows(t, runParquetReader(t, string(l), table, query, standardSQL.formatQuery("files", query)))
}

// QueryFiles runs a statement in DuckDB, in which the table's data files are the table "files".
func (table Table) QueryFiles(t *testing.T, statement string) Rows {
	t.Helper()
	return decodeRows(t, runParquetReader(t, string(DuckDB), table, Query{}, statement))
}

// decodeRows converts the JSON output of read_parquet.py to [Rows].
func decodeRows(t *testing.T, output []byte) Rows {
	t.Helper()
	var result struct {
		Types []string
		Rows  [][]*string
	}
	requireNoError(t, json.Unmarshal(output, &result))
	rows := make(Rows, len(result.Rows))
	for r, values := range result.Rows {
		for c, value := range values {
			text := Null
			if value != nil {
				text = formatValue(*value, result.Types[c])
			}
			rows[r] = append(rows[r], text)
		}
	}
	return rows
}

// ParquetLayout summarizes the footers of a table's files.
type ParquetLayout struct {
	RowGroupCount int `json:"row_groups"`
	// CandidateCount is the number of row groups that the filter cannot skip by their statistics.
	CandidateCount int `json:"candidates"`
	// Codecs are in lower case and sorted.
	Codecs []string `json:"codecs"`
}

// ReadLayout reads the footers of the table's files with pyarrow. If filter is nil, every row group is a candidate.
func (table Table) ReadLayout(t *testing.T, filter *Filter) ParquetLayout {
	t.Helper()
	var layout ParquetLayout
	requireNoError(t, json.Unmarshal(runParquetReader(t, "layout", table, Query{Where: filter}, ""), &layout))
	return layout
}

// runParquetReader runs an operation of read_parquet.py on a local copy of the table's files, and returns its JSON
// output. DuckDB runs statement, and the other operations use query.
func runParquetReader(t *testing.T, operation string, table Table, query Query, statement string) []byte {
	t.Helper()
	request, err := json.Marshal(struct {
		Query
		SQL string `json:"sql"`
	}{query, statement})
	requireNoError(t, err)
	script := getRepositoryPath("e2e/harness/read_parquet.py")
	return []byte(runProgram(t, GetPythonPath(t), script, operation, table.DownloadDataFiles(t), string(request)))
}

// GetPythonPath returns the path of the stack's Python interpreter, which has pyarrow and DuckDB.
func GetPythonPath(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(runStackCommand(t, "python"))
}
