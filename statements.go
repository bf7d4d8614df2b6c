package s3hive

import (
	"maps"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// renderStatements returns the SQL that brings an engine from result.Before, or from no table if that is nil,
// to result.After.
func (h *tableHandle) renderStatements(result table.Result) ([]string, error) {
	after := result.After
	statements, isCreated, err := h.renderTableStatements(result.Before, after.Table)
	if err != nil || after.Projection {
		return statements, err
	}
	added := result.AddedPartitions
	redeclared := result.RedeclaredPartitions
	if isCreated {
		added = nil
		redeclared = nil
		for _, partition := range after.Partitions {
			added = append(added, partition.Partition)
		}
	}
	if len(added)+len(redeclared) == 0 {
		return statements, nil
	}
	partitionStatements, err := ddl.Partitions(after.Table, added, redeclared, h.ddlOptions)
	return append(statements, partitionStatements...), err
}

// renderTableStatements creates or alters the table, without its partitions. isCreated says that the statements create
// it, or drop and create it, so that it has no partitions afterwards.
func (h *tableHandle) renderTableStatements(
	before *schema.Table,
	after schema.Table,
) (statements []string, isCreated bool, err error) {
	if before == nil {
		statements, err = ddl.Create(after, h.ddlOptions)
		return statements, true, err
	}
	statements, isCreated, err = ddl.Alter(*before, after, h.ddlOptions)
	if isCreated && h.catalogEntry != nil {
		statements, err = ddl.Recreate(*before, h.addCatalogAnnotations(after), h.ddlOptions)
	}
	return statements, isCreated, err
}

// addCatalogAnnotations adds to definition the comments and properties that only the catalog has, which a drop would lose.
func (h *tableHandle) addCatalogAnnotations(definition schema.Table) schema.Table {
	registered := h.catalogEntry.Table
	registered.Location = definition.Location
	registered.Properties = maps.Clone(registered.Properties)
	maps.DeleteFunc(registered.Properties, func(key, value string) bool {
		withProperty := schema.Table{Storage: definition.Storage, Properties: map[string]string{key: value}}
		return catalog.IsServerProperty(key) || ddl.CheckProperties(withProperty) != nil
	})
	return catalog.MergeTables(registered, definition)
}
