package connect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/upload"
)

// newAWSHandler returns a handler for an in-memory S3 with the bucket "lake",
// and for Glue, Athena and STS with constant responses.
func newAWSHandler(t *testing.T) http.Handler {
	t.Helper()
	backend := s3mem.New()
	requireNoError(t, backend.CreateBucket("lake"))
	s3Handler := gofakes3.New(backend, gofakes3.WithLogger(gofakes3.DiscardLog())).Server()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch authorization := r.Header.Get("Authorization"); {
		case strings.Contains(authorization, "/glue/"):
			fmt.Fprint(w, `{"Database":{"LocationUri":"s3://lake/db"}}`)
		case strings.Contains(authorization, "/athena/"):
			fmt.Fprint(w, `{"QueryExecutionId":"id","QueryExecution":{"Status":{"State":"SUCCEEDED"}}}`)
		case strings.Contains(authorization, "/sts/"):
			fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials>`+
				`<AccessKeyId>test</AccessKeyId><SecretAccessKey>test</SecretAccessKey>`+
				`<SessionToken>test</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>`+
				`</Credentials></AssumeRoleResult></AssumeRoleResponse>`)
		default:
			s3Handler.ServeHTTP(w, r)
		}
	})
}

// useAWSServer replaces the AWS environment with dummy keys, the profiles "keys" and "role",
// and the endpoint of server. It closes server when the test ends.
func useAWSServer(t *testing.T, server *httptest.Server) {
	t.Helper()
	t.Cleanup(server.Close)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			requireNoError(t, os.Unsetenv(name))
		}
	}
	configPath := filepath.Join(t.TempDir(), "config")
	const profiles = "[profile keys]\naws_access_key_id=profile\naws_secret_access_key=test\n" +
		"[profile role]\nrole_arn=arn:aws:iam::123456789012:role/test\nsource_profile=keys\n"
	requireNoError(t, os.WriteFile(configPath, []byte(profiles), 0o600))
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_ACCESS_KEY_ID":           "test",
		"AWS_SECRET_ACCESS_KEY":       "test",
		"AWS_REGION":                  "us-east-1",
		"AWS_CONFIG_FILE":             configPath,
		"AWS_SHARED_CREDENTIALS_FILE": configPath + ".absent",
		"AWS_ENDPOINT_URL":            server.URL,
		// The SDK creates the client that assumes a role before it reads AWS_ENDPOINT_URL.
		"AWS_ENDPOINT_URL_STS":             server.URL,
		"AWS_REQUEST_CHECKSUM_CALCULATION": "when_required",
	} {
		t.Setenv(name, value)
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// roundTripFile stages, publishes, reads and deletes a file of size bytes in s3://lake/t.
func roundTripFile(t *testing.T, connector *connect.Connector, size int) error {
	t.Helper()
	ctx := t.Context()
	content := strings.Repeat("0123456789", size/10)
	path := filepath.Join(t.TempDir(), "data")
	requireNoError(t, os.WriteFile(path, []byte(content), 0o600))
	store, err := connector.Store(ctx, "s3://lake/t")
	if err != nil {
		return err
	}
	staged, err := store.Stage(ctx, "data", path, upload.StageOptions{})
	if err != nil {
		return err
	}
	if err := store.Publish(ctx, staged); err != nil {
		return err
	}
	data, version, err := store.Get(ctx, "data")
	if err != nil {
		return err
	}
	reader, err := store.Open(ctx, upload.Object{Key: "data", Size: int64(len(data)), Version: version})
	if err != nil {
		return err
	}
	defer reader.Close()
	rangeData := make([]byte, len(data))
	if _, err := reader.ReadAt(rangeData, 0); err != nil {
		return err
	}
	if string(data) != content || string(rangeData) != content {
		t.Error("the object differs from the file")
	}
	return store.Delete(ctx, "data")
}

// readDatabaseLocation reads the location of a database from Glue, and verifies it if the request succeeds.
func readDatabaseLocation(t *testing.T, connector *connect.Connector) error {
	t.Helper()
	glue, err := connector.Catalog(t.Context(), "glue")
	if err != nil {
		return err
	}
	location, err := glue.DatabaseLocation(t.Context(), "db")
	if err == nil && location != "s3://lake/db" {
		t.Errorf("the location is %q, expected s3://lake/db", location)
	}
	return err
}
