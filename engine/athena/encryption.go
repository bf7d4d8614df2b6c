package athena

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/s3hive/s3hive/internal/fault"
)

// defaultKMSKey is the key that S3 uses for aws:kms without a key ID. Athena requires a key with SSE_KMS.
const defaultKMSKey = "alias/aws/s3"

// getEncryption converts SSE and KMSKeyID to Athena's configuration. It returns nil if neither is set, and a usage
// error for an algorithm or a combination that Athena does not support.
func (o Options) getEncryption() (*types.EncryptionConfiguration, error) {
	switch sse := strings.ToLower(o.SSE); {
	case sse == "" && o.KMSKeyID == "":
		return nil, nil
	case sse == "" || sse == "aws:kms":
		keyID := cmp.Or(o.KMSKeyID, defaultKMSKey)
		return &types.EncryptionConfiguration{EncryptionOption: types.EncryptionOptionSseKms, KmsKey: &keyID}, nil
	case sse == "aes256" && o.KMSKeyID == "":
		return &types.EncryptionConfiguration{EncryptionOption: types.EncryptionOptionSseS3}, nil
	}
	return nil, fault.Usage("Athena cannot encrypt its output with --sse %s", fault.Printable(o.SSE)).
		WithHint("use --sse aws:kms")
}

// checkEncryption fails if SSE_KMS is requested and the workgroup enforces output without a KMS key.
// Athena overrides a request silently, so a query that reads no data reveals the effective configuration.
func (e *Engine) checkEncryption(ctx context.Context) error {
	if e.encryption == nil || e.encryption.EncryptionOption != types.EncryptionOptionSseKms {
		return nil // S3 applies at least SSE_S3 to every object
	}
	_, execution, err := e.executeStatement(ctx, "SELECT 1")
	if err != nil {
		return err
	}
	if execution.Status.State != types.QueryExecutionStateSucceeded {
		return newStatementError(execution.Status)
	}
	if usesKMS(execution) {
		return nil
	}
	return fault.Usage("workgroup %s overrides the requested KMS encryption, so Athena's output would have no KMS key",
		fault.Quote(e.options.Workgroup)).
		WithHint("give a --workgroup that enforces SSE_KMS, or that does not override client-side settings")
}

// usesKMS reports whether the output of execution is encrypted with a KMS key.
func usesKMS(execution *types.QueryExecution) bool {
	if managed := execution.ManagedQueryResultsConfiguration; managed != nil && managed.Enabled {
		return true // Athena encrypts managed results with a KMS key
	}
	results := execution.ResultConfiguration
	if results == nil || results.EncryptionConfiguration == nil {
		return false
	}
	return results.EncryptionConfiguration.EncryptionOption != types.EncryptionOptionSseS3
}
