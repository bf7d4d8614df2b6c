package s3_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
)

func assertHint(t *testing.T, err error, expected string) {
	t.Helper()
	if hint := fault.Hint(err); !strings.Contains(hint, expected) {
		t.Errorf("the error %v has the hint %q, expected %q", err, hint, expected)
	}
}

func TestBucketInAnotherRegion(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			return false
		}
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		w.WriteHeader(http.StatusMovedPermanently)
		return true
	})
	requireNoError(t, store.Check(t.Context()))
}

func TestMissingBucketIsNotAMissingObject(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusNotFound)
		return true
	})
	_, _, err := store.Get(t.Context(), "a")
	const expected = "connect to s3://lake/t: the bucket does not exist"
	if err == nil || err.Error() != expected || errors.Is(err, upload.ErrNotFound) {
		t.Errorf("Get returned %v, expected %q", err, expected)
	}
	assertHint(t, err, "create the bucket")
}

func TestDeniedRequestNamesThePermissionAndIsNotAMissingObject(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	err := store.Check(t.Context())
	if !errors.Is(err, upload.ErrDenied) {
		t.Errorf("Check returned %v, expected ErrDenied", err)
	}
	assertHint(t, err, "s3:PutObject on arn:aws:s3:::lake/t/*")

	_, _, err = store.Get(t.Context(), "a")
	if !errors.Is(err, upload.ErrDenied) || errors.Is(err, upload.ErrNotFound) {
		t.Errorf("Get returned %v, expected only ErrDenied", err)
	}
}

func TestHintsDistinguishCausesOfStatus403(t *testing.T) {
	// newFailingStore returns a store whose reads and copies fail with code.
	newFailingStore := func(code string) *s3.Store {
		return newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodGet && r.Header.Get("X-Amz-Copy-Source") == "" {
				return false
			}
			writeS3Error(w, http.StatusForbidden, code)
			return true
		})
	}
	_, _, err := newFailingStore("InvalidObjectState").Get(t.Context(), "a")
	if errors.Is(err, upload.ErrDenied) {
		t.Errorf("an archived object caused ErrDenied: %v", err)
	}
	assertHint(t, err, "archived")

	store := newFailingStore("AccessDenied")
	_, _, err = store.Get(t.Context(), "a")
	assertHint(t, err, "kms:Decrypt")

	source := mustParseLocation(t, "s3://raw/a")
	_, err = store.StageCopy(t.Context(), "a", source, upload.Object{Size: 1}, upload.StageOptions{})
	assertHint(t, err, "s3:PutObject")
	assertHint(t, err, "s3:GetObject on the source")
}

func TestValidateOptions(t *testing.T) {
	for _, test := range []struct {
		options         s3.Options
		expectedMessage string // "" if the options are valid
	}{
		{s3.Options{}, ""},
		{s3.Options{SSE: "aes256", StorageClass: "glacier_ir"}, ""},
		{s3.Options{SSE: "AWS:KMS:DSSE", KMSKeyID: "key"}, ""},
		{s3.Options{SSE: "des"}, "--sse takes one of"},
		{s3.Options{SSE: "aes256", KMSKeyID: "key"}, "uses no KMS key"},
		{s3.Options{StorageClass: "deep_archive"}, "storage class DEEP_ARCHIVE"},
		{s3.Options{StorageClass: "cold"}, "--storage-class takes one of"},
		{s3.Options{EndpointURL: "no-scheme"}, "--endpoint-url is not"},
	} {
		err := test.options.Validate()
		if test.expectedMessage == "" {
			requireNoError(t, err)
		} else if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), test.expectedMessage) {
			t.Errorf("%+v: Validate returned %v, expected %q", test.options, err, test.expectedMessage)
		}
	}
}
