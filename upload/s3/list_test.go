package s3_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/s3hive/s3hive/upload/s3"
)

// writeListing writes a ListObjectsV2 response with fullKeys, which it does not escape.
func writeListing(w http.ResponseWriter, fullKeys ...string) {
	fmt.Fprint(w, "<ListBucketResult>")
	for _, key := range fullKeys {
		fmt.Fprintf(w, "<Contents><Key>%s</Key></Contents>", key)
	}
	fmt.Fprint(w, "</ListBucketResult>")
}

func TestListedKeysKeepEveryCharacter(t *testing.T) {
	for _, supportsURLEncoding := range []bool{true, false} {
		expected := "a b+%2F"
		if supportsURLEncoding {
			expected += "\x10"
		}
		store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
			if supportsURLEncoding && r.URL.Query().Get("encoding-type") == "url" {
				fmt.Fprint(w, "<ListBucketResult><EncodingType>url</EncodingType>"+
					"<Contents><Key>t/a+b%2B%252F%10</Key></Contents></ListBucketResult>")
			} else {
				writeListing(w, "t/"+strings.ReplaceAll(expected, "\x10", "&#x10;"))
			}
			return true
		})
		if actual := listKeys(t, store, ""); !slices.Equal(actual, []string{expected}) {
			t.Errorf("the keys are %q, expected only %q", actual, expected)
		}
	}
}

func TestListSkipsDirectoryMarkersAndKeysOutsideTheRoot(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, _ *http.Request) bool {
		writeListing(w, "t/", "t/k=v/", "t/k=v/a", "t2/b")
		return true
	})
	if actual := listKeys(t, store, ""); !slices.Equal(actual, []string{"k=v/a"}) {
		t.Errorf("the keys are %q, expected only k=v/a", actual)
	}
}

func TestDirectoryBucketIsListedByDirectory(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Has("prefix") && query.Get("prefix") != "t/in/" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		writeListing(w, "t/in/b1", "t/in/a1")
	}))
	defer server.Close()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	awsConfig := newTestConfig()
	awsConfig.ConfigSources = []any{config.EnvConfig{S3DisableExpressAuth: new(true)}}
	location := mustParseLocation(t, "s3://lake--use1-az4--x-s3/t")
	store, err := s3.New(awsConfig, location, s3.Options{EndpointURL: server.URL})
	requireNoError(t, err)
	if actual := listKeys(t, store, "in/a"); !slices.Equal(actual, []string{"in/a1"}) {
		t.Errorf("the keys are %q, expected only in/a1", actual)
	}
}
