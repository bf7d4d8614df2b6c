package glue

import (
	"context"
	"maps"
	"strconv"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/schema"
)

var (
	_ catalog.Lister     = (*Catalog)(nil)
	_ catalog.Pruner     = (*Catalog)(nil)
	_ catalog.Deprecator = (*Catalog)(nil)
)

// TablesWith implements [catalog.Lister].
func (c *Catalog) TablesWith(ctx context.Context, database, property string) ([]schema.TableName, error) {
	var names []schema.TableName
	pages := sdk.NewGetTablesPaginator(c.api, &sdk.GetTablesInput{CatalogId: c.catalogID, DatabaseName: &database})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if awsclient.GetErrorCode(err) == codeNotFound {
			return nil, nil
		}
		if err != nil {
			return nil, c.wrapError("GetTables", database, err)
		}
		for _, table := range page.TableList {
			if table.Parameters[property] != "" && table.Name != nil {
				names = append(names, schema.TableName{Database: database, Table: *table.Name})
			}
		}
	}
	return names, nil
}

// DropTable implements [catalog.Pruner]. It succeeds if the table does not exist.
func (c *Catalog) DropTable(ctx context.Context, name schema.TableName) error {
	request := &sdk.DeleteTableInput{CatalogId: c.catalogID, DatabaseName: &name.Database, Name: &name.Table}
	_, err := c.api.DeleteTable(ctx, request)
	if awsclient.GetErrorCode(err) == codeNotFound {
		return nil
	}
	return c.wrapError("DeleteTable", name.String(), err)
}

// DropPartitions implements [catalog.Pruner]. It skips partitions that do not exist.
func (c *Catalog) DropPartitions(ctx context.Context, name schema.TableName, partitions []schema.Partition) error {
	valueLists := make([][]string, len(partitions))
	for i, partition := range partitions {
		valueLists[i] = partition.Values
	}
	return c.deletePartitions(ctx, name, valueLists)
}

// Deprecate implements [catalog.Deprecator].
func (c *Catalog) Deprecate(
	ctx context.Context, name schema.TableName, deprecateTable bool, partitions []schema.Partition,
) error {
	for range maxSteps {
		entry, err := c.readEntry(ctx, name)
		if err != nil {
			return err
		}
		input := entry.toInput()
		changed := setDeprecated(input.Parameters, deprecateTable)
		if changed {
			updated, err := c.updateTable(ctx, entry, input, archivePrevious)
			if err != nil {
				return err
			}
			if !updated {
				continue
			}
		}
		if len(entry.PartitionKeys) == 0 {
			return nil
		}
		return c.deprecatePartitions(ctx, name, partitions)
	}
	return newContentionError(name)
}

// deprecatePartitions sets [catalog.DeprecatedKey] on partitions, and removes it from all other partitions of the
// table called name.
func (c *Catalog) deprecatePartitions(ctx context.Context, name schema.TableName, partitions []schema.Partition) error {
	existing, err := c.listPartitions(ctx, name, includeColumns)
	if err != nil {
		return err
	}
	deprecatedByID := indexPartitions(partitions)
	var updates []types.PartitionInput
	for _, partition := range existing {
		_, isDeprecated := deprecatedByID[catalog.FormatPartitionID(partition.Values)]
		input := toPartitionInput(partition)
		input.Parameters = map[string]string{}
		maps.Copy(input.Parameters, partition.Parameters)
		changed := setDeprecated(input.Parameters, isDeprecated)
		if changed {
			updates = append(updates, input)
		}
	}
	return c.updatePartitions(ctx, name, updates)
}

// setDeprecated sets [catalog.DeprecatedKey] in parameters to the current Unix time in milliseconds, unless it is
// already set. If isDeprecated is false, it deletes the key instead. It reports whether parameters changed.
func setDeprecated(parameters map[string]string, isDeprecated bool) (changed bool) {
	_, wasDeprecated := parameters[catalog.DeprecatedKey]
	if !isDeprecated {
		delete(parameters, catalog.DeprecatedKey)
	} else if !wasDeprecated {
		parameters[catalog.DeprecatedKey] = strconv.FormatInt(time.Now().UnixMilli(), 10)
	}
	return wasDeprecated != isDeprecated
}
