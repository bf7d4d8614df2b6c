package glue

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// changeLayout gives the partitioned table current the partition keys and storage of merged. It takes two steps:
// the first call only verifies the permission to update the table, and a later call makes the change.
//
// The partitions must be deleted before the update, because Glue addresses a partition by the table's current keys.
// Each known cause of a rejection is therefore checked first, and the partitions are restored if the update still fails.
func (r *registrar) changeLayout(ctx context.Context, current tableEntry, merged schema.Table) error {
	indexListingDenied, err := r.checkIndexes(ctx, current.Table, merged)
	if err != nil {
		return err
	}
	if !r.updatePermitted {
		// A no-op update verifies the permission. The next step reads the new version.
		r.updatePermitted, err = r.updateOrBackOff(ctx, current, current.toInput(), skipArchive)
		return err
	}
	oldPartitions, err := r.listPartitions(ctx, current.Name, includeColumns)
	if err != nil {
		return err
	}
	latest, err := r.readEntry(ctx, current.Name)
	if err != nil {
		return err
	}
	if latest.Stamp != current.Stamp {
		return nil // A concurrent writer changed the table during the listing, so the next step starts again.
	}

	r.deletedPartitions = true
	r.declaredFor = nil
	valueLists := make([][]string, len(oldPartitions))
	for i, partition := range oldPartitions {
		valueLists[i] = partition.Values
	}
	err = r.deletePartitions(ctx, current.Name, valueLists)
	if err == nil {
		err = r.writeDefinition(ctx, current, merged)
	}
	if err == nil {
		return nil
	}
	if indexListingDenied && awsclient.GetErrorCode(err) == codeInvalidInput {
		err = fault.Conflict(
			"Glue rejected the new partition keys, as it does for a table with a partition index: %w", err).
			WithHint("%s", r.formatIndexHint(current.Name, []string{"NAME"}))
	}
	restoreErr := r.restorePartitions(ctx, current, oldPartitions)
	return errors.Join(err, restoreErr)
}

// restorePartitions creates the deleted partitions again, unless the table no longer has the layout of previous.
func (c *Catalog) restorePartitions(ctx context.Context, previous tableEntry, partitions []types.Partition) error {
	latest, err := c.readEntry(ctx, previous.Name)
	if err != nil || !catalog.SameLayout(latest.Table, previous.Table) {
		return err
	}
	inputs := make([]types.PartitionInput, len(partitions))
	for i, partition := range partitions {
		inputs[i] = toPartitionInput(partition)
	}
	_, err = c.createPartitions(ctx, previous.Name, inputs)
	return err
}
