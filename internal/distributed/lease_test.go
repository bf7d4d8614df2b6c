package distributed

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/upload"
)

const testLeaseKey = "_s3hive/_jobs/_" + testJobID

func renewLease(t *testing.T, lease *jobLease) {
	t.Helper()
	if err := lease.writeRenewal(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func assertStoredLease(t *testing.T, store upload.Store, expected string) {
	t.Helper()
	actual, _, err := store.Get(t.Context(), testLeaseKey)
	if err != nil || string(actual) != expected {
		t.Errorf("lease is %s with the error %v, expected %s", actual, err, expected)
	}
}

func TestLeaseStoresUploadsAndRenews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The fake clock starts at midnight on 1 January 2000.
		store := newLocalStore(t)
		lease := newJobLease(store, testJobID, ddl.Trino)
		renewLease(t, lease)
		assertStoredLease(t, store, `{"format":1,"renewed":"2000-01-01T00:00:00Z","dialect":"trino"}`)

		// The second call finds the upload in the stored lease, so it leaves the renewal time unchanged.
		for range 2 {
			if err := lease.addUpload(t.Context(), upload.Staged{Key: "in/raw", ID: "u1"}); err != nil {
				t.Fatal(err)
			}
			assertStoredLease(t, store, `{"format":1,"renewed":"2000-01-01T00:00:00Z","dialect":"trino",`+
				`"uploads":[{"key":"in/raw","id":"u1","size":0}]}`)
			time.Sleep(time.Second)
		}

		lease.removeUpload("in/raw")
		stopRenewal := lease.startRenewal(t.Context())
		time.Sleep(150 * time.Second)
		stopRenewal()
		time.Sleep(time.Hour)
		assertStoredLease(t, store, `{"format":1,"renewed":"2000-01-01T00:02:02Z","dialect":"trino"}`)
	})
}

func TestRenewalFailsAfterRevocation(t *testing.T) {
	const revokedLease = `{"format":1,"revoked":true}`
	store := newLocalStore(t)
	lease := newJobLease(store, testJobID, ddl.Trino)
	renewLease(t, lease)

	putObject(t, store, testLeaseKey, revokedLease)
	assertError(t, lease.writeRenewal(t.Context()), nil, testJobID, "hint: run the command again")
	assertStoredLease(t, store, revokedLease)

	if err := store.Delete(t.Context(), testLeaseKey); err != nil {
		t.Fatal(err)
	}
	assertError(t, lease.writeRenewal(t.Context()), nil, testJobID, "hint: run the command again")
	if _, _, err := store.Get(t.Context(), testLeaseKey); !errors.Is(err, upload.ErrNotFound) {
		t.Errorf("reading the deleted lease gave %v, expected %v", err, upload.ErrNotFound)
	}
}

func TestRenewalRecoversFromLostResponse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newLocalStore(t)
		lease := newJobLease(store, testJobID, ddl.Hive)
		// The store has a write of this job, whose version the job did not receive.
		putObject(t, store, testLeaseKey, `{"format":1,"renewed":"1999-12-31T23:59:00Z","dialect":"hive"}`)
		renewLease(t, lease)
		renewLease(t, lease)
		assertStoredLease(t, store, `{"format":1,"renewed":"2000-01-01T00:00:00Z","dialect":"hive"}`)
	})
}

func TestRenewalWritesNothingAfterCancellation(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := newJobLease(f.store, testJobID, ddl.Trino).writeRenewal(ctx)
	if keys := f.listJobKeys(); !errors.Is(err, context.Canceled) || len(keys) > 0 {
		t.Errorf("error is %v and the keys are %q, expected a cancellation and no key", err, keys)
	}
}

func TestLeaseIsRevokedAtTimeoutBeforeCleanup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		renewLease(t, newJobLease(f.store, testJobID, ddl.Trino))
		time.Sleep(15*time.Minute - time.Second)
		f.converter.removeAbandonedJobs(t.Context())
		assertStoredLease(t, f.store, `{"format":1,"renewed":"2000-01-01T00:00:00Z","dialect":"trino"}`)

		time.Sleep(time.Second)
		f.engine.errs["DROP"] = errors.New("catalog is down")
		f.converter.removeAbandonedJobs(t.Context())
		assertStoredLease(t, f.store, `{"format":1,"renewed":"2000-01-01T00:00:00Z","revoked":true,"dialect":"trino"}`)

		clear(f.engine.errs)
		f.converter.removeAbandonedJobs(t.Context())
		if keys := f.listJobKeys(); len(keys) > 0 {
			t.Errorf("keys after the retry are %q, expected none", keys)
		}
		expected := []string{"could not remove the staging tables db.s3hive_20250101t000000z_abc_1_* " +
			"and the files of an earlier run: catalog is down"}
		if actual := f.converter.ListWarnings(); !slices.Equal(actual, expected) {
			t.Errorf("warnings are %q, expected %q", actual, expected)
		}
	})
}
