package gluetest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
)

// CreatePartitionIndex adds an index, which is active immediately.
func (f *Fake) CreatePartitionIndex(
	ctx context.Context, in *sdk.CreatePartitionIndexInput, _ ...func(*sdk.Options),
) (*sdk.CreatePartitionIndexOutput, error) {
	handler := func(in *sdk.CreatePartitionIndexInput) (*sdk.CreatePartitionIndexOutput, error) {
		t, err := f.findTable(in.DatabaseName, in.TableName)
		if err != nil {
			return nil, err
		}
		for _, keyName := range in.PartitionIndex.Keys {
			if !slices.ContainsFunc(t.input.PartitionKeys, func(key types.Column) bool { return *key.Name == keyName }) {
				return nil, newAPIError(codeInvalidInput, keyName+" is not a partition key")
			}
		}
		if t.indexes == nil {
			t.indexes = map[string][]string{}
		}
		t.indexes[*in.PartitionIndex.IndexName] = in.PartitionIndex.Keys
		return &sdk.CreatePartitionIndexOutput{}, nil
	}
	return serveCall(ctx, f, "CreatePartitionIndex", in, handler)
}

// DeletePartitionIndex removes an index immediately.
func (f *Fake) DeletePartitionIndex(
	ctx context.Context, in *sdk.DeletePartitionIndexInput, _ ...func(*sdk.Options),
) (*sdk.DeletePartitionIndexOutput, error) {
	handler := func(in *sdk.DeletePartitionIndexInput) (*sdk.DeletePartitionIndexOutput, error) {
		t, err := f.findTable(in.DatabaseName, in.TableName)
		if err != nil {
			return nil, err
		}
		if t.indexes[*in.IndexName] == nil {
			return nil, newAPIError(codeNotFound, "no such index")
		}
		delete(t.indexes, *in.IndexName)
		return &sdk.DeletePartitionIndexOutput{}, nil
	}
	return serveCall(ctx, f, "DeletePartitionIndex", in, handler)
}

// GetPartitionIndexes implements [glue.API]. It returns one index per page.
func (f *Fake) GetPartitionIndexes(
	ctx context.Context, in *sdk.GetPartitionIndexesInput, _ ...func(*sdk.Options),
) (*sdk.GetPartitionIndexesOutput, error) {
	handler := func(in *sdk.GetPartitionIndexesInput) (*sdk.GetPartitionIndexesOutput, error) {
		t, err := f.findTable(in.DatabaseName, in.TableName)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(t.indexes)) {
			if name <= aws.ToString(in.NextToken) {
				continue
			}
			index := types.PartitionIndexDescriptor{IndexName: &name, IndexStatus: types.PartitionIndexStatusActive}
			for _, keyName := range t.indexes[name] {
				index.Keys = append(index.Keys, types.KeySchemaElement{Name: &keyName})
			}
			indexes := []types.PartitionIndexDescriptor{index}
			return &sdk.GetPartitionIndexesOutput{NextToken: &name, PartitionIndexDescriptorList: indexes}, nil
		}
		return &sdk.GetPartitionIndexesOutput{}, nil
	}
	return serveCall(ctx, f, "GetPartitionIndexes", in, handler)
}

// isIndexed reports whether any partition index of t includes key.
func (t *table) isIndexed(key types.Column) bool {
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(t.indexes))...), *key.Name)
}

// checkKeyChange returns Glue's error if t has a partition index and next renames, moves or removes a partition key,
// or changes the type of an indexed key.
func (t *table) checkKeyChange(next []types.Column) error {
	if len(t.indexes) == 0 {
		return nil
	}
	for i, key := range t.input.PartitionKeys {
		if i >= len(next) || *next[i].Name != *key.Name || t.isIndexed(key) && *next[i].Type != *key.Type {
			return newAPIError(codeInvalidInput,
				"partition key "+*key.Name+" cannot change while the table has a partition index")
		}
	}
	return nil
}

// matchesIndexTypes reports whether the value of each indexed key has the key's type, and contains none
// of U+0000 to U+0002.
func (t *table) matchesIndexTypes(values []string) bool {
	for i, key := range t.input.PartitionKeys {
		if t.isIndexed(key) && (!hasType(values[i], *key.Type) || strings.ContainsAny(values[i], "\x00\x01\x02")) {
			return false
		}
	}
	return true
}
