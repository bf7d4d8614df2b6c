//go:build e2e

package harness

import (
	"fmt"
	"strings"
)

// A dialect formats a [Query] as SQL. It shares no code with package ddl, which is under test.
type dialect struct {
	quote         string // around identifiers
	stringEscaper *strings.Replacer
	stringType    string
	timestampType string
}

var (
	standardSQL = dialect{`"`, strings.NewReplacer(`'`, `''`), "varchar", "timestamp(6)"}
	hiveSQL     = dialect{"`", strings.NewReplacer(`'`, `\'`, `\`, `\\`), "string", "timestamp"}
)

func (d dialect) quoteIdentifier(name string) string { return d.quote + name + d.quote }

// formatTableName returns the quoted, qualified name of table.
func (d dialect) formatTableName(table Table) string {
	return d.quoteIdentifier(table.Database) + "." + d.quoteIdentifier(table.Name)
}

// formatQuery returns the SELECT statement for q. from is the table name, which is not quoted again.
func (d dialect) formatQuery(from string, q Query) string {
	columns := "*"
	if len(q.Columns) > 0 {
		columns = d.quoteIdentifier(strings.Join(q.Columns, d.quote+", "+d.quote))
	}
	text := fmt.Sprintf("SELECT %s FROM %s", columns, from)
	if q.Where == nil {
		return text
	}
	text += fmt.Sprintf(" WHERE %s %s", d.quoteIdentifier(q.Where.Column), q.Where.Op)
	if q.Where.Op == "IS NULL" {
		return text
	}
	typeName := strings.NewReplacer("string", d.stringType, "timestamp", d.timestampType).Replace(q.Where.Type)
	return text + fmt.Sprintf(" CAST('%s' AS %s)", d.stringEscaper.Replace(q.Where.Value), typeName)
}
