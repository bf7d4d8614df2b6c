package awsclient

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/s3hive/s3hive/internal/idle"
)

// WithIdleTimeout returns an API option that fails an attempt with a retryable [idle.TimeoutError] when no byte
// was sent or received for timeout. If a client has several of these options, only the first applies.
//
// It is middleware, because AWS_CA_BUNDLE does not work with a wrapped HTTP client, and the SDK's own
// read timeout would cancel an upload that takes longer than that timeout.
func WithIdleTimeout(timeout time.Duration) func(*middleware.Stack) error {
	return func(stack *middleware.Stack) error {
		step := idleTimeoutMiddleware{timeout}
		if _, exists := stack.Deserialize.Get(step.ID()); exists {
			return nil
		}
		return stack.Deserialize.Add(step, middleware.After)
	}
}

type idleTimeoutMiddleware struct{ timeout time.Duration }

func (idleTimeoutMiddleware) ID() string { return "s3hive:IdleTimeout" }

// HandleDeserialize runs one attempt under an [idle.Watchdog], which observes the request and the response bodies.
func (m idleTimeoutMiddleware) HandleDeserialize(
	ctx context.Context, input middleware.DeserializeInput, next middleware.DeserializeHandler,
) (middleware.DeserializeOutput, middleware.Metadata, error) {
	request, ok := input.Request.(*smithyhttp.Request)
	if !ok {
		err := fmt.Errorf("the request has the unexpected type %T", input.Request)
		return middleware.DeserializeOutput{}, middleware.Metadata{}, err
	}
	ctx, watchdog := idle.StartWatchdog(ctx, m.timeout)
	if body := request.GetStream(); body != nil {
		wrappedRequest, err := request.SetStream(watchdog.WrapRequestBody(body))
		if err != nil {
			return middleware.DeserializeOutput{}, middleware.Metadata{}, watchdog.StopWithError(err)
		}
		input.Request = wrappedRequest
	}
	output, metadata, err := next.HandleDeserialize(ctx, input)
	response, ok := output.RawResponse.(*smithyhttp.Response)
	if err != nil || !ok {
		return output, metadata, watchdog.StopWithError(err)
	}
	response.Body = watchdog.WrapResponseBody(response.Body)
	return output, metadata, nil
}
