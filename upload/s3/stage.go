package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/s3hive/s3hive/upload"
)

// Check implements [upload.Store]. It stages one byte with the store's encryption and storage class,
// and then aborts that upload.
func (s *Store) Check(ctx context.Context) error {
	const content = "\n"
	key := upload.ReservedDirectory + "/_check-" + rand.Text()
	staged, err := s.stageData(ctx, key, strings.NewReader(content), int64(len(content)), upload.StageOptions{})
	if err != nil {
		return err
	}
	err = s.abortWithGracePeriod(ctx, staged)
	if errors.Is(err, upload.ErrDenied) {
		return nil // A role without permission to abort can still push.
	}
	return err
}

// Stage implements [upload.Store]. It sends the file at path as a multipart upload, which it does not complete.
func (s *Store) Stage(ctx context.Context, key, path string, options upload.StageOptions) (upload.Staged, error) {
	defer os.Remove(path)
	file, err := os.Open(path)
	if err != nil {
		return upload.Staged{}, fmt.Errorf("upload %s: %w", key, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return upload.Staged{}, fmt.Errorf("upload %s: %w", key, err)
	}
	return s.stageData(ctx, key, file, info.Size(), options)
}

// stageData creates a multipart upload for key, and sends size bytes of data as its parts.
// It aborts the upload on failure.
func (s *Store) stageData(
	ctx context.Context, key string, data io.ReaderAt, size int64, options upload.StageOptions,
) (upload.Staged, error) {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return upload.Staged{}, err
	}
	// The manager would ignore the client's setting, which is needed for servers that reject checksums.
	var checksumAlgorithm types.ChecksumAlgorithm
	if client.Options().RequestChecksumCalculation != aws.RequestChecksumCalculationWhenRequired {
		checksumAlgorithm = types.ChecksumAlgorithmCrc32
	}
	uploadID, err := s.createUpload(ctx, client, fullKey, checksumAlgorithm, options)
	if err != nil {
		return upload.Staged{}, s.wrapError("upload", "", err)
	}
	template := &sdk.UploadPartInput{
		Bucket: s.bucket, Key: fullKey, UploadId: uploadID, ChecksumAlgorithm: checksumAlgorithm,
	}
	staged := upload.Staged{Key: key, ID: aws.ToString(uploadID), Size: size}
	if err := s.notifyStarted(ctx, staged, options); err != nil {
		return upload.Staged{}, err
	}
	parts, err := uploadParts(ctx, client, template, data, size, options.Progress)
	if isUploadNotFound(err) {
		err = upload.ErrUploadGone
	}
	if err != nil {
		abortErr := s.abortWithGracePeriod(ctx, staged)
		return upload.Staged{}, errors.Join(s.wrapError("upload", "", err), abortErr)
	}
	staged.Parts = parts
	return staged, nil
}

// notifyStarted calls options.Started, unless it is nil. If that fails, it aborts staged and returns the error.
func (s *Store) notifyStarted(ctx context.Context, staged upload.Staged, options upload.StageOptions) error {
	if options.Started == nil {
		return nil
	}
	if err := options.Started(staged); err != nil {
		return errors.Join(err, s.abortWithGracePeriod(ctx, staged))
	}
	return nil
}

// createUpload creates a multipart upload at fullKey and returns its ID. checksumAlgorithm may be empty. If ctx is
// cancelled during the request, it still waits for the response, because an upload cannot be aborted without its ID.
func (s *Store) createUpload(
	ctx context.Context, client *sdk.Client, fullKey *string,
	checksumAlgorithm types.ChecksumAlgorithm, options upload.StageOptions,
) (*string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	input := &sdk.CreateMultipartUploadInput{
		Bucket:               s.bucket,
		Key:                  fullKey,
		ChecksumAlgorithm:    checksumAlgorithm,
		ServerSideEncryption: s.attributes.encryption,
		SSEKMSKeyId:          s.attributes.kmsKeyID,
	}
	if !options.Temporary {
		input.StorageClass = s.attributes.storageClass
	}
	output, err := client.CreateMultipartUpload(ctx, input)
	if err != nil {
		return nil, err
	}
	if attempts, _ := retry.GetAttemptResults(output.ResultMetadata); len(attempts.Results) > 1 {
		s.abortDuplicateUploads(ctx, client, *fullKey, aws.ToString(output.UploadId))
	}
	return output.UploadId, nil
}

// abortDuplicateUploads aborts every multipart upload at fullKey except the one with keptUploadID. The others were
// created by attempts whose responses were lost. They are empty and free of charge,
// so it ignores errors, such as a missing permission to list them.
func (s *Store) abortDuplicateUploads(ctx context.Context, client *sdk.Client, fullKey, keptUploadID string) {
	output, err := client.ListMultipartUploads(ctx, &sdk.ListMultipartUploadsInput{Bucket: s.bucket, Prefix: &fullKey})
	if err != nil {
		return
	}
	for _, listed := range output.Uploads {
		if aws.ToString(listed.Key) != fullKey || aws.ToString(listed.UploadId) == keptUploadID {
			continue
		}
		input := &sdk.AbortMultipartUploadInput{Bucket: s.bucket, Key: &fullKey, UploadId: listed.UploadId}
		_, _ = client.AbortMultipartUpload(ctx, input)
	}
}

// abortWithGracePeriod aborts staged, even if ctx is already cancelled.
func (s *Store) abortWithGracePeriod(ctx context.Context, staged upload.Staged) error {
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	return s.Abort(ctx, staged)
}
