package convert

import (
	"slices"
	"strconv"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// Target is the existing table for which rows are converted. The result has its columns, in its order and with its
// types, followed by any new columns. A value that does not fit its column's type is a conflict.
type Target struct {
	Columns    []schema.Column
	ParseHints map[string]schema.ParseHints // by column name
	// PartitionKeys are the names of the columns that are partition keys. The input must have them.
	PartitionKeys []string
	// Evolve is "always", "never", or "" to add columns unless that may hide a rename.
	Evolve string
	// StoredUnits are the units of the table's numbers, such as "duration[us]", by the dotted name of the leaf.
	// An entry applies only if ParseHints has no unit for that leaf.
	StoredUnits map[string]string

	// acceptsUnknownUnits disables ErrUnknownUnit, for a source whose rows are in the table already.
	acceptsUnknownUnits bool
}

// The values of Target.Evolve, besides the default.
const (
	evolveAlways = "always"
	evolveNever  = "never"
)

// mapToTarget replaces m.columns with the columns of m.target, each linked to the input column that matches it,
// followed by the unmatched input columns under unique names. An option that gives a column another type than
// the table's is a conflict, unless allowsTypeChange is set. It does nothing if m.target is nil.
func (m *columnMapper) mapToTarget(allowsTypeChange bool) error {
	target := m.target
	if target == nil {
		return nil
	}
	tableColumns := make([]mappedColumn, len(target.Columns))
	tableNames := make([]string, len(target.Columns))
	for i, column := range target.Columns {
		tableNames[i] = column.Name
		// The key is the header, because a later JSON row may still have it.
		tableColumns[i] = mappedColumn{key: column.Header, isMissing: true}
		if column.Header == "" || slices.Contains(m.inputKeys, column.Header) {
			tableColumns[i].key = missingTargetKeyPrefix + strconv.Itoa(i)
		}
	}
	var newColumns []mappedColumn
	for i, targetIndex := range m.matchTargetColumns() {
		if targetIndex >= 0 {
			tableColumns[targetIndex] = m.columns[i]
		} else {
			newColumns = append(newColumns, m.columns[i])
		}
	}
	for i, column := range target.Columns {
		c := &tableColumns[i]
		if !allowsTypeChange && c.conflictsWithType(column.Type) {
			hint := "leave its type to the table, or change the table's with --widen"
			if target.Evolve == evolveNever {
				hint += " and without --evolve never"
			}
			return fault.Conflict("column %q is %s in the table, and an option makes it %s",
				column.Name, column.Type, c.forcedType).WithHint("%s", hint)
		}
		hasUserComment := c.Comment != "" && c.Comment != schema.GetHeaderComment(c.Header, c.Name)
		if hasUserComment {
			column.Comment = c.Comment
		}
		hints := target.ParseHints[column.Name]
		column.Type = restoreFieldHeaders(column.Type, "", hints.Keys)
		c.Column = column
		c.tableHints = &hints
	}
	for i, name := range schema.CleanNames(listColumnNames(newColumns), tableNames...) {
		newColumns[i].setName(name)
	}
	m.columns = slices.Concat(tableColumns, newColumns)
	return nil
}

// conflictsWithType reports whether an option gives the column another type than tableType.
// Nested types of the same kind do not conflict, because the table's type is then used.
func (c *mappedColumn) conflictsWithType(tableType schema.Type) bool {
	if !c.hasExplicitType || c.forcedType.Equal(tableType) {
		return false
	}
	return !tableType.Kind.IsNested() || c.forcedType.Kind != tableType.Kind
}

// matchTargetColumns returns, for each of m.columns, the index of the matching target column or -1. It matches by
// header and name or, if the input has no names and as many columns as the table, by position.
func (m *columnMapper) matchTargetColumns() []int {
	headers := make([]string, len(m.columns))
	for i, c := range m.columns {
		headers[i] = c.Header
		if c.isRenamed || c.Header == "" {
			headers[i] = c.Name
		}
	}
	indexes := schema.MatchHeaders(m.target.Columns, headers)
	hasNames := slices.ContainsFunc(m.columns, func(c mappedColumn) bool { return c.Header != "" || c.isRenamed })
	// A table with partition keys is excluded, because the position of a key in the input is not known.
	if !hasNames && len(indexes) == len(m.target.Columns) && m.target.PartitionKeys == nil {
		for i := range indexes {
			indexes[i] = i
		}
	}
	return indexes
}
