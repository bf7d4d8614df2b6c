package ddl

import (
	"maps"

	"github.com/s3hive/s3hive/schema"
)

// maxStagingPrefixBytes keeps the name of a staging table within the 128 characters of an old metastore.
const maxStagingPrefixBytes = 112

// GetStagingName returns the name under which [Recreate] tests the new definition of the named table.
func GetStagingName(name schema.TableName) schema.TableName {
	name.Table = schema.TruncateUTF8(name.Table, maxStagingPrefixBytes) + "__s3hive_new"
	return name
}

// Recreate returns the statements that drop the external table old and create table, with no partitions.
// They first create the definition under [GetStagingName], so old still exists if the server rejects it, and the
// staging table preserves the comments and properties until table exists. They may be repeated after a failure.
func Recreate(old, table schema.Table, options Options) ([]string, error) {
	if err := checkPurgeDisabled(old); err != nil {
		return nil, err
	}
	options = Options{Dialect: options.Dialect}
	create, err := Create(table, options)
	if err != nil {
		return nil, err
	}
	staging := table
	staging.Name = GetStagingName(table.Name)
	// The staging table has the location of table, so dropping it must never delete files.
	staging.Properties = maps.Clone(table.Properties)
	delete(staging.Properties, purgeProperty)
	createStaging, err := Create(staging, options)
	if err != nil {
		return nil, err
	}
	dropStaging := options.Dialect.DropTable(staging.Name)
	return []string{dropStaging, createStaging[0], options.Dialect.DropTable(table.Name), create[0], dropStaging}, nil
}
