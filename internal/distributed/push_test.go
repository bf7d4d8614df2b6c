package distributed_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/engine/athena"
	"github.com/s3hive/s3hive/engine/athena/athenatest"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

// distributedFixture is a local directory that simulates s3://b, with sources in raw/ and a table in t/.
type distributedFixture struct {
	t         *testing.T
	directory string
	options   s3hive.PushOptions
}

// newDistributedFixture returns a fixture whose one source, raw/a.csv, has content. The push reads it without a
// header, so that it succeeds on an engine that returns no rows.
func newDistributedFixture(t *testing.T, content string) *distributedFixture {
	t.Helper()
	f := &distributedFixture{t: t, directory: t.TempDir()}
	f.options.Table = s3hive.TableOptions{Name: "ext.t", Location: "s3://b/t"}
	f.options.Input.Header = convert.HeaderAbsent
	pushtest.WriteFile(t, filepath.Join(f.directory, "raw/a.csv"), content)
	return f
}

func (f *distributedFixture) openStore(_ context.Context, url string) (upload.Store, error) {
	location, err := upload.ParseLocation(strings.Replace(url, "s3://b", f.directory, 1))
	return copyingStore{local.New(location), f}, err
}

// runPush pushes raw/ to the table on queryEngine.
func (f *distributedFixture) runPush(queryEngine engine.Engine) (*s3hive.PushResult, error) {
	return s3hive.PushDistributed(f.t.Context(), f.openStore, queryEngine, s3hive.Files("s3://b/raw/"), f.options)
}

// listJobFiles returns the paths of the leases and other job files, relative to the fixture's directory.
func (f *distributedFixture) listJobFiles() []string {
	return slices.DeleteFunc(pushtest.ListFiles(f.t, f.directory), func(path string) bool {
		return !strings.Contains(path, "/_jobs/")
	})
}

// copyingStore adds upload.Copier to a local store, which copies from the files in the fixture's directory.
type copyingStore struct {
	upload.Store
	fixture *distributedFixture
}

func (s copyingStore) StageCopy(
	ctx context.Context, key string, source upload.Location, _ upload.Object, options upload.StageOptions,
) (upload.Staged, error) {
	data, err := os.ReadFile(filepath.Join(s.fixture.directory, source.Prefix()))
	if err != nil {
		return upload.Staged{}, err
	}
	copyPath := pushtest.WriteFile(s.fixture.t, filepath.Join(s.fixture.t.TempDir(), "copy"), string(data))
	return s.Stage(ctx, key, copyPath, options)
}

// recordingEngine accepts every statement and returns no rows.
type recordingEngine struct {
	statements []string
	// onSelect, if set, runs instead of each SELECT.
	onSelect func() error
}

func (*recordingEngine) Dialect() ddl.Dialect { return ddl.Trino }

func (*recordingEngine) Close() error { return nil }

func (e *recordingEngine) Query(_ context.Context, statement string, _ engine.Receiver) (engine.Stats, error) {
	e.statements = append(e.statements, statement)
	if e.onSelect != nil && strings.HasPrefix(statement, "SELECT") {
		return engine.Stats{}, e.onSelect()
	}
	return engine.Stats{}, nil
}

// openFakeAthena starts a fake Athena on a loopback port, and returns it with an engine that is connected to it.
func openFakeAthena(t *testing.T, options athena.Options) (*athenatest.Fake, engine.Engine) {
	t.Helper()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	fake := &athenatest.Fake{
		Workgroups:   map[string]athenatest.Workgroup{"primary": {OutputLocation: "s3://b/results/"}},
		DataCatalogs: map[string]string{"shared": "222222222222"},
	}
	config := aws.Config{
		BaseEndpoint: new(fake.Start(t)),
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
	queryEngine, err := athena.New(config, options)
	if err != nil {
		t.Fatal(err)
	}
	return fake, queryEngine
}

// formatWideRow returns one CSV line of columnCount doubles.
func formatWideRow(columnCount int) string {
	return strings.Repeat("0.30000000000000004,", columnCount-1) + "1.5\n"
}

func TestDistributedWideTableFitsAthena(t *testing.T) {
	fake, queryEngine := openFakeAthena(t, athena.Options{KMSKeyID: "my-key", CatalogID: "222222222222"})
	if _, err := newDistributedFixture(t, formatWideRow(2000)).runPush(queryEngine); err != nil {
		t.Fatal(err)
	}
	executions := fake.GetExecutions()
	checksLastColumn := func(e athenatest.Execution) bool { return strings.Contains(e.Statement, "count(v1999)") }
	if !slices.ContainsFunc(executions, checksLastColumn) {
		t.Error("Athena did not check the last column")
	}
	for _, execution := range executions {
		if execution.CatalogID != "222222222222" || execution.Encryption.KmsKey != "my-key" {
			t.Errorf("%.40s ran in catalog %s with %+v", execution.Statement, execution.CatalogID, execution.Encryption)
		}
	}
}

func TestDistributedRejectsOversizedQueryBeforeAnyQuery(t *testing.T) {
	fake, queryEngine := openFakeAthena(t, athena.Options{})
	f := newDistributedFixture(t, strings.Repeat("1,", 3999)+"1\n")
	_, err := f.runPush(queryEngine)
	if !errors.Is(err, s3hive.ErrUsage) || !strings.Contains(err.Error(), "262144") {
		t.Fatalf("the push returned %v, expected a usage error with Athena's limit", err)
	}
	if hint := fault.Hint(err); !strings.HasPrefix(hint, "omit --distributed") {
		t.Fatalf("the hint is %q, expected one to omit --distributed", hint)
	}
	if len(fake.GetExecutions()) > 0 || len(f.listJobFiles()) > 0 {
		t.Errorf("%d queries ran, and %v exist", len(fake.GetExecutions()), f.listJobFiles())
	}
	result, err := s3hive.Push(t.Context(), f.openStore, s3hive.Files("s3://b/raw/"), f.options)
	if err != nil || result.Rows != 1 || len(result.Columns) != 4000 {
		t.Errorf("the push without --distributed returned %v", err)
	}
}

func TestDistributedRemovesOnlyAbandonedJobs(t *testing.T) {
	const day = 24 * time.Hour
	for name, test := range map[string]struct {
		jobAge, leaseAge time.Duration // If leaseAge is 0, the job has no lease.
		dialect          ddl.Dialect
		isRemoved        bool
		expectedWarning  string
	}{
		"expired lease": {jobAge: time.Hour, leaseAge: time.Hour, dialect: ddl.Trino, isRemoved: true},
		"lease of another engine": {
			jobAge:          time.Hour,
			leaseAge:        time.Hour,
			dialect:         ddl.Hive,
			isRemoved:       true,
			expectedWarning: "DROP TABLE IF EXISTS `ext`.`s3hive_",
		},
		"live lease":            {jobAge: 30 * day, leaseAge: time.Minute, dialect: ddl.Trino},
		"old job without lease": {jobAge: 8 * day, isRemoved: true},
		"new job without lease": {jobAge: day},
	} {
		t.Run(name, func(t *testing.T) {
			f := newDistributedFixture(t, "1,2\n")
			jobID := time.Now().UTC().Add(-test.jobAge).Format("20060102T150405Z") + "-0123456789abcdef-1"
			jobsDirectory := filepath.Join(f.directory, "t/_s3hive/_jobs")
			pushtest.WriteFile(t, filepath.Join(jobsDirectory, jobID, "in/s3hive_source=0/raw"), "1,2\n")
			if test.leaseAge > 0 {
				renewed := time.Now().Add(-test.leaseAge).Format(time.RFC3339)
				lease := fmt.Sprintf(`{"format":1,"renewed":%q,"dialect":%q}`, renewed, test.dialect)
				pushtest.WriteFile(t, filepath.Join(jobsDirectory, "_"+jobID), lease)
			}
			queryEngine := &recordingEngine{}
			result, err := f.runPush(queryEngine)
			if err != nil {
				t.Fatal(err)
			}
			dropCount := strings.Count(strings.Join(queryEngine.statements, "\n"), "0123456789abcdef_1_")
			if test.isRemoved != (dropCount == 2) || test.isRemoved != (len(f.listJobFiles()) == 0) {
				t.Errorf("%d tables were dropped, and %v remain", dropCount, f.listJobFiles())
			}
			if warnings := strings.Join(result.Warnings, "\n"); !strings.Contains(warnings, test.expectedWarning) {
				t.Errorf("the warnings are %q, expected %q", warnings, test.expectedWarning)
			}
		})
	}
}

func TestDistributedLiveJobSurvivesAnotherRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newDistributedFixture(t, "1,2\n")
		_, err := f.runPush(&recordingEngine{onSelect: func() error {
			time.Sleep(3*time.Hour + time.Second) // The fake clock stops between two renewals of the lease.
			before := f.listJobFiles()
			_, err := f.runPush(&recordingEngine{})
			if after := f.listJobFiles(); len(before) == 0 || !slices.Equal(before, after) {
				t.Errorf("the live job's files changed from %v to %v", before, after)
			}
			return err
		}})
		if err != nil || len(f.listJobFiles()) > 0 {
			t.Errorf("the push returned %v, and the job files %v remain", err, f.listJobFiles())
		}
	})
}

func TestDistributedRevokedJobCommitsNothing(t *testing.T) {
	for name, revokeLease := range map[string]func(path string) error{
		"deleted": os.Remove,
		"revoked": func(path string) error { return os.WriteFile(path, []byte(`{"format":1,"revoked":true}`), 0o600) },
	} {
		f := newDistributedFixture(t, "1,2\n")
		_, err := f.runPush(&recordingEngine{onSelect: func() error {
			leases, err := filepath.Glob(filepath.Join(f.directory, "t/_s3hive/_jobs/_2*"))
			if len(leases) != 1 {
				t.Fatalf("the leases are %v: %v", leases, err)
			}
			return revokeLease(leases[0])
		}})
		if fault.Hint(err) != "run the command again" {
			t.Fatalf("%s: the push returned %v, expected a hint to run it again", name, err)
		}
		result, err := f.runPush(&recordingEngine{})
		if err != nil || len(result.Skipped) > 0 || len(f.listJobFiles()) > 0 {
			t.Errorf("%s: the rerun returned %+v and %v, and %v remain", name, result, err, f.listJobFiles())
		}
	}
}

func TestDistributedEngineFailureHintPushesLocally(t *testing.T) {
	f := newDistributedFixture(t, "1,2\n")
	_, err := f.runPush(&recordingEngine{onSelect: func() error { return &engine.Error{Message: "access denied"} }})
	if !strings.Contains(fault.Hint(err), "omit --distributed") {
		t.Fatalf("the push returned %v with the hint %q, expected one to omit --distributed", err, fault.Hint(err))
	}
	result, err := s3hive.Push(t.Context(), f.openStore, s3hive.Files("s3://b/raw/"), f.options)
	if err != nil || result.Rows != 1 {
		t.Errorf("the push without --distributed returned %+v and %v", result, err)
	}
}

func TestDistributedAbortsUploadsOfAbandonedJob(t *testing.T) {
	const jobID = "20200101T000000Z-0123456789abcdef-1"
	f := newDistributedFixture(t, "1,2\n")
	store, err := f.openStore(t.Context(), "s3://b/t")
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	rawPath := pushtest.WriteFile(t, filepath.Join(t.TempDir(), "raw"), "1,2\n")
	staged, err := store.Stage(t.Context(), "_s3hive/_jobs/"+jobID+"/in/raw", rawPath, upload.StageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	abandonedLease := fmt.Sprintf(`{"dialect":"trino","uploads":[{"key":%q,"id":%q}]}`, staged.Key, staged.ID)
	pushtest.WriteFile(t, filepath.Join(f.directory, "t/_s3hive/_jobs/_"+jobID), abandonedLease)
	_, err = f.runPush(&recordingEngine{onSelect: func() error {
		jobFiles := f.listJobFiles()
		leaseKey := strings.TrimPrefix(jobFiles[len(jobFiles)-1], "t/")
		lease, _, err := store.Get(t.Context(), leaseKey)
		if !strings.Contains(string(lease), "s3hive_source=0/raw") {
			t.Errorf("the lease of the running job lacks its upload: %s", lease)
		}
		return err
	}})
	if err != nil {
		t.Fatal(err)
	}
	if err := store.Publish(t.Context(), staged); !errors.Is(err, upload.ErrUploadGone) {
		t.Errorf("publishing the abandoned upload returned %v, expected %v", err, upload.ErrUploadGone)
	}
}

func TestDistributedLocationHintResolvesTheError(t *testing.T) {
	f := newDistributedFixture(t, "1,2\n")
	f.options.Table.Location = t.TempDir()
	openStore := func(ctx context.Context, url string) (upload.Store, error) {
		store, err := f.openStore(ctx, url)
		if strings.HasPrefix(url, "s3://") {
			return store, err
		}
		return struct{ upload.Store }{store}, err // This hides StageCopy, which a local store lacks.
	}
	input := s3hive.Files("s3://b/raw/")
	_, err := s3hive.PushDistributed(t.Context(), openStore, &recordingEngine{}, input, f.options)
	if !strings.HasPrefix(fault.Hint(err), "give an s3:// --location") {
		t.Fatalf("the push returned %v with the hint %q, expected one about --location", err, fault.Hint(err))
	}
	f.options.Table.Location = "s3://b/t"
	if _, err := s3hive.PushDistributed(t.Context(), openStore, &recordingEngine{}, input, f.options); err != nil {
		t.Error(err)
	}
}
