package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/distributed"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/table/hive"
)

// Push converts the input, adds it to the table or replaces rows with it, and registers the table if there is a catalog.
// The same input again writes nothing, and pushes that run at once act as if they ran one at a time.
//
// A push commits as a whole or not at all, and deletes nothing before its replacement is complete. After a failure
// the same call again gives the right table. If uploads could not be aborted, the error holds a [CleanupError].
// A push that commits but fails its verification returns its result too, and a difference is a [VerifyError].
func Push(ctx context.Context, open StoreOpener, from Input, opts PushOptions) (*PushResult, error) {
	return runPush(ctx, open, from, opts, nil)
}

// PushDistributed is [Push] with the conversion done by an engine, from S3 objects to a Parquet table in S3.
// Types come from the options, the table or a sample, and the engine checks every row against them before it writes any.
// Input that the engine cannot read exactly, and options that it cannot honour, are rejected.
func PushDistributed(ctx context.Context, open StoreOpener, on engine.Engine, from Input, opts PushOptions) (*PushResult, error) {
	if on == nil {
		return nil, fault.Usage("--distributed needs --engine")
	}
	inputOptions := opts.Input.toSourceOptions(new(progressReporter))
	if err := distributed.ValidateOptions(opts.toIngestOptions(), inputOptions, opts.NoLedger); err != nil {
		return nil, err
	}
	return runPush(ctx, open, from, opts, on)
}

// runPush is the pipeline of every push. conversionEngine is nil to convert on this machine.
func runPush(
	ctx context.Context,
	open StoreOpener,
	from Input,
	opts PushOptions,
	conversionEngine engine.Engine,
) (*PushResult, error) {
	target, err := newTableHandle(opts.Table)
	if err != nil {
		return nil, err
	}
	if err := opts.validateForTable(target); err != nil {
		return nil, err
	}
	progress := newProgressReporter(opts.Input)
	input, err := resolvePushInput(ctx, open, from, opts, progress)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	if conversionEngine != nil {
		if err := distributed.PrepareSources(input.Sources); err != nil {
			return nil, err
		}
	}

	destination, err := target.openDestination(ctx, open)
	if err != nil {
		return nil, err
	}
	defer destination.Store.Close()
	if opts.NoLedger {
		destination.Table = hive.NewWithoutLedger(target.newHiveConfig(destination))
	}
	options := opts.toIngestOptions()
	options.AddUploadProgress = progress.addUploadProgress
	if conversionEngine != nil {
		options.Converter, err = distributed.NewConverter(ctx, destination, conversionEngine)
		if err != nil {
			return nil, err
		}
	}

	pushed, err := ingest.Push(ctx, destination, input, options)
	if pushed == nil {
		return nil, err
	}
	result := target.newPushResult(pushed)
	if err == nil && opts.Verify != nil {
		result.Verified, err = verifyPush(ctx, opts.Verify, result.Table, pushed.Checksums)
	}
	return result, err
}

func resolvePushInput(
	ctx context.Context,
	open StoreOpener,
	from Input,
	opts PushOptions,
	progress *progressReporter,
) (*source.Input, error) {
	options := opts.Input.toSourceOptions(progress)
	options.FixedPartition = opts.Layout.Partition
	options.DryRun = opts.DryRun
	input, err := from.resolveSources(ctx, open, options)
	if err != nil {
		return nil, err
	}
	if opts.Source != "" && len(input.Sources) > 1 {
		input.Close()
		return nil, fault.Usage("--source names one input, and there are %d", len(input.Sources)).
			WithHint("push them one at a time, or omit the flag")
	}
	return input, nil
}
