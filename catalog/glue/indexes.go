package glue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

var _ catalog.ChangeChecker = (*Catalog)(nil)

// CheckChange implements [catalog.ChangeChecker]. It returns a conflict error if a partition index of
// current forbids the partition keys of next.
func (c *Catalog) CheckChange(ctx context.Context, current schema.Table, next catalog.Registration) error {
	_, err := c.checkIndexes(ctx, current, next.Table)
	return err
}

// checkIndexes returns a conflict error if a partition index of current forbids the partition keys of next.
// If the caller may not list the indexes, it returns true and no error.
func (c *Catalog) checkIndexes(ctx context.Context, current, next schema.Table) (listingDenied bool, err error) {
	if len(current.PartitionKeys) == 0 || schema.SameColumns(current.PartitionKeys, next.PartitionKeys) {
		return false, nil
	}
	name := current.Name
	var blockingNames []string
	pages := sdk.NewGetPartitionIndexesPaginator(c.api, &sdk.GetPartitionIndexesInput{
		CatalogId: c.catalogID, DatabaseName: &name.Database, TableName: &name.Table,
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if isAccessDenied(err) {
			return true, nil
		}
		if err != nil {
			return false, c.wrapError("GetPartitionIndexes", name.String(), err)
		}
		for _, index := range page.PartitionIndexDescriptorList {
			if forbidsKeys(index, current.PartitionKeys, next.PartitionKeys) {
				blockingNames = append(blockingNames, fault.QuoteArgument(aws.ToString(index.IndexName)))
			}
		}
	}
	if len(blockingNames) == 0 {
		return false, nil
	}
	return false, fault.Conflict("Glue does not change the partition keys of table %s while it has the partition index %s",
		name, strings.Join(blockingNames, ", ")).
		WithHint("%s", c.formatIndexHint(name, blockingNames))
}

// forbidsKeys reports whether index forbids changing the partition keys from current to next. While an index exists,
// Glue requires every key to keep its name and position, and every indexed key to keep its type.
func forbidsKeys(index types.PartitionIndexDescriptor, current, next []schema.Column) bool {
	if index.IndexStatus == types.PartitionIndexStatusFailed {
		return false
	}
	for i, key := range current {
		if i >= len(next) || next[i].Name != key.Name {
			return true
		}
		isIndexed := slices.ContainsFunc(index.Keys, func(k types.KeySchemaElement) bool {
			return strings.EqualFold(aws.ToString(k.Name), key.Name)
		})
		if isIndexed && !next[i].Type.Equal(key.Type) {
			return true
		}
	}
	return false
}

// formatIndexHint returns a hint with the AWS CLI commands that delete indexNames from the table called name.
func (c *Catalog) formatIndexHint(name schema.TableName, indexNames []string) string {
	flags := fmt.Sprintf("--database-name %s --table-name %s", name.Database, name.Table)
	if c.catalogID != nil {
		flags += " --catalog-id " + *c.catalogID
	}
	commands := make([]string, len(indexNames))
	for i, indexName := range indexNames {
		commands[i] = "aws glue delete-partition-index " + flags + " --index-name " + indexName
	}
	return "run " + strings.Join(commands, " && ") +
		", and repeat this command once aws glue get-partition-indexes no longer lists the index; " +
		"no partition or file is deleted with it"
}
