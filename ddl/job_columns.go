package ddl

import (
	"fmt"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// maxArrayLength keeps an array constructor below Trino's limit of 254 arguments.
const maxArrayLength = 200

// unitPrefixLengths maps a [JobKey.Unit] to the length of its prefix of "2006-01-02 15:04:05".
var unitPrefixLengths = map[string]int{"year": 4, "month": 7, "day": 10, "hour": 13}

// columnArray is a set of columns that one lambda expression parses from text. The expression for a type is up to a
// kilobyte long, so repeating it for each column would exceed [MaxAthenaQueryBytes].
type columnArray struct {
	columnType schema.Type
	// isConstant is set for values from key=value directories, which have no quotes and no NULL texts.
	isConstant bool
	// isKey is set for an array of one partition key. Spark inlines the whole array into each test of a key.
	isKey   bool
	indexes []int // in Job.Columns
}

// isParsedFromText reports whether the raw value of column is a text: a constant, or a cell of a delimited file.
func (j Job) isParsedFromText(column JobColumn) bool {
	return column.Constants != nil || column.SourceIndex >= 0 && j.Text != nil
}

// getColumnArrays groups the columns that are parsed from text by their type.
func (j Job) getColumnArrays() []columnArray {
	var arrays []columnArray
	for i, column := range j.Columns {
		if !j.isParsedFromText(column) {
			continue
		}
		isConstant := column.Constants != nil
		isKey := slices.ContainsFunc(j.Keys, func(key JobKey) bool { return key.ColumnIndex == i })
		arrayIndex := slices.IndexFunc(arrays, func(array columnArray) bool {
			isCompatible := array.columnType.Equal(column.Type) && array.isConstant == isConstant
			return isCompatible && !isKey && !array.isKey && len(array.indexes) < maxArrayLength
		})
		if arrayIndex < 0 {
			arrayIndex = len(arrays)
			arrays = append(arrays, columnArray{columnType: column.Type, isConstant: isConstant, isKey: isKey})
		}
		arrays[arrayIndex].indexes = append(arrays[arrayIndex].indexes, i)
	}
	return arrays
}

// formatValuesSubquery returns a subquery of the input table, filtered by whereClause unless that is "", with the
// typed value of each column as v0, v1 and so on. For column array N it also has the raw texts as "textsN", and as
// "mismatchN" the 1-based position of the first text that does not parse, or 0.
func (j Job) formatValuesSubquery(q queryBuilder, whereClause string) string {
	from := quoteTableName(q, j.buildInputTable().Name) + whereClause
	forwarded := []string{sourceKey, "is_header", "malformed_line"} // The outer queries select these unchanged.
	lineColumns := []string{sourceKey, "0 AS is_header", q.formatStringCast("NULL") + " AS malformed_line"}
	if j.Text != nil {
		from = j.formatLinesSubquery(q, from)
		lineColumns = slices.Clone(forwarded)
	}
	var rawColumns, parsedColumns, valueColumns []string
	for i, column := range j.Columns {
		if !j.isParsedFromText(column) {
			rawColumns = append(rawColumns, j.formatRawValue(q, column)+" AS "+getValueAlias(i))
			forwarded = append(forwarded, getValueAlias(i))
		}
	}
	for n, array := range j.getColumnArrays() {
		rawColumns = append(rawColumns, fmt.Sprintf("%s AS texts%d", j.formatTextArray(q, array), n))
		parsedColumns = append(parsedColumns, fmt.Sprintf(
			"texts%[1]d, transform(texts%[1]d, t -> %[2]s) AS parsed%[1]d", n, q.formatParse("t", array.columnType)))
		valueColumns = append(valueColumns, fmt.Sprintf("texts%[1]d, CAST(array_position("+
			"zip_with(texts%[1]d, parsed%[1]d, (t, v) -> t IS NOT NULL AND v IS NULL), true"+
			") AS INTEGER) AS mismatch%[1]d", n))
		for position, columnIndex := range array.indexes {
			element := fmt.Sprintf("element_at(parsed%d, %d)", n, position+1)
			valueColumns = append(valueColumns, element+" AS "+getValueAlias(columnIndex))
		}
	}
	return fmt.Sprintf("(SELECT %s\nFROM (SELECT %s\nFROM (SELECT %s\nFROM %s) row_texts) parsed_texts) row_values",
		joinWithCommas(forwarded, valueColumns), joinWithCommas(forwarded, parsedColumns),
		joinWithCommas(lineColumns, rawColumns), from)
}

// formatTextArray returns the expression for an SQL array with the unquoted text of each column of array.
func (j Job) formatTextArray(q queryBuilder, array columnArray) string {
	cells := q.formatArray(formatEach(array.indexes, func(columnIndex int) string {
		return j.formatRawValue(q, j.Columns[columnIndex])
	}))
	if array.isConstant {
		return cells
	}
	return fmt.Sprintf("transform(%s, c -> %s)", cells, j.formatUnquotedCell(q, "c", array.columnType))
}

// formatRawValue returns the expression that reads column before any parsing: the text of its constant or of its
// cell, its Parquet value cast to its type, or NULL if the sources do not have it.
func (j Job) formatRawValue(q queryBuilder, column JobColumn) string {
	switch {
	case column.Constants != nil:
		cases := "CASE"
		for _, value := range slices.Sorted(maps.Keys(column.Constants)) {
			cases += " WHEN " + formatSourceFilter(column.Constants[value]) + " THEN " + q.quoteLiteral(value)
		}
		return q.formatStringCast(cases + " END")
	case column.SourceIndex < 0:
		return q.formatCast("NULL", column.Type)
	case j.Text == nil && column.SourceColumn.Type.Equal(column.Type):
		return q.quoteIdentifier(column.SourceColumn.Name)
	case j.Text == nil:
		return q.formatCast(q.quoteIdentifier(column.SourceColumn.Name), column.Type)
	case q.isTrino:
		return fmt.Sprintf("element_at(cells, %d)", column.SourceIndex+1)
	}
	return fmt.Sprintf("CASE WHEN size(cells) > %[1]d THEN cells[%[1]d] END", column.SourceIndex)
}

// formatKeyValues returns, for each partition key, the expression for its value as a directory name has it.
// NULL and the empty string become [schema.NullPartition].
func (j Job) formatKeyValues(q queryBuilder) []string {
	return formatEach(j.Keys, func(key JobKey) string {
		text := q.formatStringCast(getValueAlias(key.ColumnIndex))
		if key.Unit != "" {
			text = fmt.Sprintf("replace(substr(%s, 1, %d), ' ', '-')", text, unitPrefixLengths[key.Unit])
		}
		return "coalesce(nullif(" + text + ", ''), " + q.quoteLiteral(schema.NullPartition) + ")"
	})
}
