package ingest_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/upload"
)

// Windows cannot delete an open file, so the spool must be closed before its directory is deleted.
func TestFailedPushStopsItsStreamBeforeRemovingTheSpool(t *testing.T) {
	type row struct{ ID int }
	env := pushtest.NewEnvironment(t)
	started := make(chan struct{})
	env.Hook = func(method string, _ bool) error {
		if method != "List" {
			return nil
		}
		<-started
		return upload.ErrDenied
	}
	var entriesAtStop []os.DirEntry
	_, err := env.TryPush(s3hive.Seq(func(yield func(row) bool) {
		close(started)
		for yield(row{1}) {
			continue
		}
		entriesAtStop, _ = os.ReadDir(env.TempDirectory)
	}))
	if !errors.Is(err, upload.ErrDenied) {
		t.Errorf("the push returned %v, expected %v", err, upload.ErrDenied)
	}
	if len(entriesAtStop) != 1 {
		t.Errorf("the temp directory had %v when the iterator stopped, expected one entry", entriesAtStop)
	}
	if tempFiles := pushtest.ListTree(t, env.TempDirectory); len(tempFiles) > 0 {
		t.Errorf("the temp files %v remain", tempFiles)
	}
}

func TestUploadThatCannotBeAbortedIsReported(t *testing.T) {
	for name, option := range map[string]pushtest.Option{
		"ledger":    pushtest.WithMode(s3hive.Append),
		"no ledger": pushtest.DisableLedger,
	} {
		t.Run(name, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			env.PushRows("a.csv", "id 1", option)
			env.Hook = pushtest.FailCalls(upload.ErrDenied, "Abort")
			// A file without rows is staged, and then aborted.
			pushtest.AssertWarning(t, env.PushRows("b.csv", "id", option), "may remain")
		})
	}
}

func TestBadDataAfterStagedFilesLeavesNothing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	input := pushtest.WriteCSVFiles(t, pushtest.FormatNumberedCSV(0, 10), pushtest.FormatNumberedCSV(10, 10),
		pushtest.FormatNumberedCSV(20, 500)+"short\n")
	_, err := env.TryPush(input, pushtest.WithMaxFileSize(1), pushtest.WithWorkers(1), pushtest.UseLocalTable)
	pushErr, ok := errors.AsType[*s3hive.Error](err)
	if !ok || !errors.Is(err, s3hive.ErrBadData) || filepath.Base(pushErr.File) != "2.csv" || pushErr.Line != 502 {
		t.Errorf("the push returned %v, expected bad data at 2.csv:502", err)
	}
	remaining := slices.Concat(pushtest.ListTree(t, env.StoreDirectory), pushtest.ListTree(t, env.TempDirectory))
	if stageCount := env.CountCalls("Stage"); stageCount == 0 || len(remaining) > 0 {
		t.Errorf("%d files were staged and %v remain, expected some and none", stageCount, remaining)
	}
}

// While the uploads are blocked, the conversion writes a bounded number of files and then waits.
func TestFilesInFlightAreBounded(t *testing.T) {
	const expectedTempFileCount = 17
	env := pushtest.NewEnvironment(t)
	input := pushtest.WriteNumberedFiles(t, 30)
	synctest.Test(t, func(t *testing.T) {
		unblocked := make(chan struct{})
		done := make(chan error)
		env.Hook = func(method string, _ bool) error {
			if method == "Stage" {
				<-unblocked
			}
			return nil
		}
		go func() {
			_, err := s3hive.Push(t.Context(), env.OpenStore, input, env.NewPushOptions(pushtest.WithMaxFileSize(1)))
			done <- err
		}()
		synctest.Wait()
		tempFiles, _ := filepath.Glob(filepath.Join(env.TempDirectory, "*", "*"))
		if len(tempFiles) != expectedTempFileCount {
			t.Errorf("there are %d temp files, expected %d", len(tempFiles), expectedTempFileCount)
		}
		close(unblocked)
		if err := <-done; err != nil || len(env.ListDataFiles()) != 30 {
			t.Errorf("the push returned %v and wrote %v, expected 30 files", err, env.ListDataFiles())
		}
	})
}
