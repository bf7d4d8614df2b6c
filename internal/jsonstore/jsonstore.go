// Package jsonstore reads and writes the JSON objects that s3hive keeps under a table's reserved directory.
// Each has a top-level field "format", which [Read] checks before it decodes the rest.
//
// The objects are encoded with encoding/json version 1, whose treatment of nil slices, map order and omitempty is
// part of the stored format.
package jsonstore

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// Format is the ledger format that this release writes. Every later release must read it.
const Format = 1

// Read returns the decoded object at key and its version, or nil and no error if there is no such object.
// An object that is malformed or has a later format is a conflict.
func Read[T any](ctx context.Context, store upload.Store, key string) (*T, upload.Version, error) {
	data, version, err := store.Get(ctx, key)
	if errors.Is(err, upload.ErrNotFound) {
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	// An object of a later format may not decode into T, so the format is decoded first.
	var header struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &header); err != nil || header.Format < 1 {
		return nil, "", newCorruptDocumentError(store, key)
	}
	if header.Format > Format {
		return nil, "", fault.Conflict("the ledger at %s has format %d, and this s3hive reads up to %d",
			store.URL(), header.Format, Format).WithHint("upgrade s3hive")
	}
	object := new(T)
	if err := json.Unmarshal(data, object); err != nil {
		return nil, "", newCorruptDocumentError(store, key)
	}
	return object, version, nil
}

func newCorruptDocumentError(store upload.Store, key string) error {
	return fault.Conflict("the ledger's %s at %s is corrupt", key, store.URL()).
		WithHint("restore it, or delete the directory %s to continue without the record of what was pushed", upload.ReservedDirectory)
}

// CompareAndSwap writes object at key if the stored version is still expected, where "" means that there is no object.
// Otherwise it returns [upload.ErrPrecondition].
func CompareAndSwap[T any](
	ctx context.Context,
	store upload.Store,
	key string,
	expected upload.Version,
	object T,
) (upload.Version, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return "", err
	}
	if expected == "" {
		return store.Put(ctx, key, data, upload.IfAbsent())
	}
	return store.Put(ctx, key, data, upload.IfMatch(expected))
}
