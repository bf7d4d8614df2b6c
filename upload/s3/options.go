package s3

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
)

// Options configure the endpoint, the encryption and the storage class.
// The zero value uses AWS and the bucket's defaults.
type Options struct {
	// EndpointURL is the URL of an S3-compatible server. It overrides the endpoint of the AWS configuration.
	EndpointURL string
	// SSE is AES256, aws:kms or aws:kms:dsse, in any letter case.
	SSE string
	// KMSKeyID is the ID, alias or ARN of a KMS key. If SSE is empty, it implies aws:kms.
	KMSKeyID string
	// StorageClass, in any letter case, applies to staged files and not to Put.
	StorageClass string
}

// Validate returns a usage error if an option is invalid, or if two options conflict.
func (o Options) Validate() error {
	_, err := o.parseAttributes()
	return err
}

// objectAttributes are the request fields for a new object. A zero field selects the bucket's default.
type objectAttributes struct {
	encryption   types.ServerSideEncryption
	kmsKeyID     *string
	storageClass types.StorageClass
}

var (
	supportedEncryptions = []types.ServerSideEncryption{
		types.ServerSideEncryptionAes256, types.ServerSideEncryptionAwsKms, types.ServerSideEncryptionAwsKmsDsse,
	}
	// supportedStorageClasses are those whose objects can be read without a restore, as a table requires.
	supportedStorageClasses = []types.StorageClass{
		types.StorageClassStandard, types.StorageClassStandardIa, types.StorageClassOnezoneIa,
		types.StorageClassIntelligentTiering, types.StorageClassGlacierIr,
		types.StorageClassReducedRedundancy, types.StorageClassExpressOnezone,
	}
)

// parseAttributes validates all options, and converts the encryption and the storage class to request fields.
// Its errors are usage errors.
func (o Options) parseAttributes() (objectAttributes, error) {
	if err := awsclient.CheckEndpoint("--endpoint-url", o.EndpointURL); err != nil {
		return objectAttributes{}, err
	}
	encryption, err := parseChoice("--sse", o.SSE, supportedEncryptions)
	if err != nil {
		return objectAttributes{}, err
	}
	storageClass, err := parseStorageClass(o.StorageClass)
	if err != nil {
		return objectAttributes{}, err
	}
	attributes := objectAttributes{encryption: encryption, storageClass: storageClass}
	if o.KMSKeyID == "" {
		return attributes, nil
	}
	if encryption == types.ServerSideEncryptionAes256 {
		return objectAttributes{}, fault.Usage("--sse AES256 uses no KMS key").
			WithHint("use --sse aws:kms, or omit --kms-key-id")
	}
	attributes.kmsKeyID = new(o.KMSKeyID)
	attributes.encryption = cmp.Or(encryption, types.ServerSideEncryptionAwsKms)
	return attributes, nil
}

// parseStorageClass parses the value of --storage-class, which may be empty.
// It returns a usage error for an archive class or an unknown one.
func parseStorageClass(value string) (types.StorageClass, error) {
	class := types.StorageClass(strings.ToUpper(value))
	if class == types.StorageClassGlacier || class == types.StorageClassDeepArchive {
		return "", fault.Usage("engines cannot read files in the storage class %s", class).
			WithHint("use --storage-class GLACIER_IR")
	}
	return parseChoice("--storage-class", value, supportedStorageClasses)
}

// parseChoice returns the element of choices that equals value case-insensitively, or "" if value is empty.
// If there is none, it returns a usage error that names flag.
func parseChoice[T ~string](flag, value string, choices []T) (T, error) {
	if value == "" {
		return "", nil
	}
	for _, choice := range choices {
		if strings.EqualFold(string(choice), value) {
			return choice, nil
		}
	}
	return "", fault.InvalidChoice(flag, T(value), choices...)
}
