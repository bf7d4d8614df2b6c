package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/upload"
)

// Open implements [upload.Store]. Each ReadAt sends one request, so callers should read large ranges.
func (s *Store) Open(ctx context.Context, object upload.Object) (upload.Reader, error) {
	client, fullKey, err := s.prepareRequest(ctx, object.Key)
	if err != nil {
		return nil, err
	}
	return &objectReader{ctx: ctx, store: s, client: client, fullKey: fullKey, object: object}, nil
}

// objectReader is the [upload.Reader] of one version of an object.
type objectReader struct {
	ctx     context.Context // ReadAt has no context parameter.
	store   *Store
	client  *sdk.Client
	fullKey *string
	object  upload.Object
}

func (r *objectReader) Close() error { return nil }

// ReadAt implements [io.ReaderAt] with a ranged GetObject request, which never extends beyond r.object.Size.
// It returns [upload.ErrChanged] if the object was replaced or deleted.
func (r *objectReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, r.store.wrapError("read", r.object.Key, fmt.Errorf("negative offset %d", offset))
	}
	remainingBytes := max(r.object.Size-offset, 0)
	n, err := r.readRange(p[:min(int64(len(p)), remainingBytes)], offset)
	if err != nil {
		return n, r.store.wrapError("read", r.object.Key, err)
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// readRange fills p with the bytes at offset, and returns how many it read. After a truncated response, it requests
// the rest of the range. Only consecutive attempts that read no byte count against awsclient.MaxAttempts.
func (r *objectReader) readRange(p []byte, offset int64) (int, error) {
	readBytes := 0
	failureCount := 0
	for readBytes < len(p) {
		body, err := r.openRange(offset+int64(readBytes), offset+int64(len(p)))
		if err != nil {
			return readBytes, err
		}
		n, readErr := io.ReadFull(body, p[readBytes:])
		_ = body.Close()
		if n > 0 {
			readBytes += n
			failureCount = 0
			continue
		}
		failureCount++
		if err := waitForRetry(r.ctx, failureCount, newTruncatedBodyError(readErr)); err != nil {
			return readBytes, err
		}
	}
	return readBytes, nil
}

// newTruncatedBodyError returns the error to report for readErr, a failed read of a response body. An idle timeout
// is returned unchanged, because it has a hint. Any other cause is included only as text,
// so that the result does not match io.EOF.
func newTruncatedBodyError(readErr error) error {
	if idle.IsTimeout(readErr) {
		return readErr
	}
	return errors.New("the response body is truncated: " + readErr.Error())
}

// openRange requests the bytes from start up to, but not including, end, and returns the response body,
// which the caller closes. It returns [upload.ErrChanged] if the object no longer has r.object.Version.
func (r *objectReader) openRange(start, end int64) (io.ReadCloser, error) {
	output, err := r.client.GetObject(r.ctx, &sdk.GetObjectInput{
		Bucket:  r.store.bucket,
		Key:     r.fullKey,
		IfMatch: formatETag(r.object.Version),
		Range:   formatRange(start, end),
	})
	isInvalidRange := awsclient.GetHTTPStatus(err) == http.StatusRequestedRangeNotSatisfiable
	if isPreconditionFailed(err) || isObjectNotFound(err) || isInvalidRange {
		return nil, upload.ErrChanged
	}
	if err != nil {
		return nil, err
	}
	// Some servers ignore If-Match.
	if parseETag(output.ETag) != r.object.Version {
		_ = output.Body.Close()
		return nil, upload.ErrChanged
	}
	contentRange := aws.ToString(output.ContentRange)
	if start > 0 && !strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", start)) {
		_ = output.Body.Close()
		return nil, fmt.Errorf("the server ignores ranges: requested offset %d, received Content-Range %s",
			start, fault.Quote(contentRange))
	}
	return output.Body, nil
}

// formatRange returns the value of a Range header for the bytes from start up to, but not including, end.
func formatRange(start, end int64) *string { return new(fmt.Sprintf("bytes=%d-%d", start, end-1)) }
