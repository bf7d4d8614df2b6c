package awsclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/idle"
)

func TestAttemptCountByResponse(t *testing.T) {
	for _, test := range []struct {
		name             string
		status           int
		code             string
		expectedAttempts int32
	}{
		{"server error", http.StatusInternalServerError, "InternalError", 10},
		{"throttling", http.StatusServiceUnavailable, "SlowDown", 10},
		{"code that the caller lists", http.StatusConflict, "OperationAborted", 10},
		{"other code", http.StatusConflict, "BucketNotEmpty", 1},
		{"denial", http.StatusForbidden, "AccessDenied", 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			server := startServer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
				writeAPIError(w, test.status, test.code, "")
			})
			err := sendRequest(t, server.URL, NewRetryer(false, "OperationAborted"))
			if actual := server.requestCount.Load(); actual != test.expectedAttempts || GetErrorCode(err) != test.code {
				t.Errorf("returned %v after %d attempts, expected %s after %d",
					err, actual, test.code, test.expectedAttempts)
			}
		})
	}
}

func TestTruncatedResponseIsRetried(t *testing.T) {
	server := startServer(t, func(w http.ResponseWriter, _ *http.Request, requestNumber int32) {
		fmt.Fprint(w, "<ListBucketResult><Name>lake</Name>")
		if requestNumber > 1 {
			fmt.Fprint(w, "</ListBucketResult>")
		}
	})
	if err := sendRequest(t, server.URL, NewRetryer(false)); err != nil || server.requestCount.Load() != 2 {
		t.Errorf("returned %v after %d attempts, expected success after 2", err, server.requestCount.Load())
	}
}

func TestRetriesHaveNoQuotaAcrossRequests(t *testing.T) {
	server := startServer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
		writeAPIError(w, http.StatusInternalServerError, "InternalError", "")
	})
	// The SDK's default quota allows at most 100 retries.
	const requestCount = 15
	retryer := NewRetryer(true)
	for range requestCount {
		_ = sendRequest(t, server.URL, retryer)
	}
	if actual := server.requestCount.Load(); actual != requestCount*MaxAttempts {
		t.Errorf("the server received %d attempts, expected %d", actual, requestCount*MaxAttempts)
	}
}

func TestAttemptCountForAnUnreachableEndpoint(t *testing.T) {
	timeoutErr := &idle.TimeoutError{Duration: time.Second}
	for _, test := range []struct {
		hasResponded bool
		attempt      int
		expectedErr  error
	}{
		{false, 2, nil},
		{false, 3, timeoutErr},
		{true, 3, nil},
		{true, 9, nil},
	} {
		_, err := NewRetryer(test.hasResponded).RetryDelay(test.attempt, timeoutErr)
		if !errors.Is(err, test.expectedErr) {
			t.Errorf("%+v: RetryDelay returned %v", test, err)
		}
	}
}

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	for attempt, limit := range map[int]time.Duration{
		0:    100 * time.Millisecond,
		1:    100 * time.Millisecond,
		2:    200 * time.Millisecond,
		6:    3200 * time.Millisecond,
		7:    5 * time.Second,
		1000: 5 * time.Second,
	} {
		// The probability that all samples are below three quarters of the limit is less than 1e-100.
		var maxDelay time.Duration
		for range 1000 {
			maxDelay = max(maxDelay, computeBackoff(attempt))
		}
		if maxDelay >= limit || maxDelay < limit*3/4 {
			t.Errorf("the longest delay after attempt %d is %s, expected just below %s", attempt, maxDelay, limit)
		}
	}
}

func TestSleepBetweenAttemptsEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if err := SleepBeforeRetry(t.Context(), MaxAttempts); err != nil {
			t.Errorf("an active context caused %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := SleepBeforeRetry(ctx, MaxAttempts); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled context caused %v", err)
		}
	})
}
