package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/objkey"
)

// argsVariable is the environment variable with the command line that an S3 event runs.
// Its value is a JSON array of arguments, or arguments that are separated by white space.
const argsVariable = "S3HIVE_ARGS"

// The handler reserves a tenth of the remaining time for cleanup, up to maxCleanupTime.
const (
	cleanupTimeDivisor = 10
	maxCleanupTime     = 10 * time.Second
)

// handler holds the configuration of the function.
type handler struct {
	configuredArgs string // the value of argsVariable
	sourcePrefix   string // the value of prefixVariable
	log            io.Writer
}

// response is the result of an invocation.
type response struct {
	// Results has the objects that the commands would print with --output json.
	Results []json.RawMessage `json:"results"`
	Skipped []skippedObject   `json:"skipped,omitempty"`
}

// handleEvent runs the command line of a direct request, or the configured command for the objects of an S3 event.
// It runs all commands even if some fail, and returns the first error.
func (h handler) handleEvent(ctx context.Context, e event) (*response, error) {
	// Lambda freezes the process at the deadline, so stop early enough to abort the uploads.
	if deadline, ok := ctx.Deadline(); ok {
		cleanupTime := min(time.Until(deadline)/cleanupTimeDivisor, maxCleanupTime)
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-cleanupTime))
		defer cancel()
	}
	resp := &response{Results: []json.RawMessage{}}
	commands := [][]string{e.Args}
	var firstErr error
	if e.Args == nil {
		commands, resp.Skipped, firstErr = h.buildCommands(e)
	}
	for _, object := range resp.Skipped {
		fmt.Fprintf(h.log, "skipped %q: %s\n", object.Source, object.Reason)
	}
	// An invalid object must not block the others. A retry of the event skips those that were pushed.
	for _, args := range commands {
		results, err := h.runCommand(ctx, args)
		resp.Results = append(resp.Results, results...)
		if firstErr == nil {
			firstErr = err
		}
	}
	return resp, firstErr
}

// buildCommands returns the command lines to run for the objects that e reports as created, and the objects to skip.
// A configured push runs once for each object, and any other command once for the event.
// An error about one record or key is returned together with the commands for the others.
func (h handler) buildCommands(e event) (commands [][]string, skipped []skippedObject, err error) {
	args, err := parseConfiguredArgs(h.configuredArgs)
	if err != nil {
		return nil, nil, err
	}
	objects, err := e.listCreatedObjects()
	for _, object := range objects {
		reason, keyErr := h.getSkipReason(object.key)
		switch {
		case reason != "":
			skipped = append(skipped, skippedObject{Source: object.String(), Reason: reason})
		case args[0] != "push":
			commands = [][]string{args}
		case keyErr != nil:
			fmt.Fprintln(h.log, "error:", keyErr)
			if err == nil {
				err = newUsageError(keyErr.Error())
			}
		default:
			commands = append(commands, slices.Concat(args, []string{escapeIfGlob(object.String())}))
		}
	}
	return commands, skipped, err
}

// parseConfiguredArgs parses the value of argsVariable. It returns at least one argument, or an error.
func parseConfiguredArgs(value string) ([]string, error) {
	args := strings.Fields(value)
	var err error
	if strings.HasPrefix(strings.TrimSpace(value), "[") {
		err = json.Unmarshal([]byte(value), &args)
	}
	if err != nil || len(args) == 0 {
		const example = "push --table db.t --location s3://bucket/t --register glue"
		return nil, fmt.Errorf("set %s to a command, such as: %s", argsVariable, example)
	}
	return args, nil
}

// escapeIfGlob escapes url if push would otherwise interpret it as a glob pattern.
func escapeIfGlob(url string) string {
	if !strings.ContainsAny(url, "*?[{") {
		return url
	}
	return objkey.EscapeGlob(url)
}
