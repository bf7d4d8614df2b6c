//go:build e2e

package harness

import (
	"database/sql"
	"strings"
	"testing"

	_ "github.com/trinodb/trino-go-client/trino" // the driver
)

// Trino is Trino's Hive connector, whose tables are those of the stack's Glue.
var Trino TrinoServer

// TrinoServer is the type of [Trino].
type TrinoServer struct{}

func (TrinoServer) String() string { return "Trino" }

// Query runs one statement, and returns its rows.
func (TrinoServer) Query(t *testing.T, statement string) Rows {
	t.Helper()
	server := strings.Replace(requireStackEnv(t, "STACK_TRINO_URL"), "://", "://test@", 1)
	db, err := sql.Open("trino", server+"?catalog=hive&schema=default&timezone=UTC")
	requireNoError(t, err)
	defer db.Close()
	result, err := db.QueryContext(t.Context(), statement)
	if err != nil {
		t.Fatalf("Trino: %v\n%s", err, statement)
	}
	defer result.Close()
	types, err := result.ColumnTypes()
	requireNoError(t, err)

	var rows Rows
	for result.Next() {
		row := make([]string, len(types))
		cells := make([]any, len(types))
		for i := range cells {
			cells[i] = trinoCell{&row[i], types[i].DatabaseTypeName()}
		}
		requireNoError(t, result.Scan(cells...))
		rows = append(rows, row)
	}
	if err := result.Err(); err != nil {
		t.Fatalf("Trino: %v\n%s", err, statement)
	}
	return rows
}

// trinoCell is a [sql.Scanner] that stores a value in text, in the format of [Rows].
type trinoCell struct {
	text     *string
	typeName string
}

func (c trinoCell) Scan(value any) error {
	*c.text = formatValue(value, c.typeName)
	return nil
}

// ExecScript runs each statement of script. A statement ends with ";" at the end of a line.
func (s TrinoServer) ExecScript(t *testing.T, script string) {
	t.Helper()
	for statement := range strings.SplitSeq(script, ";\n") {
		if strings.TrimSpace(statement) != "" {
			s.Query(t, statement)
		}
	}
}

// Select implements [Reader].
func (s TrinoServer) Select(t *testing.T, table Table, query Query) Rows {
	t.Helper()
	return s.Query(t, standardSQL.formatQuery(standardSQL.formatTableName(table), query))
}

// Describe returns each column's name, type and comment.
func (s TrinoServer) Describe(t *testing.T, table Table) Rows {
	t.Helper()
	rows := s.Query(t, "DESCRIBE "+standardSQL.formatTableName(table))
	for i, row := range rows {
		rows[i] = []string{row[0], row[1], row[3]}
	}
	return rows
}

// GetTrinoURL returns the value of --register for Trino's Hive connector.
func GetTrinoURL(t *testing.T) string {
	t.Helper()
	return strings.Replace(requireStackEnv(t, "STACK_TRINO_URL"), "http://", "trino://test@", 1) + "/hive"
}
