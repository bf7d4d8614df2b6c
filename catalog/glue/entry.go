package glue

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/schema"
)

// tableEntry is the state of a registered table at the time of one read.
type tableEntry struct {
	catalog.Entry
	// partitionStamp identifies the commit up to which all partitions are declared with the columns of this entry.
	partitionStamp catalog.Stamp
	// raw is the table as Glue returned it. Its StorageDescriptor is not nil.
	raw *types.Table
}

// parseEntry converts raw, Glue's description of the table called name, to a tableEntry.
// It returns a conflict error if raw is nil or is a table that [schema.ParseTable] cannot describe.
func parseEntry(name schema.TableName, raw *types.Table) (tableEntry, error) {
	raw = cmp.Or(raw, &types.Table{})
	descriptor := cmp.Or(raw.StorageDescriptor, &types.StorageDescriptor{})
	isViewOrLink := raw.StorageDescriptor == nil || raw.TargetTable != nil ||
		strings.HasSuffix(aws.ToString(raw.TableType), "_VIEW")
	table, err := schema.Declaration{
		Name:          name,
		Location:      aws.ToString(descriptor.Location),
		Columns:       toDeclaredColumns(descriptor.Columns),
		PartitionKeys: toDeclaredColumns(raw.PartitionKeys),
		SerDe:         toSerDe(descriptor, raw.Parameters),
		Comment:       aws.ToString(raw.Description),
		View:          isViewOrLink,
		Bucketed:      len(descriptor.BucketColumns) > 0,
	}.ParseTable()
	if err != nil {
		return tableEntry{}, err
	}
	return tableEntry{
		Entry:          catalog.Entry{Table: table, Stamp: catalog.ParseStamp(raw.Parameters[catalog.StampKey])},
		partitionStamp: catalog.ParseStamp(raw.Parameters[catalog.PartitionStampKey]),
		raw:            raw,
	}, nil
}

func toDeclaredColumns(columns []types.Column) []schema.DeclaredColumn {
	declared := make([]schema.DeclaredColumn, len(columns))
	for i, column := range columns {
		declared[i] = schema.DeclaredColumn{
			Name:    aws.ToString(column.Name),
			Type:    aws.ToString(column.Type),
			Comment: aws.ToString(column.Comment),
		}
	}
	return declared
}

// toSerDe combines the SerDe settings of descriptor, which may be nil, with tableParameters.
func toSerDe(descriptor *types.StorageDescriptor, tableParameters map[string]string) schema.SerDe {
	descriptor = cmp.Or(descriptor, &types.StorageDescriptor{})
	info := cmp.Or(descriptor.SerdeInfo, &types.SerDeInfo{})
	return schema.SerDe{
		InputFormat:     aws.ToString(descriptor.InputFormat),
		Library:         aws.ToString(info.SerializationLibrary),
		Parameters:      info.Parameters,
		TableParameters: tableParameters,
	}
}

// matchesStorage reports whether engines read the files of partition in the same way as those of the table e.
func (e tableEntry) matchesStorage(partition types.Partition) bool {
	storage, err := toSerDe(partition.StorageDescriptor, e.raw.Parameters).Storage()
	return err == nil && storage == e.Storage
}

// hasSameDefinition reports whether a and b have the same columns, partition keys and storage, so that a partition
// that was declared for one needs no update for the other.
func hasSameDefinition(a, b schema.Table) bool {
	return catalog.SameLayout(a, b) && schema.SameColumns(a.Columns, b.Columns)
}
