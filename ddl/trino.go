package ddl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// trinoGenerator generates DDL for Trino's Hive connector. Names are resolved in the session's catalog.
type trinoGenerator struct{}

// validateTable rejects a quoted-text table with a column that is not a string, and a name that contains a comma.
func (trinoGenerator) validateTable(table schema.Table) error {
	isNotString := func(column schema.Column) bool { return column.Type.Kind != schema.String }
	if table.Storage.Format == schema.QuotedText && slices.ContainsFunc(table.Columns, isNotString) {
		return fault.Usage("Trino's CSV tables have only string columns").WithHint("choose another --dialect")
	}
	return validateNames(table, func(name string) string {
		if strings.Contains(name, ",") {
			return "the Hive connector does not allow a comma in a name"
		}
		return ""
	})
}

func (t trinoGenerator) formatCreateDatabase(name string) string {
	return "CREATE SCHEMA IF NOT EXISTS " + t.quoteIdentifier(name)
}

func (t trinoGenerator) formatCreateTable(table schema.Table, ifNotExists bool) string {
	statement := formatCreatePrefix(t, "CREATE TABLE", table.Name, getColumnsAndKeys(table), ifNotExists)
	if table.Comment != "" {
		statement += "\nCOMMENT " + t.quoteLiteral(table.Comment)
	}
	properties := []string{"external_location = " + t.quoteLiteral(table.Location)}
	properties = append(properties, t.formatStorageProperties(table.Storage)...)
	if len(table.PartitionKeys) > 0 {
		properties = append(properties, "partitioned_by = "+t.formatKeyNameArray(table))
	}
	if len(table.Properties) > 0 {
		// Trino rejects free-form properties as direct entries of WITH.
		properties = append(properties, "extra_properties = "+t.formatStringMap(table.Properties))
	}
	return statement + "\nWITH " + formatMultilineList(properties)
}

// formatStorageProperties returns the "name = value" entries of a WITH clause that declare storage.
func (t trinoGenerator) formatStorageProperties(storage schema.Storage) []string {
	var properties []string
	addProperty := func(name, value string) { properties = append(properties, name+" = "+t.quoteLiteral(value)) }
	switch storage.Format {
	case schema.Text:
		addProperty("format", "TEXTFILE")
		addProperty("textfile_field_separator", storage.Delimiter)
		if storage.Escape != "" {
			addProperty("textfile_field_separator_escape", storage.Escape)
		}
		if storage.Null != schema.TextNull {
			addProperty("null_format", storage.Null)
		}
	case schema.QuotedText:
		addProperty("format", "CSV")
		addProperty("csv_separator", storage.Delimiter)
		addProperty("csv_quote", cmp.Or(storage.Quote, `"`))
		addProperty("csv_escape", cmp.Or(storage.Escape, schema.NoEscape))
	case schema.JSONLines:
		addProperty("format", "JSON")
	default:
		addProperty("format", "PARQUET")
	}
	if storage.HeaderLines > 0 {
		properties = append(properties, fmt.Sprintf("skip_header_line_count = %d", storage.HeaderLines))
	}
	return properties
}

func (t trinoGenerator) formatAddColumns(name schema.TableName, columns []schema.Column) []string {
	return formatAddColumnStatements(t, name, columns)
}

// formatSetMetadata returns the statement that sets comment, or nil if comment is "".
// It ignores the properties, which the Hive connector accepts only in CREATE TABLE.
func (t trinoGenerator) formatSetMetadata(name schema.TableName, comment string, _ map[string]string) []string {
	if comment == "" {
		return nil
	}
	return []string{"COMMENT ON TABLE " + quoteTableName(t, name) + " IS " + t.quoteLiteral(comment)}
}

// formatDeclarePartitions returns the procedure calls that register the added partitions and re-register the stale
// ones. It relies on sync_partition_metadata, and calls register_partition only for a partition outside its default
// location, because servers disable that procedure by default.
func (t trinoGenerator) formatDeclarePartitions(table schema.Table, added, stale []schema.Partition) []string {
	tableArguments := t.quoteLiteral(table.Name.Database) + ", " + t.quoteLiteral(table.Name.Table)
	formatArguments := func(partition schema.Partition) string {
		return tableArguments + ", " + t.formatKeyNameArray(table) + ", " + t.formatStringArray(partition.Values)
	}
	var statements []string
	registerCustomLocation := func(partition schema.Partition) {
		if !HasDefaultLocation(table, partition) {
			arguments := formatArguments(partition) + ", " + t.quoteLiteral(partition.Location)
			statements = append(statements, "CALL system.register_partition("+arguments+")")
		}
	}
	for _, partition := range added {
		registerCustomLocation(partition)
	}
	syncMetadata := "CALL system.sync_partition_metadata(" + tableArguments + ", 'ADD')"
	statements = append(statements, syncMetadata)
	// Trino reads Parquet by the table's columns, whatever the partition declares.
	if len(stale) == 0 || table.Storage.Format == schema.Parquet {
		return statements
	}
	for _, partition := range stale {
		statements = append(statements, "CALL system.unregister_partition("+formatArguments(partition)+")")
		registerCustomLocation(partition)
	}
	return append(statements, syncMetadata)
}

// formatKeyNameArray returns the names of the partition keys of table as an ARRAY of string literals.
func (t trinoGenerator) formatKeyNameArray(table schema.Table) string {
	return "ARRAY[" + joinColumnNames(table.PartitionKeys, t.quoteLiteral) + "]"
}

// formatStringArray returns values as an ARRAY of string literals.
func (t trinoGenerator) formatStringArray(values []string) string {
	return "ARRAY[" + joinWithCommas(formatEach(values, t.quoteLiteral)) + "]"
}

// formatStringMap returns entries as a MAP expression of string literals, sorted by key.
func (t trinoGenerator) formatStringMap(entries map[string]string) string {
	keys := slices.Sorted(maps.Keys(entries))
	values := formatEach(keys, func(key string) string { return entries[key] })
	return "MAP(" + t.formatStringArray(keys) + ", " + t.formatStringArray(values) + ")"
}

func (t trinoGenerator) formatType(dataType schema.Type) string {
	switch dataType.Kind {
	case schema.String:
		return "VARCHAR"
	case schema.Binary:
		return "VARBINARY"
	case schema.Int:
		return "INTEGER"
	case schema.Float:
		return "REAL"
	case schema.Timestamp:
		// A catalog with millisecond precision rejects this type, whereas TIMESTAMP(3) would round silently.
		return "TIMESTAMP(6)"
	case schema.Array:
		return "ARRAY(" + formatTypeFields(t, dataType, "") + ")"
	case schema.Map:
		return "MAP(" + formatTypeFields(t, dataType, "") + ")"
	case schema.Struct:
		return "ROW(" + formatTypeFields(t, dataType, " ") + ")"
	default:
		return formatHiveStyleType(t, dataType)
	}
}

func (trinoGenerator) quoteIdentifier(name string) string { return quoteANSIIdentifier(name) }

// quoteLiteral returns text as a string literal, with U+FFFD for invalid UTF-8. It uses the U&'...' form if text has
// unprintable characters, because a plain literal has no escapes.
func (trinoGenerator) quoteLiteral(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "'", "''")
	if !strings.ContainsFunc(text, isUnprintable) {
		return "'" + text + "'"
	}
	literal := []byte("U&'")
	for _, r := range text {
		if r == '\\' || isUnprintable(r) {
			literal = fmt.Appendf(literal, `\%04X`, r)
		} else {
			literal = utf8.AppendRune(literal, r)
		}
	}
	return string(literal) + "'"
}
