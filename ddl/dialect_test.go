package ddl

import (
	"strings"
	"testing"
)

func TestQuoteLiteral(t *testing.T) {
	for _, c := range []struct {
		dialect        Dialect
		text, expected string
	}{
		{Hive, `it's \`, `'it\'s \\'`},
		{Hive, "a;b", `'a\073b'`},
		{Hive, "a-b--c", `'a-b-\055c'`},
		{Hive, "$1 ${x}", `'$1 \044{x}'`},
		{Hive, "\n\t\x01\u2028é", `'\n\t\001\u2028é'`},
		{Trino, `it's \`, `'it''s \'`},
		{Trino, "\\\n", `U&'\005C\000A'`},
		{Trino, "\xff", "'\uFFFD'"},
		{Redshift, `it's \`, `'it''s \\'`},
		{Redshift, "\n\u2028", `'\012\342\200\250'`},
	} {
		if actual := newGenerator(c.dialect).quoteLiteral(c.text); actual != c.expected {
			t.Errorf("%s: literal of %q is %s, expected %s", c.dialect, c.text, actual, c.expected)
		}
	}
}

func TestPartitionClausesAreBatchedByCountAndLength(t *testing.T) {
	for _, c := range []struct{ clauseCount, clauseBytes, expectedStatements int }{
		{0, 10, 0},
		{100, 10, 1},
		{101, 10, 2},
		{5, MaxAthenaQueryBytes / 3, 3},
	} {
		clauses := make([]string, c.clauseCount)
		for i := range clauses {
			clauses[i] = "P" + strings.Repeat("x", c.clauseBytes-1)
		}
		statements := batchPartitionClauses("ALTER", ",", clauses)
		clauseCount := strings.Count(strings.Join(statements, ""), "P")
		if len(statements) != c.expectedStatements || clauseCount != c.clauseCount {
			t.Errorf("%+v: %d statements contain %d clauses", c, len(statements), clauseCount)
		}
	}
}
