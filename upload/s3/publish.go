package s3

import (
	"context"
	"errors"

	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/s3hive/s3hive/upload"
)

// Publish implements [upload.Store]. It completes the multipart upload.
func (s *Store) Publish(ctx context.Context, staged upload.Staged) error {
	client, fullKey, err := s.prepareRequest(ctx, staged.Key)
	if err != nil {
		return err
	}
	if len(staged.Parts) == 0 {
		return s.wrapError("publish", staged.Key, errors.New("the upload has no parts: staging did not finish"))
	}
	parts := make([]types.CompletedPart, len(staged.Parts))
	for i, part := range staged.Parts {
		parts[i] = types.CompletedPart{PartNumber: new(int32(i + 1)), ETag: &part.ETag}
		if part.CRC32 != "" {
			parts[i].ChecksumCRC32 = &part.CRC32
		}
	}
	_, err = client.CompleteMultipartUpload(ctx, &sdk.CompleteMultipartUploadInput{
		Bucket:          s.bucket,
		Key:             fullKey,
		UploadId:        &staged.ID,
		MultipartUpload: &types.CompletedMultipartUpload{Parts: parts},
	})
	if isUploadNotFound(err) {
		return s.checkAlreadyPublished(ctx, staged.Key)
	}
	if err != nil {
		return s.wrapError("publish", staged.Key, err)
	}
	return nil
}

// checkAlreadyPublished determines the result of a Publish whose upload no longer exists. It returns nil if an object
// exists at key, because the upload was then completed, and [upload.ErrUploadGone] if none does.
func (s *Store) checkAlreadyPublished(ctx context.Context, key string) error {
	_, err := s.Stat(ctx, key)
	if errors.Is(err, upload.ErrNotFound) {
		return s.wrapError("publish", key, upload.ErrUploadGone)
	}
	return err
}

// Abort implements [upload.Store]. It aborts the multipart upload.
func (s *Store) Abort(ctx context.Context, staged upload.Staged) error {
	client, fullKey, err := s.prepareRequest(ctx, staged.Key)
	if err != nil {
		return err
	}
	if staged.ID == "" {
		// Without an upload ID, the server would interpret the request as DeleteObject.
		return s.wrapError("abort", staged.Key, errors.New("the upload has no id"))
	}
	input := &sdk.AbortMultipartUploadInput{Bucket: s.bucket, Key: fullKey, UploadId: &staged.ID}
	_, err = client.AbortMultipartUpload(ctx, input)
	if err != nil && !isUploadNotFound(err) {
		return s.wrapError("abort", staged.Key, err)
	}
	return nil
}
