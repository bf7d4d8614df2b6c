package ddl

import (
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// purgeProperty is the table property that makes Hive delete the files of a dropped external table or partition.
const purgeProperty = "external.table.purge"

// Alter returns the statements that turn the external table old into table, and none if nothing differs.
// For a change other than appended columns, it returns the statements of [Recreate] and sets recreated; the table then
// has no partitions. It does not use [AlterInPlace], because a script, which may be run twice, cannot recover if the
// server rejects those statements.
func Alter(old, table schema.Table, options Options) (statements []string, recreated bool, err error) {
	if err := Check(table, options); err != nil {
		return nil, false, err
	}
	if !Extends(old, table) {
		statements, err = Recreate(old, table, options)
		return statements, err == nil, err
	}
	generator := newGenerator(options.Dialect)
	if addedColumns := table.Columns[len(old.Columns):]; len(addedColumns) > 0 {
		statements = generator.formatAddColumns(table.Name, addedColumns)
	}
	changedComment := ""
	if table.Comment != old.Comment {
		changedComment = table.Comment
	}
	changedProperties := map[string]string{}
	for key, value := range table.Properties {
		if oldValue, exists := old.Properties[key]; !exists || oldValue != value {
			changedProperties[key] = value
		}
	}
	statements = append(statements, generator.formatSetMetadata(table.Name, changedComment, changedProperties)...)
	return statements, false, nil
}

// Extends reports whether table has the storage, location and partition keys of old,
// and its columns start with those of old.
func Extends(old, table schema.Table) bool {
	return len(old.Columns) <= len(table.Columns) &&
		schema.SameColumns(old.Columns, table.Columns[:len(old.Columns)]) &&
		schema.SameColumns(old.PartitionKeys, table.PartitionKeys) &&
		old.Storage.SerDe().Equal(table.Storage.SerDe()) &&
		SameLocation(old.Location, table.Location)
}

// checkPurgeDisabled returns a conflict if purgeProperty is true for table,
// because dropping the table or one of its partitions would then delete data files.
func checkPurgeDisabled(table schema.Table) error {
	if !strings.EqualFold(table.Properties[purgeProperty], "true") {
		return nil
	}
	return fault.Conflict("the change drops table %s or its partitions, and its property %s would delete their files",
		table.Name, purgeProperty).
		WithHint("set the property to false first: ALTER TABLE %s SET TBLPROPERTIES ('%s' = 'false'), "+
			"or --property %[2]s=false in a push that keeps the columns", Hive.TableName(table.Name), purgeProperty)
}
