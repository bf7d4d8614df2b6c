package connect_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

func TestInvalidServerURLs(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	connector, err := connect.New(connect.Settings{})
	requireNoError(t, err)
	const unexpectedSuffix = "unexpected path, query or fragment"
	for template, expected := range map[string]string{
		"hive://u:secret@ADDRESS":           "contains a password",
		"trino://ADDRESS/c?password=secret": "contains a password",
		"hive://u:secret/x@ADDRESS":         "is malformed",
		"u:secret@127.0.0.1":                "--register takes glue",
		"mysql://ADDRESS":                   "neither hive:// nor trino://",
		"hive://127.0.0.1":                  "needs a host and a port",
		"trino://ADDRESS":                   "needs Trino's catalog",
		"trino://ADDRESS?tls=yes":           "needs Trino's catalog",
		"hive://ADDRESS/db":                 unexpectedSuffix,
		"hive://ADDRESS?tls=yes":            unexpectedSuffix,
		"hive://ADDRESS#x":                  unexpectedSuffix,
		"trino://ADDRESS/hive/db":           unexpectedSuffix,
		"trino://ADDRESS/secret@x":          unexpectedSuffix,
	} {
		url := strings.Replace(template, "ADDRESS", server.Listener.Addr().String(), 1)
		_, err := connector.Catalog(t.Context(), url)
		if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s returned %v, expected a usage error with %q", url, err, expected)
			continue
		}
		if strings.Contains(err.Error()+fault.Hint(err), "secret") {
			t.Errorf("the error %v or its hint %q contains the password", err, fault.Hint(err))
		}
	}
}
