package staging

import (
	"context"
	"fmt"

	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/upload"
)

// PublishFiles makes the staged files visible, several at a time. After an error, some of them may be visible.
func PublishFiles(ctx context.Context, store upload.Store, files []upload.Staged) error {
	return parallel.ForEach(files, func(file upload.Staged) error { return store.Publish(ctx, file) })
}

// AbortUploads discards the staged files. It leaves those that are already published.
func AbortUploads(ctx context.Context, store upload.Store, files []upload.Staged) error {
	return parallel.ForEach(files, func(file upload.Staged) error { return store.Abort(ctx, file) })
}

// RollBackFiles removes files of which some may have been published. It aborts all uploads before it deletes any file,
// so that no late Publish by another run brings one back.
func RollBackFiles(ctx context.Context, store upload.Store, files []upload.Staged) error {
	if err := AbortUploads(ctx, store, files); err != nil {
		return err
	}
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = file.Key
	}
	return store.Delete(ctx, keys...)
}

// CleanupError means that a run could not remove all that it had uploaded.
type CleanupError struct {
	Location string
	Err      error
}

func (e *CleanupError) Error() string {
	return "files or parts of this push may remain under " + e.Location + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *CleanupError) Unwrap() error { return e.Err }

// JoinCleanupError returns an error that wraps runErr, which ended a run, and a CleanupError with cleanupErr.
func JoinCleanupError(runErr error, store upload.Store, cleanupErr error) error {
	return fmt.Errorf("%w; %w", runErr, &CleanupError{Location: store.URL(), Err: cleanupErr})
}
