package glue

import (
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// Glue's error codes.
const (
	codeAlreadyExists          = "AlreadyExistsException"
	codeConcurrentModification = "ConcurrentModificationException"
	codeInternalService        = "InternalServiceException"
	codeInvalidInput           = "InvalidInputException"
	codeNotFound               = "EntityNotFoundException"
	codeOperationTimeout       = "OperationTimeoutException"
	codeThrottling             = "ThrottlingException"
)

func isAccessDenied(err error) bool {
	return strings.HasPrefix(awsclient.GetErrorCode(err), "AccessDenied")
}

// wrapError wraps err, the result of the Glue action on the table or database objectName, as a service error with
// a hint. It returns [catalog.ErrNotFound] if a Get action reported that the object is missing, and nil for a nil err.
func (c *Catalog) wrapError(action, objectName string, err error) error {
	if err == nil {
		return nil
	}
	if awsclient.GetErrorCode(err) == codeNotFound && strings.HasPrefix(action, "Get") {
		return fmt.Errorf("%s: %w", objectName, catalog.ErrNotFound)
	}
	hint := awsclient.GetErrorHint(err)
	if hint == "" && isAccessDenied(err) {
		hint = fmt.Sprintf("allow glue:%s on the catalog and on %s, in IAM and in Lake Formation if it governs them",
			action, objectName)
		if c.catalogID != nil {
			hint += "; the resource policy of catalog " + *c.catalogID + " must allow it too"
		}
	}
	return fault.Service("call Glue's %s for %s: %w", action, objectName, awsclient.ShortenError(err)).WithHint("%s", hint)
}

// newContentionError returns the error for the table called name if concurrent writers used up all maxSteps.
func newContentionError(name schema.TableName) error {
	return fault.Service("table %s is being modified concurrently in Glue", name).WithHint("run the command again")
}
