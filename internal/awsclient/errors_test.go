package awsclient

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/s3hive/s3hive/internal/idle"
)

// assertHint verifies that the hint for err contains expected, or that there is none if expected is "".
func assertHint(t *testing.T, err error, expected string) {
	t.Helper()
	actual := GetErrorHint(err)
	if !strings.Contains(actual, expected) || (actual == "") != (expected == "") {
		t.Errorf("the error %v has the hint %q, expected %q", err, actual, expected)
	}
}

func TestAPIErrors(t *testing.T) {
	for _, test := range []struct {
		status                        int
		code, message                 string
		expectedMessage, expectedHint string
	}{
		{403, "AccessDenied", "no access", "AccessDenied: no access", ""},
		{403, "InvalidAccessKeyId", "unknown", "InvalidAccessKeyId: unknown", "check --profile"},
		{400, "ExpiredToken", "expired", "ExpiredToken: expired", "aws sso login"},
		{403, "RequestTimeTooSkewed", "skewed", "RequestTimeTooSkewed: skewed", "clock"},
		{404, "NoSuchBucket", "", "NoSuchBucket", ""},
		{400, "InvalidArgument", "a\nb", `InvalidArgument: a\nb`, ""},
	} {
		t.Run(test.code, func(t *testing.T) {
			server := startServer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
				w.Header().Set("X-Test", "value")
				writeAPIError(w, test.status, test.code, test.message)
			})
			// Inspect the wrapped error, to verify that it keeps the chain.
			err := ShortenError(sendRequest(t, server.URL, aws.NopRetryer{}))
			if err.Error() != test.expectedMessage {
				t.Errorf("the message is %q, expected %q", err, test.expectedMessage)
			}
			if actual := GetErrorCode(err); actual != test.code {
				t.Errorf("the code is %q, expected %q", actual, test.code)
			}
			if actual := GetHTTPStatus(err); actual != test.status {
				t.Fatalf("the status is %d, expected %d", actual, test.status)
			}
			if actual := GetHTTPResponse(err).Header.Get("X-Test"); actual != "value" {
				t.Errorf(`the response header is %q, expected "value"`, actual)
			}
			assertHint(t, err, test.expectedHint)
		})
	}
}

func TestErrorsWithoutAResponse(t *testing.T) {
	const networkHint = "check the network"
	cause := errors.New("cause")
	newURLError := func(err error) error { return &url.Error{Op: "Get", URL: "endpoint", Err: err} }
	timeoutErr := &idle.TimeoutError{Duration: time.Second}
	for _, test := range []struct {
		err                           error
		expectedMessage, expectedHint string
	}{
		{cause, "cause", ""},
		{newURLError(&net.OpError{Op: "dial", Err: cause}), "dial: cause", networkHint},
		{newURLError(&net.OpError{Op: "proxyconnect", Err: cause}), "proxyconnect: cause", networkHint},
		{newURLError(&net.OpError{Op: "read", Err: cause}), "read: cause", ""},
		{newURLError(os.ErrDeadlineExceeded), "i/o timeout", networkHint},
		{errors.Join(cause, timeoutErr), timeoutErr.Error(), networkHint},
		{context.DeadlineExceeded, "context deadline exceeded", networkHint},
		{context.Canceled, "context canceled", ""},
	} {
		if actual := ShortenError(test.err).Error(); actual != test.expectedMessage {
			t.Errorf("%v is shortened to %q, expected %q", test.err, actual, test.expectedMessage)
		}
		if GetErrorCode(test.err) != "" || GetHTTPStatus(test.err) != 0 || GetHTTPResponse(test.err) != nil {
			t.Errorf("%v has an error code or an HTTP response", test.err)
		}
		assertHint(t, test.err, test.expectedHint)
	}
}

func TestHintForAnUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	assertHint(t, sendRequest(t, server.URL, aws.NopRetryer{}), "AWS_CA_BUNDLE")
}

func TestHintForHTTPSToAPlainServer(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	assertHint(t, sendRequest(t, "https://"+server.Listener.Addr().String(), aws.NopRetryer{}), "--endpoint-url")
}
