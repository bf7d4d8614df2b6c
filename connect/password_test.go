package connect_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

// Opening an engine does no I/O, so no name here is resolved.
func TestPasswordNeedsTLSExceptOnLoopback(t *testing.T) {
	for _, test := range []struct {
		url, password string
		isRejected    bool
	}{
		{"hive://hive.invalid:1", "secret", true},
		{"hive://localhost.invalid:1", "secret", true},
		{"hive://127.0.0.1.invalid:1?", "secret", true},
		{"trino://trino.invalid:1/hive", "secret", true},
		{"trino://trino.invalid:1/hive?tls=false", "secret", true},
		{"hive://hive.invalid:1?tls=true", "secret", false},
		{"hive://hive.invalid:1?tls=false", "secret", false},
		{"trino://trino.invalid:1/hive?tls=true", "secret", false},
		{"hive://hive.invalid:1", "", false},
		{"trino://trino.invalid:1/hive", "", false},
		{"hive://LocalHost:1", "secret", false},
		{"hive://127.0.0.1:1", "secret", false},
		{"hive://[::1]:1", "secret", false},
	} {
		connector, err := connect.New(connect.Settings{Password: test.password})
		requireNoError(t, err)
		_, err = connector.Catalog(t.Context(), test.url)
		if !test.isRejected {
			requireNoError(t, err)
			continue
		}
		hint := fault.Hint(err)
		if !errors.Is(err, fault.ErrUsage) || !strings.Contains(hint, "?tls=true") {
			t.Fatalf("%s returned %v with the hint %q, expected a usage error about TLS", test.url, err, hint)
		}
		if strings.Contains(err.Error()+hint, test.password) {
			t.Errorf("the error %v or its hint %q contains the password", err, hint)
		}
	}
}
