package s3_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
)

// objectContent is longer than awsclient.MaxAttempts.
const objectContent = "0123456789abcdef"

// openObject opens version "v1" of an object with the size of objectContent. handler serves its GetObject requests.
func openObject(t *testing.T, handler http.HandlerFunc) upload.Reader {
	t.Helper()
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			return false
		}
		w.Header().Set("ETag", `"v1"`)
		handler(w, r)
		return true
	})
	reader, err := store.Open(t.Context(), upload.Object{Key: "a", Size: int64(len(objectContent)), Version: "v1"})
	requireNoError(t, err)
	return reader
}

func TestReadAtReturnsTheRange(t *testing.T) {
	reader := openObject(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(objectContent))
	})
	for _, test := range []struct {
		offset      int64
		expected    string
		expectedErr error
	}{
		{0, "0123", nil},
		{12, "cdef", nil},
		{14, "ef", io.EOF},
		{16, "", io.EOF},
		{99, "", io.EOF},
	} {
		buffer := make([]byte, 4)
		n, err := reader.ReadAt(buffer, test.offset)
		if string(buffer[:n]) != test.expected || !errors.Is(err, test.expectedErr) {
			t.Errorf("offset %d: read %q and %v, expected %q and %v",
				test.offset, buffer[:n], err, test.expected, test.expectedErr)
		}
	}
}

func TestReadAtResumesTruncatedResponses(t *testing.T) {
	// Each response ends after its first byte.
	reader := openObject(t, func(w http.ResponseWriter, r *http.Request) {
		var first, last int
		if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last); err != nil {
			t.Error(err)
		}
		w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", first, last, len(objectContent)))
		w.Header().Set("Content-Length", strconv.Itoa(last-first+1))
		w.WriteHeader(http.StatusPartialContent)
		fmt.Fprint(w, objectContent[first:first+1])
	})
	buffer := make([]byte, len(objectContent))
	if n, err := reader.ReadAt(buffer, 0); err != nil || string(buffer[:n]) != objectContent {
		t.Errorf("read %q and %v, expected %q", buffer[:n], err, objectContent)
	}
}

func TestReadAtDetectsAChangedObject(t *testing.T) {
	for _, status := range []int{
		http.StatusOK, http.StatusNotFound, http.StatusPreconditionFailed, http.StatusRequestedRangeNotSatisfiable,
	} {
		reader := openObject(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("ETag", `"v2"`)
			w.WriteHeader(status)
		})
		if _, err := reader.ReadAt(make([]byte, 1), 0); !errors.Is(err, upload.ErrChanged) {
			t.Errorf("status %d caused %v, expected ErrChanged", status, err)
		}
	}
}

func TestReadAtRejectsAServerThatIgnoresRanges(t *testing.T) {
	reader := openObject(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, objectContent) })
	const expected = "ignores ranges: requested offset 3"
	if n, err := reader.ReadAt(make([]byte, 1), 3); n != 0 || err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("ReadAt = %d, %v, expected the error %q", n, err, expected)
	}
}
