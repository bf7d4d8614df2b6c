package ddl

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const (
	maxRedshiftNameBytes = 127
	maxRedshiftColumns   = 1598
	// redshiftJSONSerDe is the only JSON SerDe that Redshift supports.
	redshiftJSONSerDe = "org.openx.data.jsonserde.JsonSerDe"
)

// redshiftGenerator generates DDL for Redshift Spectrum. The database name is also that of the external schema.
type redshiftGenerator struct{}

// validateTable rejects a table that exceeds Redshift's limit on the column count or on the length of a name.
func (redshiftGenerator) validateTable(table schema.Table) error {
	if len(table.Columns) > maxRedshiftColumns {
		return fault.Usage("the table has %d columns, and Redshift's limit is %d",
			len(table.Columns), maxRedshiftColumns).WithHint("choose another --dialect")
	}
	return validateNames(table, func(name string) string {
		if len(name) > maxRedshiftNameBytes {
			return fmt.Sprintf("Redshift truncates names to %d bytes", maxRedshiftNameBytes)
		}
		return ""
	})
}

// formatCreateDatabase returns the statement that creates an external schema and its data catalog database.
func (r redshiftGenerator) formatCreateDatabase(name string) string {
	return "CREATE EXTERNAL SCHEMA IF NOT EXISTS " + r.quoteIdentifier(name) +
		"\nFROM DATA CATALOG DATABASE " + r.quoteLiteral(name) +
		"\nIAM_ROLE default\nCREATE EXTERNAL DATABASE IF NOT EXISTS"
}

// formatCreateTable returns the CREATE EXTERNAL TABLE statement of table.
// It omits comments and IF NOT EXISTS, which Redshift's statement does not support.
func (r redshiftGenerator) formatCreateTable(table schema.Table, _ bool) string {
	lines := []string{formatCreatePrefix(r, "CREATE EXTERNAL TABLE", table.Name, stripComments(table.Columns), false)}
	if len(table.PartitionKeys) > 0 {
		lines = append(lines, "PARTITIONED BY "+formatColumnList(r, stripComments(table.PartitionKeys)))
	}
	if table.Storage.Format == schema.Parquet {
		lines = append(lines, "STORED AS PARQUET")
	} else {
		serde := table.Storage.SerDe()
		if table.Storage.Format == schema.JSONLines {
			serde.Library = redshiftJSONSerDe
		}
		// Redshift's ROW FORMAT DELIMITED cannot name the escape character.
		lines = append(lines, formatSerDeClause(r, serde), "STORED AS TEXTFILE")
	}
	lines = append(lines, "LOCATION "+r.quoteLocation(table.Location))
	if properties := mergeTableProperties(table); len(properties) > 0 {
		lines = append(lines, "TABLE PROPERTIES "+formatPropertyList(r, properties))
	}
	return strings.Join(lines, "\n")
}

// stripComments returns a copy of columns without their comments.
func stripComments(columns []schema.Column) []schema.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Comment = ""
	}
	return columns
}

func (r redshiftGenerator) formatAddColumns(name schema.TableName, columns []schema.Column) []string {
	return formatAddColumnStatements(r, name, stripComments(columns))
}

// formatSetMetadata returns the statement that sets properties, or nil if there are none. It ignores the comment.
func (r redshiftGenerator) formatSetMetadata(name schema.TableName, _ string, properties map[string]string) []string {
	if len(properties) == 0 {
		return nil
	}
	return []string{formatAlterPrefix(r, name) + " SET TABLE PROPERTIES " + formatPropertyList(r, properties)}
}

// formatDeclarePartitions returns the statements that add the added partitions, and that drop the stale ones, one per
// statement, and add them again.
func (r redshiftGenerator) formatDeclarePartitions(table schema.Table, added, stale []schema.Partition) []string {
	prefix := formatAlterPrefix(r, table.Name)
	addClauses := formatEach(slices.Concat(stale, added), func(partition schema.Partition) string {
		location := r.quoteLocation(table.PartitionLocation(partition))
		return formatPartitionSpec(r, table, partition) + " LOCATION " + location
	})
	drops := formatEach(stale, func(partition schema.Partition) string {
		return prefix + " DROP " + formatPartitionSpec(r, table, partition)
	})
	return orderRedeclaration(batchPartitionClauses(prefix+" ADD IF NOT EXISTS", "", addClauses), drops)
}

func (r redshiftGenerator) formatType(dataType schema.Type) string {
	switch dataType.Kind {
	case schema.String:
		return fmt.Sprintf("VARCHAR(%d)", schema.MaxVarchar)
	case schema.Varchar:
		// Redshift counts bytes where Hive counts characters, and truncates silently.
		return fmt.Sprintf("VARCHAR(%d)", min(dataType.Length*utf8.UTFMax, schema.MaxVarchar))
	case schema.Binary:
		return "VARBYTE(1024000)"
	case schema.TinyInt:
		return "SMALLINT"
	case schema.Int:
		return "INTEGER"
	case schema.Float:
		return "REAL"
	case schema.Double:
		return "DOUBLE PRECISION"
	default:
		return formatHiveStyleType(r, dataType)
	}
}

// quoteLocation returns url as a string literal. It normalizes an S3 URL first.
func (r redshiftGenerator) quoteLocation(url string) string {
	url, _ = NormalizeS3Location(url)
	return r.quoteLiteral(url)
}

func (redshiftGenerator) quoteIdentifier(name string) string { return quoteANSIIdentifier(name) }

// quoteLiteral returns text as a string literal. It doubles quotes, and also backslashes, which Redshift reads as
// escapes. The bytes of an unprintable character become octal escapes.
func (redshiftGenerator) quoteLiteral(text string) string {
	literal := []byte{'\''}
	for _, r := range text {
		switch {
		case r == '\'' || r == '\\':
			literal = append(literal, byte(r), byte(r))
		case isUnprintable(r):
			for _, b := range utf8.AppendRune(nil, r) {
				literal = fmt.Appendf(literal, `\%03o`, b)
			}
		default:
			literal = utf8.AppendRune(literal, r)
		}
	}
	return string(literal) + "'"
}
