package s3

import (
	"context"
	"iter"
	"net/url"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/s3hive/s3hive/upload"
)

// List implements [upload.Store].
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[upload.Object, error] {
	return func(yield func(upload.Object, error) bool) {
		err := s.listObjects(ctx, prefix, func(object upload.Object) bool { return yield(object, nil) })
		if err != nil {
			yield(upload.Object{}, err)
		}
	}
}

// listObjects calls yield for each object whose key starts with prefix, until yield returns false.
// It skips directory markers, which are the keys with a trailing slash that the S3 console creates.
func (s *Store) listObjects(ctx context.Context, prefix string, yield func(upload.Object) bool) error {
	if err := upload.CheckPrefix(prefix); err != nil {
		return err
	}
	client, err := s.getClient(ctx)
	if err != nil {
		return err
	}
	rootPrefix := s.location.Prefix()
	requestPrefix := rootPrefix + prefix
	if s.isDirectoryBucket() {
		// A directory bucket accepts only a prefix that ends in a slash.
		requestPrefix, _ = path.Split(requestPrefix)
	}
	// Without URL encoding, one key with a control character makes its whole page invalid XML.
	paginator := sdk.NewListObjectsV2Paginator(client, &sdk.ListObjectsV2Input{
		Bucket: s.bucket, Prefix: &requestPrefix, EncodingType: types.EncodingTypeUrl,
	})
	for paginator.HasMorePages() {
		page, err := paginator.NextPage(ctx)
		if err != nil {
			return s.wrapError("list", prefix, err)
		}
		for _, entry := range page.Contents {
			fullKey := aws.ToString(entry.Key)
			// Some servers ignore the requested encoding.
			if page.EncodingType == types.EncodingTypeUrl {
				fullKey, err = url.QueryUnescape(fullKey)
				if err != nil {
					return s.wrapError("list", prefix, err)
				}
			}
			key, isInRoot := strings.CutPrefix(fullKey, rootPrefix)
			isDirectoryMarker := key == "" || strings.HasSuffix(key, "/")
			if !isInRoot || !strings.HasPrefix(key, prefix) || isDirectoryMarker {
				continue
			}
			object := upload.Object{
				Key:      key,
				Size:     aws.ToInt64(entry.Size),
				Version:  parseETag(entry.ETag),
				Modified: aws.ToTime(entry.LastModified),
			}
			if !yield(object) {
				return nil
			}
		}
	}
	return nil
}
