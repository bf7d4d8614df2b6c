// Package parallel has the concurrency primitives that several packages share. Use [ForEach] for a bounded number of
// concurrent requests, [Pipeline] for CPU work whose results are needed in order, and [Sleep] for a cancellable delay.
package parallel

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

const maxConcurrentCalls = 16

// ForEach calls process for each item, at most 16 at a time, and returns the first error.
// After an error it starts no further call, but it waits for the running ones, which it does not cancel.
func ForEach[T any](items []T, process func(T) error) error {
	if len(items) == 1 {
		return process(items[0])
	}
	group, groupCtx := errgroup.WithContext(context.Background())
	group.SetLimit(maxConcurrentCalls)
	for _, item := range items {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			if groupCtx.Err() != nil { // A call failed while Go was blocked by the limit.
				return nil
			}
			return process(item)
		})
	}
	return group.Wait()
}

// Sleep waits for duration. It returns ctx.Err() if ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
