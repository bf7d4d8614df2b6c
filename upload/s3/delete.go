package s3

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/upload"
)

// maxKeysPerDelete is the limit of S3 for one DeleteObjects request.
const maxKeysPerDelete = 1000

// Delete implements [upload.Store]. It deletes in batches, except for keys that XML cannot represent.
func (s *Store) Delete(ctx context.Context, keys ...string) error {
	var keyErrors []error
	batchKeys := make([]string, 0, len(keys))
	for _, key := range keys {
		if err := upload.CheckKey(key); err != nil {
			keyErrors = append(keyErrors, &upload.KeyError{Key: key, Err: err})
			continue
		}
		if !strings.ContainsFunc(key, isUnsafeInXML) {
			batchKeys = append(batchKeys, key)
			continue
		}
		if err := s.deleteObject(ctx, key); err != nil {
			keyErrors = append(keyErrors, &upload.KeyError{Key: key, Err: err})
		}
	}
	for batch := range slices.Chunk(batchKeys, maxKeysPerDelete) {
		keyErrors = append(keyErrors, s.deleteBatch(ctx, batch)...)
	}
	return errors.Join(keyErrors...)
}

// isUnsafeInXML reports whether r is a control character or a noncharacter that must not be sent in the XML body of
// DeleteObjects. The SDK would replace it with U+FFFD, and S3 would report that different key as deleted.
func isUnsafeInXML(r rune) bool { return r < ' ' || r == '\uFFFE' || r == '\uFFFF' }

// deleteObject deletes one object with a DeleteObject request, which has key in its URL. A missing object is no error.
func (s *Store) deleteObject(ctx context.Context, key string) error {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return err
	}
	_, err = client.DeleteObject(ctx, &sdk.DeleteObjectInput{Bucket: s.bucket, Key: fullKey})
	if err != nil && !isObjectNotFound(err) {
		return s.wrapError("delete", "", err)
	}
	return nil
}

// deleteBatch deletes up to maxKeysPerDelete keys, and returns an [upload.KeyError] for each key that may still exist.
// It retries the keys for which the server reports a transient error.
func (s *Store) deleteBatch(ctx context.Context, keys []string) []error {
	var keyErrors []error
	for attempt := 1; len(keys) > 0; attempt++ {
		failures, err := s.sendDeleteObjects(ctx, keys, attempt)
		if err != nil {
			for _, key := range keys {
				keyErrors = append(keyErrors, &upload.KeyError{Key: key, Err: err})
			}
			break
		}
		var retryKeys []string
		for _, failure := range failures {
			key := strings.TrimPrefix(aws.ToString(failure.Key), s.location.Prefix())
			code := aws.ToString(failure.Code)
			isTransient := code == "InternalError" || code == "SlowDown"
			switch {
			case code == "NoSuchKey":
				// A missing object counts as deleted.
			case isTransient && attempt < awsclient.MaxAttempts:
				retryKeys = append(retryKeys, key)
			default:
				cause := &smithy.GenericAPIError{Code: code, Message: aws.ToString(failure.Message)}
				keyErrors = append(keyErrors, &upload.KeyError{Key: key, Err: s.wrapError("delete", "", cause)})
			}
		}
		keys = retryKeys
	}
	return keyErrors
}

// sendDeleteObjects sends one DeleteObjects request for keys, and returns the per-key failures of the response.
// attempt counts from 1, and a later attempt first waits for the backoff delay.
func (s *Store) sendDeleteObjects(ctx context.Context, keys []string, attempt int) ([]types.Error, error) {
	client, err := s.getClient(ctx)
	if err != nil {
		return nil, err
	}
	if attempt > 1 {
		if err := awsclient.SleepBeforeRetry(ctx, attempt-1); err != nil {
			return nil, err
		}
	}
	objects := make([]types.ObjectIdentifier, len(keys))
	for i, key := range keys {
		objects[i].Key = new(s.location.Prefix() + key)
	}
	input := &sdk.DeleteObjectsInput{Bucket: s.bucket, Delete: &types.Delete{Objects: objects, Quiet: new(true)}}
	output, err := client.DeleteObjects(ctx, input, s.addContentMD5)
	if err != nil {
		return nil, s.wrapError("delete", "", err)
	}
	return output.Errors, nil
}
