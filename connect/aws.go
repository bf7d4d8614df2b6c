package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
)

// fallbackRegion is used if no region is configured. Its STS endpoint can assume any role,
// and its S3 endpoint reports the region of any bucket.
const fallbackRegion = "us-east-1"

// awsSession is a loaded AWS configuration whose credentials were retrieved successfully.
type awsSession struct {
	config             aws.Config
	usesFallbackRegion bool
}

// getRegionalConfig returns the configuration for a regional service such as Glue, which must not use fallbackRegion.
// Its Region is empty if the user configured none.
func (s *awsSession) getRegionalConfig() aws.Config {
	regionalConfig := s.config
	if s.usesFallbackRegion {
		regionalConfig.Region = ""
	}
	return regionalConfig
}

// getAWSSession loads the AWS configuration and retrieves its credentials on the first call, and caches the result.
// It does not cache an error, which may be specific to ctx.
func (c *Connector) getAWSSession(ctx context.Context) (*awsSession, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		return c.session, nil
	}
	awsConfig, err := c.loadAWSConfig(ctx, c.settings.Region)
	if err != nil {
		return nil, err
	}
	usesFallbackRegion := awsConfig.Region == ""
	if usesFallbackRegion {
		// Load again, because the clients of the credential providers get their region during the load.
		awsConfig, err = c.loadAWSConfig(ctx, fallbackRegion)
		if err != nil {
			return nil, err
		}
	}
	if err := checkCredentials(ctx, awsConfig.Credentials); err != nil {
		return nil, err
	}
	c.session = &awsSession{config: awsConfig, usesFallbackRegion: usesFallbackRegion}
	return c.session, nil
}

// loadAWSConfig loads the SDK's default configuration with the connector's profile and idle timeout.
// If region is empty, the SDK reads it from the environment or the profile. An unknown profile is a usage error.
func (c *Connector) loadAWSConfig(ctx context.Context, region string) (aws.Config, error) {
	awsConfig, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(c.settings.Profile),
		config.WithRegion(region),
		config.WithHTTPClient(awsclient.NewHTTPClient()),
		config.WithAPIOptions([]func(*middleware.Stack) error{awsclient.WithIdleTimeout(c.idleTimeout)}),
		config.WithLogger(logging.Nop{}))
	if profileErr, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok {
		return aws.Config{}, fault.Usage("there is no AWS profile %s", fault.Quote(profileErr.Profile)).
			WithHint("check --profile and AWS_PROFILE against aws configure list-profiles")
	}
	if err != nil {
		return aws.Config{}, fmt.Errorf("read the AWS configuration: %w", err)
	}
	return awsConfig, nil
}

// checkCredentials retrieves credentials from provider. If that fails, it returns ctx.Err() if ctx is done,
// and otherwise an error with a hint on how to configure credentials.
func checkCredentials(ctx context.Context, provider aws.CredentialsProvider) error {
	_, err := provider.Retrieve(ctx)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if strings.Contains(err.Error(), "no EC2 IMDS role found") {
		// The SDK reports only the last provider of its chain, which misleads users who are not on EC2.
		err = errors.New("the environment, the shared AWS files and the instance's role provide none")
	}
	return fault.Service("found no usable AWS credentials: %w", err).
		WithHint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a profile with --profile, or run aws sso login")
}
