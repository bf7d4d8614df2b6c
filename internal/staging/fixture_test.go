// These tests are in an external package, because tabletest imports staging.
package staging_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table/tabletest"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

const runID = "run"

var errInjected = errors.New("injected failure")

// partitionNaming puts each file in the directory that its first partition value names.
var partitionNaming = staging.Naming{
	GetDirectory: func(file convert.File) (string, error) { return file.Partition[0], nil },
	Extension:    ".csv",
}

// fixture is a local store whose calls a test can count and fail. Its methods fail the test on any unexpected error.
type fixture struct {
	*testing.T
	localStore *local.Store
	// store wraps localStore.
	store *tabletest.FaultStore
	// hook, if set, may fail the calls of store.
	hook tabletest.Hook

	mutex sync.Mutex
	calls []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	location, err := upload.NewLocalLocation(t.TempDir())
	f := &fixture{T: t, localStore: local.New(location)}
	f.requireNoError(err)
	f.store = &tabletest.FaultStore{Store: f.localStore, Hook: f.recordCall}
	return f
}

func (f *fixture) recordCall(method string, isAfterCall bool) error {
	if !isAfterCall {
		f.mutex.Lock()
		f.calls = append(f.calls, method)
		f.mutex.Unlock()
	}
	if f.hook == nil {
		return nil
	}
	return f.hook(method, isAfterCall)
}

// countCalls returns the number of calls of method so far. No call may be in progress.
func (f *fixture) countCalls(method string) int {
	return len(slices.DeleteFunc(slices.Clone(f.calls), func(call string) bool { return call != method }))
}

// failCalls returns a hook that fails each call of failingMethod. With losesResponse, the call takes effect first.
func failCalls(failingMethod string, losesResponse bool) tabletest.Hook {
	return func(method string, isAfterCall bool) error {
		if method == failingMethod && isAfterCall == losesResponse {
			return errInjected
		}
		return nil
	}
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// newStager sets the store, the run ID and the temp directory in options.
func (f *fixture) newStager(options staging.Options) *staging.Stager {
	f.Helper()
	options.Store = f.store
	options.RunID = runID
	options.TempDir = f.TempDir()
	stager, err := staging.New(options)
	f.requireNoError(err)
	f.Cleanup(stager.Close)
	return stager
}

// sendFiles passes one temp file for each of directories to sink. The file's content is the name of its directory.
func (f *fixture) sendFiles(ctx context.Context, stager *staging.Stager, sink convert.Sink, directories ...string) error {
	f.Helper()
	for _, directory := range directories {
		file, err := os.CreateTemp(stager.GetTempDir(), "")
		f.requireNoError(err)
		_, err = file.WriteString(directory)
		f.requireNoError(errors.Join(err, file.Close()))
		converted := convert.File{Path: file.Name(), Size: int64(len(directory)), Partition: []string{directory}}
		if err := sink.Take(ctx, converted); err != nil {
			return err
		}
	}
	return nil
}

// runConversion stages one file in each of directories.
func (f *fixture) runConversion(stager *staging.Stager, directories ...string) ([]*staging.File, error) {
	return stager.StageConversion(f.Context(), partitionNaming, func(ctx context.Context, sink convert.Sink) error {
		return f.sendFiles(ctx, stager, sink, directories...)
	})
}

// stageFiles is runConversion for a conversion that must succeed. It returns the uploads.
func (f *fixture) stageFiles(stager *staging.Stager, directories ...string) []upload.Staged {
	f.Helper()
	files, err := f.runConversion(stager, directories...)
	f.requireNoError(err)
	var uploads []upload.Staged
	for _, file := range files {
		uploads = append(uploads, file.Upload)
	}
	return uploads
}

// assertVisibleKeys compares the sorted keys of the objects outside the reserved directory with expected.
func (f *fixture) assertVisibleKeys(expected ...string) {
	f.Helper()
	var actual []string
	for object, err := range f.localStore.List(f.Context(), "") {
		f.requireNoError(err)
		if !strings.HasPrefix(object.Key, upload.ReservedDirectory) {
			actual = append(actual, object.Key)
		}
	}
	slices.Sort(actual)
	if !slices.Equal(actual, expected) {
		f.Errorf("actual visible keys %q, expected %q", actual, expected)
	}
}

// assertPublishableKeys publishes each of uploads that was not aborted, and then calls assertVisibleKeys.
func (f *fixture) assertPublishableKeys(uploads []upload.Staged, expected ...string) {
	f.Helper()
	for _, staged := range uploads {
		if err := f.localStore.Publish(f.Context(), staged); !errors.Is(err, upload.ErrUploadGone) {
			f.requireNoError(err)
		}
	}
	f.assertVisibleKeys(expected...)
}

func (f *fixture) assertEmptyDirectory(directory string) {
	f.Helper()
	if entries, err := os.ReadDir(directory); err != nil || len(entries) > 0 {
		f.Errorf("actual %v and %v, expected %s to be empty", entries, err, directory)
	}
}

// newCancelledContext returns the context of a run that was interrupted.
func newCancelledContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}
