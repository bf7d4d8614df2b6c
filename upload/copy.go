package upload

import "context"

// Copier is a Store that can stage an object of the same service with a server-side copy.
type Copier interface {
	// StageCopy is like Stage, but it copies the object at the location source, which it does not delete.
	// It reads only the Size and Version of object. If the source has another version, it returns [ErrChanged].
	StageCopy(ctx context.Context, key string, source Location, object Object, options StageOptions) (Staged, error)
}
