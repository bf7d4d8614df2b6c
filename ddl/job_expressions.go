package ddl

import (
	"strconv"

	"github.com/s3hive/s3hive/schema"
)

// queryBuilder formats the SQL expressions of a [Job] for Trino, Athena or Spark.
// Unless its name says otherwise, each string parameter of its methods is an SQL expression.
type queryBuilder struct {
	syntax
	isTrino  bool // also true for Athena
	isAthena bool
}

func newQueryBuilder(dialect Dialect) queryBuilder {
	return queryBuilder{
		syntax:   newQuerySyntax(dialect),
		isTrino:  dialect.usesTrinoQueries(),
		isAthena: dialect == Athena,
	}
}

// formatRegexpMatch returns the condition that the regular expression pattern matches all of the expression text.
// pattern must use only the syntax that Java, Joni and RE2 share.
func (q queryBuilder) formatRegexpMatch(text, pattern string) string {
	anchoredPattern := q.quoteLiteral(`\A(?:` + pattern + `)\z`)
	if q.isTrino {
		return "regexp_like(" + text + ", " + anchoredPattern + ")"
	}
	return "(" + text + " RLIKE " + anchoredPattern + ")"
}

// formatRegexpRemove returns the expression that removes every match of pattern from the expression text.
func (q queryBuilder) formatRegexpRemove(text, pattern string) string {
	return "regexp_replace(" + text + ", " + q.quoteLiteral(pattern) + ", '')"
}

// formatCast returns the expression that casts value to dataType, or to string if dataType is a varchar.
func (q queryBuilder) formatCast(value string, dataType schema.Type) string {
	return "CAST(" + value + " AS " + q.formatType(widenVarchar(dataType)) + ")"
}

func (q queryBuilder) formatStringCast(value string) string {
	return q.formatCast(value, schema.Type{Kind: schema.String})
}

// formatInList returns the condition that the expression text equals one of constants, which it quotes.
func (q queryBuilder) formatInList(text string, constants ...string) string {
	return text + " IN (" + joinWithCommas(formatEach(constants, q.quoteLiteral)) + ")"
}

// formatArray returns the array constructor with the expressions elements.
func (q queryBuilder) formatArray(elements []string) string {
	if q.isTrino {
		return "ARRAY[" + joinWithCommas(elements) + "]"
	}
	return "array(" + joinWithCommas(elements) + ")"
}

// formatConditional returns the CASE expression that is value if condition is true, and otherwise NULL.
func formatConditional(condition, value string) string {
	return "CASE WHEN " + condition + " THEN " + value + " END"
}

// formatSourceFilter returns the condition that a row belongs to a source whose number is in sources.
func formatSourceFilter(sources []int) string {
	return sourceKey + " IN (" + joinWithCommas(formatEach(sources, strconv.Itoa)) + ")"
}

// getValueAlias returns the SQL alias of the typed value of the job column at columnIndex: v0, v1 and so on.
func getValueAlias(columnIndex int) string { return "v" + strconv.Itoa(columnIndex) }
