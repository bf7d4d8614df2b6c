package parallel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/parallel"
)

var errInjected = errors.New("injected failure")

// makeIndexes returns the integers [0, count).
func makeIndexes(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

func TestForEachProcessesEachItemOnceAndSixteenAtATime(t *testing.T) {
	for itemCount, expectedDuration := range map[int]time.Duration{
		0: 0, 1: time.Second, 16: time.Second, 17: 2 * time.Second, 100: 7 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			callCounts := make([]int, itemCount)
			err := parallel.ForEach(makeIndexes(itemCount), func(index int) error {
				callCounts[index]++
				time.Sleep(time.Second)
				return nil
			})
			if err != nil || !slices.Equal(callCounts, slices.Repeat([]int{1}, itemCount)) {
				t.Errorf("%d items: call counts %v, error %v", itemCount, callCounts, err)
			}
			if actual := time.Since(start); actual != expectedDuration {
				t.Errorf("%d items took %s, expected %s", itemCount, actual, expectedDuration)
			}
		})
	}
}

func TestForEachReturnsFirstErrorAfterRunningCallsFinish(t *testing.T) {
	for _, itemCount := range []int{1, 16} {
		synctest.Test(t, func(t *testing.T) {
			var finishedCount atomic.Int64
			err := parallel.ForEach(makeIndexes(itemCount), func(index int) error {
				defer finishedCount.Add(1)
				if index == itemCount-1 {
					time.Sleep(time.Second)
					return errInjected
				}
				time.Sleep(time.Minute)
				return errors.New("later failure")
			})
			if !errors.Is(err, errInjected) || finishedCount.Load() != int64(itemCount) {
				t.Errorf("%d items: %d calls finished, error %v", itemCount, finishedCount.Load(), err)
			}
		})
	}
}

func TestForEachStartsNoCallAfterError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var startedCount atomic.Int64
		err := parallel.ForEach(makeIndexes(100), func(index int) error {
			startedCount.Add(1)
			if index == 0 {
				time.Sleep(time.Second)
				return errInjected
			}
			time.Sleep(time.Minute)
			return nil
		})
		if !errors.Is(err, errInjected) || startedCount.Load() != 16 {
			t.Errorf("%d calls started, expected 16; error %v", startedCount.Load(), err)
		}
	})
}

func TestSleep(t *testing.T) {
	for _, test := range []struct {
		timeout, expectedDuration time.Duration
		expectedErr               error
	}{
		{time.Hour, time.Minute, nil},
		{time.Second, time.Second, context.DeadlineExceeded},
		{0, 0, context.DeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), test.timeout)
			defer cancel()
			start := time.Now()
			err := parallel.Sleep(ctx, time.Minute)
			if actual := time.Since(start); !errors.Is(err, test.expectedErr) || actual != test.expectedDuration {
				t.Errorf("Sleep returned %v after %s, expected %+v", err, actual, test)
			}
		})
	}
}
