package ddl

import "github.com/s3hive/s3hive/schema"

// Dialect is the SQL dialect of an engine. The zero value means Hive.
type Dialect string

// The dialects. Their values are those of the --dialect flag.
const (
	Hive     Dialect = "hive"
	Athena   Dialect = "athena"
	Spark    Dialect = "spark"
	Trino    Dialect = "trino"
	Redshift Dialect = "redshift"
)

// Dialects returns every dialect, the default first.
func Dialects() []Dialect { return []Dialect{Hive, Athena, Spark, Trino, Redshift} }

// Identifier returns name as a quoted identifier.
func (d Dialect) Identifier(name string) string {
	return newGenerator(d).quoteIdentifier(name)
}

// TableName returns name as two quoted identifiers, database.table.
func (d Dialect) TableName(name schema.TableName) string {
	return quoteTableName(newGenerator(d), name)
}

// PartitionSpec returns the clause PARTITION (key = 'value', ...) for a partition of table. Trino has no such clause.
func (d Dialect) PartitionSpec(table schema.Table, partition schema.Partition) string {
	return formatPartitionSpec(newGenerator(d), table, partition)
}

// DropTable returns the statement that drops the named table if it exists.
func (d Dialect) DropTable(name schema.TableName) string {
	return "DROP TABLE IF EXISTS " + d.TableName(name)
}

// usesTrinoQueries reports whether queries have Trino's syntax. Those of Athena do, although its DDL is Hive's.
func (d Dialect) usesTrinoQueries() bool { return d == Trino || d == Athena }

// syntax formats the identifiers, string literals and types of one dialect.
type syntax interface {
	quoteIdentifier(name string) string
	quoteLiteral(text string) string
	formatType(dataType schema.Type) string
}

// newQuerySyntax returns the syntax of SELECT and INSERT statements in dialect, which must not be Redshift.
func newQuerySyntax(dialect Dialect) syntax {
	if dialect.usesTrinoQueries() {
		return trinoGenerator{}
	}
	return hiveGenerator{dialect: dialect}
}

// generator formats the DDL statements of one dialect. The format methods require a table that passed validateTable.
type generator interface {
	syntax
	// validateTable returns a usage error if the dialect cannot express table.
	validateTable(table schema.Table) error
	formatCreateDatabase(name string) string
	formatCreateTable(table schema.Table, ifNotExists bool) string
	formatAddColumns(name schema.TableName, columns []schema.Column) []string
	// formatSetMetadata returns the statements that set the table's comment, unless it is "", and properties.
	// It omits what the dialect cannot alter, and may modify properties.
	formatSetMetadata(name schema.TableName, comment string, properties map[string]string) []string
	// formatDeclarePartitions implements [Partitions].
	formatDeclarePartitions(table schema.Table, added, stale []schema.Partition) []string
}

// newGenerator returns the DDL generator of dialect. Athena, Spark and the zero value use Hive's.
func newGenerator(dialect Dialect) generator {
	switch dialect {
	case Trino:
		return trinoGenerator{}
	case Redshift:
		return redshiftGenerator{}
	default:
		return hiveGenerator{dialect: dialect}
	}
}
