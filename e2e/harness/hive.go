//go:build e2e

package harness

import (
	"net/netip"
	"strconv"
	"testing"

	"github.com/beltran/gohive"
)

// These readers connect to Spark's HiveServer2. They share a metastore, which is not Glue.
var (
	// Spark reads Parquet with Spark's own reader.
	Spark = HiveServer{}
	// StrictSpark is Spark with the default of Spark 3: an old date fails the query unless its file declares a calendar.
	StrictSpark = HiveServer{failsOnRebase: true}
	// Hive reads Parquet with Hive's SerDe. All read text with Hive's SerDe.
	Hive = HiveServer{usesParquetSerDe: true}
)

// HiveServer is the type of [Spark], [StrictSpark] and [Hive].
type HiveServer struct{ usesParquetSerDe, failsOnRebase bool }

func (s HiveServer) String() string {
	if s.usesParquetSerDe {
		return "Hive"
	}
	if s.failsOnRebase {
		return "StrictSpark"
	}
	return "Spark"
}

// Query runs one statement that returns rows. It starts no JVM, unlike [RunBeeline].
func (s HiveServer) Query(t *testing.T, statement string) Rows {
	t.Helper()
	return s.runStatement(t, statement, true)
}

// Exec runs one statement that returns no rows.
func (s HiveServer) Exec(t *testing.T, statement string) {
	t.Helper()
	s.runStatement(t, statement, false)
}

// runStatement runs statement in a new session with the settings of s. It returns the rows if fetchesRows is set,
// and otherwise nil.
func (s HiveServer) runStatement(t *testing.T, statement string, fetchesRows bool) Rows {
	t.Helper()
	address, err := netip.ParseAddrPort(requireStackEnv(t, "STACK_HIVE_ADDR"))
	requireNoError(t, err)
	config := gohive.NewConnectConfiguration()
	config.Username = "test"
	config.Password = "test"
	config.FetchSize = 10_000
	config.PollIntervalInMillis = 10
	connection, err := gohive.Connect(address.Addr().String(), int(address.Port()), "NONE", config)
	requireNoError(t, err)
	defer connection.Close()
	cursor := connection.Cursor()
	defer cursor.Close()
	requireNoCursorError := func() {
		t.Helper()
		if cursor.Err != nil {
			t.Fatalf("%s: %.2000s\n%s", s, cursor.Err, statement)
		}
	}

	cursor.Exec(t.Context(), "SET spark.sql.hive.convertMetastoreParquet="+strconv.FormatBool(!s.usesParquetSerDe))
	requireNoCursorError()
	if s.failsOnRebase {
		for _, option := range []string{"datetimeRebaseModeInRead", "int96RebaseModeInRead"} {
			cursor.Exec(t.Context(), "SET spark.sql.parquet."+option+"=EXCEPTION")
			requireNoCursorError()
		}
	}
	cursor.Exec(t.Context(), statement)
	requireNoCursorError()
	var rows Rows
	for fetchesRows && cursor.HasMore(t.Context()) {
		requireNoCursorError()
		values := cursor.RowMap(t.Context())
		requireNoCursorError()
		var row []string
		for _, column := range cursor.Description() {
			row = append(row, formatValue(values[column[0]], column[1]))
		}
		rows = append(rows, row)
	}
	requireNoCursorError()
	return rows
}

// Select implements [Reader].
func (s HiveServer) Select(t *testing.T, table Table, query Query) Rows {
	t.Helper()
	return s.Query(t, hiveSQL.formatQuery(hiveSQL.formatTableName(table), query))
}

// Describe returns each column's name, type and comment.
func (s HiveServer) Describe(t *testing.T, table Table) Rows {
	t.Helper()
	rows := s.Query(t, "DESCRIBE "+hiveSQL.formatTableName(table))
	for _, row := range rows {
		if row[2] == Null {
			row[2] = ""
		}
	}
	return rows
}

// RunBeeline runs script with Hive's own client, which splits it into statements and substitutes variables as in
// an interactive session.
func RunBeeline(t *testing.T, script string) {
	t.Helper()
	requireStackEnv(t, "STACK_HIVE_ADDR")
	runStackCommand(t, "beeline", WriteFile(t, "script.sql", script))
}

// ParseHiveScript parses script with Hive's own parser, and returns one line for each statement with its syntax tree.
func ParseHiveScript(t *testing.T, script string) string {
	t.Helper()
	return runStackCommand(t, "parse-hive", WriteFile(t, "script.sql", script))
}

// GetHiveURL returns the value of --register for Spark's HiveServer2.
func GetHiveURL(t *testing.T) string {
	t.Helper()
	return "hive://test@" + requireStackEnv(t, "STACK_HIVE_ADDR")
}
