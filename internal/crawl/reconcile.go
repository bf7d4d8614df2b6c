package crawl

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// reconcileTable replaces d.table, which describes the files, with the table that p.OnChange allows given the catalog's
// entry, and adds a warning for each difference that remains. It clears d.partitions if they must not be registered.
// Under PolicyAddColumns, it returns a conflict if the registered table would misread the files.
func (p Policy) reconcileTable(entry catalog.Entry, d *tableDescription) error {
	registered := entry.Table
	crawled := d.table
	onChange := p.OnChange
	explanation := "see --on-change"
	if !entry.Stamp.IsZero() {
		onChange = PolicyLog // The table's ledger defines its schema.
		explanation = "a crawl never changes a table that push registered"
	}
	hasSameKeys := schema.HaveSameNames(registered.PartitionKeys, crawled.PartitionKeys)
	if hasSameKeys {
		crawled.PartitionKeys = registered.PartitionKeys // A user may have given them types.
		if registered.Projected() {
			d.partitions = nil
		}
	}
	if onChange == PolicyUpdate {
		d.table = catalog.MergeTables(registered, crawled)
		return nil
	}
	d.table = registered
	diff := compareColumns(registered, crawled)
	if len(diff.typeMismatches) > 0 && onChange == PolicyAddColumns {
		return fault.Conflict("%s: %s", registered.Name, diff.typeMismatches[0]).
			WithHint("--on-change update changes the table, and --on-change log leaves it")
	}
	differences := slices.Concat(diff.differences, diff.typeMismatches)
	if diff.isReordered || !hasSameKeys || !isStorageCompatible(registered.Storage, crawled.Storage) {
		const layoutChange = "the format, partition keys or order of columns of the files is no longer the table's"
		if onChange == PolicyAddColumns {
			return fault.Conflict("%s: %s", registered.Name, layoutChange).
				WithHint("--on-change update changes the table")
		}
		d.partitions = nil
		differences = append(differences, layoutChange)
	}
	misreadsHiveNull := registered.Storage.Format == schema.Text && registered.Storage.Null != schema.TextNull
	if misreadsHiveNull && crawled.Storage.Null == schema.TextNull {
		differences = append(differences, `the files have \N, which string columns read as text`)
	}
	for _, column := range diff.addedColumns {
		if onChange == PolicyAddColumns {
			d.table.Columns = append(slices.Clip(d.table.Columns), column)
		} else {
			differences = append(differences, "the files have the new column "+fault.Quote(column.Name))
		}
	}
	for _, difference := range differences {
		d.addWarning("%s; the table is not changed (%s)", difference, explanation)
	}
	return nil
}

// isStorageCompatible reports whether a table with the registered storage reads files that need the crawled one.
// OpenCSVSerde also reads text without quotes.
func isStorageCompatible(registered, crawled schema.Storage) bool {
	isFormatCompatible := registered.Format == crawled.Format ||
		registered.Format == schema.QuotedText && crawled.Format == schema.Text
	return isFormatCompatible && registered.Delimiter == crawled.Delimiter &&
		registered.HeaderLines == crawled.HeaderLines
}

// columnDiff is the difference between the columns of a registered table and those of its files.
type columnDiff struct {
	// addedColumns are in the files only.
	addedColumns []schema.Column
	// differences describe renamed and missing columns and new struct fields, none of which corrupts a value.
	differences []string
	// typeMismatches describe the columns whose registered type cannot read the files' values.
	typeMismatches []string
	// isReordered is set if a column of delimited text is at another index in the files.
	isReordered bool
}

// compareColumns matches the columns of crawled to those of registered as engines do: by position for delimited text,
// whose columns a user may have renamed, and otherwise by name.
func compareColumns(registered, crawled schema.Table) columnDiff {
	var diff columnDiff
	isDelimited := crawled.Storage.Delimiter != ""
	isMatched := make([]bool, len(registered.Columns))
	for i, column := range crawled.Columns {
		index := findColumnIndex(registered.Columns, column.Name)
		if isDelimited && index >= 0 && index != i {
			diff.isReordered = true
		}
		if isDelimited && i < len(registered.Columns) {
			index = i
		}
		if index < 0 {
			diff.addedColumns = append(diff.addedColumns, column)
			continue
		}
		isMatched[index] = true
		declared := registered.Columns[index]
		name := fault.Quote(declared.Name)
		if declared.Name != column.Name {
			difference := fmt.Sprintf("column %s is %s in the files", name, fault.Quote(column.Name))
			diff.differences = append(diff.differences, difference)
		}
		if !canReadType(declared.Type, column.Type, isDelimited) {
			diff.typeMismatches = append(diff.typeMismatches, fmt.Sprintf(
				"column %s is declared %s, and the files need %s, so queries may fail or lose values",
				name, declared.Type, column.Type))
		} else if declared.Type.Leaves() < column.Type.Leaves() {
			diff.differences = append(diff.differences, fmt.Sprintf("column %s has new fields", name))
		}
	}
	for i, column := range registered.Columns {
		if !isMatched[i] {
			diff.differences = append(diff.differences, "no file has column "+fault.Quote(column.Name))
		}
	}
	return diff
}

// canReadType reports whether a column of the declared type reads values of the actual type correctly. A wider integer
// type does; in delimited text, so does string, and double for integers. Struct fields that only one type has are
// ignored.
func canReadType(declared, actual schema.Type, isDelimited bool) bool {
	switch {
	case isDelimited && declared.Kind == schema.String,
		isDelimited && declared.Kind == schema.Double && actual.Kind.IsInteger(),
		declared.Kind.IsInteger() && actual.Kind.IsInteger() && actual.Kind <= declared.Kind:
		return true
	case declared.Kind != actual.Kind || !actual.Kind.IsNested():
		return declared.Equal(actual)
	}
	for _, field := range declared.Fields {
		index := findFieldIndex(actual.Fields, field.Name)
		if index >= 0 && !canReadType(field.Type, actual.Fields[index].Type, false) {
			return false
		}
	}
	return true
}
