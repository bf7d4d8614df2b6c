package distributed

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/upload"
)

// jobsPrefix holds a directory "<id>/" and a lease "_<id>" for each job that has not ended.
const jobsPrefix = upload.ReservedDirectory + "/_jobs/"

// A job renews its lease every leaseInterval. Another run may revoke a lease that is older than leaseTimeout.
// Correctness does not depend on the timeout, because a job whose lease was revoked commits nothing.
const (
	leaseInterval = time.Minute
	leaseTimeout  = 15 * time.Minute
)

// leaseRecord is the stored form of a lease. It has what another run needs to clean up after the job.
// Other releases read it, so its JSON must not change.
type leaseRecord struct {
	Format  int         `json:"format"`
	Renewed time.Time   `json:"renewed"`
	Revoked bool        `json:"revoked,omitempty"`
	Dialect ddl.Dialect `json:"dialect"`
	// Uploads are the copies of sources that are in progress.
	Uploads []upload.Staged `json:"uploads,omitempty"`
}

func getLeaseKey(jobID string) string { return jobsPrefix + "_" + jobID }

// readLease returns the stored lease of the job jobID and its version, or [upload.ErrNotFound].
// Unlike [jsonstore.Read], it accepts any value of the field "format".
func readLease(ctx context.Context, store upload.Store, jobID string) (leaseRecord, upload.Version, error) {
	var record leaseRecord
	data, version, err := store.Get(ctx, getLeaseKey(jobID))
	if err != nil {
		return record, "", err
	}
	err = json.Unmarshal(data, &record)
	return record, version, err
}

// writeLease stores record as the lease of the job jobID, and returns its version. It returns [upload.ErrPrecondition]
// unless the stored lease has the version expected, where "" means that there is none.
func writeLease(
	ctx context.Context, store upload.Store, jobID string, expected upload.Version, record leaseRecord,
) (upload.Version, error) {
	return jsonstore.CompareAndSwap(ctx, store, getLeaseKey(jobID), expected, record)
}

// jobLease tells other runs that a job's staging tables and files are in use. It is safe for concurrent use.
type jobLease struct {
	store   upload.Store
	jobID   string
	dialect ddl.Dialect

	uploadsMu sync.Mutex
	uploads   map[string]upload.Staged // the uploads in progress, by key

	// writeMu serializes writes, and guards the fields below.
	writeMu       sync.Mutex
	storedRecord  leaseRecord
	storedVersion upload.Version // "" before the first write
}

// newJobLease returns the lease of the job jobID, which runs on an engine of dialect. It writes nothing.
func newJobLease(store upload.Store, jobID string, dialect ddl.Dialect) *jobLease {
	return &jobLease{store: store, jobID: jobID, dialect: dialect, uploads: map[string]upload.Staged{}}
}

// writeRenewal creates or renews the stored lease. It returns an error if another run has revoked or deleted it.
func (l *jobLease) writeRenewal(ctx context.Context) error {
	l.writeMu.Lock()
	defer l.writeMu.Unlock()
	return l.writeRenewalLocked(ctx)
}

// writeRenewalLocked is writeRenewal for a caller that holds writeMu.
func (l *jobLease) writeRenewalLocked(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A cancelled request could still create the lease after the cleanup has deleted it.
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	record := leaseRecord{
		Format:  jsonstore.Format,
		Renewed: time.Now().UTC(),
		Dialect: l.dialect,
		Uploads: l.listUploads(),
	}
	version, err := writeLease(ctx, l.store, l.jobID, l.storedVersion, record)
	if errors.Is(err, upload.ErrPrecondition) {
		// The stored version is either a revocation, or a write of this job whose response was lost.
		record, version, err = readLease(ctx, l.store, l.jobID)
	}
	if errors.Is(err, upload.ErrNotFound) || record.Revoked {
		return fault.Service("another run removed the staging tables of job %s, whose lease was not renewed for %s",
			l.jobID, leaseTimeout).WithHint("run the command again")
	}
	if err != nil {
		return err
	}
	l.storedRecord = record
	l.storedVersion = version
	return nil
}

// startRenewal renews the lease every leaseInterval, in a goroutine, until ctx ends or stop is called.
// stop waits for that goroutine.
func (l *jobLease) startRenewal(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewal sync.WaitGroup
	renewal.Go(func() {
		ticks := time.Tick(leaseInterval)
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = l.writeRenewal(ctx) // The next tick retries, and the job's last renewal reports a revocation.
			}
		}
	})
	return func() {
		cancel()
		renewal.Wait()
	}
}

// addUpload adds started to the lease, and writes the lease unless a concurrent call has already stored that upload.
func (l *jobLease) addUpload(ctx context.Context, started upload.Staged) error {
	l.uploadsMu.Lock()
	l.uploads[started.Key] = started
	l.uploadsMu.Unlock()

	l.writeMu.Lock()
	defer l.writeMu.Unlock()
	hasSameKey := func(stored upload.Staged) bool { return stored.Key == started.Key }
	if slices.ContainsFunc(l.storedRecord.Uploads, hasSameKey) {
		return nil
	}
	return l.writeRenewalLocked(ctx)
}

// removeUpload omits the completed upload at key from later renewals. It writes nothing.
func (l *jobLease) removeUpload(key string) {
	l.uploadsMu.Lock()
	defer l.uploadsMu.Unlock()
	delete(l.uploads, key)
}

// listUploads returns the uploads in progress, in unspecified order.
func (l *jobLease) listUploads() []upload.Staged {
	l.uploadsMu.Lock()
	defer l.uploadsMu.Unlock()
	return slices.Collect(maps.Values(l.uploads))
}
