package upload

import (
	"context"
	"time"

	"github.com/s3hive/s3hive/internal/idle"
)

// gracePeriod is how long a cleanup or a commit may continue after its context is cancelled.
const gracePeriod = 30 * time.Second

// WithGracePeriod returns a context that has the values of ctx and is cancelled 30 seconds after ctx is,
// or earlier if a request stalls during that period. The caller must call the returned function.
func WithGracePeriod(ctx context.Context) (context.Context, context.CancelFunc) {
	extendedCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, cancel) })
	release := func() {
		stopWatching()
		cancel()
	}
	return idle.WithInterrupt(extendedCtx, ctx, cancel), release
}
