package distributed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

const (
	testRunID        = "20250101T000000Z-abc"
	testJobID        = testRunID + "-1"
	testJobDirectory = "_s3hive/_jobs/" + testJobID
)

// Prefixes that identify the statements of a job.
const (
	timeZoneQuery    = "SELECT abs("
	validationQuery  = "SELECT s3hive_source,"
	outputFilesQuery = "SELECT f,"
)

// scriptedEngine accepts every statement, and returns fixed rows or errors by the statement's prefix.
type scriptedEngine struct {
	dialect ddl.Dialect
	// rows are the result rows by prefix. "|" separates the cells of a row, and "NULL" is a nil cell.
	rows       map[string][]string
	errs       map[string]error
	statements []string
}

func (e *scriptedEngine) Dialect() ddl.Dialect { return e.dialect }

func (*scriptedEngine) Close() error { return nil }

func (e *scriptedEngine) Query(_ context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	e.statements = append(e.statements, statement)
	for prefix, err := range e.errs {
		if strings.HasPrefix(statement, prefix) {
			return engine.Stats{}, err
		}
	}
	for prefix, rows := range e.rows {
		if !strings.HasPrefix(statement, prefix) {
			continue
		}
		for _, row := range rows {
			if err := receiver.Row(splitCells(row)); err != nil {
				return engine.Stats{}, err
			}
		}
	}
	return engine.Stats{}, nil
}

func splitCells(row string) []*string {
	var cells []*string
	for text := range strings.SplitSeq(row, "|") {
		if text == "NULL" {
			cells = append(cells, nil)
		} else {
			cells = append(cells, &text)
		}
	}
	return cells
}

// copierStore is a local store that implements [upload.Copier]. Each copy contains the URL of its source.
type copierStore struct {
	upload.Store
	t *testing.T
	// copyErr, if set, is the error of every StageCopy.
	copyErr error
}

func (s *copierStore) StageCopy(
	ctx context.Context, key string, from upload.Location, _ upload.Object, options upload.StageOptions,
) (upload.Staged, error) {
	if s.copyErr != nil {
		return upload.Staged{}, s.copyErr
	}
	tempPath := filepath.Join(s.t.TempDir(), "copy")
	if err := os.WriteFile(tempPath, []byte(from.String()), 0o600); err != nil {
		return upload.Staged{}, err
	}
	return s.Stage(ctx, key, tempPath, options)
}

// fixture is a conversion request for the table db.events at s3://bucket/events, on a local store and a scripted engine.
type fixture struct {
	t         *testing.T
	store     *copierStore
	engine    *scriptedEngine
	converter *Converter
	request   ingest.ConversionRequest
}

// newFixture returns a fixture with one source for each of contents, named 0.csv, 1.csv and so on.
func newFixture(t *testing.T, contents ...string) *fixture {
	t.Helper()
	f := &fixture{
		t:      t,
		store:  &copierStore{Store: newLocalStore(t), t: t},
		engine: &scriptedEngine{dialect: ddl.Trino, rows: map[string][]string{}, errs: map[string]error{}},
	}
	destination := ingest.Destination{
		Name:     schema.TableName{Database: "db", Table: "events"},
		Location: parseLocation(t, "s3://bucket/events"),
		Store:    f.store,
		RunID:    testRunID,
	}
	var err error
	f.converter, err = NewConverter(t.Context(), destination, f.engine)
	if err != nil {
		t.Fatal(err)
	}
	stager, err := staging.New(staging.Options{Store: f.store, RunID: testRunID, TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stager.Close)
	f.request = ingest.ConversionRequest{
		Input:        new(source.Input),
		WriteOptions: convert.WriteOptions{Encoding: convert.Parquet},
		IsNewSchema:  true,
		Stager:       stager,
		Naming: staging.Naming{
			GetDirectory: func(file convert.File) (string, error) { return path.Join(file.Partition...), nil },
			Extension:    ".parquet",
		},
		ValidateColumns: func(*convert.Result) error { return nil },
	}
	for i, data := range contents {
		f.request.Input.Sources = append(f.request.Input.Sources, newSource(t, fmt.Sprintf("%d.csv", i), data))
	}
	return f
}

func (f *fixture) partitionBy(columnName string) {
	f.request.WriteOptions.PartitionBy = []schema.PartitionField{{Name: columnName, Column: columnName}}
}

// convertSources runs the request, and fails the test if the job leaves a file or its lease in the store.
func (f *fixture) convertSources() (*ingest.Conversion, error) {
	f.t.Helper()
	conversion, err := f.converter.ConvertSources(f.t.Context(), f.request)
	if keys := f.listJobKeys(); len(keys) > 0 {
		f.t.Errorf("the job left %q", keys)
	}
	return conversion, err
}

// listJobKeys returns the sorted keys of all jobs' files and leases.
func (f *fixture) listJobKeys() []string {
	f.t.Helper()
	var keys []string
	for object, err := range f.store.List(f.t.Context(), jobsPrefix) {
		if err != nil {
			f.t.Fatal(err)
		}
		keys = append(keys, object.Key)
	}
	slices.Sort(keys)
	return keys
}

// newSource returns an S3 source with the given name, whose content is data.
func newSource(t *testing.T, name, data string) *source.Source {
	t.Helper()
	return &source.Source{
		Source: convert.Source{
			Name: name,
			Size: int64(len(data)),
			Open: func(context.Context) (convert.ReaderAtCloser, error) {
				return content.NopCloser(bytes.NewReader([]byte(data))), nil
			},
		},
		Location: new(parseLocation(t, "s3://bucket/raw/"+name)),
		Object:   &upload.Object{Key: name, Size: int64(len(data)), Version: "v1"},
	}
}

func newLocalStore(t *testing.T) upload.Store {
	t.Helper()
	store := local.New(parseLocation(t, t.TempDir()))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func parseLocation(t *testing.T, text string) upload.Location {
	t.Helper()
	location, err := upload.ParseLocation(text)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func putObject(t *testing.T, store upload.Store, key, data string) {
	t.Helper()
	if _, err := store.Put(t.Context(), key, []byte(data), upload.Condition{}); err != nil {
		t.Fatal(err)
	}
}

// assertError fails the test unless err has expectedKind, which is nil for a service error, and its message,
// followed by "; hint: " and its hint, contains each of fragments.
func assertError(t *testing.T, err, expectedKind error, fragments ...string) {
	t.Helper()
	classified, ok := errors.AsType[*fault.Error](err)
	if !ok || !errors.Is(classified.Kind, expectedKind) {
		t.Fatalf("error is %v, expected the kind %v", err, expectedKind)
	}
	text := err.Error() + "; hint: " + fault.Hint(err)
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("error is %q, expected it to contain %q", text, fragment)
		}
	}
}
