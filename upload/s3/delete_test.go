package s3_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
)

func TestDeleteRemovesKeysThatXMLCannotRepresent(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, nil)
	keys := []string{"a\x10", "b\uFFFF", "c"}
	for _, key := range keys {
		putObject(t, store, key)
	}
	requireNoError(t, store.Delete(t.Context(), keys...))
	if remaining := listKeys(t, store, ""); remaining != nil {
		t.Errorf("the keys %q were not deleted", remaining)
	}
}

func TestDeleteRetriesOnlyTransientFailures(t *testing.T) {
	// The first DeleteObjects request fails for each key, with that key as the error code.
	keys := []string{"AccessDenied", "InternalError", "NoSuchKey", "SlowDown"}
	var requestCount atomic.Int32
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
		if !r.URL.Query().Has("delete") || requestCount.Add(1) > 1 {
			return false
		}
		fmt.Fprint(w, "<DeleteResult>")
		for _, key := range keys {
			fmt.Fprintf(w, "<Error><Key>t/%s</Key><Code>%s</Code></Error>", key, key)
		}
		fmt.Fprint(w, "</DeleteResult>")
		return true
	})
	for _, key := range keys {
		putObject(t, store, key)
	}

	err := store.Delete(t.Context(), keys...)
	keyErr, ok := errors.AsType[*upload.KeyError](err)
	if !ok || keyErr.Key != "AccessDenied" || !errors.Is(keyErr, upload.ErrDenied) || err.Error() != keyErr.Error() {
		t.Errorf("Delete returned %v, expected only ErrDenied for the key AccessDenied", err)
	}
	expected := []string{"AccessDenied", "NoSuchKey"}
	if actual := listKeys(t, store, ""); !slices.Equal(actual, expected) {
		t.Errorf("the remaining keys are %q, expected %q", actual, expected)
	}
}
