// Package upload defines the stores that contain a table's files. Start at [Store].
// The implementations are in upload/s3 and upload/local, and package connect selects one by URL.
//
// A file is added to a table in two steps. Stage moves it into the store, where it is
// invisible to readers, and Publish makes it visible atomically.
package upload

import (
	"context"
	"io"
	"iter"
	"time"
)

// ReservedDirectory is the directory, under the root of a store, that contains s3hive's own files. Engines skip it.
const ReservedDirectory = "_s3hive"

// Store is a directory of objects. Keys are slash-separated and relative to that root directory, and a key that
// refers to a path outside it causes [ErrInvalidKey]. All methods except Close may be called concurrently.
type Store interface {
	// URL returns the root directory in the format of [Location.String].
	URL() string

	// Check verifies cheaply that files can be staged. It creates nothing that is visible to readers.
	// Its error has a hint that says what to change.
	Check(ctx context.Context) error

	// Stage moves the local file at path into the store, where it is invisible until it is published.
	// The local file is removed whatever the outcome, and a failed or cancelled call leaves nothing to abort.
	// The caller must not stage a key twice.
	Stage(ctx context.Context, key, path string, options StageOptions) (Staged, error)

	// Publish makes a staged file visible. It is idempotent, any process may call it, and it never restores
	// a deleted file. If neither the upload nor its file exists, it returns [ErrUploadGone].
	Publish(ctx context.Context, staged Staged) error

	// Abort discards a staged file. It is idempotent, and has no effect on a published file.
	// After it has returned, no Publish makes an unpublished file visible.
	Abort(ctx context.Context, staged Staged) error

	// Get returns the content and the version of a small object, or [ErrNotFound].
	Get(ctx context.Context, key string) ([]byte, Version, error)

	// Put writes a small object atomically and returns its version, or [ErrPrecondition] if condition is false.
	// If a response is lost, the retry can fail on the result of its own first attempt; call Get to detect that.
	// A condition is atomic only with respect to other conditional writes.
	Put(ctx context.Context, key string, data []byte, condition Condition) (Version, error)

	// Stat returns the same metadata of an object as List, or [ErrNotFound].
	Stat(ctx context.Context, key string) (Object, error)

	// Open returns a reader of the version of object that List or Stat returned. If the object is replaced
	// or deleted, either Open or a read returns [ErrChanged], or reads continue to return that version.
	// ctx applies to every read. The caller closes the reader.
	Open(ctx context.Context, object Object) (Reader, error)

	// List yields each object whose key starts with prefix, in unspecified order, and stops after an error.
	// Directories and staged files are not objects. A root directory that does not exist is empty.
	List(ctx context.Context, prefix string) iter.Seq2[Object, error]

	// Delete removes the objects at keys. A missing object counts as removed. Delete continues
	// after a failure, and its error joins a [KeyError] for each key that may still exist.
	Delete(ctx context.Context, keys ...string) error

	// Close removes the directories that the store created, if they are empty. It keeps staged files.
	Close() error
}

// TempDirer is a Store that stages a file without copying it, if the file was created in the store's temp directory.
type TempDirer interface {
	// TempDir creates that directory and returns its path. Close removes it if it is empty.
	TempDir() (string, error)
}

// Syncer is a Store whose published files may be lost in a power failure until they are synced.
type Syncer interface {
	// Sync makes the objects at keys durable. Call it before deleting the files that they replace.
	Sync(ctx context.Context, keys ...string) error
}

// Sweeper is a Store in which a killed process leaves temp files.
type Sweeper interface {
	// Sweep removes the temp directory of each process that has not modified it within maxAge.
	Sweep(maxAge time.Duration) error
}

// StageOptions are the optional parameters of Stage.
type StageOptions struct {
	// Temporary marks a file that will be deleted soon. It gets the default storage class,
	// because the other classes bill a minimum duration.
	Temporary bool
	// Progress is called with the total number of bytes sent so far. It is never called concurrently.
	Progress func(bytes int64)
	// Started is called when the upload exists, before any data is sent. Its argument is valid for Abort
	// but not for Publish. If it returns an error, Stage fails with that error.
	Started func(Staged) error
}

// Staged identifies a file that is in a store but not yet visible.
// Ledgers store it as JSON, so that another process can publish or abort the file.
type Staged struct {
	Key   string `json:"key"`
	ID    string `json:"id"`
	Size  int64  `json:"size"`
	Parts []Part `json:"parts,omitempty"` // ordered by part number; nil unless the upload is multipart
}

// Part contains the checksums that a store returned for one part of a multipart upload.
type Part struct {
	ETag  string `json:"etag"`
	CRC32 string `json:"crc32,omitempty"`
}

// Version is an opaque token that changes whenever the content of an object changes.
type Version string

// Object is the metadata of one object, as List and Stat return it.
type Object struct {
	Key      string
	Size     int64
	Version  Version
	Modified time.Time
}

// Reader reads ranges of one object. It is safe for concurrent use.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// Condition is the precondition of a Put. The zero value is always true.
type Condition struct {
	ifAbsent bool
	ifMatch  bool
	version  Version
}

// IfAbsent returns a condition that is true if no object exists at the key.
func IfAbsent() Condition { return Condition{ifAbsent: true} }

// IfMatch returns a condition that is true if the object exists and has the given version.
func IfMatch(version Version) Condition { return Condition{ifMatch: true, version: version} }

// Absent reports whether c was created by [IfAbsent].
func (c Condition) Absent() bool { return c.ifAbsent }

// Match returns the version that c requires. ok is false unless c was created by [IfMatch].
func (c Condition) Match() (version Version, ok bool) { return c.version, c.ifMatch }
