package hive

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// planMarkers sets commit.MarkerKeys for the directories that lose their last data file. An emptied partition stays
// registered, and Spark fails on a directory with no objects.
//
// An overwrite that changes the partition keys leaves no such partition, so it deletes the old markers instead.
func (s *snapshot) planMarkers(ctx context.Context, commit *storedCommit, change table.Change) error {
	keepsPartitions := s.metadata != nil && schema.HaveSameNames(s.metadata.PartitionKeys, commit.After.PartitionKeys)
	if change.Operation == table.Overwrite && !keepsPartitions {
		markerKeys, err := s.listMarkers(ctx, change.Scope)
		commit.DeleteKeys = append(commit.DeleteKeys, markerKeys...)
		return err
	}
	if len(commit.DeleteKeys) == 0 {
		return nil
	}
	remainingKeys, err := s.listRemainingFiles(ctx, commit)
	if err != nil {
		return err
	}
	markerKeys := map[string]bool{}
	for _, key := range commit.DeleteKeys {
		markerKeys[getMarkerKey(key)] = true
	}
	for _, key := range remainingKeys {
		delete(markerKeys, getMarkerKey(key))
	}
	commit.MarkerKeys = slices.Sorted(maps.Keys(markerKeys))
	return nil
}

// markerListing holds the markers that a listing of scope has found.
type markerListing struct {
	scope table.Scope
	keys  []string
}

// listMarkers returns the keys of the markers in scope. The planner of an overwrite has listed that scope for its
// untracked files, so this normally makes no request.
func (s *snapshot) listMarkers(ctx context.Context, scope table.Scope) ([]string, error) {
	if s.markerListing == nil || !reflect.DeepEqual(s.markerListing.scope, scope) {
		if _, err := s.ListUntrackedFiles(ctx, scope); err != nil {
			return nil, err
		}
	}
	return s.markerListing.keys, nil
}

// listRemainingFiles returns the keys of the tracked data files that the table has after commit, with repetitions.
func (s *snapshot) listRemainingFiles(ctx context.Context, commit *storedCommit) ([]string, error) {
	records, err := s.loadAllRecords(ctx)
	if err != nil {
		return nil, err
	}
	isReplaced := map[string]bool{}
	for _, record := range slices.Concat(commit.PutRecords, commit.RemoveRecords) {
		isReplaced[record.ID] = true
	}
	records = slices.DeleteFunc(records, func(record storedRecord) bool { return isReplaced[record.ID] })
	keys := listFileKeys(slices.Concat(records, commit.PutRecords))
	for _, file := range commit.PublishFiles {
		keys = append(keys, file.Key)
	}
	return keys, nil
}

// getMarkerKey returns the key of the marker in the directory of fileKey.
func getMarkerKey(fileKey string) string {
	return path.Join(path.Dir(fileKey), objkey.EmptyDirectoryMarker)
}
