package upload

import (
	"errors"
	"fmt"
)

// Every store wraps these errors, so that callers can test for them with errors.Is.
var (
	// ErrNotFound means that the store reported that the object does not exist. A denied request never returns it.
	ErrNotFound = errors.New("no such object")
	// ErrDenied means that the credentials or the file permissions do not allow the operation.
	ErrDenied = errors.New("access denied")
	// ErrPrecondition means that the [Condition] of a Put was false.
	ErrPrecondition = errors.New("precondition failed because of a concurrent write")
	// ErrUploadGone means that a staged upload no longer exists, and that no object exists at its key.
	ErrUploadGone = errors.New("neither the staged upload nor its file exists")
	// ErrChanged means that an object no longer has the [Version] that the caller passed.
	ErrChanged = errors.New("the object changed after it was listed")
	// ErrInvalidKey means that a key is malformed or refers to a path outside the store's root.
	ErrInvalidKey = errors.New("not a key inside the location")
)

// KeyError reports that the object at Key could not be deleted.
type KeyError struct {
	Key string
	Err error
}

func (e *KeyError) Error() string { return fmt.Sprintf("delete %q: %v", e.Key, e.Err) }

// Unwrap returns the cause.
func (e *KeyError) Unwrap() error { return e.Err }
