// Package distributed implements [ingest.Converter] on a query engine, which converts S3 objects to Parquet files
// without their bytes passing through this machine. Call [ValidateOptions], [PrepareSources] and [NewConverter].
//
// Each conversion is a job. It infers the columns from a sample, copies the sources into an input staging table,
// has the engine validate every row and insert it into an output staging table, and stages that table's files for the
// commit. A lease marks the job as live, so that a later run can clean up after one that was killed.
package distributed

import (
	"context"
	"fmt"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

const localConversionHint = "omit --distributed to convert on this machine"

// Converter runs one job on its engine for each conversion. It is not safe for concurrent use.
type Converter struct {
	destination ingest.Destination
	engine      engine.Engine
	copier      upload.Copier
	jobCount    int
	warnings    []string
}

// NewConverter returns a Converter that runs its jobs on queryEngine, or a usage error if destination is not in S3.
// It first removes the staging tables and files that killed runs left in destination.
func NewConverter(ctx context.Context, destination ingest.Destination, queryEngine engine.Engine) (*Converter, error) {
	copier, ok := destination.Store.(upload.Copier)
	if !ok {
		return nil, fault.Usage("--distributed writes only to S3, and the table is at %s", destination.Location).
			WithHint("give an s3:// --location, or " + localConversionHint)
	}
	converter := &Converter{destination: destination, engine: queryEngine, copier: copier}
	converter.removeAbandonedJobs(ctx)
	return converter, nil
}

// ConvertSources implements [ingest.Converter].
func (c *Converter) ConvertSources(ctx context.Context, request ingest.ConversionRequest) (*ingest.Conversion, error) {
	c.jobCount++
	j := &job{Converter: c, id: fmt.Sprintf("%s-%d", c.destination.RunID, c.jobCount), request: request}
	return j.runConversion(ctx)
}

// ListWarnings implements [ingest.Converter].
func (c *Converter) ListWarnings() []string { return c.warnings }

func (c *Converter) addWarning(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// PrepareSources returns a usage error if one of sources is not an S3 object. It sets the ContentHash of each to its
// object version, because this machine never reads the whole content. Source records store that string.
func PrepareSources(sources []*source.Source) error {
	for _, src := range sources {
		if src.Object == nil {
			return fault.Usage("--distributed reads only objects in S3").At(src.Name, 0).WithHint(localConversionHint)
		}
		src.ContentHash = "etag:" + src.GetObjectVersion()
	}
	return nil
}

// ValidateOptions returns a usage error for the first option that a distributed conversion does not support.
// noLedger is the value of --no-ledger.
func ValidateOptions(push ingest.PushOptions, input source.Options, noLedger bool) error {
	layout := push.Layout
	unsupportedOptions := []struct {
		flag  string
		isSet bool
	}{
		{"--dry-run", push.DryRun},
		{"--no-ledger", noLedger},
		{"--widen", push.Widen},
		{"--verify", push.ComputeChecksums},
		{"--rejects", input.RejectsPath != "" || input.MaxRejects > 0},
		{"--encoding", input.Encoding != ""},
		{"--quote", input.Quote != "" && input.Quote != `"`},
		{"--escape", input.Escape != ""},
		{"--comment-prefix", input.CommentPrefix != ""},
		{"--skip-rows", input.SkipRows > 0},
		{"--skip-footer", input.SkipFooter != nil},
		{"--source-column", input.SourceColumn != ""},
		{"--date-format", len(input.DateFormats) > 0},
		{"--timezone", input.Timezone != ""},
		{"--decimal-separator", input.DecimalSeparator == ","},
		{"--varchar", input.Varchar},
		{"--format csv", layout.Format == schema.Text || layout.Delimiter != ""},
		{"--compression", layout.Compression != ""},
		{"--timestamps", layout.Timestamps != ""},
		{"--max-file-size", layout.MaxFileSize != 0},
	}
	for _, option := range unsupportedOptions {
		if option.isSet {
			return fault.Usage("--distributed does not support %s", option.flag).WithHint(localConversionHint)
		}
	}
	return nil
}

// newUnsupportedSourceError returns the usage error for a source that an engine would not read exactly as a local
// conversion does. format and args give the reason.
func newUnsupportedSourceError(sourceName, format string, args ...any) error {
	return fault.Usage("--distributed cannot read it exactly: %s", fmt.Sprintf(format, args...)).
		At(sourceName, 0).WithHint(localConversionHint)
}

// newMalformedResultError returns the service error for a query result that the query's SQL cannot have produced.
func newMalformedResultError(format string, args ...any) error {
	return fault.Service(format, args...).WithHint(localConversionHint)
}
