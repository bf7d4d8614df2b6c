package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-lambda-go/lambda/messages"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/cli"
)

// These are the values of errorType in an error response, which docs/lambda.md lists.
const (
	errorTypeUsage    = "Usage"
	errorTypeBadData  = "BadData"
	errorTypeConflict = "Conflict"
	errorTypeFailed   = "Failed"
)

// runCommand executes the command line args with --output json, and returns its results as JSON objects.
// If the command fails, it returns no results, and an error whose message is all that the command logged.
func (h handler) runCommand(ctx context.Context, args []string) ([]json.RawMessage, error) {
	flags, isValid := cli.GetFlagValues(args)
	_, isScheduled := flags["schedule"]
	hasDestination := cmp.Or(flags["location"], flags["warehouse"], flags["register"]) != ""
	switch {
	case len(args) == 0 || isScheduled:
		return nil, newUsageError("args must be one command, without --schedule; use an EventBridge schedule instead")
	case isValid && args[0] == "push" && !hasDestination:
		return nil, newUsageError("a Lambda function has no persistent storage, so push needs --location, --warehouse or --register")
	}
	if flags["output"] != "json" {
		args = slices.Insert(slices.Clone(args), 1, "--output", "json")
	}
	var commandLog strings.Builder
	invocation := cli.Invocation{Args: args, Version: version, Log: io.MultiWriter(&commandLog, h.log)}
	results, err := cli.Execute(ctx, invocation)
	if err != nil {
		message := strings.TrimSpace(commandLog.String())
		return nil, messages.InvokeResponse_Error{Type: getErrorType(err), Message: message}
	}
	var objects []json.RawMessage
	for _, result := range results {
		resultObjects, err := result.EncodeJSON()
		if err != nil {
			return nil, fmt.Errorf("%s does not print JSON: %w", args[0], err)
		}
		objects = append(objects, resultObjects...)
	}
	return objects, nil
}

// getErrorType returns the errorType for an error of cli.Execute. A cancellation takes precedence over the kind of err.
func getErrorType(err error) string {
	switch {
	case errors.Is(err, context.Canceled):
		return errorTypeFailed
	case errors.Is(err, s3hive.ErrUsage):
		return errorTypeUsage
	case errors.Is(err, s3hive.ErrBadData):
		return errorTypeBadData
	case errors.Is(err, s3hive.ErrConflict):
		return errorTypeConflict
	}
	return errorTypeFailed
}

// newUsageError returns an error that the Lambda runtime reports with message and the errorType "Usage".
func newUsageError(message string) error {
	return messages.InvokeResponse_Error{Type: errorTypeUsage, Message: message}
}
