package gluetest

import (
	"context"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
)

type database struct {
	location *string
	tables   map[string]*table
}

type table struct {
	input      types.TableInput
	version    int
	partitions map[string]types.PartitionInput
	indexes    map[string][]string // the names of the keys, by index name
}

// findTable returns the stored table, or Glue's error for a missing one. The caller must hold f.mu.
func (f *Fake) findTable(databaseName, name *string) (*table, error) {
	if db := f.databases[*databaseName]; db != nil && db.tables[*name] != nil {
		return db.tables[*name], nil
	}
	return nil, newAPIError(codeNotFound, "no such table")
}

// validateTableInput returns Glue's error for invalid input if a string of input exceeds its length limit, or
// contains a control character where Glue allows none.
func validateTableInput(input *types.TableInput) error {
	valid := isValidLine(*input.Name, 1, maxNameBytes) && len(aws.ToString(input.Description)) <= maxDescriptionBytes
	for key, value := range input.Parameters {
		valid = valid && isValidLine(key, 1, maxNameBytes) && len(value) <= maxParameterValueBytes
	}
	if descriptor := input.StorageDescriptor; descriptor != nil {
		valid = valid && len(aws.ToString(descriptor.Location)) <= maxLocationBytes
		for _, column := range slices.Concat(descriptor.Columns, input.PartitionKeys) {
			valid = valid && isValidLine(*column.Name, 1, maxNameBytes) &&
				isValidLine(aws.ToString(column.Type), 0, maxTypeBytes) &&
				isValidLine(aws.ToString(column.Comment), 0, maxCommentBytes)
		}
	}
	if !valid {
		return newAPIError(codeInvalidInput, "a string of the table is too long, or contains a control character")
	}
	return nil
}

// GetDatabase implements [glue.API].
func (f *Fake) GetDatabase(
	ctx context.Context, in *sdk.GetDatabaseInput, _ ...func(*sdk.Options),
) (*sdk.GetDatabaseOutput, error) {
	handler := func(in *sdk.GetDatabaseInput) (*sdk.GetDatabaseOutput, error) {
		db := f.databases[*in.Name]
		if db == nil {
			return nil, newAPIError(codeNotFound, "no such database")
		}
		return &sdk.GetDatabaseOutput{Database: &types.Database{Name: in.Name, LocationUri: db.location}}, nil
	}
	return serveCall(ctx, f, "GetDatabase", in, handler)
}

// CreateDatabase implements [glue.API].
func (f *Fake) CreateDatabase(
	ctx context.Context, in *sdk.CreateDatabaseInput, _ ...func(*sdk.Options),
) (*sdk.CreateDatabaseOutput, error) {
	handler := func(in *sdk.CreateDatabaseInput) (*sdk.CreateDatabaseOutput, error) {
		if f.databases[*in.DatabaseInput.Name] != nil {
			return nil, newAPIError(codeAlreadyExists, "the database exists")
		}
		f.databases[*in.DatabaseInput.Name] = &database{in.DatabaseInput.LocationUri, map[string]*table{}}
		return &sdk.CreateDatabaseOutput{}, nil
	}
	return serveCall(ctx, f, "CreateDatabase", in, handler)
}

// GetTable implements [glue.API].
func (f *Fake) GetTable(
	ctx context.Context, in *sdk.GetTableInput, _ ...func(*sdk.Options),
) (*sdk.GetTableOutput, error) {
	handler := func(in *sdk.GetTableInput) (*sdk.GetTableOutput, error) {
		t, err := f.findTable(in.DatabaseName, in.Name)
		if err != nil {
			return nil, err
		}
		return &sdk.GetTableOutput{Table: &types.Table{
			Name: in.Name, DatabaseName: in.DatabaseName, VersionId: aws.String(strconv.Itoa(t.version)),
			Description: t.input.Description, Owner: t.input.Owner, Retention: t.input.Retention,
			TableType: t.input.TableType, Parameters: t.input.Parameters,
			PartitionKeys: t.input.PartitionKeys, StorageDescriptor: t.input.StorageDescriptor,
		}}, nil
	}
	return serveCall(ctx, f, "GetTable", in, handler)
}

// CreateTable implements [glue.API].
func (f *Fake) CreateTable(
	ctx context.Context, in *sdk.CreateTableInput, _ ...func(*sdk.Options),
) (*sdk.CreateTableOutput, error) {
	handler := func(in *sdk.CreateTableInput) (*sdk.CreateTableOutput, error) {
		db := f.databases[*in.DatabaseName]
		switch err := validateTableInput(in.TableInput); {
		case err != nil:
			return nil, err
		case db == nil:
			return nil, newAPIError(codeNotFound, "no such database")
		case db.tables[*in.TableInput.Name] != nil:
			return nil, newAPIError(codeAlreadyExists, "the table exists")
		}
		db.tables[*in.TableInput.Name] = &table{input: *in.TableInput, partitions: map[string]types.PartitionInput{}}
		return &sdk.CreateTableOutput{}, nil
	}
	return serveCall(ctx, f, "CreateTable", in, handler)
}

// UpdateTable implements [glue.API].
func (f *Fake) UpdateTable(
	ctx context.Context, in *sdk.UpdateTableInput, _ ...func(*sdk.Options),
) (*sdk.UpdateTableOutput, error) {
	handler := func(in *sdk.UpdateTableInput) (*sdk.UpdateTableOutput, error) {
		t, err := f.findTable(in.DatabaseName, in.TableInput.Name)
		if err != nil {
			return nil, err
		}
		if err := validateTableInput(in.TableInput); err != nil {
			return nil, err
		}
		if in.VersionId != nil && *in.VersionId != strconv.Itoa(t.version) {
			return nil, newAPIError("ConcurrentModificationException", "the version is not the latest")
		}
		if err := t.checkKeyChange(in.TableInput.PartitionKeys); err != nil {
			return nil, err
		}
		t.input = *in.TableInput
		t.version++
		return &sdk.UpdateTableOutput{}, nil
	}
	return serveCall(ctx, f, "UpdateTable", in, handler)
}
