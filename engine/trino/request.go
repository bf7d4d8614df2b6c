package trino

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/internal/parallel"
)

const (
	// maxBusyAttempts limits the attempts of a request while the server responds with a retryable status.
	maxBusyAttempts = 10
	// maxStalledAttempts limits the attempts of a request that end in an idle timeout.
	maxStalledAttempts = 3
	// retryDelayUnit times the attempt number is the delay after a retryable status.
	retryDelayUnit = 100 * time.Millisecond
)

// fetchPage requests one page of a query, and retries after an idle timeout. A retry repeats no work: Trino starts a
// query only when its first nextUri is requested, and serves the same page until the next one is requested.
func (e *Engine) fetchPage(ctx context.Context, method, uri, body string) (resultPage, error) {
	for attempt := 1; ; attempt++ {
		page, err := e.fetchPageWithBackoff(ctx, method, uri, body)
		if !idle.IsTimeout(err) || attempt == maxStalledAttempts {
			return page, err
		}
	}
}

// fetchPageWithBackoff requests and decodes one page of a query. As the protocol requires, it retries while the
// server is busy. Any other status than 200 is a service error.
func (e *Engine) fetchPageWithBackoff(ctx context.Context, method, uri, body string) (resultPage, error) {
	for attempt := 1; ; attempt++ {
		response, err := e.sendRequest(ctx, method, uri, body)
		if err != nil {
			return resultPage{}, fault.Service("connect to Trino at %s: %w", e.server.Address, err).
				WithHint("check the host, the port and ?tls=true")
		}
		content, err := io.ReadAll(response.Body)
		response.Body.Close()

		switch status := response.StatusCode; {
		case status == http.StatusOK:
			var page resultPage
			if err == nil {
				err = json.Unmarshal(content, &page)
			}
			if err != nil {
				return resultPage{}, fmt.Errorf("read Trino's response: %w", err)
			}
			return page, nil
		case status == http.StatusUnauthorized || status == http.StatusForbidden:
			return resultPage{}, fault.Service("Trino at %s did not accept the user %s",
				e.server.Address, fault.Quote(e.server.User)).
				WithHint("check the user in the URL, S3HIVE_PASSWORD and ?tls=true")
		case attempt == maxBusyAttempts || !isRetryableStatus(status):
			return resultPage{}, fault.Service("Trino at %s returned HTTP status %d: %s",
				e.server.Address, status, fault.Quote(string(content)))
		}
		if err := parallel.Sleep(ctx, time.Duration(attempt)*retryDelayUnit); err != nil {
			return resultPage{}, err
		}
	}
}

// isRetryableStatus reports whether the HTTP status means that the server is busy: 429, 502, 503 or 504.
func isRetryableStatus(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	default:
		return false
	}
}

// sendRequest sends one request with the session headers and credentials. It replaces the scheme and host of uri with
// those of the configured server, so that a response cannot direct the password to another host.
func (e *Engine) sendRequest(ctx context.Context, method, uri, body string) (*http.Response, error) {
	target, err := url.Parse(uri)
	if err != nil {
		return nil, err
	}
	target.Host = e.server.Address
	target.Scheme = "http"
	if e.server.TLS != nil {
		target.Scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("X-Trino-User", e.server.User)
	request.Header.Set("X-Trino-Source", "s3hive")
	request.Header.Set("X-Trino-Catalog", e.catalog)
	request.Header.Set("X-Trino-Schema", "default")
	request.Header.Set("X-Trino-Time-Zone", "UTC")
	// Without this capability, Trino rounds timestamps to milliseconds.
	request.Header.Set("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME")
	if e.server.Password != "" {
		request.SetBasicAuth(e.server.User, e.server.Password)
	}
	return e.doWithIdleTimeout(request)
}

// doWithIdleTimeout sends request, and fails it or the read of its response body once no data has been transferred
// for e.idleTimeout.
func (e *Engine) doWithIdleTimeout(request *http.Request) (*http.Response, error) {
	ctx, watchdog := idle.StartWatchdog(request.Context(), e.idleTimeout)
	request = request.WithContext(ctx)
	if request.ContentLength > 0 {
		request.Body = io.NopCloser(watchdog.WrapRequestBody(request.Body))
	}
	response, err := e.client.Do(request)
	if err != nil {
		return nil, watchdog.StopWithError(err)
	}
	response.Body = watchdog.WrapResponseBody(response.Body)
	return response, nil
}
