package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/upload"
)

// addObjects adds the S3 objects that location names. isPrefix says that its URL ends with a slash.
func (in *Input) addObjects(ctx context.Context, location upload.Location, isPrefix bool) error {
	bucket := location.Root()
	store, err := in.openStore(ctx, bucket)
	if err != nil {
		return err
	}
	in.closers = append(in.closers, store.Close)
	objects, isDirectory, err := findObjects(ctx, store, location, isPrefix)
	if err != nil {
		return err
	}
	if isDirectory {
		in.directories = append(in.directories, location)
	}
	for _, object := range objects {
		in.Sources = append(in.Sources, &Source{
			Source:   FromObject(store, bucket, object),
			Location: new(bucket.Join(object.Key)),
			Object:   &object,
		})
	}
	return nil
}

// findObjects returns the first of these that exists: the object at location if it is not empty, the objects below
// location, the empty object at location, and the objects that location matches as a glob. store is opened at the bucket.
func findObjects(
	ctx context.Context,
	store upload.Store,
	location upload.Location,
	isPrefix bool,
) (objects []upload.Object, isDirectory bool, err error) {
	key := strings.TrimSuffix(location.Prefix(), "/")
	var emptyObject *upload.Object
	if !isPrefix && key != "" {
		// A role that may list only some prefixes is denied here, and some servers give a directory the size 0.
		object, err := store.Stat(ctx, key)
		switch {
		case err == nil && object.Size > 0:
			return []upload.Object{object}, false, nil
		case err == nil:
			emptyObject = &object
		case !errors.Is(err, upload.ErrNotFound) && !errors.Is(err, upload.ErrDenied):
			return nil, false, err
		}
	}
	objects, err = listVisibleObjects(ctx, store, location.Prefix(), "")
	switch {
	case err != nil:
		return nil, false, err
	case len(objects) > 0:
		return objects, true, nil
	case emptyObject != nil:
		return []upload.Object{*emptyObject}, false, nil
	case !strings.ContainsAny(key, globMetacharacters):
		return nil, false, nil
	}
	directory, pattern := doublestar.SplitPattern("/" + key)
	objects, err = listVisibleObjects(ctx, store, location.Root().Join(directory).Prefix(), pattern)
	return objects, false, err
}

// listVisibleObjects returns, sorted by key, the objects below prefix that are not hidden and that pattern matches.
func listVisibleObjects(ctx context.Context, store upload.Store, prefix, pattern string) ([]upload.Object, error) {
	if err := ValidatePattern(pattern); err != nil {
		return nil, err
	}
	literalPrefix := pattern[:max(strings.IndexAny(pattern, globMetacharacters+`\`), 0)]
	var objects []upload.Object
	for object, err := range store.List(ctx, prefix+literalPrefix) {
		if err != nil {
			return nil, err
		}
		relativePath := strings.TrimPrefix(object.Key, prefix)
		if !objkey.IsHidden(relativePath) && matchesPattern(pattern, relativePath) {
			objects = append(objects, object)
		}
	}
	slices.SortFunc(objects, func(a, b upload.Object) int { return strings.Compare(a.Key, b.Key) })
	return objects, nil
}
