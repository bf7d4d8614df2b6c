package gluetest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
)

// pageSize is less than a caller may request, because real pages can be too.
const pageSize = 400

// findTableForBatch is like findTable, but first rejects a request whose partition count is not between 1 and limit.
func (f *Fake) findTableForBatch(databaseName, name *string, count, limit int) (*table, error) {
	if count < 1 || count > limit {
		return nil, newAPIError("ValidationException",
			fmt.Sprintf("%d partitions, where 1 to %d are allowed", count, limit))
	}
	return f.findTable(databaseName, name)
}

// checkPartitionWrite returns the error for a write of the partition of t with these values, or nil if the write is
// valid. mustExist is false for a creation. It first consumes one code of [Fake.FailNextPartitions], if any remains.
func (f *Fake) checkPartitionWrite(t *table, values []string, mustExist bool) *types.ErrorDetail {
	isInvalidValue := func(value string) bool { return value == "" || len(value) > maxPartitionValueBytes }
	var code string
	switch _, exists := t.partitions[catalog.FormatPartitionID(values)]; {
	case len(f.partitionErrorCodes) > 0:
		code = f.partitionErrorCodes[0]
		f.partitionErrorCodes = f.partitionErrorCodes[1:]
	case len(values) != len(t.input.PartitionKeys) || slices.ContainsFunc(values, isInvalidValue):
		code = codeInvalidInput
	case !mustExist && !t.matchesIndexTypes(values):
		code = codeInvalidInput
	case exists == mustExist:
		return nil
	case exists:
		code = codeAlreadyExists
	default:
		code = codeNotFound
	}
	return &types.ErrorDetail{ErrorCode: &code, ErrorMessage: new("rejected")}
}

// toPartition converts a stored input to the partition of a response, without its columns if excludeColumns is true.
func toPartition(input types.PartitionInput, excludeColumns bool) types.Partition {
	descriptor := *input.StorageDescriptor
	if excludeColumns {
		descriptor.Columns = nil
	}
	return types.Partition{Values: input.Values, Parameters: input.Parameters, StorageDescriptor: &descriptor}
}

// GetPartitions implements [glue.API].
func (f *Fake) GetPartitions(
	ctx context.Context, in *sdk.GetPartitionsInput, _ ...func(*sdk.Options),
) (*sdk.GetPartitionsOutput, error) {
	handler := func(in *sdk.GetPartitionsInput) (*sdk.GetPartitionsOutput, error) {
		maxResults := max(int(aws.ToInt32(in.MaxResults)), 1)
		t, err := f.findTableForBatch(in.DatabaseName, in.TableName, maxResults, maxReadBatchSize)
		if err != nil {
			return nil, err
		}
		if err := t.checkExpression(aws.ToString(in.Expression)); err != nil {
			return nil, err
		}
		response := &sdk.GetPartitionsOutput{}
		for _, key := range slices.Sorted(maps.Keys(t.partitions)) {
			if len(response.Partitions) == pageSize {
				response.NextToken = &key
				break
			}
			if key >= aws.ToString(in.NextToken) {
				partition := toPartition(t.partitions[key], aws.ToBool(in.ExcludeColumnSchema))
				response.Partitions = append(response.Partitions, partition)
			}
		}
		return response, nil
	}
	return serveCall(ctx, f, "GetPartitions", in, handler)
}

// BatchGetPartition implements [glue.API].
func (f *Fake) BatchGetPartition(
	ctx context.Context, in *sdk.BatchGetPartitionInput, _ ...func(*sdk.Options),
) (*sdk.BatchGetPartitionOutput, error) {
	handler := func(in *sdk.BatchGetPartitionInput) (*sdk.BatchGetPartitionOutput, error) {
		t, err := f.findTableForBatch(in.DatabaseName, in.TableName, len(in.PartitionsToGet), maxReadBatchSize)
		if err != nil {
			return nil, err
		}
		response := &sdk.BatchGetPartitionOutput{}
		for i, key := range in.PartitionsToGet {
			if partition, exists := t.partitions[catalog.FormatPartitionID(key.Values)]; i >= pageSize {
				response.UnprocessedKeys = append(response.UnprocessedKeys, key)
			} else if exists {
				response.Partitions = append(response.Partitions, toPartition(partition, false))
			}
		}
		return response, nil
	}
	return serveCall(ctx, f, "BatchGetPartition", in, handler)
}

// BatchCreatePartition implements [glue.API].
func (f *Fake) BatchCreatePartition(
	ctx context.Context, in *sdk.BatchCreatePartitionInput, _ ...func(*sdk.Options),
) (*sdk.BatchCreatePartitionOutput, error) {
	handler := func(in *sdk.BatchCreatePartitionInput) (*sdk.BatchCreatePartitionOutput, error) {
		t, err := f.findTableForBatch(in.DatabaseName, in.TableName, len(in.PartitionInputList), maxWriteBatchSize)
		if err != nil {
			return nil, err
		}
		response := &sdk.BatchCreatePartitionOutput{}
		for _, input := range in.PartitionInputList {
			detail := f.checkPartitionWrite(t, input.Values, false)
			if detail != nil {
				failure := types.PartitionError{PartitionValues: input.Values, ErrorDetail: detail}
				response.Errors = append(response.Errors, failure)
			} else {
				t.partitions[catalog.FormatPartitionID(input.Values)] = input
			}
		}
		return response, nil
	}
	return serveCall(ctx, f, "BatchCreatePartition", in, handler)
}

// BatchUpdatePartition implements [glue.API].
func (f *Fake) BatchUpdatePartition(
	ctx context.Context, in *sdk.BatchUpdatePartitionInput, _ ...func(*sdk.Options),
) (*sdk.BatchUpdatePartitionOutput, error) {
	handler := func(in *sdk.BatchUpdatePartitionInput) (*sdk.BatchUpdatePartitionOutput, error) {
		t, err := f.findTableForBatch(in.DatabaseName, in.TableName, len(in.Entries), maxWriteBatchSize)
		if err != nil {
			return nil, err
		}
		response := &sdk.BatchUpdatePartitionOutput{}
		for _, entry := range in.Entries {
			detail := f.checkPartitionWrite(t, entry.PartitionValueList, true)
			if detail != nil {
				failure := types.BatchUpdatePartitionFailureEntry{
					PartitionValueList: entry.PartitionValueList, ErrorDetail: detail,
				}
				response.Errors = append(response.Errors, failure)
			} else {
				t.partitions[catalog.FormatPartitionID(entry.PartitionValueList)] = *entry.PartitionInput
			}
		}
		return response, nil
	}
	return serveCall(ctx, f, "BatchUpdatePartition", in, handler)
}

// BatchDeletePartition implements [glue.API].
func (f *Fake) BatchDeletePartition(
	ctx context.Context, in *sdk.BatchDeletePartitionInput, _ ...func(*sdk.Options),
) (*sdk.BatchDeletePartitionOutput, error) {
	handler := func(in *sdk.BatchDeletePartitionInput) (*sdk.BatchDeletePartitionOutput, error) {
		t, err := f.findTableForBatch(in.DatabaseName, in.TableName, len(in.PartitionsToDelete), maxDeleteBatchSize)
		if err != nil {
			return nil, err
		}
		response := &sdk.BatchDeletePartitionOutput{}
		for _, key := range in.PartitionsToDelete {
			detail := f.checkPartitionWrite(t, key.Values, true)
			if detail != nil {
				failure := types.PartitionError{PartitionValues: key.Values, ErrorDetail: detail}
				response.Errors = append(response.Errors, failure)
			} else {
				delete(t.partitions, catalog.FormatPartitionID(key.Values))
			}
		}
		return response, nil
	}
	return serveCall(ctx, f, "BatchDeletePartition", in, handler)
}
