package s3

import (
	"bytes"
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/upload"
)

// Get implements [upload.Store]. It repeats the request if the response body is truncated.
func (s *Store) Get(ctx context.Context, key string) ([]byte, upload.Version, error) {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return nil, "", err
	}
	for attempt := 1; ; attempt++ {
		output, err := client.GetObject(ctx, &sdk.GetObjectInput{Bucket: s.bucket, Key: fullKey})
		if isObjectNotFound(err) {
			err = upload.ErrNotFound
		}
		if err != nil {
			return nil, "", s.wrapError("read", key, err)
		}
		data, readErr := io.ReadAll(output.Body)
		_ = output.Body.Close()
		if readErr == nil {
			return data, parseETag(output.ETag), nil
		}
		if err := waitForRetry(ctx, attempt, readErr); err != nil {
			return nil, "", s.wrapError("read", key, err)
		}
	}
}

// waitForRetry sleeps for the backoff delay after attempt, which counts from 1. It returns attemptErr if that was
// the last allowed attempt, and ctx.Err() if ctx is done. It is for errors in the body
// of a successful response, which the SDK does not retry.
func waitForRetry(ctx context.Context, attempt int, attemptErr error) error {
	if attempt >= awsclient.MaxAttempts {
		return attemptErr
	}
	return awsclient.SleepBeforeRetry(ctx, attempt)
}

// Stat implements [upload.Store].
func (s *Store) Stat(ctx context.Context, key string) (upload.Object, error) {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return upload.Object{}, err
	}
	output, err := client.HeadObject(ctx, &sdk.HeadObjectInput{Bucket: s.bucket, Key: fullKey})
	if isObjectNotFound(err) {
		err = upload.ErrNotFound
	}
	if err != nil {
		return upload.Object{}, s.wrapError("read", key, err)
	}
	return upload.Object{
		Key:      key,
		Size:     aws.ToInt64(output.ContentLength),
		Version:  parseETag(output.ETag),
		Modified: aws.ToTime(output.LastModified),
	}, nil
}

// Put implements [upload.Store]. The object is encrypted like a staged file. It has the default
// storage class, because the others bill a minimum size and duration.
func (s *Store) Put(ctx context.Context, key string, data []byte, condition upload.Condition) (upload.Version, error) {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return "", err
	}
	input := &sdk.PutObjectInput{
		Bucket:               s.bucket,
		Key:                  fullKey,
		Body:                 bytes.NewReader(data),
		ServerSideEncryption: s.attributes.encryption,
		SSEKMSKeyId:          s.attributes.kmsKeyID,
	}
	if condition.Absent() {
		input.IfNoneMatch = new("*")
	}
	if expected, ok := condition.Match(); ok {
		input.IfMatch = formatETag(expected)
	}
	output, err := client.PutObject(ctx, input)
	if isPreconditionFailed(err) || (input.IfMatch != nil && isObjectNotFound(err)) {
		err = upload.ErrPrecondition
	}
	if err != nil {
		return "", s.wrapError("write", key, err)
	}
	return parseETag(output.ETag), nil
}
