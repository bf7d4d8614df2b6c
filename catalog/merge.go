package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// CheckLocation returns a conflict error if registered and requested have different locations.
func CheckLocation(registered, requested schema.Table) error {
	if ddl.SameLocation(registered.Location, requested.Location) {
		return nil
	}
	return fault.Conflict("table %s is registered at %s, not at %s",
		requested.Name, fault.Printable(registered.Location), fault.Printable(requested.Location)).
		WithHint("omit --location, or choose another --table")
}

// MergeTables returns a copy of requested with the location, comments and properties of registered.
//
// The table comment and the properties of requested take precedence. The column comments of registered take
// precedence, because generated ones only repeat the header of the input. The partition projection properties of
// registered are dropped if the partition keys change, or if requested configures projection itself.
func MergeTables(registered, requested schema.Table) schema.Table {
	commentsByName := map[string]string{}
	for _, column := range slices.Concat(registered.Columns, registered.PartitionKeys) {
		commentsByName[column.Name] = column.Comment
	}

	merged := requested
	merged.Location = registered.Location
	merged.Comment = cmp.Or(requested.Comment, registered.Comment)
	merged.Columns = applyComments(requested.Columns, commentsByName)
	merged.PartitionKeys = applyComments(requested.PartitionKeys, commentsByName)

	merged.Properties = map[string]string{}
	maps.Copy(merged.Properties, registered.Properties)
	keysChanged := !schema.SameColumns(registered.PartitionKeys, requested.PartitionKeys)
	if keysChanged || requested.Properties["projection.enabled"] != "" {
		maps.DeleteFunc(merged.Properties, func(key, _ string) bool { return schema.IsProjectionKey(key) })
	}
	maps.Copy(merged.Properties, requested.Properties)
	return merged
}

// applyComments returns a copy of columns in which each non-empty entry of commentsByName replaces the comment of
// the column with that name.
func applyComments(columns []schema.Column, commentsByName map[string]string) []schema.Column {
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].Comment = cmp.Or(commentsByName[column.Name], column.Comment)
	}
	return columns
}

// SameLayout reports whether a and b have the same SerDe and partition keys, so that the partitions of one are
// valid for the other. It does not compare their columns.
func SameLayout(a, b schema.Table) bool {
	return a.Storage.SerDe().Equal(b.Storage.SerDe()) && schema.SameColumns(a.PartitionKeys, b.PartitionKeys)
}
