package distributed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

const (
	// cleanupTimeout limits the time that a job takes to remove its own staging tables and files.
	cleanupTimeout = 10 * time.Minute
	// unleasedJobTimeout is the age at which a job's directory without a lease is removed.
	unleasedJobTimeout = 7 * 24 * time.Hour
)

// jobKeyPattern matches a key relative to jobsPrefix. It captures the job ID, which starts with the run's start time.
var jobKeyPattern = lazy.Regexp(`^_?(\d{8}T\d{6}Z-[0-9a-f]+-\d+)(?:/|$)`)

// getStagingTablePrefix returns the common prefix of the names of the staging tables of the job jobID.
func (c *Converter) getStagingTablePrefix(jobID string) schema.TableName {
	return schema.TableName{
		Database: c.destination.Name.Database,
		Table:    "s3hive_" + strings.ToLower(strings.ReplaceAll(jobID, "-", "_")),
	}
}

// formatDropStatements returns the statements in dialect that drop the staging tables of the job jobID.
func (c *Converter) formatDropStatements(jobID string, dialect ddl.Dialect) []string {
	return ddl.Job{Dialect: dialect, Name: c.getStagingTablePrefix(jobID)}.Drop()
}

// cleanUpStaging drops the job's staging tables and deletes its files, even if ctx has ended. It returns jobErr, the
// job's result. A cleanup failure is appended to the message of jobErr or, if that is nil, becomes a warning.
func (j *job) cleanUpStaging(ctx context.Context, jobErr error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	cleanupErr := j.removeJob(ctx, j.id)
	if cleanupErr == nil {
		return jobErr
	}
	message := fmt.Sprintf("the staging tables %s_* or their files in %s may remain: %v",
		j.sql.Name, j.sql.Location, cleanupErr)
	if jobErr != nil {
		return fmt.Errorf("%w; %s", jobErr, message)
	}
	j.addWarning("%s", message)
	return nil
}

// removeAbandonedJobs removes the staging tables and files of killed runs. A failure is a warning, and the next run
// retries it.
func (c *Converter) removeAbandonedJobs(ctx context.Context) {
	jobIDs := map[string]bool{}
	for object, err := range c.destination.Store.List(ctx, jobsPrefix) {
		if err != nil {
			c.addWarning("could not list the staging files of earlier runs: %v", err)
			return
		}
		if match := jobKeyPattern().FindStringSubmatch(strings.TrimPrefix(object.Key, jobsPrefix)); match != nil {
			jobIDs[match[1]] = true
		}
	}
	for _, jobID := range slices.Sorted(maps.Keys(jobIDs)) {
		if err := c.removeJobIfAbandoned(ctx, jobID); err != nil {
			c.addWarning("could not remove the staging tables %s_* and the files of an earlier run: %v",
				c.getStagingTablePrefix(jobID), err)
		}
	}
}

// removeJobIfAbandoned removes the job jobID and aborts its uploads, if its lease has expired or is already revoked.
// It revokes the lease first, so that a job that is still running commits nothing.
func (c *Converter) removeJobIfAbandoned(ctx context.Context, jobID string) error {
	store := c.destination.Store
	record, version, err := readLease(ctx, store, jobID)
	if errors.Is(err, upload.ErrNotFound) {
		return c.removeUnleasedJob(ctx, jobID)
	}
	if err != nil {
		return err
	}
	if !record.Revoked && time.Since(record.Renewed) < leaseTimeout {
		return nil
	}
	record.Revoked = true
	_, err = writeLease(ctx, store, jobID, version, record)
	if errors.Is(err, upload.ErrPrecondition) {
		return nil // The job renewed its lease, or another run is removing it.
	}
	if err != nil {
		return err
	}
	if err := staging.AbortUploads(ctx, store, record.Uploads); err != nil {
		return err
	}
	if err := c.removeJob(ctx, jobID); err != nil {
		return err
	}
	if record.Dialect != c.engine.Dialect() {
		c.addWarning("a killed run used a %s engine; if that has another catalog, run there: %s",
			record.Dialect, strings.Join(c.formatDropStatements(jobID, record.Dialect), "; "))
	}
	return nil
}

// removeUnleasedJob removes the job jobID, which has no lease, if its run started at least unleasedJobTimeout ago.
// Either an engine wrote its files after the job's cleanup, or the job wrote no lease.
func (c *Converter) removeUnleasedJob(ctx context.Context, jobID string) error {
	timestamp, _, _ := strings.Cut(jobID, "-")
	startTime, err := time.Parse(staging.RunTimeLayout, timestamp)
	if err != nil {
		return fmt.Errorf("parse the job ID %s: %w", jobID, err)
	}
	if time.Since(startTime) < unleasedJobTimeout {
		return nil
	}
	return c.removeJob(ctx, jobID)
}

// removeJob drops the staging tables of the job jobID and deletes its files. It attempts both, and deletes the lease
// only if both succeed, so that a later run retries after a failure.
func (c *Converter) removeJob(ctx context.Context, jobID string) error {
	dropErr := c.dropStagingTables(ctx, jobID)
	deleteErr := c.deleteJobFiles(ctx, jobID)
	if err := errors.Join(dropErr, deleteErr); err != nil {
		return err
	}
	return c.destination.Store.Delete(ctx, getLeaseKey(jobID))
}

// dropStagingTables attempts to drop each staging table of the job jobID, and returns the first error.
func (c *Converter) dropStagingTables(ctx context.Context, jobID string) error {
	var firstErr error
	for _, statement := range c.formatDropStatements(jobID, c.engine.Dialect()) {
		_, err := c.engine.Query(ctx, statement, nil)
		if firstErr == nil {
			firstErr = err
		}
	}
	return firstErr
}

// deleteJobFiles deletes the objects in the directory of the job jobID. If the listing fails, it still deletes those
// that were listed.
func (c *Converter) deleteJobFiles(ctx context.Context, jobID string) error {
	var keys []string
	var listErr error
	for object, err := range c.destination.Store.List(ctx, jobsPrefix+jobID+"/") {
		if err != nil {
			listErr = err
			break
		}
		keys = append(keys, object.Key)
	}
	return errors.Join(listErr, c.destination.Store.Delete(ctx, keys...))
}
