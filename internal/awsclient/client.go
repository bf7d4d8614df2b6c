// Package awsclient provides the timeouts, the retry policy and the error classification that the clients of all
// AWS services share. Configure a client with [NewHTTPClient], [NewRetryer] and [WithIdleTimeout].
package awsclient

import (
	"net"
	"net/http"
	"net/url"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"

	"github.com/s3hive/s3hive/internal/fault"
)

const dialTimeout = 3 * time.Second

// NewHTTPClient returns an HTTP client with a dial timeout of 3 seconds and no limit on the duration of a transfer.
// Use [WithIdleTimeout] to cancel a transfer that stalls.
func NewHTTPClient() *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().
		WithReadTimeout(0).
		WithDialerOptions(func(dialer *net.Dialer) { dialer.Timeout = dialTimeout }).
		WithTransportOptions(func(transport *http.Transport) {
			// With the default of 10, the majority of a crawl's requests would open a new connection.
			transport.MaxIdleConnsPerHost = transport.MaxIdleConns
		})
}

// CheckEndpoint returns a usage error unless endpoint is empty, or an HTTP or HTTPS URL without credentials or a query.
// The message names settingName. It never includes endpoint, which may contain a password.
func CheckEndpoint(settingName, endpoint string) error {
	if endpoint == "" {
		return nil
	}
	parsed, err := url.Parse(endpoint)
	isHTTP := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if !isHTTP || parsed.Host == "" || parsed.RawQuery != "" {
		return fault.Usage("%s is not an http:// or https:// address", settingName).
			WithHint("write it like https://host:9000")
	}
	if parsed.User != nil {
		return fault.Usage("%s contains a user or a password", settingName).
			WithHint("give credentials with --profile or the AWS_* variables")
	}
	return nil
}
