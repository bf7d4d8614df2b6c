// Package glue implements [catalog.Catalog] for the AWS Glue Data Catalog. Start at [New].
package glue

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/smithy-go/logging"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/schema"
)

// API is the subset of the SDK's Glue client that [Catalog] uses.
type API interface {
	GetDatabase(context.Context, *sdk.GetDatabaseInput, ...func(*sdk.Options)) (*sdk.GetDatabaseOutput, error)
	CreateDatabase(context.Context, *sdk.CreateDatabaseInput, ...func(*sdk.Options)) (*sdk.CreateDatabaseOutput, error)
	GetTable(context.Context, *sdk.GetTableInput, ...func(*sdk.Options)) (*sdk.GetTableOutput, error)
	GetTables(context.Context, *sdk.GetTablesInput, ...func(*sdk.Options)) (*sdk.GetTablesOutput, error)
	DeleteTable(context.Context, *sdk.DeleteTableInput, ...func(*sdk.Options)) (*sdk.DeleteTableOutput, error)
	CreateTable(context.Context, *sdk.CreateTableInput, ...func(*sdk.Options)) (*sdk.CreateTableOutput, error)
	UpdateTable(context.Context, *sdk.UpdateTableInput, ...func(*sdk.Options)) (*sdk.UpdateTableOutput, error)
	GetPartitions(context.Context, *sdk.GetPartitionsInput, ...func(*sdk.Options)) (*sdk.GetPartitionsOutput, error)
	GetPartitionIndexes(
		context.Context, *sdk.GetPartitionIndexesInput, ...func(*sdk.Options),
	) (*sdk.GetPartitionIndexesOutput, error)
	BatchGetPartition(
		context.Context, *sdk.BatchGetPartitionInput, ...func(*sdk.Options),
	) (*sdk.BatchGetPartitionOutput, error)
	BatchCreatePartition(
		context.Context, *sdk.BatchCreatePartitionInput, ...func(*sdk.Options),
	) (*sdk.BatchCreatePartitionOutput, error)
	BatchUpdatePartition(
		context.Context, *sdk.BatchUpdatePartitionInput, ...func(*sdk.Options),
	) (*sdk.BatchUpdatePartitionOutput, error)
	BatchDeletePartition(
		context.Context, *sdk.BatchDeletePartitionInput, ...func(*sdk.Options),
	) (*sdk.BatchDeletePartitionOutput, error)
}

// Catalog is a [catalog.Catalog] in one account and region.
type Catalog struct {
	api       API
	catalogID *string // nil for the caller's own account
}

var _ catalog.Catalog = (*Catalog)(nil)

// New returns the catalog of the account catalogID, or of the caller's account if catalogID is "". It sends no
// request. config needs a region, unless it has an endpoint. Its retryer and logger are replaced.
func New(config aws.Config, catalogID string) (*Catalog, error) {
	client := sdk.NewFromConfig(config, func(o *sdk.Options) {
		o.Logger = logging.Nop{}
		o.Retryer = awsclient.NewRetryer(false, codeOperationTimeout, codeConcurrentModification)
		o.APIOptions = append(o.APIOptions, awsclient.WithIdleTimeout(idle.DefaultTimeout))
		if o.Region == "" && o.BaseEndpoint != nil {
			o.Region = "us-east-1" // Only the request signature uses it.
		}
	})
	if client.Options().Region == "" {
		return nil, fault.Usage("no AWS region is set, and each region has its own Glue catalog").
			WithHint("add --region, or set AWS_REGION")
	}
	endpoint := aws.ToString(client.Options().BaseEndpoint)
	if err := awsclient.CheckEndpoint("the configured Glue endpoint", endpoint); err != nil {
		return nil, err
	}
	return NewWithClient(client, catalogID), nil
}

// NewWithClient is like [New], but sends its requests with client, which it does not reconfigure.
func NewWithClient(client API, catalogID string) *Catalog {
	return &Catalog{api: client, catalogID: toOptionalString(catalogID)}
}

// HoldsLocal implements [catalog.Catalog]. It returns false.
func (*Catalog) HoldsLocal() bool { return false }

// Close implements [catalog.Catalog]. It does nothing.
func (*Catalog) Close() error { return nil }

// Table implements [catalog.Catalog].
func (c *Catalog) Table(ctx context.Context, name schema.TableName) (catalog.Entry, error) {
	entry, err := c.readEntry(ctx, name)
	return entry.Entry, err
}

// readEntry reads the table called name. It returns [catalog.ErrNotFound] for a missing table, and a conflict
// error for an unsupported one.
func (c *Catalog) readEntry(ctx context.Context, name schema.TableName) (tableEntry, error) {
	request := &sdk.GetTableInput{CatalogId: c.catalogID, DatabaseName: &name.Database, Name: &name.Table}
	response, err := c.api.GetTable(ctx, request)
	if err != nil {
		return tableEntry{}, c.wrapError("GetTable", name.String(), err)
	}
	return parseEntry(name, response.Table)
}

// DatabaseLocation implements [catalog.Catalog].
func (c *Catalog) DatabaseLocation(ctx context.Context, database string) (string, error) {
	response, err := c.api.GetDatabase(ctx, &sdk.GetDatabaseInput{CatalogId: c.catalogID, Name: &database})
	if err != nil {
		return "", c.wrapError("GetDatabase", database, err)
	}
	if response.Database == nil {
		return "", nil
	}
	return aws.ToString(response.Database.LocationUri), nil
}

// createTable creates the table called name from input, and its database if that is missing. It succeeds without a
// change if the table exists, as it does after a concurrent creation or a lost response.
func (c *Catalog) createTable(ctx context.Context, name schema.TableName, input *types.TableInput) error {
	request := &sdk.CreateTableInput{CatalogId: c.catalogID, DatabaseName: &name.Database, TableInput: input}
	_, err := c.api.CreateTable(ctx, request)
	if awsclient.GetErrorCode(err) == codeNotFound {
		if err := c.createDatabase(ctx, name.Database); err != nil {
			return err
		}
		_, err = c.api.CreateTable(ctx, request)
	}
	if err != nil && awsclient.GetErrorCode(err) != codeAlreadyExists {
		return c.wrapError("CreateTable", name.String(), err)
	}
	return nil
}

// createDatabase creates the database called name. It succeeds without a change if the database exists.
func (c *Catalog) createDatabase(ctx context.Context, name string) error {
	request := &sdk.CreateDatabaseInput{CatalogId: c.catalogID, DatabaseInput: &types.DatabaseInput{Name: &name}}
	_, err := c.api.CreateDatabase(ctx, request)
	if err != nil && awsclient.GetErrorCode(err) != codeAlreadyExists {
		return c.wrapError("CreateDatabase", name, err)
	}
	return nil
}

// archiveMode specifies whether UpdateTable retains the previous version of a table.
type archiveMode bool

const (
	archivePrevious archiveMode = true
	skipArchive     archiveMode = false
)

// updateTable replaces the table with input, on the condition that it still has the version of current.
// It returns false and no error if another writer has changed the table since current was read.
func (c *Catalog) updateTable(
	ctx context.Context, current tableEntry, input *types.TableInput, mode archiveMode,
) (updated bool, err error) {
	request := &sdk.UpdateTableInput{
		CatalogId:    c.catalogID,
		DatabaseName: &current.Name.Database,
		TableInput:   input,
		VersionId:    current.raw.VersionId,
		SkipArchive:  new(mode == skipArchive),
	}
	// The SDK must not retry a concurrent modification, because the same version would fail again.
	_, err = c.api.UpdateTable(ctx, request, func(o *sdk.Options) {
		o.Retryer = awsclient.NewRetryer(true, codeOperationTimeout)
	})
	if err != nil && awsclient.GetErrorCode(err) != codeConcurrentModification {
		return false, c.wrapError("UpdateTable", current.Name.String(), err)
	}
	return err == nil, nil
}
