package ddl

import (
	"maps"
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// AlterInPlace returns ALTER statements that give old the columns and storage of table, for a change that
// [Extends] does not cover, or nil if the dialect has none. Unlike [Recreate], they keep the table's grants.
// The server may reject them: Spark has no REPLACE COLUMNS, and Hive rejects some type changes.
func AlterInPlace(old, table schema.Table, dialect Dialect) []string {
	if !schema.SameColumns(old.PartitionKeys, table.PartitionKeys) || !SameLocation(old.Location, table.Location) {
		return nil
	}
	switch dialect {
	case Trino:
		return trinoGenerator{}.formatAlterInPlace(old, table)
	case Hive, "":
		return hiveGenerator{}.formatAlterInPlace(old, table)
	}
	return nil
}

// formatAlterInPlace returns the statements that replace the columns and the delimiter of old with those of table.
// It returns nil if the storage differs in more than the delimiter, or differs and the table is partitioned.
func (h hiveGenerator) formatAlterInPlace(old, table schema.Table) []string {
	var statements []string
	prefix := formatAlterPrefix(h, table.Name)
	isPartitioned := len(table.PartitionKeys) > 0
	if serde := table.Storage.SerDe(); !old.Storage.SerDe().Equal(serde) {
		withNewDelimiter := old.Storage
		withNewDelimiter.Delimiter = table.Storage.Delimiter
		// Each partition has its own copy of the SerDe properties.
		if isPartitioned || withNewDelimiter != table.Storage {
			return nil
		}
		statements = append(statements, prefix+" SET SERDEPROPERTIES "+formatPropertyList(h, serde.Parameters))
	}
	if schema.SameColumns(old.Columns, table.Columns) {
		return statements
	}
	replaceColumns := prefix + " REPLACE COLUMNS " + formatColumnList(h, table.Columns)
	if isPartitioned {
		replaceColumns += " CASCADE"
	}
	// REPLACE COLUMNS runs first, because a server is more likely to reject it.
	return slices.Insert(statements, 0, replaceColumns)
}

// formatAlterInPlace returns the statements that add the new columns of table and drop those that only old has, one
// per statement, or nil if that is not the whole change. The Hive connector cannot alter a column's type or position,
// the storage, the properties, or the columns of a partition. It also returns nil for a text table, which is read by
// position and would be misread between two statements.
func (t trinoGenerator) formatAlterInPlace(old, table schema.Table) []string {
	isParquet := old.Storage.Format == schema.Parquet && table.Storage.Format == schema.Parquet
	if !isParquet || len(table.PartitionKeys) > 0 || !maps.Equal(old.Properties, table.Properties) {
		return nil
	}
	unmatched := table.Columns
	var drops []string
	for _, column := range old.Columns {
		switch {
		case len(unmatched) > 0 && unmatched[0].Name == column.Name && unmatched[0].Type.Equal(column.Type):
			unmatched = unmatched[1:]
		case containsColumn(unmatched, column.Name):
			return nil
		default:
			drops = append(drops, formatAlterPrefix(t, table.Name)+" DROP COLUMN "+t.quoteIdentifier(column.Name))
		}
	}
	return append(t.formatAddColumns(table.Name, unmatched), drops...)
}
