package gluetest

import (
	"context"
	"maps"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
)

// GetTables implements [glue.API]. It returns only names and parameters, and one table per page.
func (f *Fake) GetTables(
	ctx context.Context, in *sdk.GetTablesInput, _ ...func(*sdk.Options),
) (*sdk.GetTablesOutput, error) {
	handler := func(in *sdk.GetTablesInput) (*sdk.GetTablesOutput, error) {
		db := f.databases[*in.DatabaseName]
		if db == nil {
			return nil, newAPIError(codeNotFound, "no such database")
		}
		for _, name := range slices.Sorted(maps.Keys(db.tables)) {
			if in.NextToken == nil || name > *in.NextToken {
				tables := []types.Table{{Name: &name, Parameters: db.tables[name].input.Parameters}}
				return &sdk.GetTablesOutput{NextToken: &name, TableList: tables}, nil
			}
		}
		return &sdk.GetTablesOutput{}, nil
	}
	return serveCall(ctx, f, "GetTables", in, handler)
}

// DeleteTable implements [glue.API].
func (f *Fake) DeleteTable(
	ctx context.Context, in *sdk.DeleteTableInput, _ ...func(*sdk.Options),
) (*sdk.DeleteTableOutput, error) {
	handler := func(in *sdk.DeleteTableInput) (*sdk.DeleteTableOutput, error) {
		if _, err := f.findTable(in.DatabaseName, in.Name); err != nil {
			return nil, err
		}
		delete(f.databases[*in.DatabaseName].tables, *in.Name)
		return &sdk.DeleteTableOutput{}, nil
	}
	return serveCall(ctx, f, "DeleteTable", in, handler)
}
