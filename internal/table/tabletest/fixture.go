package tabletest

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

// NewMetadata returns the definition of the contract's table: ext.t, with the bigint column v and the partition key k.
func NewMetadata() *table.Metadata {
	return &table.Metadata{Table: schema.Table{
		Name:          schema.TableName{Database: "ext", Table: "t"},
		Columns:       []schema.Column{{Name: "v", Header: "v", Type: schema.Type{Kind: schema.BigInt}}},
		PartitionKeys: []schema.Column{{Name: "k"}},
		Storage:       schema.Storage{Format: schema.Parquet},
	}}
}

// fixture is one table in a local store. Its methods fail the test on any unexpected error.
type fixture struct {
	*testing.T
	subject Subject
	store   upload.Store
	tempDir string
}

func newFixture(t *testing.T, subject Subject) *fixture {
	t.Helper()
	location, err := upload.NewLocalLocation(t.TempDir())
	f := &fixture{T: t, subject: subject, store: local.New(location), tempDir: t.TempDir()}
	f.requireNoError(err)
	return f
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// openTable returns the handle of a new run.
func (f *fixture) openTable() table.Table { return f.subject.Open(f.store) }

// openWithHook returns the handle of a new run, whose store calls hook.
func (f *fixture) openWithHook(hook Hook) table.Table {
	return f.subject.Open(&FaultStore{Store: f.store, Hook: hook})
}

func (f *fixture) loadSnapshot(target table.Table) table.Snapshot {
	f.Helper()
	snapshot, err := target.LoadSnapshot(f.Context())
	f.requireNoError(err)
	return snapshot
}

func (f *fixture) findSources(query table.SourceQuery) []table.SourceRecord {
	f.Helper()
	records, err := f.loadSnapshot(f.openTable()).FindSources(f.Context(), query)
	f.requireNoError(err)
	return records
}

// applyPlanner commits the change of planner in a new run.
func (f *fixture) applyPlanner(planner *sourcePlanner) table.Result {
	f.Helper()
	outcome, err := table.Apply(f.Context(), f.openTable(), planner, false)
	f.requireNoError(err)
	f.requireNoError(outcome.CatalogError)
	return outcome.Result
}

// listVisibleRows returns the sorted contents of the files that an engine reads. Each file holds one row.
func (f *fixture) listVisibleRows() []string {
	f.Helper()
	keys, err := f.subject.ListVisibleFiles(f.Context(), f.store)
	f.requireNoError(err)
	var rows []string
	for _, key := range keys {
		data, _, err := f.store.Get(f.Context(), key)
		f.requireNoError(err)
		rows = append(rows, string(data))
	}
	slices.Sort(rows)
	return rows
}

// assertVisibleRows compares the table's rows with expected, in which spaces separate them.
func (f *fixture) assertVisibleRows(expected string) {
	f.Helper()
	if actual := strings.Join(f.listVisibleRows(), " "); actual != expected {
		f.Fatalf("the table has the rows %q, expected %q", actual, expected)
	}
}

// sourcePlanner is a minimal push. It adds the source name, which has the one row "name/value" in the partition of each
// of partitionValues. If the table has that source, it changes nothing.
type sourcePlanner struct {
	fixture         *fixture
	name            string
	partitionValues []string
	// isOverwrite makes it remove all other sources.
	isOverwrite bool

	stagedFiles []table.DataFile
	stageCount  int
}

func (f *fixture) newPlanner(name string, partitionValues ...string) *sourcePlanner {
	return &sourcePlanner{fixture: f, name: name, partitionValues: partitionValues}
}

func (p *sourcePlanner) DiscardStagedFiles() { p.stagedFiles = nil }

func (p *sourcePlanner) PlanChange(ctx context.Context, base table.Snapshot) (table.Change, struct{}, error) {
	change, err := p.buildChange(ctx, base)
	return change, struct{}{}, err
}

func (p *sourcePlanner) buildChange(ctx context.Context, base table.Snapshot) (table.Change, error) {
	if _, err := base.LoadMetadata(ctx, table.FromDataFiles); err != nil {
		return table.Change{}, err
	}
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil || slices.ContainsFunc(records, func(record table.SourceRecord) bool { return record.Name == p.name }) {
		return table.Change{}, err
	}
	if err := p.stageFiles(ctx, base); err != nil {
		return table.Change{}, err
	}
	change := table.Change{Metadata: NewMetadata(), AddFiles: p.stagedFiles}
	change.Metadata.Location = p.fixture.store.URL()
	if p.isOverwrite {
		change.Operation = table.Overwrite
		change.RemoveSources = records
		change.RemoveFiles = table.ListFileKeys(records)
	}
	if p.fixture.openTable().TracksSources() {
		record := table.SourceRecord{Name: p.name, ContentHash: "hash of " + p.name, RowCount: int64(len(p.stagedFiles))}
		for _, file := range p.stagedFiles {
			record.RowRanges = append(record.RowRanges, table.RowRange{FileKey: file.Key, RowCount: 1})
		}
		change.PutSources = []table.SourceRecord{record}
	}
	return change, nil
}

// stageFiles stages one file for each partition, unless an earlier plan has.
func (p *sourcePlanner) stageFiles(ctx context.Context, base table.Snapshot) error {
	if p.stagedFiles != nil {
		return nil
	}
	p.stageCount++
	for _, value := range p.partitionValues {
		values := []string{value}
		directory, err := base.GetDataDirectory(NewMetadata().PartitionKeys, values)
		if err != nil {
			return err
		}
		fileName := staging.NewRunID()
		tempPath := filepath.Join(p.fixture.tempDir, fileName)
		if err := os.WriteFile(tempPath, []byte(p.name+"/"+value), 0o600); err != nil {
			return err
		}
		staged, err := p.fixture.store.Stage(ctx, path.Join(directory, fileName), tempPath, upload.StageOptions{})
		if err != nil {
			return err
		}
		p.stagedFiles = append(p.stagedFiles, table.DataFile{Staged: staged, RowCount: 1, PartitionValues: values})
	}
	return nil
}

// planChange returns the change of planner for a new snapshot of target, and that snapshot.
func (f *fixture) planChange(target table.Table, planner *sourcePlanner) (table.Snapshot, table.Change) {
	f.Helper()
	base := f.loadSnapshot(target)
	change, err := planner.buildChange(f.Context(), base)
	f.requireNoError(err)
	return base, change
}
