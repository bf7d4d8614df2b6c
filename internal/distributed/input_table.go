package distributed

import (
	"context"
	"errors"
	"path"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/upload"
)

// copySources copies each of files, on the server, to its partition of the input staging table.
//
// A table over the sources' own directory would also read objects that were pushed earlier or added since, would skip
// subdirectories, and would not be bound to the object versions that the ledger records.
func (j *job) copySources(ctx context.Context, files []*sourceFile) error {
	return parallel.ForEach(files, func(file *sourceFile) error { return j.copySource(ctx, file) })
}

// copySource stages and publishes a copy of the listed version of file. The lease lists the upload while it is in
// progress, so that another run can abort it if this one is killed.
func (j *job) copySource(ctx context.Context, file *sourceFile) error {
	// The copy is in a hidden directory, but its own name cannot be hidden, because the engine would skip it.
	key := path.Join(j.getDirectory(), ddl.GetSourceDirectory(file.index), "raw"+file.extension)
	options := upload.StageOptions{
		Temporary: true,
		Started:   func(started upload.Staged) error { return j.lease.addUpload(ctx, started) },
	}
	staged, err := j.copier.StageCopy(ctx, key, *file.Location, *file.Object, options)
	if errors.Is(err, upload.ErrChanged) {
		return convert.NewSourceChangedError(file.Name)
	}
	if err != nil {
		return err
	}
	// A cancelled request could still publish the copy after the cleanup has deleted the directory.
	publishCtx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	if err := j.destination.Store.Publish(publishCtx, staged); err != nil {
		return errors.Join(err, j.destination.Store.Abort(publishCtx, staged))
	}
	j.lease.removeUpload(staged.Key)
	return nil
}

// createStagingTables creates the directory of the output staging table, and then runs createStatements in order.
func (j *job) createStagingTables(ctx context.Context, createStatements []string) error {
	// Spark fails on a directory with no objects.
	markerKey := path.Join(j.getDirectory(), ddl.JobOutputDirectory, objkey.EmptyDirectoryMarker)
	if _, err := j.destination.Store.Put(ctx, markerKey, nil, upload.Condition{}); err != nil {
		return err
	}
	for _, statement := range createStatements {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A cancelled statement could still create its table after the cleanup has dropped it.
		statementCtx, cancel := upload.WithGracePeriod(ctx)
		err := j.runStatement(statementCtx, "create a staging table", statement, nil)
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}
