package distributed

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
)

// job is one conversion by an engine. Like a local conversion, it ends with files that are staged for a commit.
type job struct {
	*Converter
	// id is the run ID, followed by the number of the job within the run.
	id      string
	request ingest.ConversionRequest
	// sql generates the job's statements. configureStatements sets it.
	sql   ddl.Job
	lease *jobLease
}

// getDirectory returns the parent directory of the staging tables, relative to the table's location.
// It is hidden from the table's readers.
func (j *job) getDirectory() string { return jobsPrefix + j.id }

// getSource returns the source at index in the request.
func (j *job) getSource(index int) *source.Source { return j.request.Input.Sources[index] }

// runConversion converts the request's sources on the engine, and returns their columns and the staged data files.
// It writes nothing before every check that needs only the sample has passed.
func (j *job) runConversion(ctx context.Context) (*ingest.Conversion, error) {
	if j.request.WriteOptions.Encoding != convert.Parquet {
		return nil, fault.Usage("--distributed writes only Parquet, and table %s is text", j.destination.Name).
			WithHint(localConversionHint)
	}
	files, err := j.inspectSources(ctx)
	if err != nil {
		return nil, err
	}
	result, origins, err := j.inferColumns(ctx, files)
	if err != nil {
		return nil, err
	}
	if err := j.request.ValidateColumns(result); err != nil {
		return nil, err
	}
	if err := j.configureStatements(files, result, origins); err != nil {
		return nil, err
	}
	createStatements, err := j.sql.Create()
	if err != nil {
		return nil, err
	}
	if err := j.checkTimeZone(ctx); err != nil {
		return nil, err
	}

	conversion := &ingest.Conversion{Result: result}
	err = j.runWithLease(ctx, func() error {
		if err := j.copySources(ctx, files); err != nil {
			return err
		}
		if err := j.createStagingTables(ctx, createStatements); err != nil {
			return err
		}
		dataFiles, err := j.convertRows(ctx, files, result)
		conversion.Files = dataFiles
		return err
	})
	if err != nil {
		return nil, err
	}
	return conversion, nil
}

// runWithLease calls run while it holds and renews the job's lease, and then removes the job's staging tables and
// files, whatever the outcome. If the lease cannot be renewed after run has returned, that error replaces run's result.
func (j *job) runWithLease(ctx context.Context, run func() error) (err error) {
	j.lease = newJobLease(j.destination.Store, j.id, j.sql.Dialect)
	defer func() { err = j.cleanUpStaging(ctx, err) }()
	if err := j.lease.writeRenewal(ctx); err != nil {
		return err
	}
	stopRenewal := j.lease.startRenewal(ctx)
	defer stopRenewal()
	runErr := run()
	// After a revocation the engine may have read only some of the copies, so its result and its error are both invalid.
	if err := j.lease.writeRenewal(ctx); err != nil {
		return err
	}
	return runErr
}

// convertRows has the engine validate the rows of the input staging table and insert them into the output staging
// table. It sets the row and NULL counts of result, and returns the staged data files, or nil if there is no row.
func (j *job) convertRows(ctx context.Context, files []*sourceFile, result *convert.Result) ([]*staging.File, error) {
	groups, err := j.validateRows(ctx, files, result)
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	if err := j.insertRows(ctx, groups); err != nil {
		return nil, err
	}
	return j.stageOutputFiles(ctx, groups)
}

// runStatement runs statement and streams its result to receiver, which may be nil. If the engine rejects the
// statement, the error says that "the engine could not" do action.
func (j *job) runStatement(ctx context.Context, action, statement string, receiver engine.Receiver) error {
	_, err := j.engine.Query(ctx, statement, receiver)
	if engine.IsRejection(err) {
		return fault.Service("the engine could not %s: %w", action, err).
			WithHint("it must be able to create external tables and insert into them; or " + localConversionHint)
	}
	return err
}

// checkTimeZone returns a usage error if the session's time zone affects the job and is not UTC.
func (j *job) checkTimeZone(ctx context.Context) error {
	statement := j.sql.FormatTimeZoneQuery()
	if statement == "" {
		return nil
	}
	var offset engine.Result
	if err := j.runStatement(ctx, "report its time zone", statement, &offset); err != nil {
		return err
	}
	if len(offset.Rows) != 1 || !slices.Equal(offset.Rows[0], []string{"0"}) {
		return fault.Usage("the engine's time zone is not UTC, so it would shift timestamps").
			WithHint("set spark.sql.session.timeZone=UTC there, or " + localConversionHint)
	}
	return nil
}
