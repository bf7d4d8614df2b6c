package table

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/parallel"
)

// With these values a run fails after about 13 minutes of delays, in which thousands of other pushes can commit.
const (
	maxWriteAttempts = 64
	firstRetryDelay  = 20 * time.Millisecond
	maxRetryDelay    = 30 * time.Second
)

// Backoff delays the retries of one conditional write, so that N concurrent runs do not make N² requests.
// The zero value is ready to use.
type Backoff struct {
	failureCount int
	maxDelay     time.Duration
}

// WaitForRetry sleeps for a random time, whose upper bound doubles with each call. After 64 calls it returns an error
// that names subject, the object that could not be written.
func (b *Backoff) WaitForRetry(ctx context.Context, subject string) error {
	b.failureCount++
	if b.failureCount >= maxWriteAttempts {
		return fault.Service("the conditional write of %s failed %d times, because other runs wrote first", subject, b.failureCount).
			WithHint("run the same command again, with fewer pushes to the table at once")
	}
	b.maxDelay = min(max(2*b.maxDelay, firstRetryDelay), maxRetryDelay)
	return parallel.Sleep(ctx, rand.N(b.maxDelay))
}
