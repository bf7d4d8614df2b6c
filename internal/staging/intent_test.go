package staging_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/upload"
)

const (
	intentKeyPrefix = "_s3hive/_intents/_"
	week            = 7 * 24 * time.Hour
)

// newJournaledStager returns a stager that records its uploads in the intent of intentRunID.
func (f *fixture) newJournaledStager(intentRunID, commandHash string) (*staging.Stager, *staging.Journal) {
	journal := staging.NewJournal(f.store, intentRunID, commandHash)
	stager := f.newStager(staging.Options{})
	stager.SetJournal(journal)
	return stager, journal
}

func (f *fixture) listIntents() []staging.Intent {
	f.Helper()
	intents, err := staging.ListIntents(f.Context(), f.localStore)
	f.requireNoError(err)
	return intents
}

func (f *fixture) putIntent(keySuffix, data string) {
	f.Helper()
	_, err := f.localStore.Put(f.Context(), intentKeyPrefix+keySuffix, []byte(data), upload.Condition{})
	f.requireNoError(err)
}

func (f *fixture) assertIntentRunIDs(expected ...string) {
	f.Helper()
	var actual []string
	for _, intent := range f.listIntents() {
		actual = append(actual, intent.RunID)
	}
	if !slices.Equal(actual, expected) {
		f.Errorf("actual intents %q, expected %q", actual, expected)
	}
}

// runWithFakeClock is t.Run for a subtest in which time.Sleep advances the clock at once.
func runWithFakeClock(t *testing.T, name string, subtest func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, subtest) })
}

func TestIntentIsStoredInLedgerFormat1(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		stager, _ := f.newJournaledStager(runID, "c0ffee")
		recordUpload := stager.TrackUpload(newCancelledContext(), new(staging.File))
		f.requireNoError(recordUpload(upload.Staged{Key: "k=a/1.csv", ID: "u1", Size: 3}))
		host, err := os.Hostname()
		f.requireNoError(err)
		expected := fmt.Sprintf(`{"format":1,"run":"run","command":"c0ffee","host":%q,"started":"2000-01-01T00:00:00Z",`+
			`"uploads":[{"key":"k=a/1.csv","id":"u1","size":3}]}`, host)
		if actual, _, err := f.store.Get(t.Context(), "_s3hive/_intents/_run"); err != nil || string(actual) != expected {
			t.Errorf("actual %s and %v, expected %s", actual, err, expected)
		}
	})
}

func TestJournalWritesOncePerSecondAfterSixteenUploads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		stager, _ := f.newJournaledStager(runID, "command")
		for i, step := range []struct {
			delay                                              time.Duration
			uploadCount, expectedPutCount, expectedStoredCount int
		}{
			{0, 16, 16, 16},
			{0, 2, 16, 16},
			{time.Second - 1, 1, 16, 16},
			{1, 2, 17, 20},
		} {
			time.Sleep(step.delay)
			for range step.uploadCount {
				f.requireNoError(stager.TrackUpload(t.Context(), new(staging.File))(upload.Staged{ID: "u"}))
			}
			putCount := f.countCalls("Put")
			storedCount := len(f.listIntents()[0].Uploads)
			if putCount != step.expectedPutCount || storedCount != step.expectedStoredCount {
				t.Errorf("step %d: actual %d writes and %d stored uploads, expected %d and %d",
					i, putCount, storedCount, step.expectedPutCount, step.expectedStoredCount)
			}
		}
	})
}

func TestJournalWithoutUploadsCallsNoStoreMethod(t *testing.T) {
	f := newFixture(t)
	stager, journal := f.newJournaledStager(runID, "command")
	f.stageFiles(stager)
	f.requireNoError(journal.DeleteIntent(t.Context()))
	if journal.HasIntent() || len(f.calls) > 0 {
		t.Errorf("actual HasIntent %t and calls %q, expected false and none", journal.HasIntent(), f.calls)
	}
}

func TestDeleteIntentAfterInterrupt(t *testing.T) {
	for name, failingMethod := range map[string]string{"intent was written": "", "response to the write was lost": "Put"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.hook = failCalls(failingMethod, true)
			stager, journal := f.newJournaledStager(runID, "command")
			if _, err := f.runConversion(stager, "a"); errors.Is(err, errInjected) != (failingMethod != "") {
				t.Errorf("actual error %v, expected one only after a lost response", err)
			}
			f.assertIntentRunIDs(runID)
			f.requireNoError(journal.DeleteIntent(newCancelledContext()))
			f.assertIntentRunIDs()
		})
	}
}

func TestListIntentsSortsByStartAndSkipsCopies(t *testing.T) {
	f := newFixture(t)
	f.putIntent("a", `{"format":1,"run":"a","started":"2025-01-03T00:00:00Z"}`)
	f.putIntent("b", `{"format":1,"run":"b","started":"2025-01-01T00:00:00Z"}`)
	f.putIntent("b.backup", `{"format":1,"run":"b","started":"2025-01-01T00:00:00Z"}`)
	f.putIntent("c", `{"format":1,"run":"c","started":"2025-01-02T00:00:00Z"}`)
	f.assertIntentRunIDs("b", "c", "a")
}

func TestListIntentsSkipsIntentDeletedAfterListing(t *testing.T) {
	f := newFixture(t)
	f.putIntent("a", `{"format":1,"run":"a"}`)
	f.hook = func(method string, _ bool) error {
		if method != "Get" {
			return nil
		}
		return f.localStore.Delete(t.Context(), intentKeyPrefix+"a")
	}
	if intents, err := staging.ListIntents(t.Context(), f.store); err != nil || len(intents) > 0 {
		t.Errorf("actual %v and %v, expected no intent and no error", intents, err)
	}
}

func TestListIntentsReturnsErrors(t *testing.T) {
	for name, test := range map[string]struct {
		data, failingMethod string
		expectedErr         error
	}{
		"failed listing": {`{"format":1,"run":"a"}`, "List", errInjected},
		"failed read":    {`{"format":1,"run":"a"}`, "Get", errInjected},
		"malformed":      {`{"format":1,`, "", fault.ErrConflict},
		"later format":   {`{"format":2,"run":"a"}`, "", fault.ErrConflict},
	} {
		f := newFixture(t)
		f.putIntent("a", test.data)
		f.hook = failCalls(test.failingMethod, false)
		if _, err := staging.ListIntents(t.Context(), f.store); !errors.Is(err, test.expectedErr) {
			t.Errorf("%s: actual %v, expected %v", name, err, test.expectedErr)
		}
	}
}

func TestDeleteStaleIntents(t *testing.T) {
	for name, test := range map[string]struct {
		commandHash string
		age         time.Duration
		isStale     bool
	}{
		"same command":              {"killed", 0, true},
		"other command":             {"other", week - 1, false},
		"other command, after week": {"other", week, true},
		"no command":                {"", time.Hour, false},
	} {
		runWithFakeClock(t, name, func(t *testing.T) {
			f := newFixture(t)
			stager, _ := f.newJournaledStager(runID, "killed")
			uploads := f.stageFiles(stager, "a")
			time.Sleep(test.age)
			remainingCount, err := staging.DeleteStaleIntents(t.Context(), f.store, f.listIntents(), test.commandHash)
			f.requireNoError(err)
			if test.isStale {
				f.assertIntentRunIDs()
				f.assertPublishableKeys(uploads)
			} else {
				f.assertIntentRunIDs(runID)
				f.assertPublishableKeys(uploads, "a/run-00000.csv")
			}
			if expected := len(f.listIntents()); remainingCount != expected {
				t.Errorf("actual remaining count %d, expected %d", remainingCount, expected)
			}
		})
	}
}

func TestDeleteStaleIntentsKeepsIntentAfterFailedAbortAndContinues(t *testing.T) {
	f := newFixture(t)
	stager, _ := f.newJournaledStager("with-upload", "command")
	f.stageFiles(stager, "a")
	f.putIntent("later", `{"format":1,"run":"later","command":"command","started":"9999-01-01T00:00:00Z"}`)
	f.hook = failCalls("Abort", false)
	if _, err := staging.DeleteStaleIntents(t.Context(), f.store, f.listIntents(), "command"); !errors.Is(err, errInjected) {
		t.Errorf("actual %v, expected the error of Abort", err)
	}
	f.assertIntentRunIDs("with-upload")
}

// sweepRecorder is an upload.Sweeper that stores the argument of Sweep, and fails.
type sweepRecorder struct {
	upload.Store
	maxAge time.Duration
}

func (s *sweepRecorder) Sweep(maxAge time.Duration) error {
	s.maxAge = maxAge
	return errInjected
}

func TestDeleteStaleIntentsSweepsTempDirectories(t *testing.T) {
	store := new(sweepRecorder)
	if _, err := staging.DeleteStaleIntents(t.Context(), store, nil, ""); !errors.Is(err, errInjected) || store.maxAge != week {
		t.Errorf("actual %v and maxAge %s, expected the error of Sweep and %s", err, store.maxAge, week)
	}
}
