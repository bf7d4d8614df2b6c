package tabletest

import (
	"context"
	"iter"
	"os"

	"github.com/s3hive/s3hive/upload"
)

// Hook is called before and after each call of a FaultStore, with the method's name. An error before the call prevents
// it. An error after the call replaces its result, as if the response were lost.
type Hook func(method string, isAfterCall bool) error

// FaultStore is a store whose calls a test can observe and fail. It hides the optional interfaces of the store that it wraps.
type FaultStore struct {
	upload.Store
	Hook Hook
	// IgnoresConditions makes every Put unconditional.
	IgnoresConditions bool
}

func (s *FaultStore) runWithHook(method string, call func() error) error {
	if err := s.Hook(method, false); err != nil {
		return err
	}
	callErr := call()
	if err := s.Hook(method, true); err != nil {
		return err
	}
	return callErr
}

// List calls the hook twice before it yields any object.
func (s *FaultStore) List(ctx context.Context, prefix string) iter.Seq2[upload.Object, error] {
	if err := s.runWithHook("List", ctx.Err); err != nil {
		return func(yield func(upload.Object, error) bool) { yield(upload.Object{}, err) }
	}
	return s.Store.List(ctx, prefix)
}

// Stage deletes the file at path also if the hook fails the call, as the contract of a store requires.
func (s *FaultStore) Stage(ctx context.Context, key, path string, options upload.StageOptions) (staged upload.Staged, err error) {
	defer os.Remove(path)
	err = s.runWithHook("Stage", func() (err error) {
		staged, err = s.Store.Stage(ctx, key, path, options)
		return err
	})
	return staged, err
}

// Get implements upload.Store.
func (s *FaultStore) Get(ctx context.Context, key string) (data []byte, version upload.Version, err error) {
	err = s.runWithHook("Get", func() (err error) {
		data, version, err = s.Store.Get(ctx, key)
		return err
	})
	return data, version, err
}

// Put implements upload.Store.
func (s *FaultStore) Put(
	ctx context.Context,
	key string,
	data []byte,
	condition upload.Condition,
) (version upload.Version, err error) {
	if s.IgnoresConditions {
		condition = upload.Condition{}
	}
	err = s.runWithHook("Put", func() (err error) {
		version, err = s.Store.Put(ctx, key, data, condition)
		return err
	})
	return version, err
}

// Stat implements upload.Store.
func (s *FaultStore) Stat(ctx context.Context, key string) (object upload.Object, err error) {
	err = s.runWithHook("Stat", func() (err error) {
		object, err = s.Store.Stat(ctx, key)
		return err
	})
	return object, err
}

// Publish implements upload.Store.
func (s *FaultStore) Publish(ctx context.Context, staged upload.Staged) error {
	return s.runWithHook("Publish", func() error { return s.Store.Publish(ctx, staged) })
}

// Abort implements upload.Store.
func (s *FaultStore) Abort(ctx context.Context, staged upload.Staged) error {
	return s.runWithHook("Abort", func() error { return s.Store.Abort(ctx, staged) })
}

// Delete implements upload.Store.
func (s *FaultStore) Delete(ctx context.Context, keys ...string) error {
	return s.runWithHook("Delete", func() error { return s.Store.Delete(ctx, keys...) })
}
