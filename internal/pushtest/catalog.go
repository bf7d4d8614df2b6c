package pushtest

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/schema"
)

// TableLocation is the location of an environment's table.
const TableLocation = "s3://bucket/t"

// TableName is the name of an environment's table.
var TableName = schema.TableName{Database: "ext", Table: "t"}

// RegisterTable registers table and partitions in Glue under TableName, as another tool would.
func (e *Environment) RegisterTable(table schema.Table, partitions ...schema.Partition) {
	e.Helper()
	table.Name = TableName
	registration := catalog.Registration{Table: table}
	for _, partition := range partitions {
		registration.Partitions = append(registration.Partitions, catalog.Partition{Partition: partition})
	}
	if err := e.Glue.Catalog().Register(e.Context(), registration); err != nil {
		e.Fatal(err)
	}
}

// AlterTable applies modify to the storage descriptor in Glue, as ALTER TABLE does. The table must be unpartitioned.
func (e *Environment) AlterTable(modify func(*types.StorageDescriptor)) {
	e.Helper()
	database := new(TableName.Database)
	input := &glue.GetTableInput{DatabaseName: database, Name: new(TableName.Table)}
	response, err := e.Glue.GetTable(e.Context(), input)
	if err != nil {
		e.Fatal(err)
	}
	table := response.Table
	modify(table.StorageDescriptor)
	_, err = e.Glue.UpdateTable(e.Context(), &glue.UpdateTableInput{
		DatabaseName: database,
		VersionId:    table.VersionId,
		TableInput: &types.TableInput{
			Name:              table.Name,
			TableType:         table.TableType,
			Parameters:        table.Parameters,
			StorageDescriptor: table.StorageDescriptor,
			PartitionKeys:     []types.Column{},
		},
	})
	if err != nil {
		e.Fatal(err)
	}
}

// FormatCatalogEntry returns the columns, the partition keys and the sorted partitions that Glue has for the table,
// separated by spaces, as in "v:bigint p:string q:string a/x a/y". It returns "" if the table cannot be loaded.
func (e *Environment) FormatCatalogEntry() string {
	e.Helper()
	entry, err := e.Glue.Catalog().Table(e.Context(), TableName)
	if err != nil {
		return ""
	}
	var columns []string
	for _, column := range slices.Concat(entry.Columns, entry.PartitionKeys) {
		columns = append(columns, column.Name+":"+column.Type.String())
	}
	var partitionValues []string
	if len(entry.PartitionKeys) > 0 {
		partitions, err := e.Glue.Catalog().Partitions(e.Context(), entry.Table)
		if err != nil {
			e.Fatal(err)
		}
		for _, partition := range partitions {
			partitionValues = append(partitionValues, strings.Join(partition.Values, "/"))
		}
	}
	slices.Sort(partitionValues)
	return strings.Join(slices.Concat(columns, partitionValues), " ")
}
