package main

import (
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/aws/aws-lambda-go/lambda/messages"
)

// The handler adds --output json to every command, so a request with its own --output repeats that flag.
func TestRequestWithItsOwnOutputFlag(t *testing.T) {
	h := handler{log: io.Discard}
	location := t.TempDir()
	push := []string{"push", "../../testdata/data.csv", "--table", "t", "--location", location}

	_, err := h.handleEvent(t.Context(), event{Args: slices.Concat(push, []string{"--output", "text"})})
	if invokeErr, _ := errors.AsType[messages.InvokeResponse_Error](err); invokeErr.Type != "Usage" {
		t.Errorf("--output text: got %v, expected a usage error", err)
	}
	if entries, err := os.ReadDir(location); err != nil || len(entries) > 0 {
		t.Errorf("--output text: the location has %v (error %v), expected nothing", entries, err)
	}

	for _, flag := range []string{"--output", "-o"} {
		response, err := h.handleEvent(t.Context(), event{Args: slices.Concat(push, []string{flag, "json"})})
		if err != nil || len(response.Results) != 1 {
			t.Errorf("%s json: got %s and %v, expected one result", flag, response, err)
		}
	}
}
