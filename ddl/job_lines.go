package ddl

import (
	"fmt"

	"github.com/s3hive/s3hive/schema"
)

// cellSeparator replaces the delimiters between the cells of a line, so that split ignores those inside quotes.
const cellSeparator = "\x01"

// defaultNullPattern matches the texts that mean NULL in a column that is not text, unless [JobText.Nulls] is set.
const defaultNullPattern = `(?i:NA|N/A|NULL|None|\\N|#N/A)`

// formatLinesSubquery returns a subquery that splits each non-blank line of the relation from. Its columns are
// sourceKey; "cells", an array; "is_header", 0 or 1; and "malformed_line", the line if it is malformed and otherwise NULL.
func (j Job) formatLinesSubquery(q queryBuilder, from string) string {
	delimiterPattern := fmt.Sprintf(`\x%02x`, j.Text.Delimiter)
	cellPattern := fmt.Sprintf(`("[^"]*(?:""[^"]*)*"|[^"%[1]s][^%[1]s]*|)%[1]s`, delimiterPattern)
	terminatedLine := "concat(line, " + q.quoteLiteral(string(j.Text.Delimiter)) + ")"

	line := "line"
	sizeFunction := "size"
	if q.isTrino {
		line = "from_utf8(to_utf8(line))" // Trino's regular expressions are not safe on invalid UTF-8.
		sizeFunction = "cardinality"
	}
	isHeader := "0"
	if j.Text.Header != "" {
		isHeader = "CASE WHEN line = " + q.quoteLiteral(j.Text.Header) + " THEN 1 ELSE 0 END"
	}
	isMalformed := fmt.Sprintf("rest IS NOT NULL OR line IS NULL OR %s(cells) <> %d OR %s <> '' OR NOT %s",
		sizeFunction, j.Text.FieldCount+1,
		q.formatRegexpRemove(terminatedLine, cellPattern), q.formatRegexpMatch("line", "[^\uFFFD]+"))
	// In a file of one column, a blank line is a NULL or is skipped depending on its position, which a query cannot
	// determine. Such a line is therefore not filtered, and counts as malformed.
	blankLineFilter := ""
	if j.Text.FieldCount > 1 {
		isBlank := q.formatRegexpMatch("line", delimiterPattern+"*")
		blankLineFilter = " WHERE rest IS NOT NULL OR line IS NULL OR NOT " + isBlank
	}
	cells := fmt.Sprintf("split(regexp_replace(%s, %s, %s), %s)",
		terminatedLine, q.quoteLiteral(cellPattern), q.quoteLiteral("$1"+cellSeparator), q.quoteLiteral(cellSeparator))
	return fmt.Sprintf("(SELECT %[1]s, cells, %[2]s AS is_header, CASE WHEN %[3]s THEN coalesce(line, '') END AS malformed_line"+
		"\nFROM (SELECT %[1]s, line, rest, %[4]s AS cells"+
		"\nFROM (SELECT %[1]s, rest, %[5]s AS line FROM %[6]s) raw_lines%[7]s) split_lines) checked_lines",
		sourceKey, isHeader, isMalformed, cells, line, from, blankLineFilter)
}

// formatUnquotedCell returns the expression that removes the CSV quotes from the expression cell.
// Its value is NULL if the cell's text means NULL in a column of dataType.
func (j Job) formatUnquotedCell(q queryBuilder, cell string, dataType schema.Type) string {
	isNull := q.formatInList(cell, append([]string{""}, j.Text.Nulls...)...)
	if !dataType.Kind.IsText() {
		isNull += " OR " + cell + ` = '""'`
		if j.Text.Nulls == nil {
			isNull += " OR " + q.formatRegexpMatch(cell, defaultNullPattern+`|"`+defaultNullPattern+`"`)
		}
	}
	return fmt.Sprintf(`CASE WHEN %s THEN NULL `+
		`WHEN substr(%[2]s, 1, 1) = '"' THEN replace(substr(%[2]s, 2, length(%[2]s) - 2), '""', '"') ELSE %[2]s END`,
		isNull, cell)
}
