package s3

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/encoding/httpbinding"
	"golang.org/x/sync/errgroup"

	"github.com/s3hive/s3hive/upload"
)

const (
	// minCopyPartSize is small enough that the server copies a part before the request times out.
	minCopyPartSize = 128 << 20
	// maxPartCount is the limit of S3 for one multipart upload.
	maxPartCount = 10_000
)

var _ upload.Copier = (*Store)(nil)

// StageCopy implements [upload.Copier]. It creates a multipart upload for key, and has the server copy
// the object at source into its parts. It aborts the upload on failure, and never calls options.Progress.
func (s *Store) StageCopy(
	ctx context.Context, key string, source upload.Location, object upload.Object, options upload.StageOptions,
) (upload.Staged, error) {
	client, fullKey, err := s.prepareRequest(ctx, key)
	if err != nil {
		return upload.Staged{}, err
	}
	uploadID, err := s.createUpload(ctx, client, fullKey, "", options)
	if err != nil {
		return upload.Staged{}, s.wrapError("copy to", key, err)
	}
	staged := upload.Staged{Key: key, ID: aws.ToString(uploadID), Size: object.Size}
	if err := s.notifyStarted(ctx, staged, options); err != nil {
		return upload.Staged{}, err
	}
	template := sdk.UploadPartCopyInput{Bucket: s.bucket, Key: fullKey, UploadId: uploadID}
	parts, err := copyObjectVersion(ctx, client, template, source, object)
	if isUploadNotFound(err) {
		err = upload.ErrUploadGone
	}
	if err != nil {
		abortErr := s.abortWithGracePeriod(ctx, staged)
		return upload.Staged{}, errors.Join(s.wrapError("copy "+source.String()+" to", key, err), abortErr)
	}
	staged.Parts = parts
	return staged, nil
}

// copyObjectVersion copies the object at source into the multipart upload that template identifies,
// and returns the parts. It returns [upload.ErrChanged] if the version of the source is not object.Version.
func copyObjectVersion(
	ctx context.Context, client *sdk.Client, template sdk.UploadPartCopyInput,
	source upload.Location, object upload.Object,
) ([]upload.Part, error) {
	sourceKey := strings.TrimSuffix(source.Prefix(), "/")
	template.CopySource = new(httpbinding.EscapePath(source.Bucket()+"/"+sourceKey, false))
	template.CopySourceIfMatch = formatETag(object.Version)
	parts, err := copyParts(ctx, client, template, object.Size)
	if !isPreconditionFailed(err) {
		return parts, err
	}

	// SeaweedFS never matches the ETag of an object that was uploaded in parts.
	// Copy without the condition, and check the version before and after.
	checkVersion := func() error {
		output, err := client.HeadObject(ctx, &sdk.HeadObjectInput{Bucket: new(source.Bucket()), Key: &sourceKey})
		if err == nil && parseETag(output.ETag) != object.Version {
			return upload.ErrChanged
		}
		return err
	}
	if err := checkVersion(); err != nil {
		return nil, err
	}
	template.CopySourceIfMatch = nil
	parts, err = copyParts(ctx, client, template, object.Size)
	if err != nil {
		return nil, err
	}
	return parts, checkVersion()
}

// copyParts splits a source object of size bytes into ranges, sends a concurrent UploadPartCopy request for each,
// and returns the parts in order. template identifies the source and the upload. An empty object has one part.
func copyParts(
	ctx context.Context, client *sdk.Client, template sdk.UploadPartCopyInput, size int64,
) ([]upload.Part, error) {
	partSize := max(minCopyPartSize, size/maxPartCount+1)
	partCount := max(1, (size+partSize-1)/partSize)
	parts := make([]upload.Part, partCount)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentParts)
	for i := range parts {
		group.Go(func() error {
			input := template
			input.PartNumber = new(int32(i + 1))
			// S3 rejects a range if the source is smaller than 5 MB.
			if partCount > 1 {
				start := int64(i) * partSize
				input.CopySourceRange = formatRange(start, min(start+partSize, size))
			}
			output, err := client.UploadPartCopy(ctx, &input)
			if err != nil {
				return err
			}
			if output.CopyPartResult == nil {
				return fmt.Errorf("the response for part %d has no CopyPartResult", i+1)
			}
			parts[i].ETag = aws.ToString(output.CopyPartResult.ETag)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return parts, nil
}
