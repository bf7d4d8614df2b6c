package s3_test

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/upload/s3"
)

func TestStrictServersAcceptEveryRequest(t *testing.T) {
	for name, getErrorCode := range map[string]func(r *http.Request, body []byte) string{
		"Content-MD5 is required": func(r *http.Request, body []byte) string {
			digest := md5.Sum(body)
			expected := base64.StdEncoding.EncodeToString(digest[:])
			if r.URL.Query().Has("delete") && r.Header.Get("Content-MD5") != expected {
				return "MissingContentMD5"
			}
			return ""
		},
		"Accept-Encoding is rewritten": func(r *http.Request, _ []byte) string {
			if strings.Contains(r.Header.Get("Authorization"), "accept-encoding") {
				return "SignatureDoesNotMatch"
			}
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(body))
				code := getErrorCode(r, body)
				if code == "" {
					return false
				}
				writeS3Error(w, http.StatusBadRequest, code)
				return true
			})
			requireNoError(t, store.Check(t.Context()))
			putObject(t, store, "a")
			requireNoError(t, store.Delete(t.Context(), "a"))
			if remaining := listKeys(t, store, ""); remaining != nil {
				t.Errorf("the keys %q were not deleted", remaining)
			}
		})
	}
}

func TestGzipEncodedObjectIsReadAsStored(t *testing.T) {
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	fmt.Fprint(compressor, "rows")
	requireNoError(t, compressor.Close())
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(compressed.Bytes())
		return true
	})
	if actual, _, err := store.Get(t.Context(), "a.gz"); err != nil || !bytes.Equal(actual, compressed.Bytes()) {
		t.Errorf("Get returned %q and %v, expected %q", actual, err, compressed.Bytes())
	}
}
