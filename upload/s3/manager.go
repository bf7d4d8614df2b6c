package s3

import (
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/s3/manager"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/s3hive/s3hive/upload"
)

// Parts are read directly from the file, so memory use depends on neither value.
const (
	minPartSize        = 8 << 20
	maxConcurrentParts = 8
)

// uploadParts sends size bytes of data as the parts of the existing multipart upload that template identifies,
// and returns the parts in order. It neither completes nor aborts the upload. reportProgress may be nil.
//
//nolint:staticcheck // The manager is deprecated, but its successor is unstable and buffers every part.
func uploadParts(
	ctx context.Context, client *sdk.Client, template *sdk.UploadPartInput,
	data io.ReaderAt, size int64, reportProgress func(int64),
) ([]upload.Part, error) {
	partSize := max(minPartSize, size/int64(manager.MaxUploadParts)+1)
	if reportProgress != nil {
		data = newProgressReader(data, size, partSize, reportProgress)
	}
	partsClient := &stagingClient{Client: client, template: template}
	uploader := manager.NewUploader(partsClient, func(u *manager.Uploader) {
		u.PartSize = partSize
		u.Concurrency = maxConcurrentParts
		// The manager would abort with the cancelled context, which fails and leaves the parts in the bucket.
		u.LeavePartsOnError = true
		u.RequestChecksumCalculation = client.Options().RequestChecksumCalculation
	})
	_, err := uploader.Upload(ctx, &sdk.PutObjectInput{
		Bucket:            template.Bucket,
		Key:               template.Key,
		ChecksumAlgorithm: template.ChecksumAlgorithm,
		Body:              io.NewSectionReader(data, 0, size),
	})
	return partsClient.parts, err
}

// stagingClient is the S3 client that the upload manager uses. It redirects a file of any size
// to an existing multipart upload, and records the parts instead of completing that upload.
type stagingClient struct {
	*sdk.Client
	template *sdk.UploadPartInput // identifies the upload
	parts    []upload.Part
}

// CreateMultipartUpload returns the ID of the existing upload, and sends no request.
func (c *stagingClient) CreateMultipartUpload(
	context.Context, *sdk.CreateMultipartUploadInput, ...func(*sdk.Options),
) (*sdk.CreateMultipartUploadOutput, error) {
	return &sdk.CreateMultipartUploadOutput{UploadId: c.template.UploadId}, nil
}

// PutObject sends input.Body as the only part of the upload. The manager calls it for a small file,
// which a real PutObject would make visible immediately.
func (c *stagingClient) PutObject(
	ctx context.Context, input *sdk.PutObjectInput, options ...func(*sdk.Options),
) (*sdk.PutObjectOutput, error) {
	partInput := *c.template
	partInput.PartNumber = aws.Int32(1)
	partInput.Body = input.Body
	output, err := c.UploadPart(ctx, &partInput, options...)
	if err != nil {
		return nil, err
	}
	c.appendPart(output.ETag, output.ChecksumCRC32)
	return &sdk.PutObjectOutput{}, nil
}

// CompleteMultipartUpload appends the parts of input to c.parts, and sends no request.
func (c *stagingClient) CompleteMultipartUpload(
	_ context.Context, input *sdk.CompleteMultipartUploadInput, _ ...func(*sdk.Options),
) (*sdk.CompleteMultipartUploadOutput, error) {
	for _, part := range input.MultipartUpload.Parts {
		c.appendPart(part.ETag, part.ChecksumCRC32)
	}
	return &sdk.CompleteMultipartUploadOutput{}, nil
}

func (c *stagingClient) appendPart(etag, crc32 *string) {
	c.parts = append(c.parts, upload.Part{ETag: aws.ToString(etag), CRC32: aws.ToString(crc32)})
}
