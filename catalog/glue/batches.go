package glue

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/smithy-go"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/schema"
)

// Glue's limits on the number of partitions in one request.
const (
	maxReadBatchSize   = 1000
	maxWriteBatchSize  = 100
	maxDeleteBatchSize = 25
)

// transientCodes are the error codes after which the request for a single partition is retried.
var transientCodes = []string{codeThrottling, codeOperationTimeout, codeConcurrentModification, codeInternalService}

// partitionErrors holds the errors that a successful response reports for single partitions, by [catalog.FormatPartitionID].
type partitionErrors map[string]*types.ErrorDetail

// batchOperation is a Glue action that processes several partitions in one request. Each Item is one partition.
type batchOperation[Item any] struct {
	maxBatchSize int
	// ignoredCode is the error code of a single partition that does not fail the operation.
	ignoredCode string
	getValues   func(Item) []string
	sendRequest func(batch []Item) (partitionErrors, error)
}

// processItems sends items in batches, and returns those that failed with ignoredCode. It retries the items that
// failed with a transient code, which the SDK does not do because the request as a whole succeeded.
func (op batchOperation[Item]) processItems(ctx context.Context, items []Item) (ignored []Item, err error) {
	for batch := range slices.Chunk(items, op.maxBatchSize) {
		for attempt := 1; ; attempt++ {
			retryable, newlyIgnored, err := op.sendBatch(batch, attempt < awsclient.MaxAttempts)
			if err != nil {
				return nil, err
			}
			ignored = append(ignored, newlyIgnored...)
			if len(retryable) == 0 {
				break
			}
			if len(retryable) < len(batch) {
				attempt = 0 // Only attempts that make no progress count towards the limit.
			}
			batch = retryable
			if err := awsclient.SleepBeforeRetry(ctx, attempt); err != nil {
				return nil, err
			}
		}
	}
	return ignored, nil
}

// sendBatch sends one request, and returns the items that failed with a transient code and with ignoredCode.
// Any other failure of an item is an error, and so is a transient one if canRetry is false.
func (op batchOperation[Item]) sendBatch(batch []Item, canRetry bool) (retryable, ignored []Item, err error) {
	errorsByID, err := op.sendRequest(batch)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range batch {
		id := catalog.FormatPartitionID(op.getValues(item))
		detail := errorsByID[id]
		if detail == nil {
			continue
		}
		switch code := aws.ToString(detail.ErrorCode); {
		case code == op.ignoredCode:
			ignored = append(ignored, item)
		case canRetry && slices.Contains(transientCodes, code):
			retryable = append(retryable, item)
		default:
			message := "partition " + id + ": " + aws.ToString(detail.ErrorMessage)
			return nil, nil, &smithy.GenericAPIError{Code: code, Message: message}
		}
	}
	return retryable, ignored, nil
}

// columnMode specifies whether listed partitions include their columns. Pages are far smaller without them.
type columnMode bool

const (
	includeColumns columnMode = true
	excludeColumns columnMode = false
)

// listPartitions returns all partitions of the table called name.
func (c *Catalog) listPartitions(ctx context.Context, name schema.TableName, mode columnMode) ([]types.Partition, error) {
	pages := sdk.NewGetPartitionsPaginator(c.api, &sdk.GetPartitionsInput{
		CatalogId:           c.catalogID,
		DatabaseName:        &name.Database,
		TableName:           &name.Table,
		MaxResults:          aws.Int32(maxReadBatchSize),
		ExcludeColumnSchema: new(mode == excludeColumns),
	})
	var partitions []types.Partition
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, c.wrapError("GetPartitions", name.String(), err)
		}
		partitions = append(partitions, page.Partitions...)
	}
	return partitions, nil
}

// getPartitions returns Glue's entries for partitions of the table called name, and omits those that do not exist.
func (c *Catalog) getPartitions(
	ctx context.Context, name schema.TableName, partitions []schema.Partition,
) ([]types.Partition, error) {
	var existing []types.Partition
	operation := batchOperation[schema.Partition]{
		maxBatchSize: maxReadBatchSize,
		ignoredCode:  codeNotFound,
		getValues:    func(partition schema.Partition) []string { return partition.Values },
		sendRequest: func(batch []schema.Partition) (partitionErrors, error) {
			request := &sdk.BatchGetPartitionInput{
				CatalogId: c.catalogID, DatabaseName: &name.Database, TableName: &name.Table,
			}
			for _, partition := range batch {
				key := types.PartitionValueList{Values: partition.Values}
				request.PartitionsToGet = append(request.PartitionsToGet, key)
			}
			response, err := c.api.BatchGetPartition(ctx, request)
			if err != nil {
				return nil, err
			}
			existing = append(existing, response.Partitions...)
			errorsByID := partitionErrors{}
			for _, key := range response.UnprocessedKeys {
				errorsByID[catalog.FormatPartitionID(key.Values)] = &types.ErrorDetail{ErrorCode: new(codeThrottling)}
			}
			return errorsByID, nil
		},
	}
	_, err := operation.processItems(ctx, partitions)
	return existing, c.wrapError("BatchGetPartition", name.String(), err)
}

// createPartitions creates a partition of the table called name from each of inputs.
// It returns the inputs whose partitions already existed, which it leaves unchanged.
func (c *Catalog) createPartitions(
	ctx context.Context, name schema.TableName, inputs []types.PartitionInput,
) (duplicates []types.PartitionInput, err error) {
	operation := batchOperation[types.PartitionInput]{
		maxBatchSize: maxWriteBatchSize,
		ignoredCode:  codeAlreadyExists,
		getValues:    getInputValues,
		sendRequest: func(batch []types.PartitionInput) (partitionErrors, error) {
			response, err := c.api.BatchCreatePartition(ctx, &sdk.BatchCreatePartitionInput{
				CatalogId: c.catalogID, DatabaseName: &name.Database, TableName: &name.Table, PartitionInputList: batch,
			})
			if err != nil {
				return nil, err
			}
			return indexPartitionErrors(response.Errors), nil
		},
	}
	duplicates, err = operation.processItems(ctx, inputs)
	return duplicates, c.wrapError("BatchCreatePartition", name.String(), err)
}

// updatePartitions replaces partitions of the table called name with inputs. It skips those that do not exist.
func (c *Catalog) updatePartitions(ctx context.Context, name schema.TableName, inputs []types.PartitionInput) error {
	operation := batchOperation[types.PartitionInput]{
		maxBatchSize: maxWriteBatchSize,
		ignoredCode:  codeNotFound,
		getValues:    getInputValues,
		sendRequest: func(batch []types.PartitionInput) (partitionErrors, error) {
			request := &sdk.BatchUpdatePartitionInput{
				CatalogId: c.catalogID, DatabaseName: &name.Database, TableName: &name.Table,
			}
			for _, input := range batch {
				entry := types.BatchUpdatePartitionRequestEntry{PartitionValueList: input.Values, PartitionInput: &input}
				request.Entries = append(request.Entries, entry)
			}
			response, err := c.api.BatchUpdatePartition(ctx, request)
			if err != nil {
				return nil, err
			}
			errorsByID := partitionErrors{}
			for _, failure := range response.Errors {
				errorsByID[catalog.FormatPartitionID(failure.PartitionValueList)] = failure.ErrorDetail
			}
			return errorsByID, nil
		},
	}
	_, err := operation.processItems(ctx, inputs)
	return c.wrapError("BatchUpdatePartition", name.String(), err)
}

// deletePartitions deletes the partition of the table called name that each of valueLists identifies.
// It skips those that do not exist. Glue never deletes their files.
func (c *Catalog) deletePartitions(ctx context.Context, name schema.TableName, valueLists [][]string) error {
	operation := batchOperation[[]string]{
		maxBatchSize: maxDeleteBatchSize,
		ignoredCode:  codeNotFound,
		getValues:    func(values []string) []string { return values },
		sendRequest: func(batch [][]string) (partitionErrors, error) {
			request := &sdk.BatchDeletePartitionInput{
				CatalogId: c.catalogID, DatabaseName: &name.Database, TableName: &name.Table,
			}
			for _, values := range batch {
				request.PartitionsToDelete = append(request.PartitionsToDelete, types.PartitionValueList{Values: values})
			}
			response, err := c.api.BatchDeletePartition(ctx, request)
			if err != nil {
				return nil, err
			}
			return indexPartitionErrors(response.Errors), nil
		},
	}
	_, err := operation.processItems(ctx, valueLists)
	return c.wrapError("BatchDeletePartition", name.String(), err)
}

func getInputValues(input types.PartitionInput) []string { return input.Values }

func indexPartitionErrors(failures []types.PartitionError) partitionErrors {
	errorsByID := partitionErrors{}
	for _, failure := range failures {
		errorsByID[catalog.FormatPartitionID(failure.PartitionValues)] = failure.ErrorDetail
	}
	return errorsByID
}
