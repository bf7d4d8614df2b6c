package hive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

var errMissingMetadata = errors.New("the change that creates a table has no Metadata")

func (s *snapshot) PreviewChange(ctx context.Context, change table.Change) (table.Result, error) {
	if change.IsEmpty() {
		return table.Result{After: s.metadata.toMetadata()}, nil
	}
	commit, err := s.prepareCommit(ctx, change)
	if err != nil {
		return table.Result{}, err
	}
	return s.newResult(commit, change), nil
}

// prepareCommit returns the complete commit for change, once the catalog has approved the table that it leaves.
func (s *snapshot) prepareCommit(ctx context.Context, change table.Change) (*storedCommit, error) {
	commit, err := s.buildCommit(change)
	if err != nil {
		return nil, err
	}
	if change.Metadata != nil {
		if err := s.checkCatalogChange(ctx, &commit.After); err != nil {
			return nil, err
		}
	}
	if err := s.planMarkers(ctx, commit, change); err != nil {
		return nil, err
	}
	slices.Sort(commit.DeleteKeys)
	return commit, nil
}

// buildCommit translates change into the commit after the snapshot, without markers and time. It does no I/O.
func (s *snapshot) buildCommit(change table.Change) (*storedCommit, error) {
	commit := &storedCommit{
		Format:     jsonstore.Format,
		LedgerID:   s.head.LedgerID,
		ID:         s.head.CommitID + 1,
		RunID:      s.table.config.RunID,
		DeleteKeys: slices.Clone(change.RemoveFiles),
	}
	if s.metadata != nil {
		commit.Before = &s.metadata.Table
	}
	var err error
	commit.After, err = s.buildNextMetadata(change, commit.ID)
	if err != nil {
		return nil, err
	}
	for _, file := range change.AddFiles {
		commit.PublishFiles = append(commit.PublishFiles, file.Staged)
	}
	newRecordCount := 0
	for _, record := range change.PutSources {
		if record.ID == "" {
			record.ID = fmt.Sprintf("%d-%06d", commit.ID, newRecordCount)
			record.CommitID = commit.ID
			newRecordCount++
		}
		commit.PutRecords = append(commit.PutRecords, newStoredRecord(record))
	}
	for _, record := range change.RemoveSources {
		commit.RemoveRecords = append(commit.RemoveRecords, newStoredRecord(record))
	}
	return commit, nil
}

// buildNextMetadata returns the metadata that the table has once change is committed as commitID.
func (s *snapshot) buildNextMetadata(change table.Change, commitID int64) (storedMetadata, error) {
	var before storedMetadata
	if s.metadata != nil {
		before = *s.metadata
	} else if change.Metadata == nil {
		return storedMetadata{}, errMissingMetadata
	}
	after := before
	if change.Metadata != nil {
		after.copyDefinition(change.Metadata)
	}
	if !schema.HaveSameNames(before.PartitionKeys, after.PartitionKeys) {
		after.Partitions = nil
	}
	if s.metadata == nil || !getFileSchema(before.Table).Equal(getFileSchema(after.Table)) {
		after.LastSchemaCommit = commitID
	}
	after.recordPartitionWrites(change.AddFiles, commitID)
	if change.Metadata != nil {
		if err := after.setProjectionProperties(); err != nil {
			return storedMetadata{}, err
		}
	}
	replacesTable := change.Operation == table.Overwrite && change.Scope == nil
	if s.head.Metadata == nil || replacesTable || !before.Equal(after.Table) {
		after.LastCatalogCommit = commitID
	}
	return after, nil
}

// getFileSchema returns the part of definition that says how data files are read: columns, partition keys and storage.
func getFileSchema(definition schema.Table) schema.Table {
	return schema.Table{Columns: definition.Columns, PartitionKeys: definition.PartitionKeys, Storage: definition.Storage}
}

// newResult describes commit, which was built from change.
func (s *snapshot) newResult(commit *storedCommit, change table.Change) table.Result {
	result := commit.toResult(s.table.config.Location)
	change.RemoveFiles = result.Change.RemoveFiles
	change.PutSources = result.Change.PutSources
	result.Change = change
	return result
}
