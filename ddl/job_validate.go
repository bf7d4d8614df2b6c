package ddl

import (
	"fmt"

	"github.com/s3hive/s3hive/schema"
)

// maxInvalidTextLength is the number of characters of an invalid value that the validation query returns.
const maxInvalidTextLength = 200

// malformedLineIndex is the column index that the validation query reports for a line that cannot be split.
const malformedLineIndex = -1

// FormatValidationQuery returns the query that validates every input row. Its result has one row per [Group], with these columns:
// the source number; 1 for lines that equal the header, else 0; the row count; one invalid value, or NULL; the value
// of each partition key; and the count of non-NULL values of each column.
// An invalid value has the form "index:text", where index is that of the column, or -1 for a malformed line.
func (j Job) FormatValidationQuery() string {
	q := newQueryBuilder(j.Dialect)
	keyValues := j.formatKeyValues(q)
	valueCounts := make([]string, len(j.Columns))
	for i := range j.Columns {
		valueCounts[i] = "count(" + getValueAlias(i) + ")"
	}
	fixedColumns := []string{sourceKey, "is_header", "count(*)", "min(" + j.formatInvalidValue(q) + ")"}
	return "SELECT " + joinWithCommas(fixedColumns, keyValues, valueCounts) +
		"\nFROM " + j.formatValuesSubquery(q, "") +
		"\nGROUP BY " + joinWithCommas([]string{sourceKey, "is_header"}, keyValues)
}

// formatInvalidValue returns the expression for the first error of a row, as "index:text", or NULL for a valid row.
// It tests for a malformed line, then for a text that does not parse, then for an invalid partition value.
func (j Job) formatInvalidValue(q queryBuilder) string {
	formatCase := func(condition string, columnIndex int, text string) string {
		return fmt.Sprintf("\n  WHEN %s THEN concat('%d:', substr(%s, 1, %d))",
			condition, columnIndex, text, maxInvalidTextLength)
	}
	keyPattern := `[^\x00-\x1f\x7f]+`
	if j.EmptyKeyIsNull {
		keyPattern = `[^\x00-\x1f\x7f]*`
	}
	cases := "CASE" + formatCase("malformed_line IS NOT NULL", malformedLineIndex, "malformed_line") + j.formatParseErrorCases(q)
	for i, column := range j.Columns {
		if j.isPartitionColumn(i) && column.Type.Kind.IsText() {
			value := getValueAlias(i)
			isReserved := q.formatInList(value, schema.NullPartition)
			cases += formatCase("NOT "+q.formatRegexpMatch(value, keyPattern)+" OR "+isReserved, i, value)
		}
	}
	return cases + " END"
}

// formatParseErrorCases returns one WHEN clause per column array,
// whose value is "index:text" for the first column of the array that does not parse.
func (j Job) formatParseErrorCases(q queryBuilder) string {
	var cases string
	for n, array := range j.getColumnArrays() {
		prefixes := formatEach(array.indexes, func(columnIndex int) string { return fmt.Sprintf("'%d:'", columnIndex) })
		cases += fmt.Sprintf("\n  WHEN mismatch%[1]d > 0 "+
			"THEN concat(element_at(%[2]s, mismatch%[1]d), substr(element_at(texts%[1]d, mismatch%[1]d), 1, %[3]d))",
			n, q.formatArray(prefixes), maxInvalidTextLength)
	}
	return cases
}
