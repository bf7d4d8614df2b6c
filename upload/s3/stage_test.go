package s3_test

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
)

func TestUploadHasTheEncryptionAndTheStorageClass(t *testing.T) {
	headers := make(chan http.Header, 1)
	options := s3.Options{KMSKeyID: "alias/lake", StorageClass: "standard_ia"}
	store := newFakeStore(t, options, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("uploads") {
			headers <- r.Header
		}
		return false
	})
	assertHeaders := func(expectedClass string) {
		t.Helper()
		header := <-headers
		for name, expected := range map[string]string{
			"X-Amz-Server-Side-Encryption":                "aws:kms",
			"X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id": "alias/lake",
			"X-Amz-Storage-Class":                         expectedClass,
		} {
			if actual := header.Get(name); actual != expected {
				t.Errorf("%s is %q, expected %q", name, actual, expected)
			}
		}
	}
	requireNoError(t, store.Check(t.Context()))
	assertHeaders("STANDARD_IA")
	_, err := stageFile(t, store, upload.StageOptions{Temporary: true})
	requireNoError(t, err)
	assertHeaders("")
}

func TestFailedStageAbortsItsUpload(t *testing.T) {
	callbackErr := errors.New("callback failed")
	failingOptions := upload.StageOptions{Started: func(upload.Staged) error { return callbackErr }}
	source := mustParseLocation(t, "s3://lake/source")
	for _, test := range []struct {
		name        string
		isCopy      bool
		options     upload.StageOptions
		expectedErr error
	}{
		{"Stage with a failing callback", false, failingOptions, callbackErr},
		{"Stage with a failing part", false, upload.StageOptions{}, upload.ErrUploadGone},
		{"StageCopy with a failing callback", true, failingOptions, callbackErr},
		{"StageCopy with a failing part", true, upload.StageOptions{}, upload.ErrUploadGone},
	} {
		t.Run(test.name, func(t *testing.T) {
			var abortCount atomic.Int32
			store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodDelete && r.URL.Query().Has("uploadId") {
					abortCount.Add(1)
				}
				if r.Method != http.MethodPut {
					return false
				}
				writeS3Error(w, http.StatusNotFound, "NoSuchUpload")
				return true
			})
			var err error
			if test.isCopy {
				_, err = store.StageCopy(t.Context(), "a", source, upload.Object{Size: 1}, test.options)
			} else {
				_, err = stageFile(t, store, test.options)
			}
			if !errors.Is(err, test.expectedErr) || abortCount.Load() != 1 {
				t.Errorf("returned %v after %d aborts, expected %v after 1", err, abortCount.Load(), test.expectedErr)
			}
		})
	}
}

func TestCheckSucceedsWithoutPermissionToAbort(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodDelete {
			return false
		}
		writeS3Error(w, http.StatusForbidden, "AccessDenied")
		return true
	})
	requireNoError(t, store.Check(t.Context()))
}

func TestAbortWithoutUploadIDKeepsTheObject(t *testing.T) {
	store := newFakeStore(t, s3.Options{}, nil)
	putObject(t, store, "a")
	if err := store.Abort(t.Context(), upload.Staged{Key: "a"}); err == nil {
		t.Error("Abort succeeded")
	}
	if actual := listKeys(t, store, ""); !slices.Equal(actual, []string{"a"}) {
		t.Errorf("the keys are %q, expected only a", actual)
	}
}

func TestStageCopySplitsLargeObjectsIntoRanges(t *testing.T) {
	const partSize = 128 << 20
	for _, test := range []struct {
		size           int64
		expectedRanges []string
	}{
		{0, []string{""}},
		{partSize, []string{""}},
		{partSize + 1, []string{"bytes=0-134217727", "bytes=134217728-134217728"}},
		{2 * partSize, []string{"bytes=0-134217727", "bytes=134217728-268435455"}},
	} {
		// The server returns the requested range as the ETag of each part.
		store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("X-Amz-Copy-Source") != "raw/a%20b" {
				return false
			}
			fmt.Fprintf(w, "<CopyPartResult><ETag>%s</ETag></CopyPartResult>", r.Header.Get("X-Amz-Copy-Source-Range"))
			return true
		})
		source := mustParseLocation(t, "s3://raw/a b")
		staged, err := store.StageCopy(t.Context(), "a", source, upload.Object{Size: test.size}, upload.StageOptions{})
		requireNoError(t, err)
		expected := upload.Staged{Key: "a", ID: staged.ID, Size: test.size}
		for _, byteRange := range test.expectedRanges {
			expected.Parts = append(expected.Parts, upload.Part{ETag: byteRange})
		}
		if !reflect.DeepEqual(staged, expected) {
			t.Errorf("StageCopy returned %+v, expected %+v", staged, expected)
		}
	}
}

func TestStageCopyChecksTheVersionIfTheServerRejectsIfMatch(t *testing.T) {
	for _, test := range []struct {
		name                        string
		versionBefore, versionAfter string
		expectedErr                 error
	}{
		{"unchanged", "v1", "v1", nil},
		{"changed before the copy", "v2", "v1", upload.ErrChanged},
		{"changed during the copy", "v1", "v2", upload.ErrChanged},
	} {
		t.Run(test.name, func(t *testing.T) {
			var mu sync.Mutex
			version := test.versionBefore
			store := newFakeStore(t, s3.Options{}, func(w http.ResponseWriter, r *http.Request) bool {
				mu.Lock()
				defer mu.Unlock()
				switch {
				case r.Method == http.MethodHead && r.URL.Path == "/raw/a":
					w.Header().Set("ETag", `"`+version+`"`)
				case r.Header.Get("X-Amz-Copy-Source-If-Match") != "":
					writeS3Error(w, http.StatusPreconditionFailed, "PreconditionFailed")
				case r.Header.Get("X-Amz-Copy-Source") != "":
					version = test.versionAfter
					fmt.Fprint(w, "<CopyPartResult><ETag>part</ETag></CopyPartResult>")
				default:
					return false
				}
				return true
			})
			source := mustParseLocation(t, "s3://raw/a")
			object := upload.Object{Size: 1, Version: "v1"}
			_, err := store.StageCopy(t.Context(), "a", source, object, upload.StageOptions{})
			if !errors.Is(err, test.expectedErr) {
				t.Errorf("StageCopy returned %v, expected %v", err, test.expectedErr)
			}
		})
	}
}
