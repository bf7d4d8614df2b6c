package staging_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

func TestPublishFilesReportsAbortedUpload(t *testing.T) {
	f := newFixture(t)
	uploads := f.stageFiles(f.newStager(staging.Options{}), "a", "b")
	f.requireNoError(staging.AbortUploads(t.Context(), f.store, uploads[1:]))
	if err := staging.PublishFiles(t.Context(), f.store, uploads); !errors.Is(err, upload.ErrUploadGone) {
		t.Errorf("actual %v, expected ErrUploadGone", err)
	}
}

func TestAbortUploadsKeepsPublishedFiles(t *testing.T) {
	f := newFixture(t)
	uploads := f.stageFiles(f.newStager(staging.Options{}), "a", "b")
	f.requireNoError(staging.PublishFiles(t.Context(), f.store, uploads[:1]))
	f.requireNoError(staging.AbortUploads(t.Context(), f.store, uploads))
	f.assertPublishableKeys(uploads, "a/run-00000.csv")
}

func TestRollBackFilesAbortsBeforeItDeletes(t *testing.T) {
	for name, test := range map[string]struct {
		failingMethod string
		expectedErr   error
		expectedCalls []string
		expectedKeys  []string
	}{
		"no failure":    {"", nil, []string{"Abort", "Delete"}, nil},
		"failed abort":  {"Abort", errInjected, []string{"Abort"}, []string{"a/run-00000.csv", "b/run-00001.csv"}},
		"failed delete": {"Delete", errInjected, []string{"Abort", "Delete"}, []string{"a/run-00000.csv"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			uploads := f.stageFiles(f.newStager(staging.Options{}), "a", "b")
			f.requireNoError(staging.PublishFiles(t.Context(), f.store, uploads[:1]))
			f.calls = nil
			f.hook = failCalls(test.failingMethod, false)
			err := staging.RollBackFiles(t.Context(), f.store, uploads)
			if calls := slices.Compact(f.calls); !errors.Is(err, test.expectedErr) || !slices.Equal(calls, test.expectedCalls) {
				t.Errorf("actual %v and calls %q, expected %v and %q", err, calls, test.expectedErr, test.expectedCalls)
			}
			f.assertPublishableKeys(uploads, test.expectedKeys...)
		})
	}
}

func TestJoinCleanupErrorWrapsBothErrors(t *testing.T) {
	f := newFixture(t)
	err := staging.JoinCleanupError(errInjected, f.store, upload.ErrDenied)
	cleanupErr, ok := errors.AsType[*staging.CleanupError](err)
	if !ok || cleanupErr.Location != f.store.URL() || !errors.Is(err, errInjected) || !errors.Is(err, upload.ErrDenied) {
		t.Fatalf("actual %v, expected both causes and a CleanupError with the store's URL", err)
	}
	expected := "injected failure; files or parts of this push may remain under " + f.store.URL() + ": " + upload.ErrDenied.Error()
	if err.Error() != expected {
		t.Errorf("actual message %q, expected %q", err, expected)
	}
}
