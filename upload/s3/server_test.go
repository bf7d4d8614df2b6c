package s3_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustParseLocation(t *testing.T, url string) upload.Location {
	t.Helper()
	location, err := upload.ParseLocation(url)
	requireNoError(t, err)
	return location
}

// newTestConfig returns an AWS configuration with dummy credentials.
func newTestConfig() aws.Config {
	provider := credentials.NewStaticCredentialsProvider("test", "testsecret", "")
	return aws.Config{Region: "us-east-1", Credentials: provider}
}

// openStore returns the store at url on the server at options.EndpointURL, with dummy credentials.
func openStore(t *testing.T, url string, options s3.Options) *s3.Store {
	t.Helper()
	store, err := s3.New(newTestConfig(), mustParseLocation(t, url), options)
	requireNoError(t, err)
	return store
}

// interceptor receives a request before the fake server does, and reports whether it wrote the response.
type interceptor func(w http.ResponseWriter, r *http.Request) (isHandled bool)

// newFakeStore starts an in-memory S3 server, and returns the store at s3://lake/t on it. intercept may be nil.
func newFakeStore(t *testing.T, options s3.Options, intercept interceptor) *s3.Store {
	t.Helper()
	backend := s3mem.New()
	requireNoError(t, backend.CreateBucket("lake"))
	handler := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	options.EndpointURL = server.URL
	return openStore(t, "s3://lake/t", options)
}

// writeS3Error writes an error response with the HTTP status and the S3 error code.
func writeS3Error(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

// putObject writes "rows" to key unconditionally.
func putObject(t *testing.T, store *s3.Store, key string) {
	t.Helper()
	_, err := store.Put(t.Context(), key, []byte("rows"), upload.Condition{})
	requireNoError(t, err)
}

// stageFile writes "rows" to a temp file, and stages that at the key "a".
func stageFile(t *testing.T, store *s3.Store, options upload.StageOptions) (upload.Staged, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	requireNoError(t, os.WriteFile(path, []byte("rows"), 0o600))
	return store.Stage(t.Context(), "a", path, options)
}

func listKeys(t *testing.T, store *s3.Store, prefix string) []string {
	t.Helper()
	var keys []string
	for object, err := range store.List(t.Context(), prefix) {
		requireNoError(t, err)
		keys = append(keys, object.Key)
	}
	return keys
}
