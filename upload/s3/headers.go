package s3

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// addContentMD5 is a request option that sends Content-MD5 in addition to the SDK's CRC32, because Dell ECS and
// older MinIO reject DeleteObjects without it. It skips directory buckets, which need only the CRC32
// and for which AWS documents MD5 as unsupported.
func (s *Store) addContentMD5(o *sdk.Options) {
	if !s.isDirectoryBucket() {
		o.APIOptions = append(o.APIOptions, smithyhttp.AddContentChecksumMiddleware)
	}
}

// unsignAcceptEncoding adds middleware to stack that excludes Accept-Encoding from the request signature, because
// Google Cloud Storage rewrites that header before it verifies the signature. The header is still sent:
// without it, net/http would decompress gzip-encoded objects.
func unsignAcceptEncoding(stack *middleware.Stack) error {
	const signingStepID = "Signing"
	removeHeader := newRequestEditor("s3hive:RemoveAcceptEncoding", func(request *smithyhttp.Request) {
		request.Header.Del("Accept-Encoding")
	})
	if err := stack.Finalize.Insert(removeHeader, signingStepID, middleware.Before); err != nil {
		return err
	}
	restoreHeader := newRequestEditor("s3hive:RestoreAcceptEncoding", func(request *smithyhttp.Request) {
		request.Header.Set("Accept-Encoding", "identity")
	})
	return stack.Finalize.Insert(restoreHeader, signingStepID, middleware.After)
}

// newRequestEditor returns a middleware named id that calls edit on each HTTP request before the next handler runs.
func newRequestEditor(id string, edit func(*smithyhttp.Request)) middleware.FinalizeMiddleware {
	return middleware.FinalizeMiddlewareFunc(id, func(
		ctx context.Context, input middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (middleware.FinalizeOutput, middleware.Metadata, error) {
		if request, ok := input.Request.(*smithyhttp.Request); ok {
			edit(request)
		}
		return next.HandleFinalize(ctx, input)
	})
}
