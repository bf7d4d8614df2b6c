package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambda/messages"

	"github.com/s3hive/s3hive"
)

func TestGetErrorType(t *testing.T) {
	for err, expected := range map[error]string{
		s3hive.ErrUsage:    "Usage",
		s3hive.ErrBadData:  "BadData",
		s3hive.ErrConflict: "Conflict",
		io.ErrShortWrite:   "Failed",
		errors.Join(context.Canceled, s3hive.ErrUsage): "Failed",
	} {
		if actual := getErrorType(err); actual != expected {
			t.Errorf("getErrorType(%v) = %s, expected %s", err, actual, expected)
		}
	}
}

func TestErrorMessageIsTheLogOfTheCommand(t *testing.T) {
	const expected = "error: status has no flag --tabel\nhint: did you mean --table?"
	var log strings.Builder
	_, err := handler{log: &log}.runCommand(t.Context(), []string{"status", "--tabel", "t"})
	invokeErr, _ := errors.AsType[messages.InvokeResponse_Error](err)
	if invokeErr.Message != expected || log.String() != expected+"\n" {
		t.Errorf("the message is %q and the log is %q, expected %q", invokeErr.Message, &log, expected)
	}
}

func TestHelpRequestIsAnError(t *testing.T) {
	results, err := handler{log: io.Discard}.runCommand(t.Context(), []string{"status", "--help"})
	if err == nil || !strings.HasPrefix(err.Error(), "status does not print JSON") {
		t.Errorf("the results are %s and the error is %v, expected an error about JSON", results, err)
	}
}
