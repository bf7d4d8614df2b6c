package hive

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// Above these counts, one listing of the whole table costs less than a request for each file or partition.
const (
	maxStatRequests      = 8
	maxPartitionListings = 16
)

func (s *snapshot) FindFiles(ctx context.Context, keys []string) (map[string]upload.Object, error) {
	store := s.table.config.Store
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	objects := map[string]upload.Object{}
	if len(keys) > maxStatRequests {
		err := s.visitObjects(ctx, nil, func(object upload.Object) { objects[object.Key] = object })
		return objects, err
	}
	for _, key := range keys {
		object, err := store.Stat(ctx, key)
		if errors.Is(err, upload.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		objects[key] = object
	}
	return objects, nil
}

func (s *snapshot) ListUntrackedFiles(ctx context.Context, scope table.Scope) ([]string, error) {
	records, err := s.loadAllRecords(ctx)
	if err != nil {
		return nil, err
	}
	return s.listFilesOutside(ctx, scope, records)
}

// listFilesOutside returns the sorted keys of the visible files in scope that none of records refers to.
// It also sets s.markerListing.
func (s *snapshot) listFilesOutside(ctx context.Context, scope table.Scope, records []storedRecord) ([]string, error) {
	isTracked := map[string]bool{}
	for _, key := range listFileKeys(records) {
		isTracked[key] = true
	}
	var keys []string
	markers := &markerListing{scope: scope}
	err := s.visitObjects(ctx, scope, func(object upload.Object) {
		if path.Base(object.Key) == objkey.EmptyDirectoryMarker {
			markers.keys = append(markers.keys, object.Key)
		}
		if !objkey.IsHidden(object.Key) && !isTracked[object.Key] && scope.Contains(path.Dir(object.Key)) {
			keys = append(keys, object.Key)
		}
	})
	if err != nil {
		return nil, err
	}
	s.markerListing = markers
	slices.Sort(keys)
	return keys, nil
}

// listFileKeys returns the key of each row range of records. A file that several records share occurs once for each.
func listFileKeys(records []storedRecord) []string {
	var keys []string
	for _, record := range records {
		for _, rowRange := range record.RowRanges {
			keys = append(keys, rowRange.FileKey)
		}
	}
	return keys
}

// visitObjects calls visit for each object in scope, hidden ones included. For a large scope it visits all objects
// of the table.
func (s *snapshot) visitObjects(ctx context.Context, scope table.Scope, visit func(upload.Object)) error {
	prefixes := []string{""}
	if scope != nil && len(scope) <= maxPartitionListings {
		prefixes = nil
		for directory := range scope {
			prefixes = append(prefixes, directory+"/")
		}
	}
	for _, prefix := range prefixes {
		for object, err := range s.table.config.Store.List(ctx, prefix) {
			if err != nil {
				return err
			}
			visit(object)
		}
	}
	return nil
}
