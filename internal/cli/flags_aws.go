package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/connect"
)

const awsCategory flagCategory = "AWS"

const catalogIDUsage = "the `ACCOUNT` that owns the Glue catalog"

// awsFlags holds the flags of every command that may call AWS.
type awsFlags struct{ connect.Settings }

// declareFlags returns the flags that select the credentials, the region and the endpoint.
func (f *awsFlags) declareFlags() []cli.Flag {
	return []cli.Flag{
		awsCategory.newEnvString(&f.Profile, "profile", "the `NAME` of a profile in the shared AWS configuration"),
		awsCategory.newEnvString(&f.Region, "region", "the `REGION` of Glue; a bucket's region is detected"),
		awsCategory.newEnvString(&f.EndpointURL, "endpoint-url", "the `URL` of an S3-compatible server"),
	}
}

// declareWriteFlags returns the AWS flags of a command that writes objects.
func (f *awsFlags) declareWriteFlags() []cli.Flag {
	return slices.Concat(f.declareFlags(), f.declareEncryptionFlags(), []cli.Flag{
		awsCategory.newEnvString(&f.StorageClass, "storage-class",
			"the storage `CLASS` of the data files, such as STANDARD_IA"),
	})
}

// declareQueryFlags returns the AWS flags of a command that runs SQL and has no table flags.
func (f *awsFlags) declareQueryFlags() []cli.Flag {
	return slices.Concat(f.declareFlags(), f.declareEncryptionFlags(), []cli.Flag{
		awsCategory.newEnvString(&f.CatalogID, "catalog-id", catalogIDUsage),
	})
}

func (f *awsFlags) declareEncryptionFlags() []cli.Flag {
	return []cli.Flag{
		awsCategory.newEnvString(&f.SSE, "sse", "the `KIND` of encryption: AES256, aws:kms or aws:kms:dsse"),
		awsCategory.newEnvString(&f.KMSKeyID, "kms-key-id", "the KMS `KEY`; implies --sse aws:kms"),
	}
}

func (f *awsFlags) newConnector() (*connect.Connector, error) { return connect.New(f.Settings) }
