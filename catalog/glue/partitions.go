package glue

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

// layoutKey is the parameter that marks a partition as created by s3hive. It stores the names of the partition keys
// at that time, because a slow run may add a partition after another writer has changed the table's keys or format.
const layoutKey = schema.ReservedKeyPrefix + "keys"

// Partitions implements [catalog.Catalog].
func (c *Catalog) Partitions(ctx context.Context, table schema.Table) ([]schema.Partition, error) {
	entry, err := c.readEntry(ctx, table.Name)
	if err != nil || len(entry.PartitionKeys) == 0 {
		return nil, err
	}
	existing, err := c.listPartitions(ctx, table.Name, excludeColumns)
	if err != nil {
		return nil, err
	}
	partitions := make([]schema.Partition, len(existing))
	for i, partition := range existing {
		if !entry.matchesStorage(partition) {
			return nil, catalog.NewSerDeMismatchError(table.Name, partition.Values)
		}
		location := aws.ToString(partition.StorageDescriptor.Location)
		partitions[i] = schema.Partition{Values: partition.Values, Location: location}
	}
	return partitions, nil
}

// reconcilePartitions creates those of requested that are missing, and calls repairPartitions for the others.
// If examineAll is true, it repairs every partition of the table entry, and not only the requested ones.
func (c *Catalog) reconcilePartitions(
	ctx context.Context, entry tableEntry, requested []schema.Partition, examineAll bool,
) error {
	var existing []types.Partition
	var err error
	if examineAll {
		existing, err = c.listPartitions(ctx, entry.Name, includeColumns)
	} else {
		existing, err = c.getPartitions(ctx, entry.Name, requested)
	}
	if err != nil {
		return err
	}
	if err := c.repairPartitions(ctx, entry, existing, requested); err != nil {
		return err
	}
	duplicates, err := c.addPartitions(ctx, entry, findMissingPartitions(requested, existing))
	if err != nil {
		return err
	}
	// A concurrent writer created the duplicates first, possibly with older columns.
	existing, err = c.getPartitions(ctx, entry.Name, duplicates)
	if err != nil {
		return err
	}
	return c.repairPartitions(ctx, entry, existing, duplicates)
}

// findMissingPartitions returns the elements of requested whose values no element of existing has.
// It omits an element without values, which identifies no partition.
func findMissingPartitions(requested []schema.Partition, existing []types.Partition) []schema.Partition {
	existingIDs := make(map[string]bool, len(existing))
	for _, partition := range existing {
		existingIDs[catalog.FormatPartitionID(partition.Values)] = true
	}
	return slices.DeleteFunc(slices.Clone(requested), func(partition schema.Partition) bool {
		return partition.Values == nil || existingIDs[catalog.FormatPartitionID(partition.Values)]
	})
}

// repairPartitions updates the existing partitions to the definition of entry. A partition that s3hive created for
// another layout is replaced if it is in requested, and deleted otherwise. Any other partition receives the columns
// of entry, provided that it has the storage of entry.
func (c *Catalog) repairPartitions(
	ctx context.Context, entry tableEntry, existing []types.Partition, requested []schema.Partition,
) error {
	requestedByID := indexPartitions(requested)
	tableColumns := entry.raw.StorageDescriptor.Columns
	var updates []types.PartitionInput
	var deletions [][]string
	for _, partition := range existing {
		replacement, isRequested := requestedByID[catalog.FormatPartitionID(partition.Values)]
		isObsolete := entry.isObsolete(partition)
		switch {
		case isObsolete && isRequested:
			updates = append(updates, entry.newPartitionInput(replacement))
		case isObsolete:
			deletions = append(deletions, partition.Values)
		case entry.matchesStorage(partition) && !hasSameColumns(partition.StorageDescriptor.Columns, tableColumns):
			descriptor := *partition.StorageDescriptor
			descriptor.Columns = tableColumns
			input := toPartitionInput(partition)
			input.StorageDescriptor = &descriptor
			updates = append(updates, input)
		}
	}
	if err := c.deletePartitions(ctx, entry.Name, deletions); err != nil {
		return err
	}
	return c.updatePartitions(ctx, entry.Name, updates)
}

// addPartitions creates partitions with the definition of entry, and returns those that already existed.
func (c *Catalog) addPartitions(
	ctx context.Context, entry tableEntry, partitions []schema.Partition,
) (duplicates []schema.Partition, err error) {
	inputs := make([]types.PartitionInput, len(partitions))
	for i, partition := range partitions {
		inputs[i] = entry.newPartitionInput(partition)
	}
	duplicateInputs, err := c.createPartitions(ctx, entry.Name, inputs)
	if err != nil {
		return nil, err
	}
	partitionsByID := indexPartitions(partitions)
	for _, input := range duplicateInputs {
		duplicates = append(duplicates, partitionsByID[catalog.FormatPartitionID(input.Values)])
	}
	return duplicates, nil
}

// indexPartitions returns partitions by their [catalog.FormatPartitionID].
func indexPartitions(partitions []schema.Partition) map[string]schema.Partition {
	partitionsByID := make(map[string]schema.Partition, len(partitions))
	for _, partition := range partitions {
		partitionsByID[catalog.FormatPartitionID(partition.Values)] = partition
	}
	return partitionsByID
}

// hasSameColumns reports whether a and b have the same names and types, in the same order.
func hasSameColumns(a, b []types.Column) bool {
	return slices.EqualFunc(a, b, func(x, y types.Column) bool {
		return aws.ToString(x.Name) == aws.ToString(y.Name) && aws.ToString(x.Type) == aws.ToString(y.Type)
	})
}

// isObsolete reports whether s3hive created partition for other partition keys or another storage than those of e.
func (e tableEntry) isObsolete(partition types.Partition) bool {
	keyNames, isMarked := partition.Parameters[layoutKey]
	return isMarked && (keyNames != e.formatKeyNames() || !e.matchesStorage(partition))
}

// formatKeyNames returns the value of layoutKey: the names of the partition keys, separated by slashes.
func (e tableEntry) formatKeyNames() string {
	names := make([]string, len(e.PartitionKeys))
	for i, key := range e.PartitionKeys {
		names[i] = key.Name
	}
	return strings.Join(names, "/")
}

// newPartitionInput returns the input that declares partition with the storage descriptor of e and with layoutKey.
func (e tableEntry) newPartitionInput(partition schema.Partition) types.PartitionInput {
	location, _ := ddl.NormalizeS3Location(e.PartitionLocation(partition))
	descriptor := *e.raw.StorageDescriptor
	descriptor.Location = &location
	return types.PartitionInput{
		Values:            partition.Values,
		StorageDescriptor: &descriptor,
		Parameters:        map[string]string{layoutKey: e.formatKeyNames()},
	}
}

// toPartitionInput returns an input that writes partition back unchanged. It shares the maps and pointers of partition.
func toPartitionInput(partition types.Partition) types.PartitionInput {
	return types.PartitionInput{
		Values:            partition.Values,
		StorageDescriptor: partition.StorageDescriptor,
		Parameters:        partition.Parameters,
		LastAccessTime:    partition.LastAccessTime,
		LastAnalyzedTime:  partition.LastAnalyzedTime,
	}
}
