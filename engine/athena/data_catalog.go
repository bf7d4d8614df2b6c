package athena

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
)

// defaultDataCatalog is the name of the Glue catalog of the caller's account.
const defaultDataCatalog = "AwsDataCatalog"

// findDataCatalog returns the name under which the Glue catalog of Options.CatalogID is registered in Athena.
// A query cannot select a Glue catalog by its ID.
func (e *Engine) findDataCatalog(ctx context.Context) (string, error) {
	// The caller's own account needs no permission to read data catalogs. If STS fails, the search still runs.
	account, identityErr := e.getCallerAccount(ctx)
	if identityErr == nil && account == e.options.CatalogID {
		return defaultDataCatalog, nil
	}
	pages := sdk.NewListDataCatalogsPaginator(e.client, &sdk.ListDataCatalogsInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return "", e.wrapCatalogError("ListDataCatalogs", err)
		}
		name, err := e.matchDataCatalog(ctx, page.DataCatalogsSummary)
		if name != "" || err != nil {
			return name, err
		}
	}
	if identityErr != nil {
		return "", fault.Service("call STS's GetCallerIdentity to compare the account with --catalog-id: %w",
			awsclient.ShortenError(identityErr))
	}
	catalogID := fault.Printable(e.options.CatalogID)
	return "", fault.Usage("--catalog-id %s is not registered as a data catalog in Athena", catalogID).
		WithHint("run aws athena create-data-catalog --name glue_%[1]s --type GLUE "+
			"--parameters catalog-id=%[1]s --region %[2]s", catalogID, e.client.Options().Region)
}

// matchDataCatalog returns the name of the summary whose catalog-id is Options.CatalogID, or "".
func (e *Engine) matchDataCatalog(ctx context.Context, summaries []types.DataCatalogSummary) (string, error) {
	for _, summary := range summaries {
		name := aws.ToString(summary.CatalogName)
		if summary.Type != types.DataCatalogTypeGlue || strings.EqualFold(name, defaultDataCatalog) {
			continue
		}
		response, err := e.client.GetDataCatalog(ctx, &sdk.GetDataCatalogInput{Name: &name})
		if err != nil {
			return "", e.wrapCatalogError("GetDataCatalog", err)
		}
		if response.DataCatalog != nil && response.DataCatalog.Parameters["catalog-id"] == e.options.CatalogID {
			return name, nil
		}
	}
	return "", nil
}

// getCallerAccount returns the ID of the AWS account that the credentials belong to, as STS reports it.
func (e *Engine) getCallerAccount(ctx context.Context) (string, error) {
	client := sts.NewFromConfig(e.config, func(o *sts.Options) {
		o.Region = e.client.Options().Region
		o.Logger = logging.Nop{}
		o.Retryer = awsclient.NewRetryer(false)
	})
	identity, err := client.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	return aws.ToString(identity.Account), nil
}

// wrapCatalogError is like wrapError, but its hint after a denial names the permissions to read data catalogs.
func (e *Engine) wrapCatalogError(action string, err error) error {
	if !isAccessDenied(err) {
		return e.wrapError(action, err)
	}
	return fault.Service("call Athena's %s to resolve --catalog-id: %w", action, awsclient.ShortenError(err)).
		WithHint("allow athena:ListDataCatalogs and athena:GetDataCatalog")
}
