package staging_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table/tabletest"
)

// progressTotals sums the calls of Options.AddProgress.
type progressTotals struct{ uploadedBytes, totalBytes atomic.Int64 }

func (p *progressTotals) addProgress(uploadedBytes, totalBytes int64) {
	p.uploadedBytes.Add(uploadedBytes)
	p.totalBytes.Add(totalBytes)
}

func (p *progressTotals) assertComplete(t *testing.T, expectedBytes int64) {
	t.Helper()
	if p.uploadedBytes.Load() != expectedBytes || p.totalBytes.Load() != expectedBytes {
		t.Errorf("actual progress %d of %d bytes, expected all of %d", p.uploadedBytes.Load(), p.totalBytes.Load(), expectedBytes)
	}
}

func TestNewRunIDHasTimeAndRandomPart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // Its clock is stopped at the start of 2000.
		first := staging.NewRunID()
		second := staging.NewRunID()
		if !regexp.MustCompile(`^20000101T000000Z-[0-9a-f]{16}$`).MatchString(first) || first == second {
			t.Errorf("actual %q and %q, expected the time and two different random parts", first, second)
		}
	})
}

func TestStagedFilesAreInvisibleUntilPublished(t *testing.T) {
	f := newFixture(t)
	var progress progressTotals
	stager := f.newStager(staging.Options{AddProgress: progress.addProgress})
	uploads := slices.Concat(f.stageFiles(stager, "k=b", "k=a"), f.stageFiles(stager, "", "k=b"))
	f.assertVisibleKeys()
	f.assertEmptyDirectory(stager.GetTempDir())
	progress.assertComplete(t, 9)

	f.requireNoError(staging.PublishFiles(t.Context(), f.store, uploads))
	f.assertVisibleKeys("k=a/run-00001.csv", "k=b/run-00000.csv", "k=b/run-00003.csv", "run-00002.csv")
	if data, _, err := f.store.Get(t.Context(), uploads[1].Key); err != nil || string(data) != "k=a" {
		t.Errorf("actual content %q and %v of the second file, expected k=a", data, err)
	}
}

func TestDryRunDeletesFilesAndCallsNoStoreMethod(t *testing.T) {
	f := newFixture(t)
	stager := f.newStager(staging.Options{DryRun: true})
	staged := f.stageFiles(stager, "k=a")[0]
	if staged.Key != "k=a/run-00000.csv" || staged.Size != 3 || staged.ID != "" {
		t.Errorf("actual upload %+v, expected a key, the size 3 and no ID", staged)
	}
	f.requireNoError(stager.Release(t.Context(), nil))
	f.assertEmptyDirectory(stager.GetTempDir())
	if len(f.calls) > 0 {
		t.Errorf("actual calls %q, expected none", f.calls)
	}
}

func TestDiscardAbortsUploadsAndReusesNoKey(t *testing.T) {
	f := newFixture(t)
	var progress progressTotals
	stager := f.newStager(staging.Options{AddProgress: progress.addProgress})
	firstStaged := make(chan struct{}, 2)
	f.hook = func(method string, isAfterCall bool) error {
		if method == "Stage" && isAfterCall {
			firstStaged <- struct{}{}
		}
		return nil
	}
	files, err := stager.StageConversion(t.Context(), partitionNaming, func(ctx context.Context, sink convert.Sink) error {
		f.requireNoError(f.sendFiles(ctx, stager, sink, "discarded"))
		<-firstStaged
		f.requireNoError(sink.Discard(ctx))
		return f.sendFiles(ctx, stager, sink, "k=a")
	})
	if err != nil || len(files) != 1 || files[0].Key != "k=a/run-00001.csv" {
		t.Fatalf("actual %v and %v, expected only k=a/run-00001.csv", files, err)
	}
	progress.assertComplete(t, 3)
	abortCount := f.countCalls("Abort")
	f.requireNoError(stager.Release(t.Context(), []string{files[0].Key}))
	if abortCount != 1 || f.countCalls("Abort") != 1 {
		t.Errorf("actual calls %q, expected one Abort, during Discard", f.calls)
	}
}

func TestFailedUploadCancelsConversion(t *testing.T) {
	for name, test := range map[string]struct {
		hook               tabletest.Hook
		expectedAbortCount int
	}{
		"upload is not started":      {failCalls("Stage", false), 0},
		"response to upload is lost": {failCalls("Stage", true), 1},
		"intent is not written":      {failCalls("Put", false), 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.hook = test.hook
			stager := f.newStager(staging.Options{})
			stager.SetJournal(staging.NewJournal(f.store, runID, "command"))
			files, err := stager.StageConversion(t.Context(), partitionNaming, func(ctx context.Context, sink convert.Sink) error {
				f.requireNoError(f.sendFiles(ctx, stager, sink, "k=a"))
				<-ctx.Done()
				return ctx.Err()
			})
			if files != nil || !errors.Is(err, errInjected) {
				t.Errorf("actual %v and %v, expected the error of the upload", files, err)
			}
			f.requireNoError(stager.Release(t.Context(), nil))
			f.assertEmptyDirectory(stager.GetTempDir())
			if actual := f.countCalls("Abort"); actual != test.expectedAbortCount {
				t.Errorf("actual Abort count %d, expected %d", actual, test.expectedAbortCount)
			}
		})
	}
}

func TestNamingErrorFailsConversionAndDeletesFile(t *testing.T) {
	f := newFixture(t)
	stager := f.newStager(staging.Options{})
	naming := staging.Naming{GetDirectory: func(convert.File) (string, error) { return "", errInjected }}
	_, err := stager.StageConversion(t.Context(), naming, func(ctx context.Context, sink convert.Sink) error {
		return f.sendFiles(ctx, stager, sink, "k=a")
	})
	if !errors.Is(err, errInjected) || len(f.calls) > 0 {
		t.Errorf("actual %v and calls %q, expected the error of GetDirectory and no call", err, f.calls)
	}
	f.assertEmptyDirectory(stager.GetTempDir())
}

func TestConcurrentUploadsAreLimitedByFileSize(t *testing.T) {
	for fileSize, expectedCount := range map[int64]int{0: 16, 4<<20 - 1: 16, 4 << 20: 8, 12 << 20: 4, 1 << 30: 2} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t)
			unblock := make(chan struct{})
			f.hook = func(string, bool) error {
				<-unblock
				return errInjected
			}
			stager := f.newStager(staging.Options{})
			sendUntilError := func(ctx context.Context, sink convert.Sink) error {
				for {
					if err := sink.Take(ctx, convert.File{Size: fileSize, Partition: []string{""}}); err != nil {
						return err
					}
				}
			}
			go stager.StageConversion(t.Context(), partitionNaming, sendUntilError) //nolint:errcheck // Every upload fails.
			synctest.Wait()
			if actual := f.countCalls("Stage"); actual != expectedCount {
				t.Errorf("files of %d bytes: actual %d concurrent uploads, expected %d", fileSize, actual, expectedCount)
			}
			close(unblock)
			synctest.Wait()
		})
	}
}

func TestReleaseAbortsAllButCommittedUploads(t *testing.T) {
	for name, committedKeys := range map[string][]string{
		"none": nil,
		"some": {"a/run-00000.csv", "c/run-00002.csv"},
		"all":  {"a/run-00000.csv", "b/run-00001.csv", "c/run-00002.csv"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			stager := f.newStager(staging.Options{})
			uploads := slices.Concat(f.stageFiles(stager, "a", "b"), f.stageFiles(stager, "c"))
			f.requireNoError(stager.Release(newCancelledContext(), committedKeys))
			f.assertPublishableKeys(uploads, committedKeys...)
		})
	}
}

func TestReleaseCanBeRepeatedAfterFailure(t *testing.T) {
	f := newFixture(t)
	stager := f.newStager(staging.Options{})
	uploads := f.stageFiles(stager, "a", "b")
	f.hook = failCalls("Abort", false)
	if err := stager.Release(t.Context(), nil); !errors.Is(err, errInjected) {
		t.Errorf("actual %v, expected the error of Abort", err)
	}
	f.hook = nil
	f.requireNoError(stager.Release(t.Context(), nil))
	f.assertPublishableKeys(uploads)
}

func TestCloseRemovesTempDirectoryAndKeepsUploads(t *testing.T) {
	f := newFixture(t)
	stager := f.newStager(staging.Options{})
	uploads := f.stageFiles(stager, "a")
	stager.Close()
	if _, err := os.Stat(stager.GetTempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("actual %v, expected the temp directory to be missing", err)
	}
	f.assertPublishableKeys(uploads, "a/run-00000.csv")
}
