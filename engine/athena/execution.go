package athena

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/parallel"
)

const (
	minPollInterval = 50 * time.Millisecond
	maxPollInterval = 2 * time.Second
	// gracePeriod is how long the requests that start and stop a query may continue after a cancellation.
	gracePeriod = 5 * time.Second
)

// executeStatement starts statement and waits until it reaches a final state, which the caller must check.
// If the wait fails or ctx ends, it stops the query.
func (e *Engine) executeStatement(
	ctx context.Context, statement string,
) (queryID string, execution *types.QueryExecution, err error) {
	queryID, err = e.startQuery(ctx, statement)
	if err != nil {
		return "", nil, err
	}
	execution, err = e.waitForQuery(ctx, queryID)
	if err != nil {
		return "", nil, e.stopQuery(ctx, queryID, cmp.Or(ctx.Err(), err))
	}
	return queryID, execution, nil
}

// startQuery submits statement and returns the ID of its execution. The request continues for gracePeriod after ctx
// ends, because a query whose ID is never received cannot be stopped.
func (e *Engine) startQuery(ctx context.Context, statement string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	requestCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, cancel) })
	defer stopWatching()

	request := &sdk.StartQueryExecutionInput{
		QueryString:           &statement,
		WorkGroup:             &e.options.Workgroup,
		QueryExecutionContext: e.queryContext,
		// The idempotency token prevents a retried request from running the statement twice.
		ClientRequestToken: new(rand.Text() + rand.Text()),
	}
	if e.options.ResultsLocation != "" || e.encryption != nil {
		request.ResultConfiguration = &types.ResultConfiguration{EncryptionConfiguration: e.encryption}
	}
	if e.options.ResultsLocation != "" {
		request.ResultConfiguration.OutputLocation = &e.options.ResultsLocation
	}
	response, err := e.client.StartQueryExecution(requestCtx, request)
	if err != nil {
		return "", cmp.Or(ctx.Err(), e.wrapStartError(err))
	}
	return aws.ToString(response.QueryExecutionId), nil
}

// waitForQuery polls until the query is SUCCEEDED, FAILED or CANCELLED, and returns its execution.
// Before that, its state may go back from RUNNING to QUEUED.
func (e *Engine) waitForQuery(ctx context.Context, queryID string) (*types.QueryExecution, error) {
	request := &sdk.GetQueryExecutionInput{QueryExecutionId: &queryID}
	for interval := minPollInterval; ; interval = min(interval*3/2, maxPollInterval) {
		response, err := e.client.GetQueryExecution(ctx, request, retryNetworkErrors)
		if err != nil {
			return nil, e.wrapError("GetQueryExecution", err)
		}
		if hasFinalState(response.QueryExecution) {
			return response.QueryExecution, nil
		}
		if err := parallel.Sleep(ctx, interval); err != nil {
			return nil, err
		}
	}
}

// hasFinalState reports whether execution, which may be nil, has succeeded, failed or been cancelled.
func hasFinalState(execution *types.QueryExecution) bool {
	if execution == nil || execution.Status == nil {
		return false
	}
	switch execution.Status.State {
	case types.QueryExecutionStateSucceeded, types.QueryExecutionStateFailed, types.QueryExecutionStateCancelled:
		return true
	default:
		return false
	}
}

// stopQuery stops a query that is no longer polled, which would otherwise continue to run and be billed.
// It returns cause, or a service error that also names the query if it could not be stopped.
func (e *Engine) stopQuery(ctx context.Context, queryID string, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
	defer cancel()
	if _, err := e.client.StopQueryExecution(ctx, &sdk.StopQueryExecutionInput{QueryExecutionId: &queryID}); err != nil {
		// cause is not wrapped: a cancellation is reported as "interrupted", which would hide that the query still runs.
		return fault.Service("%s, and query %s could not be stopped: %w", cause.Error(), queryID, awsclient.ShortenError(err)).
			WithHint("run aws athena stop-query-execution --query-execution-id %s --region %s",
				queryID, e.client.Options().Region)
	}
	return cause
}

// retryNetworkErrors is a request option for calls that follow a successful one. It makes the SDK retry through a
// network outage, instead of soon reporting the endpoint as unreachable.
func retryNetworkErrors(o *sdk.Options) { o.Retryer = awsclient.NewRetryer(true) }
