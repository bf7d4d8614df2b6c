// Package pushtest supports tests that call the root API on a local store and a fake Glue catalog.
// Call NewEnvironment first, then push with its methods and the options of this package, and assert on the table.
//
// Rows are written compactly: a string of rows has a space in place of each line break, as in "id,name 1,a 2,b".
//
// The package imports the root package, so only external test packages can use it.
package pushtest

import (
	"context"
	"path/filepath"
	"sync"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
	"github.com/s3hive/s3hive/internal/table/tabletest"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

// Environment holds the table ext.t at s3://bucket/t, in a store and a catalog whose calls a test can observe and fail.
// A method without an error result fails the embedded test instead.
type Environment struct {
	*testing.T

	// StoreDirectory holds the objects of the store, whichever URL is opened.
	StoreDirectory string
	// InputDirectory holds the input files.
	InputDirectory string
	// TempDirectory receives the temporary files of a command.
	TempDirectory string
	Glue          *gluetest.Fake
	// Hook, unless it is nil, runs before and after each call of the store and of Glue.
	Hook tabletest.Hook
	// IgnoresConditions makes every Put unconditional in the stores that are opened afterwards.
	IgnoresConditions bool

	mutex     sync.Mutex
	calls     []string
	openedURL string
}

// NewEnvironment returns an environment with empty directories and an empty catalog.
func NewEnvironment(t *testing.T) *Environment {
	t.Helper()
	env := &Environment{
		T:              t,
		StoreDirectory: t.TempDir(),
		InputDirectory: t.TempDir(),
		TempDirectory:  t.TempDir(),
		Glue:           gluetest.New(),
	}
	env.Glue.SetHook(env.interceptCall)
	return env
}

// OpenStore is an s3hive.StoreOpener. It records url, and returns a store on StoreDirectory that runs Hook.
func (e *Environment) OpenStore(_ context.Context, url string) (upload.Store, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.openedURL = url
	location, err := upload.ParseLocation(e.StoreDirectory)
	if err != nil {
		return nil, err
	}
	return &tabletest.FaultStore{
		Store:             local.New(location),
		Hook:              e.interceptCall,
		IgnoresConditions: e.IgnoresConditions,
	}, nil
}

// GetOpenedURL returns the URL of the last call of OpenStore, or "" if there was none.
func (e *Environment) GetOpenedURL() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.openedURL
}

// NewTableOptions returns the options that name the environment's table, location and catalog.
func (e *Environment) NewTableOptions() s3hive.TableOptions {
	return s3hive.TableOptions{Name: "ext.t", Location: TableLocation, Catalog: e.Glue.Catalog()}
}

// NewPushOptions returns the options of a push to the environment's table, after applying options in order.
func (e *Environment) NewPushOptions(options ...Option) s3hive.PushOptions {
	pushOptions := s3hive.PushOptions{Table: e.NewTableOptions(), Input: s3hive.InputOptions{TempDir: e.TempDirectory}}
	CombineOptions(options...)(&pushOptions)
	return pushOptions
}

// TryPush pushes input to the table, and returns the results of s3hive.Push.
func (e *Environment) TryPush(input s3hive.Input, options ...Option) (*s3hive.PushResult, error) {
	return s3hive.Push(e.Context(), e.OpenStore, input, e.NewPushOptions(options...))
}

// PushInput is TryPush for a push that must succeed.
func (e *Environment) PushInput(input s3hive.Input, options ...Option) *s3hive.PushResult {
	e.Helper()
	result, err := e.TryPush(input, options...)
	if err != nil {
		e.Fatalf("the push failed: %v", err)
	}
	return result
}

// PushFiles pushes the files and directories at paths in one push, which must succeed.
func (e *Environment) PushFiles(paths []string, options ...Option) *s3hive.PushResult {
	e.Helper()
	result, err := e.TryPush(s3hive.Files(paths...), options...)
	if err != nil {
		e.Fatalf("the push of %q failed: %v", paths, err)
	}
	return result
}

// PushRows writes the space-separated rows to the input file name, and pushes that file. The push must succeed.
func (e *Environment) PushRows(name, rows string, options ...Option) *s3hive.PushResult {
	e.Helper()
	return e.PushFiles([]string{e.WriteInput(name, rows)}, options...)
}

// RemoveSource removes the rows of the input file name from the table, and returns the results of s3hive.Remove.
func (e *Environment) RemoveSource(name string) (*s3hive.RemoveResult, error) {
	return s3hive.Remove(e.Context(), e.OpenStore, s3hive.RemoveOptions{
		Table:   e.NewTableOptions(),
		Source:  filepath.Join(e.InputDirectory, name),
		TempDir: e.TempDirectory,
	})
}
