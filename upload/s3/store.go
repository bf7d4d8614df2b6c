// Package s3 implements [upload.Store] on Amazon S3 and compatible servers. Start at [New].
//
// A staged file is a multipart upload that is not yet completed.
package s3

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/upload"
)

// Store is an [upload.Store] under one prefix of a bucket.
type Store struct {
	location   upload.Location
	bucket     *string
	attributes objectAttributes

	mu               sync.Mutex
	client           *sdk.Client
	isRegionResolved bool // whether client is configured for the bucket's region
}

var _ upload.Store = (*Store)(nil)

// New returns the store at location, which must be in S3. It sends no request. The region of config is used only
// for the first request, which looks up the bucket's region. The retryer and the logger of config are ignored.
func New(config aws.Config, location upload.Location, options Options) (*Store, error) {
	if location.Bucket() == "" {
		return nil, fault.Usage("%s is not in S3", location)
	}
	attributes, err := options.parseAttributes()
	if err != nil {
		return nil, err
	}
	client := sdk.NewFromConfig(config, func(o *sdk.Options) {
		if options.EndpointURL != "" {
			o.BaseEndpoint = &options.EndpointURL
		}
		// Few compatible servers support virtual-hosted addressing, and no environment variable enables path style.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.Logger = logging.Nop{}
		o.Retryer = awsclient.NewRetryer(false)
		o.APIOptions = append(o.APIOptions, awsclient.WithIdleTimeout(idle.DefaultTimeout), unsignAcceptEncoding)
	})
	endpoint := aws.ToString(client.Options().BaseEndpoint)
	if err := awsclient.CheckEndpoint("the configured S3 endpoint", endpoint); err != nil {
		return nil, err
	}
	return &Store{location: location, bucket: new(location.Bucket()), attributes: attributes, client: client}, nil
}

// URL implements [upload.Store].
func (s *Store) URL() string { return s.location.String() }

// Close implements [upload.Store]. It does nothing, because S3 has no directories to remove.
func (s *Store) Close() error { return nil }

// getClient returns a client for the bucket's region. The first successful call looks up that region.
func (s *Store) getClient(ctx context.Context) (*sdk.Client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isRegionResolved {
		return s.client, nil
	}
	region, err := s.findRegion(ctx)
	if err != nil {
		return nil, s.wrapError("connect to", "", err)
	}
	s.client = sdk.New(s.client.Options(), func(o *sdk.Options) {
		if region != "" {
			o.Region = region
		}
		// Both codes mean that another write to the key was in flight. The retry is evaluated against its result.
		o.Retryer = awsclient.NewRetryer(true, "ConditionalRequestConflict", "OperationAborted")
	})
	s.isRegionResolved = true
	return s.client, nil
}

// findRegion sends HeadBucket and returns the bucket's region, or "" if the response has none.
// It returns errBucketNotFound for status 404. A redirect or another 4xx status is not an error.
func (s *Store) findRegion(ctx context.Context) (string, error) {
	output, err := s.client.HeadBucket(ctx, &sdk.HeadBucketInput{Bucket: s.bucket})
	if err == nil {
		return aws.ToString(output.BucketRegion), nil
	}
	switch status := awsclient.GetHTTPStatus(err); {
	case status == http.StatusNotFound:
		return "", errBucketNotFound
	case status >= http.StatusMultipleChoices && status < http.StatusInternalServerError:
		// These responses also name the region, and a role that is denied HeadBucket may still use its own prefix.
		return awsclient.GetHTTPResponse(err).Header.Get("X-Amz-Bucket-Region"), nil
	}
	return "", err
}

// prepareRequest validates key. It returns the client for the bucket's region,
// and fullKey, which is key preceded by the prefix of the store's location.
func (s *Store) prepareRequest(ctx context.Context, key string) (client *sdk.Client, fullKey *string, err error) {
	if err := upload.CheckKey(key); err != nil {
		return nil, nil, err
	}
	client, err = s.getClient(ctx)
	if err != nil {
		return nil, nil, err
	}
	return client, new(s.location.Prefix() + key), nil
}

// isDirectoryBucket reports whether the bucket has the name suffix of an S3 Express One Zone directory bucket.
func (s *Store) isDirectoryBucket() bool { return strings.HasSuffix(*s.bucket, "--x-s3") }

// parseETag returns etag without the quotes that servers add in some responses, or "" if etag is nil.
func parseETag(etag *string) upload.Version {
	return upload.Version(strings.Trim(aws.ToString(etag), `"`))
}

// formatETag returns version in quotes, as an If-Match header requires.
func formatETag(version upload.Version) *string { return new(`"` + string(version) + `"`) }
