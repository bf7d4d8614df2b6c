package awsclient

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/s3hive/s3hive/internal/fault"
)

// testServer is a loopback HTTP server that counts its requests.
type testServer struct {
	*httptest.Server
	requestCount atomic.Int32
}

// startServer starts a server that passes each request to handler with its number, which counts from 1.
func startServer(t *testing.T, handler func(w http.ResponseWriter, r *http.Request, requestNumber int32)) *testServer {
	t.Helper()
	server := &testServer{}
	server.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler(w, r, server.requestCount.Add(1))
	}))
	t.Cleanup(server.Close)
	return server
}

// immediateRetryer makes the same decisions as the retryer that it wraps, without the delays.
type immediateRetryer struct{ aws.Retryer }

func (r immediateRetryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	_, err = r.Retryer.RetryDelay(attempt, err)
	return 0, err
}

// sendRequest sends an unsigned ListObjectsV2 request to endpoint, with one idle timeout option for each timeout.
func sendRequest(t *testing.T, endpoint string, retryer aws.Retryer, timeouts ...time.Duration) error {
	t.Helper()
	options := s3.Options{
		Region:       "us-east-1",
		BaseEndpoint: &endpoint,
		UsePathStyle: true,
		HTTPClient:   NewHTTPClient(),
		Retryer:      immediateRetryer{retryer},
	}
	for _, timeout := range timeouts {
		options.APIOptions = append(options.APIOptions, WithIdleTimeout(timeout))
	}
	_, err := s3.New(options).ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: new("lake")})
	return err
}

// writeAPIError writes an S3 error response.
func writeAPIError(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message><RequestId>id</RequestId></Error>", code, message)
}

func TestCheckEndpoint(t *testing.T) {
	const (
		notHTTP        = "--setting is not an http:// or https:// address"
		hasCredentials = "--setting contains a user or a password"
	)
	for endpoint, expected := range map[string]string{
		"":                          "",
		"http://host:9000":          "",
		"HTTPS://host/path":         "",
		"host:9000":                 notHTTP,
		"ftp://host":                notHTTP,
		"http://":                   notHTTP,
		"http://host?token=secret":  notHTTP,
		"http://user:secret/x@host": notHTTP,
		"http://user@host":          hasCredentials,
		"https://user:secret@host":  hasCredentials,
	} {
		err := CheckEndpoint("--setting", endpoint)
		if expected == "" {
			if err != nil {
				t.Errorf("CheckEndpoint(%q) = %v, expected nil", endpoint, err)
			}
			continue
		}
		if !errors.Is(err, fault.ErrUsage) || err.Error() != expected || strings.Contains(fault.Hint(err), "secret") {
			t.Errorf("CheckEndpoint(%q) = %v, expected the usage error %q", endpoint, err, expected)
		}
	}
}
