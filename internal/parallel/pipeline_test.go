package parallel_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/parallel"
)

// produceIndexes returns a Produce function that yields the integers [0, count), and counts those that were accepted.
func produceIndexes(count int, acceptedCount *atomic.Int64) func(context.Context, func(int) bool) {
	return func(_ context.Context, yield func(int) bool) {
		for i := 0; i < count && yield(i); i++ {
			acceptedCount.Add(1)
		}
	}
}

func TestPipelineConsumesInProductionOrder(t *testing.T) {
	for _, test := range []struct{ jobCount, workerCount, queueSize int }{
		{0, 2, 2}, {50, 1, 0}, {50, 4, 0}, {50, 4, 8}, {50, 8, 2}, {3, 8, 8},
	} {
		synctest.Test(t, func(t *testing.T) {
			durations := rand.New(rand.NewPCG(1, 2)).Perm(test.jobCount)
			isProcessed := make([]bool, test.jobCount)
			var stateCount atomic.Int64
			var consumed []int
			err := parallel.Pipeline[int, bool]{
				WorkerCount: test.workerCount,
				QueueSize:   test.queueSize,
				Produce:     produceIndexes(test.jobCount, new(atomic.Int64)),
				Process: func(_ context.Context, job int, isInitialized *bool) {
					if !*isInitialized {
						*isInitialized = true
						stateCount.Add(1)
					}
					time.Sleep(time.Duration(durations[job]) * time.Second)
					isProcessed[job] = true
				},
				Consume: func(job int) error {
					if !isProcessed[job] {
						t.Errorf("%+v: job %d was consumed before it was processed", test, job)
					}
					consumed = append(consumed, job)
					return nil
				},
			}.Run(t.Context())
			if err != nil || !slices.Equal(consumed, makeIndexes(test.jobCount)) {
				t.Errorf("%+v: consumed %v, error %v", test, consumed, err)
			}
			if stateCount.Load() > int64(test.workerCount) {
				t.Errorf("%+v: %d worker states were used", test, stateCount.Load())
			}
		})
	}
}

func TestPipelineBoundsQueueAndStopsAtConsumeError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const queueSize = 3
		var acceptedCount, runningCount atomic.Int64
		err := parallel.Pipeline[int, struct{}]{
			WorkerCount: 8,
			QueueSize:   queueSize,
			Produce:     produceIndexes(100, &acceptedCount),
			Process: func(ctx context.Context, job int, _ *struct{}) {
				runningCount.Add(1)
				defer runningCount.Add(-1)
				if job > 0 {
					<-ctx.Done()
					time.Sleep(time.Second)
				}
			},
			Consume: func(int) error {
				synctest.Wait()
				if actual := acceptedCount.Load(); actual != 1+queueSize {
					t.Errorf("%d jobs were produced, expected %d", actual, 1+queueSize)
				}
				return errInjected
			},
		}.Run(t.Context())
		if !errors.Is(err, errInjected) || runningCount.Load() != 0 {
			t.Errorf("Run returned %v with %d jobs running", err, runningCount.Load())
		}
	})
}

func TestPipelineReturnsContextError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 150*time.Second)
		defer cancel()
		var consumed []int
		err := parallel.Pipeline[int, struct{}]{
			WorkerCount: 1,
			Produce:     produceIndexes(100, new(atomic.Int64)),
			Process:     func(context.Context, int, *struct{}) { time.Sleep(time.Minute) },
			Consume: func(job int) error {
				consumed = append(consumed, job)
				return nil
			},
		}.Run(ctx)
		if !errors.Is(err, context.DeadlineExceeded) || !slices.Equal(consumed, []int{0, 1}) {
			t.Errorf("consumed %v, expected [0 1]; error %v", consumed, err)
		}
	})
}
