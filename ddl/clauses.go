package ddl

import (
	"maps"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/schema"
)

// formatCreatePrefix returns a CREATE statement from keywords, such as "CREATE TABLE", to the end of its column list.
func formatCreatePrefix(
	s syntax, keywords string, name schema.TableName, columns []schema.Column, ifNotExists bool,
) string {
	if ifNotExists {
		keywords += " IF NOT EXISTS"
	}
	return keywords + " " + quoteTableName(s, name) + " " + formatColumnList(s, columns)
}

// formatAlterPrefix returns "ALTER TABLE" followed by the quoted name.
func formatAlterPrefix(s syntax, name schema.TableName) string {
	return "ALTER TABLE " + quoteTableName(s, name)
}

// formatAddColumnStatements returns one ALTER TABLE ... ADD COLUMN statement for each of columns,
// for dialects that cannot add several in one statement.
func formatAddColumnStatements(s syntax, name schema.TableName, columns []schema.Column) []string {
	return formatEach(columns, func(column schema.Column) string {
		return formatAlterPrefix(s, name) + " ADD COLUMN " + formatColumnDefinition(s, column)
	})
}

// quoteTableName returns name as two quoted identifiers, database.table.
func quoteTableName(s syntax, name schema.TableName) string {
	return s.quoteIdentifier(name.Database) + "." + s.quoteIdentifier(name.Table)
}

// quoteANSIIdentifier returns name in double quotes, with each double quote in it doubled.
func quoteANSIIdentifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// formatColumnDefinition returns the quoted name and the type of column, and its COMMENT clause if it has a comment.
func formatColumnDefinition(s syntax, column schema.Column) string {
	definition := s.quoteIdentifier(column.Name) + " " + s.formatType(column.Type)
	if comment := SanitizeColumnComment(column.Comment); comment != "" {
		definition += " COMMENT " + s.quoteLiteral(comment)
	}
	return definition
}

// formatColumnList returns the definitions of columns in parentheses, one per line.
func formatColumnList(s syntax, columns []schema.Column) string {
	return formatMultilineList(formatEach(columns, func(column schema.Column) string {
		return formatColumnDefinition(s, column)
	}))
}

// getColumnsAndKeys returns the columns of table followed by its partition keys,
// which is how Trino and Spark's native syntax declare them.
func getColumnsAndKeys(table schema.Table) []schema.Column {
	return slices.Concat(table.Columns, table.PartitionKeys)
}

// joinColumnNames applies quote to the name of each of columns, and joins the results with commas.
func joinColumnNames(columns []schema.Column, quote func(string) string) string {
	return joinWithCommas(formatEach(columns, func(column schema.Column) string { return quote(column.Name) }))
}

// formatSerDeClause returns the ROW FORMAT SERDE clause of serde, with WITH SERDEPROPERTIES if it has parameters.
func formatSerDeClause(s syntax, serde schema.SerDe) string {
	clause := "ROW FORMAT SERDE " + s.quoteLiteral(serde.Library)
	if len(serde.Parameters) > 0 {
		clause += "\nWITH SERDEPROPERTIES " + formatPropertyList(s, serde.Parameters)
	}
	return clause
}

// mergeTableProperties returns a new map of the table parameters that table.Storage requires and table.Properties.
func mergeTableProperties(table schema.Table) map[string]string {
	properties := table.Storage.SerDe().TableParameters
	maps.Copy(properties, table.Properties)
	return properties
}

// formatPropertyList returns properties as 'key' = 'value' pairs in parentheses, one per line and sorted by key.
func formatPropertyList(s syntax, properties map[string]string) string {
	return formatMultilineList(formatEach(slices.Sorted(maps.Keys(properties)), func(key string) string {
		return s.quoteLiteral(key) + " = " + s.quoteLiteral(properties[key])
	}))
}

// formatHiveStyleType returns dataType in upper case and in Hive's notation, such as ARRAY<INT>.
// The fields of a nested type are formatted by s.
func formatHiveStyleType(s syntax, dataType schema.Type) string {
	if !dataType.Kind.IsNested() {
		return strings.ToUpper(dataType.String())
	}
	return strings.ToUpper(dataType.Kind.String()) + "<" + formatTypeFields(s, dataType, ":") + ">"
}

// formatTypeFields returns the comma-separated field types of nestedType.
// In a struct, the field's quoted name and nameSeparator precede each type.
func formatTypeFields(s syntax, nestedType schema.Type, nameSeparator string) string {
	return joinWithCommas(formatEach(nestedType.Fields, func(field schema.Field) string {
		if nestedType.Kind == schema.Struct {
			return s.quoteIdentifier(field.Name) + nameSeparator + s.formatType(field.Type)
		}
		return s.formatType(field.Type)
	}))
}

// formatMultilineList returns items in parentheses, comma-separated and one per line.
func formatMultilineList(items []string) string {
	return "(\n  " + strings.Join(items, ",\n  ") + "\n)"
}

// joinWithCommas concatenates lists and joins their items with ", ".
func joinWithCommas(lists ...[]string) string { return strings.Join(slices.Concat(lists...), ", ") }

// formatEach returns the result of format for each of items, in order.
func formatEach[T any](items []T, format func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return texts
}
