package awsclient

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
)

// GetErrorCode returns the AWS error code in the chain of err, such as "NoSuchKey", or "" if there is none.
func GetErrorCode(err error) string {
	if apiErr, ok := errors.AsType[smithy.APIError](err); ok {
		return apiErr.ErrorCode()
	}
	return ""
}

// GetHTTPResponse returns the HTTP response that caused err, or nil if there is none.
func GetHTTPResponse(err error) *smithyhttp.Response {
	responseErr, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if !ok || responseErr.Response == nil || responseErr.Response.Response == nil {
		return nil
	}
	return responseErr.Response
}

// GetHTTPStatus returns the status code of the HTTP response that caused err, or 0 if there is none.
func GetHTTPStatus(err error) int {
	if response := GetHTTPResponse(err); response != nil {
		return response.StatusCode
	}
	return 0
}

// GetErrorHint returns advice for an error that is common to all AWS services: invalid or expired credentials,
// clock skew, an untrusted certificate, or an unreachable endpoint. For any other error it returns "".
func GetErrorHint(err error) string {
	switch GetErrorCode(err) {
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken",
		"UnrecognizedClientException", "InvalidSignatureException":
		return "the credentials were not accepted: check --profile, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
	case "ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired":
		return "the credentials have expired: renew them, for example with aws sso login"
	case "RequestTimeTooSkewed":
		return "synchronize the system clock"
	}
	if isCertificateError(err) {
		return "if a private authority signed the server's certificate, name its file in AWS_CA_BUNDLE"
	}
	if isEndpointUnreachable(err) {
		return "check the network, the region, and any --endpoint-url or AWS_ENDPOINT_URL* variable"
	}
	return ""
}

// isCertificateError reports whether err is a failure to verify the server's TLS certificate.
func isCertificateError(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// isEndpointUnreachable reports whether err is a failure to dial the server or the proxy, a timeout,
// an untrusted certificate, or a plain HTTP response to an HTTPS request.
func isEndpointUnreachable(err error) bool {
	if opErr, ok := errors.AsType[*net.OpError](err); ok && (opErr.Op == "dial" || opErr.Op == "proxyconnect") {
		return true
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok && urlErr.Timeout() {
		return true
	}
	return isCertificateError(err) ||
		idle.IsTimeout(err) ||
		errors.Is(err, http.ErrSchemeMismatch) ||
		errors.Is(err, context.DeadlineExceeded)
}

// ShortenError wraps err, an SDK error that is not nil, in an error whose message is only the root cause. The message
// omits the operation, the attempt count and the request IDs, and has its control characters escaped.
func ShortenError(err error) error { return shortError{err} }

type shortError struct{ cause error }

func (e shortError) Unwrap() error { return e.cause }

// Error returns the code and the message of an API error, or else the cause of a transport error.
func (e shortError) Error() string {
	message := e.cause.Error()
	if apiErr, ok := errors.AsType[smithy.APIError](e.cause); ok {
		message = strings.TrimSuffix(apiErr.ErrorCode()+": "+apiErr.ErrorMessage(), ": ")
	} else if timeoutErr, ok := errors.AsType[*idle.TimeoutError](e.cause); ok {
		message = timeoutErr.Error()
	} else if urlErr, ok := errors.AsType[*url.Error](e.cause); ok {
		message = urlErr.Err.Error()
	}
	return fault.Printable(message)
}
