package s3

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

var errBucketNotFound = errors.New("the bucket does not exist")

// iamActionsByVerb maps the first word of an operation in an error message to the IAM action that it requires.
var iamActionsByVerb = map[string]string{
	"upload":  "s3:PutObject",
	"publish": "s3:PutObject",
	"write":   "s3:PutObject",
	"copy":    "s3:PutObject",
	"abort":   "s3:AbortMultipartUpload",
	"read":    "s3:GetObject",
	"delete":  "s3:DeleteObject",
}

// wrapError returns err with the prefix "<operation> <URL of key>: ", and with a hint if the cause has a remedy.
// The key "" is the store's location. An error for a missing permission also wraps [upload.ErrDenied].
func (s *Store) wrapError(operation, key string, err error) error {
	cause := awsclient.ShortenError(err)
	code := awsclient.GetErrorCode(err)
	hint := awsclient.GetErrorHint(err)
	switch {
	case hint != "":
		// The cause is not specific to S3. Invalid credentials also have status 403, but are not ErrDenied.
	case errors.Is(err, errBucketNotFound) || code == "NoSuchBucket":
		hint = fmt.Sprintf("check the name %q and the endpoint, or create the bucket: s3hive never does", *s.bucket)
	case strings.HasPrefix(code, "KMS."):
		hint = "check --kms-key-id: the key must be enabled and in the bucket's region, " +
			"and another account's key needs its full ARN"
	case code == "InvalidStorageClass":
		hint = "choose another --storage-class, or omit it"
	case code == "InvalidObjectState": // Its status is 403, but no permission is missing.
		hint = "the object is archived: restore it first, with aws s3api restore-object"
	case awsclient.GetHTTPStatus(err) == http.StatusForbidden || code == "AccessDenied":
		cause = fmt.Errorf("%w (%w)", upload.ErrDenied, cause)
		hint = s.formatPermissionHint(operation)
	}
	url := fault.Printable(s.location.Join(key).String())
	return fault.Service("%s %s: %w", operation, url, cause).WithHint("%s", hint)
}

// formatPermissionHint returns a hint that names the IAM actions and the resource ARNs that operation requires.
// An operation that is not in iamActionsByVerb requires s3:ListBucket.
func (s *Store) formatPermissionHint(operation string) string {
	verb, _, _ := strings.Cut(operation, " ")
	action := iamActionsByVerb[verb]
	bucketARN := "arn:aws:s3:::" + *s.bucket
	listPermission := "s3:ListBucket on " + bucketARN
	objectPermission := action + " on " + bucketARN + "/" + s.location.Prefix() + "*"

	var permissions string
	switch action {
	case "":
		permissions = listPermission
	case "s3:GetObject":
		permissions = listPermission + ", and " + objectPermission + " (with a KMS key, also kms:Decrypt)"
	case "s3:PutObject":
		permissions = objectPermission +
			" (with a KMS key, also kms:GenerateDataKey and kms:Decrypt; a bucket policy may require --sse)"
	default:
		permissions = objectPermission
	}
	if verb == "copy" {
		permissions += ", and s3:GetObject on the source"
	}
	return "allow " + permissions + ", or choose other credentials with --profile"
}

// isObjectNotFound reports whether err is a 404 response that is not about a missing bucket.
func isObjectNotFound(err error) bool {
	return awsclient.GetHTTPStatus(err) == http.StatusNotFound && awsclient.GetErrorCode(err) != "NoSuchBucket"
}

// isPreconditionFailed reports whether err is a 412 response, which means that If-Match or If-None-Match was false.
func isPreconditionFailed(err error) bool {
	return awsclient.GetHTTPStatus(err) == http.StatusPreconditionFailed
}

// isUploadNotFound reports whether err has the code NoSuchUpload: the multipart upload was completed or aborted.
func isUploadNotFound(err error) bool { return awsclient.GetErrorCode(err) == "NoSuchUpload" }
