// Package athena implements [engine.Engine] for Amazon Athena. Start at [New].
package athena

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/schemas"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
)

// Options configure where queries run and how their output is stored. All fields are optional.
type Options struct {
	Workgroup       string // "primary" by default
	ResultsLocation string // an s3:// directory; by default the workgroup's

	// SSE (AES256 or aws:kms) and KMSKeyID, which implies aws:kms, encrypt query results and the files of an INSERT.
	SSE      string
	KMSKeyID string
	// CatalogID is the account whose Glue catalog resolves table names; by default the caller's.
	CatalogID string
}

// Validate returns a usage error for an invalid ResultsLocation, or an invalid combination of SSE and KMSKeyID.
func (o Options) Validate() error {
	path, isS3 := strings.CutPrefix(o.ResultsLocation, "s3://")
	if o.ResultsLocation != "" && (!isS3 || path == "") {
		return fault.Usage("--results-location takes a directory such as s3://my-bucket/athena-results/")
	}
	_, err := o.getEncryption()
	return err
}

// Engine is an [engine.Engine] in one workgroup.
type Engine struct {
	client     *sdk.Client
	config     aws.Config
	options    Options
	encryption *types.EncryptionConfiguration // nil for the workgroup's

	mu           sync.Mutex
	isPrepared   bool
	queryContext *types.QueryExecutionContext // nil for the default data catalog
}

var _ engine.Engine = (*Engine)(nil)

// New returns an engine for options.Workgroup. It sends no request. config needs a region, unless it has an endpoint.
// Its retryer and logger are replaced.
func New(config aws.Config, options Options) (*Engine, error) {
	client := sdk.NewFromConfig(config, func(o *sdk.Options) {
		// Emulators such as moto respond with 404 to REST, the SDK's default protocol.
		// All SDKs used AWS JSON 1.1 before December 2026.
		o.Protocol = awsjson.New11(schemas.AmazonAthena)
		o.Logger = logging.Nop{}
		o.Retryer = awsclient.NewRetryer(false)
		if o.Region == "" && o.BaseEndpoint != nil {
			o.Region = "us-east-1" // Only the request signature uses it.
		}
	})
	if client.Options().Region == "" {
		return nil, fault.Usage("no AWS region is set, and each region has its own Athena").
			WithHint("add --region, or set AWS_REGION")
	}
	endpoint := aws.ToString(client.Options().BaseEndpoint)
	if err := awsclient.CheckEndpoint("the configured Athena endpoint", endpoint); err != nil {
		return nil, err
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Workgroup = cmp.Or(options.Workgroup, "primary")
	encryption, err := options.getEncryption()
	if err != nil {
		return nil, err
	}
	return &Engine{client: client, config: config, options: options, encryption: encryption}, nil
}

// Prepare resolves Options.CatalogID, and checks that the workgroup permits the requested KMS encryption.
// It sends no request without those options, or after it has succeeded once. Query calls it.
func (e *Engine) Prepare(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.isPrepared {
		return nil
	}
	if e.options.CatalogID != "" {
		name, err := e.findDataCatalog(ctx)
		if err != nil {
			return err
		}
		e.queryContext = &types.QueryExecutionContext{Catalog: &name}
	}
	if err := e.checkEncryption(ctx); err != nil {
		return err
	}
	e.isPrepared = true
	return nil
}

// Dialect implements [engine.Engine].
func (*Engine) Dialect() ddl.Dialect { return ddl.Athena }

// Close implements [engine.Engine].
func (*Engine) Close() error { return nil }

// Query implements [engine.Engine]. Nested values are in Athena's own text format, which is not JSON.
func (e *Engine) Query(ctx context.Context, statement string, receiver engine.Receiver) (stats engine.Stats, err error) {
	startTime := time.Now()
	defer func() { stats.Elapsed = time.Since(startTime) }()
	if len(statement) > ddl.MaxAthenaQueryBytes {
		return stats, fault.Usage("the statement has %d bytes, and Athena's limit is %d",
			len(statement), ddl.MaxAthenaQueryBytes)
	}
	if err := e.Prepare(ctx); err != nil {
		return stats, err
	}
	queryID, execution, err := e.executeStatement(ctx, statement)
	if err != nil {
		return stats, err
	}
	if execution.Statistics != nil {
		stats.BytesScanned = aws.ToInt64(execution.Statistics.DataScannedInBytes)
	}
	if execution.Status.State != types.QueryExecutionStateSucceeded {
		return stats, newStatementError(execution.Status)
	}
	err = e.streamResult(ctx, queryID, execution.StatementType, receiver, &stats)
	return stats, err
}
