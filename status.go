package s3hive

import (
	"context"
	"slices"
	"time"

	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
)

// TableStatus is what a table's ledger says.
type TableStatus struct {
	Table    string `json:"table"`
	Location string `json:"location"`
	Commit   int64  `json:"commit"`
	// Rows and Files count only what s3hive wrote through the ledger.
	Rows       int64          `json:"rows"`
	Files      int            `json:"files"`
	Partitions int            `json:"partitions"`
	Sources    []SourceStatus `json:"sources"`
	// OpenCommit is the number of a commit that is claimed and not finished, or 0.
	OpenCommit int64 `json:"open_commit"`
	// Unfinished are the runs that have staged files, and are still going on or were killed.
	Unfinished []RunStatus `json:"unfinished"`
}

// SourceStatus is one push of one source.
type SourceStatus struct {
	Source string `json:"source"`
	// Sheet is the name of the sheet, if the source is a workbook.
	Sheet string `json:"sheet,omitempty"`
	// Partition has the fixed keys that it was pushed with and the values of its k=v directories, as a path.
	Partition string `json:"partition,omitempty"`
	Commit    int64  `json:"commit"`
	Rows      int64  `json:"rows"`
	Files     int    `json:"files"`
}

// RunStatus is a run that has not ended.
type RunStatus struct {
	Run     string    `json:"run"`
	Host    string    `json:"host"`
	Started time.Time `json:"started"`
	Uploads int       `json:"uploads"`
}

// Status lists a table's sources and unfinished pushes. It changes nothing.
func Status(ctx context.Context, open StoreOpener, opts TableOptions) (*TableStatus, error) {
	_, destination, err := openTable(ctx, open, opts)
	if err != nil {
		return nil, err
	}
	defer destination.Store.Close()
	snapshot, err := destination.Table.LoadSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	intents, err := staging.ListIntents(ctx, destination.Store)
	if err != nil {
		return nil, err
	}
	state := snapshot.GetState()
	status := &TableStatus{
		Table:      destination.Name.String(),
		Location:   destination.Location.String(),
		Commit:     state.CommitID,
		OpenCommit: state.PendingCommitID,
		Sources:    []SourceStatus{},
		Unfinished: []RunStatus{},
	}
	for _, intent := range intents {
		run := RunStatus{Run: intent.RunID, Host: intent.Host, Started: intent.Started, Uploads: len(intent.Uploads)}
		status.Unfinished = append(status.Unfinished, run)
	}
	if !state.Exists && (state.PendingCommitID != 0 || len(intents) > 0) {
		return status, nil // The first push has not ended.
	}

	metadata, err := destination.LoadCommittedMetadata(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	status.Partitions = len(metadata.Partitions)
	records, err := snapshot.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return nil, err
	}
	status.addSources(records)
	return status, nil
}

// addSources lists records, and counts their rows and distinct files.
func (s *TableStatus) addSources(records []table.SourceRecord) {
	for _, record := range records {
		s.Sources = append(s.Sources, SourceStatus{
			Source:    record.Name,
			Sheet:     record.Sheet,
			Partition: ingest.FormatRecordPartition(record),
			Commit:    record.CommitID,
			Rows:      record.CountLiveRows(),
			Files:     len(record.RowRanges),
		})
		s.Rows += record.CountLiveRows()
	}
	fileKeys := table.ListFileKeys(records)
	slices.Sort(fileKeys)
	s.Files = len(slices.Compact(fileKeys))
}
