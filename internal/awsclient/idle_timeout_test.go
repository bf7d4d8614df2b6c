package awsclient

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/s3hive/s3hive/internal/idle"
)

const testIdleTimeout = 300 * time.Millisecond

func TestStalledResponseFailsWithTheFirstTimeout(t *testing.T) {
	for name, partialBody := range map[string]string{"before the headers": "", "in the body": "<ListBucketResult>"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := startServer(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
				if partialBody != "" {
					fmt.Fprint(w, partialBody)
					_ = http.NewResponseController(w).Flush()
				}
				<-r.Context().Done()
			})
			err := sendRequest(t, server.URL, aws.NopRetryer{}, testIdleTimeout, testIdleTimeout/2)
			if timeoutErr, ok := errors.AsType[*idle.TimeoutError](err); !ok || timeoutErr.Duration != testIdleTimeout {
				t.Errorf("returned %v, expected an idle timeout of %s", err, testIdleTimeout)
			}
		})
	}
}

func TestStalledAttemptIsRetried(t *testing.T) {
	t.Parallel()
	server := startServer(t, func(w http.ResponseWriter, r *http.Request, requestNumber int32) {
		if requestNumber == 1 {
			<-r.Context().Done()
			return
		}
		fmt.Fprint(w, "<ListBucketResult/>")
	})
	if err := sendRequest(t, server.URL, NewRetryer(false), testIdleTimeout); err != nil {
		t.Error(err)
	}
}

func TestSlowResponseMayExceedTheIdleTimeout(t *testing.T) {
	t.Parallel()
	const (
		timeout    = time.Second
		chunkCount = 30
	)
	server := startServer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
		fmt.Fprint(w, "<ListBucketResult>")
		for range chunkCount {
			fmt.Fprint(w, " ")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(timeout / 20)
		}
		fmt.Fprint(w, "</ListBucketResult>")
	})
	if err := sendRequest(t, server.URL, aws.NopRetryer{}, timeout); err != nil {
		t.Error(err)
	}
}
