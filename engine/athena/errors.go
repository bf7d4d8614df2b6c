package athena

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
)

// wrapStartError converts err, from StartQueryExecution, to an [engine.Error] if Athena rejected the request as
// invalid, as it does for a syntax error. It passes any other err to wrapError.
func (e *Engine) wrapStartError(err error) error {
	invalid, ok := errors.AsType[*types.InvalidRequestException](err)
	if !ok {
		return e.wrapError("StartQueryExecution", err)
	}
	rejection := &engine.Error{
		Code:    cmp.Or(aws.ToString(invalid.AthenaErrorCode), invalid.ErrorCode()),
		Message: invalid.ErrorMessage(),
	}
	message := strings.ToLower(rejection.Message)
	if strings.Contains(message, "output location") || strings.Contains(message, "output bucket") {
		return fault.Service("%w", rejection).
			WithHint("give --results-location s3://bucket/directory/ in Athena's region, or a --workgroup that has one")
	}
	return rejection
}

// wrapError wraps err, the failure of the Athena action, as a service error. After a denial, the hint names the
// required permissions.
func (e *Engine) wrapError(action string, err error) error {
	hint := awsclient.GetErrorHint(err)
	if hint == "" && isAccessDenied(err) {
		hint = fmt.Sprintf("check that workgroup %s exists, and allow athena:%s on it",
			fault.Quote(e.options.Workgroup), action)
		if action == "GetQueryResults" {
			hint += ", and s3:GetObject on the results location"
		}
	}
	return fault.Service("call Athena's %s: %w", action, awsclient.ShortenError(err)).WithHint("%s", hint)
}

func isAccessDenied(err error) bool {
	return strings.HasPrefix(awsclient.GetErrorCode(err), "AccessDenied")
}

// newStatementError returns the [engine.Error] for the status of a failed or cancelled query. Its code is the
// upper-case prefix of the message, such as HIVE_BAD_DATA, or else the state of the query.
func newStatementError(status *types.QueryExecutionStatus) error {
	message := aws.ToString(status.StateChangeReason)
	if message == "" && status.AthenaError != nil {
		message = aws.ToString(status.AthenaError.ErrorMessage)
	}
	code, _, _ := strings.Cut(message, ":")
	if code == "" || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "" {
		code = string(status.State)
	}
	return &engine.Error{Code: code, Message: cmp.Or(message, fmt.Sprintf("the query ended as %s", status.State))}
}
