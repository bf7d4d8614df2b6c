package ddl

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/schema"
)

// SparkProbe is a query that succeeds on Spark and fails on Hive. Both listen at a hive:// address.
const SparkProbe = "SELECT input_file_name()"

// The limits that keep a verification query within [MaxAthenaQueryBytes].
const (
	maxFilterBytes = MaxAthenaQueryBytes / 2
	maxTermBytes   = MaxAthenaQueryBytes / 3 // for all the terms of a query together
	// Engines compile the expressions of a query into JVM methods, whose size is limited.
	maxTermsPerQuery = 200
)

// Verification generates the queries that compare a table with the pushed data. Each query sums terms, which are SQL
// expressions of one row, over the rows of some data files.
type Verification struct {
	Dialect Dialect // any but Redshift
	Table   schema.Table
}

func (a Verification) quoteTableName() string {
	return quoteTableName(newQuerySyntax(a.Dialect), a.Table.Name)
}

func (a Verification) quoteIdentifier(name string) string {
	return newQuerySyntax(a.Dialect).quoteIdentifier(name)
}

// FormatRefresh returns the statement that invalidates Spark's cached file listing of the table.
func (a Verification) FormatRefresh() string { return "REFRESH TABLE " + a.quoteTableName() }

// FormatSchemaQuery returns a query that selects columns and no rows, so that its result reports their types.
// If columns is empty, the query only tests that the table exists.
func (a Verification) FormatSchemaQuery(columns []schema.Column) string {
	selectList := "1"
	if len(columns) > 0 {
		selectList = joinColumnNames(columns, a.quoteIdentifier)
	}
	return "SELECT " + selectList + " FROM " + a.quoteTableName() + " LIMIT 0"
}

// FormatFileFilters returns WHERE conditions that together select the rows of the data files at urls.
// Each is at most about half as long as [MaxAthenaQueryBytes].
func (a Verification) FormatFileFilters(urls []string) []string {
	// Trino prunes S3 files by their full path. In the other cases the format of a path depends on the engine,
	// so the filter compares file names, which are unique.
	_, isOnS3 := NormalizeS3Location(a.Table.Location)
	comparesFullPath := isOnS3 && a.Dialect.usesTrinoQueries()
	var fileExpression string
	switch {
	case comparesFullPath:
		fileExpression = `"$path"`
	case a.Dialect == Spark:
		fileExpression = "substring_index(input_file_name(), '/', -1)"
	case a.Dialect == Hive:
		fileExpression = "substring_index(INPUT__FILE__NAME, '/', -1)"
	default:
		fileExpression = `regexp_extract("$path", '[^/]*$')`
	}
	var filters, literals []string
	size := 0
	for i, url := range urls {
		names := []string{path.Base(url)}
		if comparesFullPath {
			_, bucketAndKey, _ := strings.Cut(url, "://")
			names = slices.Compact([]string{url, "s3://" + bucketAndKey}) // Glue stores s3:// for s3a://.
		}
		for _, name := range names {
			literal := newQuerySyntax(a.Dialect).quoteLiteral(name)
			literals = append(literals, literal)
			size += len(literal) + len(", ")
		}
		if size > maxFilterBytes || i == len(urls)-1 {
			filters = append(filters, fileExpression+" IN ("+joinWithCommas(literals)+")")
			literals = nil
			size = 0
		}
	}
	return filters
}

// CountTermsPerQuery returns how many leading elements of terms fit in one query together with any filter.
// It is at least 1 unless terms is empty.
func (Verification) CountTermsPerQuery(terms []string) int {
	size := 0
	for i, term := range terms {
		size += len(term)
		if i == maxTermsPerQuery || i > 0 && size > maxTermBytes {
			return i
		}
	}
	return len(terms)
}

// FormatSumQuery returns a query whose one row has the sum of each of terms over the rows that match filter.
// A sum over no values is NULL.
func (a Verification) FormatSumQuery(terms []string, filter string) string {
	sums := make([]string, len(terms))
	aliasedTerms := make([]string, len(terms))
	for i, term := range terms {
		sums[i] = fmt.Sprintf("sum(CAST(t%d AS DECIMAL(20,0)))", i)
		aliasedTerms[i] = fmt.Sprintf("%s AS t%d", term, i)
	}
	return fmt.Sprintf("SELECT %s FROM (SELECT %s FROM %s WHERE %s) pushed",
		joinWithCommas(sums), joinWithCommas(aliasedTerms), a.quoteTableName(), filter)
}

// FormatRowCountTerm returns the term whose sum is the row count.
func (Verification) FormatRowCountTerm() string { return "1" }

// FormatNullCountTerm returns the term whose sum is the number of NULLs in column.
func (a Verification) FormatNullCountTerm(column schema.Column) string {
	return "CASE WHEN " + a.formatColumnValue(column) + " IS NULL THEN 1 ELSE 0 END"
}

// FormatChecksumTerms returns, for each scalar in the type of column and depth first, the term whose sum is the scalar's
// checksum. The term is "" for a scalar that the dialect cannot access.
func (a Verification) FormatChecksumTerms(column schema.Column) []string {
	return a.formatNestedChecksums(a.formatColumnValue(column), column.Type, 0)
}

// ReturnsNullPartitionName reports whether the engine returns [schema.NullPartition] instead of NULL for column.
// Hive and Spark do so for a text partition key of a table that is not Parquet. The terms compensate for it.
func (a Verification) ReturnsNullPartitionName(column schema.Column) bool {
	return !a.Dialect.usesTrinoQueries() && a.Table.Storage.Format != schema.Parquet &&
		column.Type.Kind.IsText() && containsColumn(a.Table.PartitionKeys, column.Name)
}

// formatColumnValue returns the expression for the value of column, which is NULL in the NULL partition.
func (a Verification) formatColumnValue(column schema.Column) string {
	name := a.quoteIdentifier(column.Name)
	if a.ReturnsNullPartitionName(column) {
		return fmt.Sprintf("(CASE WHEN %[1]s <> '%[2]s' THEN %[1]s END)", name, schema.NullPartition)
	}
	return name
}

// formatNestedChecksums returns the checksum term of each scalar in the expression value, whose type is dataType.
// depth is the number of enclosing arrays and maps, and makes the names of lambda parameters unique.
func (a Verification) formatNestedChecksums(value string, dataType schema.Type, depth int) []string {
	if !dataType.Kind.IsNested() {
		canonicalBytes := a.formatCanonicalBytes(value, dataType)
		return []string{fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN crc32(%s) + 1 END", value, canonicalBytes)}
	}
	var terms []string
	for i, field := range dataType.Fields {
		if dataType.Kind == schema.Struct {
			fieldValue := value + "." + a.quoteIdentifier(field.Name)
			terms = append(terms, a.formatNestedChecksums(fieldValue, field.Type, depth)...)
			continue
		}
		array := value
		if dataType.Kind == schema.Map {
			array = []string{"map_keys", "map_values"}[i] + "(" + value + ")"
		}
		for _, term := range a.formatNestedChecksums(fmt.Sprintf("item%d", depth), field.Type, depth+1) {
			terms = append(terms, a.formatArraySum(array, term, depth))
		}
	}
	return terms
}

// formatArraySum returns the expression that sums term over the elements of array. In term, the element is named
// "item" followed by depth. It returns "" for Hive, which has no lambda expressions.
func (a Verification) formatArraySum(array, term string, depth int) string {
	if a.Dialect == Hive {
		return ""
	}
	function := "aggregate"
	if a.Dialect.usesTrinoQueries() {
		function = "reduce"
	}
	return fmt.Sprintf("%[1]s(%[2]s, CAST(0 AS BIGINT), "+
		"(total%[3]d, item%[3]d) -> total%[3]d + coalesce(%[4]s, 0), total%[3]d -> total%[3]d)",
		function, array, depth, term)
}

// formatCanonicalBytes returns the expression that converts value, a scalar of dataType,
// to the same bytes that a conversion adds to its checksum.
func (a Verification) formatCanonicalBytes(value string, dataType schema.Type) string {
	trinoTemplate := "to_utf8(CAST(%s AS VARCHAR))"
	hiveTemplate := "CAST(%s AS STRING)"
	switch dataType.Kind {
	case schema.Binary:
		return value
	case schema.Boolean:
		hiveTemplate = "lower(CAST(%s AS STRING))"
	case schema.Float, schema.Double:
		trinoTemplate = "to_utf8(CAST(from_big_endian_64(to_ieee754_64(CAST(%s AS DOUBLE))) AS VARCHAR))"
		hiveTemplate = "reflect('java.lang.Double', 'doubleToLongBits', coalesce(CAST(%s AS DOUBLE), 0D))"
	case schema.Decimal:
		// A cast may drop trailing zeros, or use an exponent.
		hiveTemplate = fmt.Sprintf("regexp_replace(format_number(%%s, %d), ',', '')", dataType.Scale)
	case schema.Timestamp:
		trinoTemplate = `to_utf8(regexp_replace(CAST(CAST(%s AS TIMESTAMP(6)) AS VARCHAR), '\.?0+$'))`
	default:
	}
	if a.Dialect.usesTrinoQueries() {
		return fmt.Sprintf(trinoTemplate, value)
	}
	return fmt.Sprintf(hiveTemplate, value)
}

// MatchesTypeName reports whether typeName, which an engine reported for a result column, is compatible with dataType.
// Some engines omit type parameters, so lengths and nested fields are not compared; only the values reveal them.
func MatchesTypeName(typeName string, dataType schema.Type) bool {
	typeName = strings.ToLower(strings.ReplaceAll(typeName, " ", ""))
	kindName, _, hasParameters := strings.Cut(strings.ReplaceAll(typeName, "<", "("), "(")
	switch kindName {
	case "varchar", "string":
		return dataType.Kind.IsText()
	case "decimal":
		return dataType.Kind == schema.Decimal && (!hasParameters || typeName == dataType.String())
	case "varbinary":
		return dataType.Kind == schema.Binary
	case "integer":
		return dataType.Kind == schema.Int
	case "real":
		return dataType.Kind == schema.Float
	case "row":
		return dataType.Kind == schema.Struct
	}
	return kindName == dataType.Kind.String()
}
