package awsclient

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"github.com/s3hive/s3hive/internal/parallel"
)

const (
	// MaxAttempts is the limit for one request. If one attempt in five fails, one request in ten million does.
	MaxAttempts = 10
	// maxUnreachableAttempts is the limit for an unreachable endpoint that has never responded.
	maxUnreachableAttempts = 3

	initialBackoff = 100 * time.Millisecond
	maxBackoff     = 5 * time.Second
)

// NewRetryer returns a retry policy of up to [MaxAttempts] attempts for throttling, server errors, truncated responses
// and errors with one of retryableCodes. hasResponded says whether the endpoint is known to have responded before.
// If it is false, a request to an unreachable endpoint fails after 3 attempts.
func NewRetryer(hasResponded bool, retryableCodes ...string) aws.Retryer {
	standard := retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = MaxAttempts
		// One long upload over an unreliable connection would exhaust the SDK's retry quota for the client.
		o.RateLimiter = ratelimit.None
		o.Retryables = append(o.Retryables, retry.IsErrorRetryableFunc(isTruncatedResponse))
	})
	return retry.AddWithErrorCodes(backoffRetryer{standard, hasResponded}, retryableCodes...)
}

// backoffRetryer replaces the delays of the SDK's standard retryer.
type backoffRetryer struct {
	*retry.Standard
	hasResponded bool
}

// RetryDelay returns the delay after attempt, which failed with err. It returns err, which stops the retries,
// if the endpoint has never responded and is still unreachable after maxUnreachableAttempts.
func (r backoffRetryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	if !r.hasResponded && attempt >= maxUnreachableAttempts && isEndpointUnreachable(err) {
		return 0, err
	}
	return computeBackoff(attempt), nil
}

// isTruncatedResponse returns true if err is a failure to decode the body of a 200 response.
// Otherwise it returns unknown, which leaves the decision to the SDK's other checks.
func isTruncatedResponse(err error) aws.Ternary {
	if _, ok := errors.AsType[*smithy.DeserializationError](err); ok && GetHTTPStatus(err) == http.StatusOK {
		return aws.TrueTernary
	}
	return aws.UnknownTernary
}

// SleepBeforeRetry sleeps for the backoff delay after attempt, which counts from 1,
// and returns ctx.Err() if ctx is done first. It is for retries that the SDK cannot make.
func SleepBeforeRetry(ctx context.Context, attempt int) error {
	return parallel.Sleep(ctx, computeBackoff(attempt))
}

// computeBackoff returns a random delay below a limit that is initialBackoff after attempt 1
// and doubles with each further attempt, up to maxBackoff.
func computeBackoff(attempt int) time.Duration {
	// The upper bound prevents the shift from overflowing.
	exponent := min(max(attempt-1, 0), MaxAttempts)
	return rand.N(min(initialBackoff<<exponent, maxBackoff))
}
