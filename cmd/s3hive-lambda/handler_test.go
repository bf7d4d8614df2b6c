package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambda/messages"
)

func parseEvent(t *testing.T, text string) (e event) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		t.Fatal(err)
	}
	return e
}

func formatS3Event(name, key string) string {
	return fmt.Sprintf(`{"Records":[{"eventName":%q,"s3":{"bucket":{"name":"raw"},"object":{"key":%q}}}]}`, name, key)
}

func formatSQSEvent(message string) string {
	return `{"Records":[{"eventSource":"aws:sqs","body":` + strconv.Quote(message) + `}]}`
}

func TestEventsMapToCommands(t *testing.T) {
	const key, expected = "dt%3D1/a+b%2B%C3%BC%252F%25.csv", "[[push --table t s3://raw/dt=1/a b+ü%2F%.csv]]"
	put := formatS3Event("ObjectCreated:Put", key)
	eventBridgeEvent := `{"detail-type":"Object Created","detail":{"bucket":{"name":"raw"},"object":{"key":"dt=1/a b+ü%2F%.csv"}}}`
	for text, expected := range map[string]string{
		put:                              expected,
		eventBridgeEvent:                 expected,
		formatSQSEvent(put):              expected,
		formatSQSEvent(eventBridgeEvent): expected,
		`{"Records":[{"Sns":{"Message":` + strconv.Quote(put) + `}}]}`:                 expected,
		`{"detail-type":"Object Deleted"}`:                                             "[]",
		formatSQSEvent(`{"Type":"Notification","Message":` + strconv.Quote(put) + `}`): expected,
		formatS3Event("ObjectCreated:Put",
			"a%5B1%5D*.csv"): `[[push --table t s3://raw/a\[1\]\*.csv]]`,
		formatS3Event("ObjectRemoved:Delete", key):         "[]",
		formatS3Event("ObjectCreated:Put", "out/_SUCCESS"): "[]",
		formatS3Event("ObjectCreated:Put", "directory/"):   "[]",
		formatSQSEvent(`{"Event":"s3:TestEvent"}`):         "[]",
	} {
		commands, _, err := handler{configuredArgs: `["push", "--table", "t"]`,
			log: io.Discard}.buildCommands(parseEvent(t, text))
		if actual := fmt.Sprint(commands); err != nil || actual != expected {
			t.Errorf("%s: got %s and %v, expected %s", text, actual, err, expected)
		}
	}
	for _, text := range []string{`{}`, formatSQSEvent(`{"args":["remove"]}`), formatSQSEvent("text"),
		formatS3Event("ObjectCreated:Put", "%zz")} {
		if commands, _, err := (handler{configuredArgs: "push", log: io.Discard}).buildCommands(parseEvent(t,
			text)); err == nil || commands != nil {
			t.Errorf("%s: got %v", text, commands)
		}
	}
}

func TestRequestReturnsResultOrErrorType(t *testing.T) {
	h := handler{log: io.Discard}
	resp, err := h.handleEvent(t.Context(),
		event{Args: []string{"push", "../../testdata/data.csv", "--table", "t", "--location", t.TempDir()}})
	if err != nil || len(resp.Results) != 1 || !strings.Contains(string(resp.Results[0]), `"rows": 5`) {
		t.Fatalf("got %s and %v", resp, err)
	}
	for args, expected := range map[string]string{
		"push ../../testdata/data.csv --table t":              "Usage",
		"crawl . --schedule=@daily":                           "Usage",
		"status --table t --location missing":                 "Conflict",
		"schema ../../testdata/data.csv --type postcode=date": "BadData",
	} {
		_, err := h.handleEvent(t.Context(), event{Args: strings.Fields(args)})
		if invokeErr, _ := errors.AsType[messages.InvokeResponse_Error](err); invokeErr.Type != expected {
			t.Errorf("%s: got %v, expected %s", args, err, expected)
		}
	}
}
