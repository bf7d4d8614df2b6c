package hive_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/internal/table/hive"
	"github.com/s3hive/s3hive/internal/table/tabletest"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

var errTooManyRequests = errors.New("the test's limit of requests is reached")

// slowStore gives each request a latency, counts them, and fails each conditional write of a key with rejectedPart.
type slowStore struct {
	upload.Store
	rejectedPart string
	requestCount atomic.Int64
}

func newSlowStore(t *testing.T, rejectedPart string) *slowStore {
	t.Helper()
	location, err := upload.ParseLocation(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &slowStore{Store: local.New(location), rejectedPart: rejectedPart}
}

func (s *slowStore) startRequest() error {
	const maxRequests = 20_000
	time.Sleep(20 * time.Millisecond)
	if s.requestCount.Add(1) > maxRequests {
		return errTooManyRequests
	}
	return nil
}

func (s *slowStore) Get(ctx context.Context, key string) ([]byte, upload.Version, error) {
	if err := s.startRequest(); err != nil {
		return nil, "", err
	}
	return s.Store.Get(ctx, key)
}

func (s *slowStore) Put(ctx context.Context, key string, data []byte, condition upload.Condition) (upload.Version, error) {
	if err := s.startRequest(); err != nil {
		return "", err
	}
	if s.rejectedPart != "" && strings.Contains(key, s.rejectedPart) {
		return "", upload.ErrPrecondition
	}
	return s.Store.Put(ctx, key, data, condition)
}

// recordPlanner adds one record, whose name and hash are name.
type recordPlanner struct{ name string }

func (recordPlanner) DiscardStagedFiles() {}

func (p recordPlanner) PlanChange(context.Context, table.Snapshot) (table.Change, struct{}, error) {
	return table.Change{
		Metadata:   tabletest.NewMetadata(),
		PutSources: []table.SourceRecord{{Name: p.name, ContentHash: p.name}},
	}, struct{}{}, nil
}

func commitRecord(ctx context.Context, store upload.Store) error {
	config := newConfig(store)
	_, err := table.Apply(ctx, hive.New(config), recordPlanner{config.RunID}, false)
	return err
}

// The clock of these tests is that of synctest, so they do not wait.
func TestRetriesOfAConditionalWriteEnd(t *testing.T) {
	for _, rejectedPart := range []string{"_commits", "_sources", "_head"} {
		synctest.Test(t, func(t *testing.T) {
			store := newSlowStore(t, rejectedPart)
			err := commitRecord(t.Context(), store)
			if err == nil { // the commit counts without the head, which the next run must advance
				err = commitRecord(t.Context(), store)
			}
			if err == nil || !strings.Contains(err.Error(), "failed 64 times") || !strings.Contains(fault.Hint(err), "run the same command again") {
				t.Fatalf("rejecting %s gave %v after %d requests, expected the limit of attempts", rejectedPart, err, store.requestCount.Load())
			}
			store.rejectedPart = ""
			if err := commitRecord(t.Context(), store); err != nil {
				t.Errorf("the rerun gave %v", err)
			}
		})
	}
}

func TestConcurrentRunsMakeFewRequestsEach(t *testing.T) {
	const runCount = 64
	const maxRequestsPerRun = 180
	synctest.Test(t, func(t *testing.T) {
		store := newSlowStore(t, "")
		var runs sync.WaitGroup
		errs := make([]error, runCount)
		for i := range runCount {
			runs.Go(func() { errs[i] = commitRecord(t.Context(), store) })
		}
		runs.Wait()
		requestsPerRun := store.requestCount.Load() / runCount
		t.Logf("%d requests for each run", requestsPerRun)
		if err := errors.Join(errs...); err != nil || requestsPerRun > maxRequestsPerRun {
			t.Fatalf("each run made %d requests, expected at most %d: %v", requestsPerRun, maxRequestsPerRun, err)
		}
		snapshot, err := hive.New(newConfig(store)).LoadSnapshot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if records, err := snapshot.FindSources(t.Context(), table.SourceQuery{All: true}); err != nil || len(records) != runCount {
			t.Errorf("the ledger has %d records (%v), expected %d", len(records), err, runCount)
		}
	})
}
