//go:build e2e

package harness

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Object is an object under a table's prefix.
type Object struct {
	Name string // the key without the prefix
	Size int64
	ETag string // ends in "-N" after an upload of N parts
}

// IsHidden reports whether engines skip the object: its name or a directory's starts with "_" or ".".
func (object Object) IsHidden() bool {
	return strings.Contains("/"+object.Name, "/_") || strings.Contains("/"+object.Name, "/.")
}

// newS3Client returns a client for the stack's S3 server.
func newS3Client(t *testing.T) *s3.Client {
	t.Helper()
	accessKey := requireStackEnv(t, "AWS_ACCESS_KEY_ID")
	secretKey := requireStackEnv(t, "AWS_SECRET_ACCESS_KEY")
	return s3.New(s3.Options{
		BaseEndpoint: aws.String(requireStackEnv(t, "AWS_ENDPOINT_URL_S3")),
		Region:       requireStackEnv(t, "AWS_REGION"),
		Credentials:  credentials.NewStaticCredentialsProvider(accessKey, secretKey, ""),
		UsePathStyle: true,
	})
}

// NewBucket creates an empty bucket, and returns its name. The test fails unless the bucket is empty at its end.
func NewBucket(t *testing.T) string {
	t.Helper()
	client := newS3Client(t)
	name := strings.ReplaceAll(NewUniqueName("bucket"), "_", "-")
	_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name})
	requireNoError(t, err)
	t.Cleanup(func() {
		page, err := client.ListObjectsV2(context.Background(), &s3.ListObjectsV2Input{Bucket: &name})
		requireNoError(t, err)
		if len(page.Contents) > 0 {
			t.Fatalf("the bucket %s contains %d objects, expected none", name, len(page.Contents))
		}
		_, err = client.DeleteBucket(context.Background(), &s3.DeleteBucketInput{Bucket: &name})
		requireNoError(t, err)
	})
	return name
}

// ListObjects returns all objects under the table's prefix, including hidden ones.
func (table Table) ListObjects(t *testing.T) []Object {
	t.Helper()
	var objects []Object
	pages := s3.NewListObjectsV2Paginator(newS3Client(t),
		&s3.ListObjectsV2Input{Bucket: new(Bucket), Prefix: &table.Prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(context.Background()) // t.Context is canceled before cleanup functions run.
		requireNoError(t, err)
		for _, object := range page.Contents {
			objects = append(objects, Object{
				Name: strings.TrimPrefix(*object.Key, table.Prefix),
				Size: *object.Size,
				ETag: strings.Trim(aws.ToString(object.ETag), `"`),
			})
		}
	}
	return objects
}

// ListDataFiles returns the objects under the table's prefix that are not hidden.
func (table Table) ListDataFiles(t *testing.T) []Object {
	t.Helper()
	var files []Object
	for _, object := range table.ListObjects(t) {
		if !object.IsHidden() {
			files = append(files, object)
		}
	}
	return files
}

// CountOpenUploads counts the multipart uploads under the table's prefix that are neither completed nor aborted,
// and their parts.
func (table Table) CountOpenUploads(t *testing.T) (uploadCount, partCount int) {
	t.Helper()
	client := newS3Client(t)
	listing, err := client.ListMultipartUploads(t.Context(),
		&s3.ListMultipartUploadsInput{Bucket: new(Bucket), Prefix: &table.Prefix})
	requireNoError(t, err)
	for _, upload := range listing.Uploads {
		page, err := client.ListParts(t.Context(),
			&s3.ListPartsInput{Bucket: new(Bucket), Key: upload.Key, UploadId: upload.UploadId})
		requireNoError(t, err)
		partCount += len(page.Parts)
	}
	return len(listing.Uploads), partCount
}

// PutObject writes content to the key name under the table's prefix, without using s3hive.
func (table Table) PutObject(t *testing.T, name, content string) {
	t.Helper()
	_, err := newS3Client(t).PutObject(t.Context(),
		&s3.PutObjectInput{Bucket: new(Bucket), Key: new(table.Prefix + name), Body: strings.NewReader(content)})
	requireNoError(t, err)
}

// DownloadDataFiles copies the table's data files to a temporary directory, and returns its path.
// For a local table, it returns the table's own directory.
func (table Table) DownloadDataFiles(t *testing.T) string {
	t.Helper()
	if table.Directory != "" {
		return table.Directory
	}
	client := newS3Client(t)
	directory := t.TempDir()
	for _, object := range table.ListDataFiles(t) {
		response, err := client.GetObject(t.Context(),
			&s3.GetObjectInput{Bucket: new(Bucket), Key: new(table.Prefix + object.Name)})
		requireNoError(t, err)
		content, err := io.ReadAll(response.Body)
		response.Body.Close()
		requireNoError(t, err)
		path := filepath.Join(directory, object.Name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		requireNoError(t, os.WriteFile(path, content, 0o600))
	}
	return directory
}

// deleteObjects deletes all objects under the table's prefix.
func (table Table) deleteObjects(t *testing.T) {
	t.Helper()
	client := newS3Client(t)
	for _, object := range table.ListObjects(t) {
		_, err := client.DeleteObject(context.Background(),
			&s3.DeleteObjectInput{Bucket: new(Bucket), Key: new(table.Prefix + object.Name)})
		requireNoError(t, err)
	}
}
