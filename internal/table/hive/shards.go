package hive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/upload"
)

// shardCount is the number of shards of each index. It is part of the stored format.
const shardCount = 16

// shardIndex is one of the two indexes that hold every source record. Its value is part of the keys of its shards.
type shardIndex string

const (
	nameIndex shardIndex = "source"
	// contentIndex holds the records without their row ranges.
	contentIndex shardIndex = "content"
)

// getShardKey returns the key of the shard for value, which is a source's name or its content hash.
func (index shardIndex) getShardKey(value string) string {
	return index.formatShardKey(xxh3.HashString(value) % shardCount)
}

func (index shardIndex) formatShardKey(shardNumber uint64) string {
	return fmt.Sprintf("%s%s-%x", shardKeyPrefix, index, shardNumber)
}

// getIndexedValue returns the field of record by which the index finds it.
func (index shardIndex) getIndexedValue(record storedRecord) string {
	if index == contentIndex {
		return record.ContentHash
	}
	return record.Name
}

// FindSources reads only the shards that can hold the records of query.
func (s *snapshot) FindSources(ctx context.Context, query table.SourceQuery) ([]table.SourceRecord, error) {
	var records []storedRecord
	var err error
	switch {
	case query.All:
		records, err = s.loadAllRecords(ctx)
	case len(query.ContentHashes) > 0:
		records, err = s.findRecords(ctx, contentIndex, query.ContentHashes)
	default:
		records, err = s.findRecords(ctx, nameIndex, query.Names)
	}
	return toSourceRecords(records), err
}

// findRecords returns the records whose indexed value is one of values.
func (s *snapshot) findRecords(ctx context.Context, index shardIndex, values []string) ([]storedRecord, error) {
	isRequested := make(map[string]bool, len(values))
	shardKeys := map[string]bool{}
	for _, value := range values {
		isRequested[value] = true
		shardKeys[index.getShardKey(value)] = true
	}
	records, err := s.loadShardRecords(ctx, slices.Sorted(maps.Keys(shardKeys)))
	return slices.DeleteFunc(records, func(record storedRecord) bool { return !isRequested[index.getIndexedValue(record)] }), err
}

// loadAllRecords returns every record, the oldest first.
func (s *snapshot) loadAllRecords(ctx context.Context) ([]storedRecord, error) {
	shardKeys := make([]string, shardCount)
	for i := range shardKeys {
		shardKeys[i] = nameIndex.formatShardKey(uint64(i))
	}
	records, err := s.loadShardRecords(ctx, shardKeys)
	slices.SortFunc(records, func(a, b storedRecord) int {
		return cmp.Or(cmp.Compare(a.CommitID, b.CommitID), cmp.Compare(a.ID, b.ID))
	})
	return records, err
}

// loadShardRecords returns a new slice with the records of the shards. It reads each shard once for a snapshot.
func (s *snapshot) loadShardRecords(ctx context.Context, shardKeys []string) ([]storedRecord, error) {
	if s.head.CommitID == 0 {
		return nil, nil
	}
	unreadKeys := slices.DeleteFunc(slices.Clone(shardKeys), func(key string) bool { return s.shards[key] != nil })
	var mutex sync.Mutex
	err := parallel.ForEach(unreadKeys, func(key string) error {
		shard, _, err := s.table.readShard(ctx, key)
		if err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		s.shards[key] = shard
		return nil
	})
	if err != nil {
		return nil, err
	}
	var records []storedRecord
	for _, key := range shardKeys {
		records = append(records, s.shards[key].Records...)
	}
	return records, nil
}

// readShard returns an empty shard if the store has none at key.
func (t *Table) readShard(ctx context.Context, key string) (*storedShard, upload.Version, error) {
	shard, version, err := jsonstore.Read[storedShard](ctx, t.config.Store, key)
	return cmp.Or(shard, new(storedShard)), version, err
}

// shardUpdate is what a commit does to one shard: it deletes the records with removedIDs, and then appends putRecords.
type shardUpdate struct {
	removedIDs map[string]bool
	putRecords []storedRecord
}

// writeShards applies the source records of commit to both indexes.
func (t *Table) writeShards(ctx context.Context, commit *storedCommit) error {
	updates := groupRecordsByShard(commit)
	return parallel.ForEach(slices.Collect(maps.Keys(updates)), func(key string) error {
		return t.writeShard(ctx, key, updates[key], commit.ID)
	})
}

// groupRecordsByShard returns the update for each shard that commit changes, by the shard's key.
func groupRecordsByShard(commit *storedCommit) map[string]*shardUpdate {
	updates := map[string]*shardUpdate{}
	for i, record := range slices.Concat(commit.PutRecords, commit.RemoveRecords) {
		isPut := i < len(commit.PutRecords)
		for _, index := range []shardIndex{nameIndex, contentIndex} {
			key := index.getShardKey(index.getIndexedValue(record))
			if updates[key] == nil {
				updates[key] = &shardUpdate{removedIDs: map[string]bool{}}
			}
			updates[key].removedIDs[record.ID] = true
			if index == contentIndex {
				record.RowRanges = nil
			}
			if isPut {
				updates[key].putRecords = append(updates[key].putRecords, record)
			}
		}
	}
	return updates
}

// writeShard applies update, unless the shard already has commitID or a later commit.
func (t *Table) writeShard(ctx context.Context, key string, update *shardUpdate, commitID int64) error {
	var backoff table.Backoff
	for {
		shard, version, err := t.readShard(ctx, key)
		if err != nil || shard.CommitID >= commitID {
			return err
		}
		records := slices.DeleteFunc(shard.Records, func(record storedRecord) bool { return update.removedIDs[record.ID] })
		updated := storedShard{Format: jsonstore.Format, CommitID: commitID, Records: append(records, update.putRecords...)}
		_, err = jsonstore.CompareAndSwap(ctx, t.config.Store, key, version, updated)
		if !errors.Is(err, upload.ErrPrecondition) {
			return err
		}
		if err := backoff.WaitForRetry(ctx, key); err != nil {
			return err
		}
	}
}
