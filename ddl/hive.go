package ddl

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/s3hive/s3hive/schema"
)

// hiveGenerator generates HiveQL, and its variants for Athena and Spark.
type hiveGenerator struct{ dialect Dialect }

// validateTable rejects a name in table that contains a character sequence that SQL shells interpret.
func (hiveGenerator) validateTable(table schema.Table) error {
	return validateNames(table, func(name string) string {
		// Beeline and variable substitution ignore backticks, and there is no escape inside them.
		for _, sequence := range []string{";", "'", `"`, `\`, "--", "${"} {
			if strings.Contains(name, sequence) {
				return "SQL shells interpret the " + sequence + " in it"
			}
		}
		return ""
	})
}

func (h hiveGenerator) formatCreateDatabase(name string) string {
	return "CREATE DATABASE IF NOT EXISTS " + h.quoteIdentifier(name)
}

// formatCreateTable returns the CREATE EXTERNAL TABLE statement of table,
// or CREATE TABLE ... USING PARQUET for a Parquet table on Spark.
func (h hiveGenerator) formatCreateTable(table schema.Table, ifNotExists bool) string {
	// Spark's native text reader does not support Hive's escapes, so only Parquet is declared natively.
	isSparkNative := h.dialect == Spark && table.Storage.Format == schema.Parquet
	var lines []string
	if isSparkNative {
		prefix := formatCreatePrefix(h, "CREATE TABLE", table.Name, getColumnsAndKeys(table), ifNotExists)
		lines = append(lines, prefix, "USING PARQUET")
	} else {
		lines = append(lines, formatCreatePrefix(h, "CREATE EXTERNAL TABLE", table.Name, table.Columns, ifNotExists))
	}
	if table.Comment != "" {
		lines = append(lines, "COMMENT "+h.quoteLiteral(table.Comment))
	}
	if len(table.PartitionKeys) > 0 {
		if isSparkNative {
			lines = append(lines, "PARTITIONED BY ("+joinColumnNames(table.PartitionKeys, h.quoteIdentifier)+")")
		} else {
			lines = append(lines, "PARTITIONED BY "+formatColumnList(h, table.PartitionKeys))
		}
	}
	if !isSparkNative {
		lines = append(lines, h.formatStorageClauses(table.Storage)...)
	}
	lines = append(lines, "LOCATION "+h.quoteLocation(table.Location))
	if properties := mergeTableProperties(table); len(properties) > 0 {
		lines = append(lines, "TBLPROPERTIES "+formatPropertyList(h, properties))
	}
	return strings.Join(lines, "\n")
}

// formatStorageClauses returns the STORED AS clause of storage, preceded by a ROW FORMAT clause for a text format.
func (h hiveGenerator) formatStorageClauses(storage schema.Storage) []string {
	switch {
	case storage.Format == schema.Parquet:
		return []string{"STORED AS PARQUET"}
	case storage.Format == schema.Text && storage.Null == schema.TextNull:
		rowFormat := "ROW FORMAT DELIMITED FIELDS TERMINATED BY " + h.quoteDelimiter(storage.Delimiter)
		if storage.Escape != "" {
			rowFormat += " ESCAPED BY " + h.quoteLiteral(storage.Escape)
		}
		return []string{rowFormat, "STORED AS TEXTFILE"}
	default:
		// Spark accepts NULL DEFINED AS but does not store it, so a table with another NULL text names its SerDe too.
		return []string{formatSerDeClause(h, storage.SerDe()), "STORED AS TEXTFILE"}
	}
}

func (h hiveGenerator) formatAddColumns(name schema.TableName, columns []schema.Column) []string {
	return []string{formatAlterPrefix(h, name) + " ADD COLUMNS " + formatColumnList(h, columns)}
}

// formatSetMetadata returns one SET TBLPROPERTIES statement, or nil if there is nothing to set.
// It adds a non-empty comment to properties, where Hive stores it.
func (h hiveGenerator) formatSetMetadata(name schema.TableName, comment string, properties map[string]string) []string {
	if comment != "" {
		properties[schema.CommentKey] = comment
	}
	if len(properties) == 0 {
		return nil
	}
	return []string{formatAlterPrefix(h, name) + " SET TBLPROPERTIES " + formatPropertyList(h, properties)}
}

// formatDeclarePartitions returns the statements that add the added partitions, and that drop the stale ones and add
// them again, which gives them the columns of table. It does not use CASCADE, which Spark lacks.
func (h hiveGenerator) formatDeclarePartitions(table schema.Table, added, stale []schema.Partition) []string {
	var addClauses []string
	needsRepair := false
	for _, partition := range slices.Concat(stale, added) {
		// Hive rejects an ADD statement that names the NULL partition, but MSCK REPAIR finds its directory.
		hasNullValue := slices.Contains(partition.Values, schema.NullPartition)
		if h.dialect != Spark && hasNullValue && HasDefaultLocation(table, partition) {
			needsRepair = true
			continue
		}
		location := h.quoteLocation(table.PartitionLocation(partition))
		addClauses = append(addClauses, formatPartitionSpec(h, table, partition)+" LOCATION "+location)
	}
	prefix := formatAlterPrefix(h, table.Name)
	adds := batchPartitionClauses(prefix+" ADD IF NOT EXISTS", "", addClauses)
	if needsRepair {
		adds = append(adds, "MSCK REPAIR TABLE "+quoteTableName(h, table.Name))
	}
	dropClauses := formatEach(stale, func(partition schema.Partition) string {
		return formatPartitionSpec(h, table, partition)
	})
	return orderRedeclaration(adds, batchPartitionClauses(prefix+" DROP IF EXISTS", ",", dropClauses))
}

func (h hiveGenerator) formatType(dataType schema.Type) string {
	return formatHiveStyleType(h, dataType)
}

// quoteLocation returns url as a string literal. For Athena, it normalizes an S3 URL first.
func (h hiveGenerator) quoteLocation(url string) string {
	if h.dialect == Athena {
		url, _ = NormalizeS3Location(url)
	}
	return h.quoteLiteral(url)
}

// quoteDelimiter returns delimiter as a string literal. The default delimiter, ";", is not escaped, for readability.
func (h hiveGenerator) quoteDelimiter(delimiter string) string {
	if delimiter == ";" {
		return "';'"
	}
	return h.quoteLiteral(delimiter)
}

func (hiveGenerator) quoteIdentifier(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// quoteLiteral returns text as a string literal. It also escapes what is interpreted before the SQL parser runs:
// control characters by the terminal, ";" and "--" by beeline, and "${" by variable substitution.
func (hiveGenerator) quoteLiteral(text string) string {
	literal := []byte{'\''}
	var previous rune
	for i, r := range text {
		isShellSyntax := r == ';' || r == '-' && previous == '-' || strings.HasPrefix(text[i:], "${")
		switch {
		case r == '\'' || r == '\\':
			literal = append(literal, '\\', byte(r))
		case r == '\n':
			literal = append(literal, `\n`...)
		case r == '\t':
			literal = append(literal, `\t`...)
		case isShellSyntax, r < utf8.RuneSelf && isUnprintable(r):
			literal = fmt.Appendf(literal, `\%03o`, r)
		case isUnprintable(r):
			literal = fmt.Appendf(literal, `\u%04X`, r)
		default:
			literal = utf8.AppendRune(literal, r)
		}
		previous = r
	}
	return string(literal) + "'"
}
