package connect_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

func requireHint(t *testing.T, err error, expected string) {
	t.Helper()
	if hint := fault.Hint(err); !strings.Contains(hint, expected) {
		t.Fatalf("the error %v has the hint %q, expected %q", err, hint, expected)
	}
}

// useS3AndGlue opens a connector with settings, and sends requests to S3 and then to Glue.
// It returns the first error.
func useS3AndGlue(t *testing.T, settings connect.Settings) error {
	t.Helper()
	connector, err := connect.New(settings)
	if err != nil {
		return err
	}
	if err := roundTripFile(t, connector, 100); err != nil {
		return err
	}
	return readDatabaseLocation(t, connector)
}

// writeAWSError writes a 403 response with code, as JSON if r is for Glue and otherwise as XML.
func writeAWSError(w http.ResponseWriter, r *http.Request, code string) {
	w.WriteHeader(http.StatusForbidden)
	if strings.Contains(r.Header.Get("Authorization"), "/glue/") {
		fmt.Fprintf(w, `{"__type":%q}`, code)
		return
	}
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestHintsAboutSettingsWork(t *testing.T) {
	type settings = connect.Settings
	for _, test := range []struct {
		hint               string
		invalid, corrected settings
		// If code is set, the server returns that error code for a request whose header contains value.
		header, value, code string
	}{
		{
			hint:    "--storage-class GLACIER_IR",
			invalid: settings{StorageClass: "GLACIER"}, corrected: settings{StorageClass: "GLACIER_IR"},
		},
		{
			hint:    "use --sse aws:kms",
			invalid: settings{SSE: "AES256", KMSKeyID: "key"}, corrected: settings{SSE: "aws:kms", KMSKeyID: "key"},
		},
		{
			hint:    "omit --kms-key-id",
			invalid: settings{SSE: "AES256", KMSKeyID: "key"}, corrected: settings{SSE: "AES256"},
		},
		{
			hint:    "check --profile",
			invalid: settings{Profile: "typo"}, corrected: settings{Profile: "keys"},
		},
		{
			hint:    "give credentials with --profile",
			invalid: settings{EndpointURL: "http://user:secret@127.0.0.1:1"}, corrected: settings{Profile: "keys"},
		},
		{
			hint:    "another --storage-class, or omit it",
			invalid: settings{StorageClass: "ONEZONE_IA"},
			header:  "X-Amz-Storage-Class", value: "ONEZONE_IA", code: "InvalidStorageClass",
		},
		{
			hint:    "check --kms-key-id",
			invalid: settings{KMSKeyID: "disabled"}, corrected: settings{KMSKeyID: "enabled"},
			header: "X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id", value: "disabled", code: "KMS.DisabledException",
		},
		{
			hint:      "not accepted: check --profile",
			corrected: settings{Profile: "keys"},
			header:    "Authorization", value: "Credential=test/", code: "InvalidAccessKeyId",
		},
		{
			hint:      "renew them",
			corrected: settings{Profile: "keys"},
			header:    "Authorization", value: "Credential=test/", code: "TokenRefreshRequired",
		},
		{
			hint:      "other credentials with --profile",
			corrected: settings{Profile: "keys"},
			header:    "Authorization", value: "Credential=test/", code: "AccessDenied",
		},
	} {
		t.Run(test.hint, func(t *testing.T) {
			handler := newAWSHandler(t)
			useAWSServer(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if test.code != "" && strings.Contains(r.Header.Get(test.header), test.value) {
					writeAWSError(w, r, test.code)
					return
				}
				handler.ServeHTTP(w, r)
			})))
			requireHint(t, useS3AndGlue(t, test.invalid), test.hint)
			requireNoError(t, useS3AndGlue(t, test.corrected))
		})
	}
}

// Following each of these hints changes the server, which then accepts the request.
func TestHintsAboutTheServerNameTheDeniedAction(t *testing.T) {
	for _, test := range []struct{ request, code, hint string }{
		{"PUT /lake/t/data", "AccessDenied", "s3:PutObject on arn:aws:s3:::lake/t/*"},
		{"GET /lake/t/data", "AccessDenied", "s3:GetObject on arn:aws:s3:::lake/t/*"},
		{"POST /lake?delete", "AccessDenied", "s3:DeleteObject on arn:aws:s3:::lake/t/*"},
		{"GET /lake/t/data", "InvalidObjectState", "aws s3api restore-object"},
		{"PUT /lake/t/data", "NoSuchBucket", "create the bucket"},
		{"/glue/", "AccessDeniedException", "allow glue:GetDatabase"},
	} {
		t.Run(test.hint, func(t *testing.T) {
			handler := newAWSHandler(t)
			var isCorrected atomic.Bool
			useAWSServer(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				summary := r.Method + " " + r.URL.String() + " " + r.Header.Get("Authorization")
				if !isCorrected.Load() && strings.Contains(summary, test.request) {
					writeAWSError(w, r, test.code)
					return
				}
				handler.ServeHTTP(w, r)
			})))
			requireHint(t, useS3AndGlue(t, connect.Settings{}), test.hint)
			isCorrected.Store(true)
			requireNoError(t, useS3AndGlue(t, connect.Settings{}))
		})
	}
}

func TestHintsAboutTheEnvironmentWork(t *testing.T) {
	t.Run("credentials", func(t *testing.T) {
		useAWSServer(t, httptest.NewServer(newAWSHandler(t)))
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		requireHint(t, useS3AndGlue(t, connect.Settings{}),
			"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a profile with --profile")
		requireNoError(t, useS3AndGlue(t, connect.Settings{Profile: "keys"}))
		t.Setenv("AWS_ACCESS_KEY_ID", "test")
		requireNoError(t, useS3AndGlue(t, connect.Settings{}))
	})
	t.Run("endpoint", func(t *testing.T) {
		server := httptest.NewServer(newAWSHandler(t))
		closedServer := httptest.NewServer(nil)
		useAWSServer(t, server)
		closedServer.Close()
		hostAndPort := server.Listener.Addr().String()
		requireHint(t, useS3AndGlue(t, connect.Settings{EndpointURL: hostAndPort}), "write it like https://host:9000")
		requireHint(t, useS3AndGlue(t, connect.Settings{EndpointURL: closedServer.URL}), "any --endpoint-url")
		requireNoError(t, useS3AndGlue(t, connect.Settings{EndpointURL: server.URL}))
	})
	t.Run("certificate", func(t *testing.T) {
		server := httptest.NewUnstartedServer(newAWSHandler(t))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		useAWSServer(t, server)
		requireHint(t, useS3AndGlue(t, connect.Settings{}), "AWS_CA_BUNDLE")
		bundlePath := filepath.Join(t.TempDir(), "ca.pem")
		bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
		requireNoError(t, os.WriteFile(bundlePath, bundle, 0o600))
		t.Setenv("AWS_CA_BUNDLE", bundlePath)
		requireNoError(t, useS3AndGlue(t, connect.Settings{}))
	})
	t.Run("region", func(t *testing.T) {
		server := httptest.NewServer(newAWSHandler(t))
		useAWSServer(t, server)
		t.Setenv("AWS_REGION", "")
		requireNoError(t, os.Unsetenv("AWS_ENDPOINT_URL"))
		// Opening the catalog sends no request.
		openGlue := func(settings connect.Settings) error {
			connector, err := connect.New(settings)
			requireNoError(t, err)
			_, err = connector.Catalog(t.Context(), "glue")
			return err
		}
		requireHint(t, openGlue(connect.Settings{}), "add --region")
		requireNoError(t, openGlue(connect.Settings{Region: "eu-west-1"}))
	})
	t.Run("catalog", func(t *testing.T) {
		useAWSServer(t, httptest.NewServer(newAWSHandler(t)))
		connector, err := connect.New(connect.Settings{})
		requireNoError(t, err)
		_, err = connector.Catalog(t.Context(), "athena")
		requireHint(t, err, "write --register glue")
		requireNoError(t, readDatabaseLocation(t, connector))
	})
}
