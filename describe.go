package s3hive

import (
	"context"

	"github.com/s3hive/s3hive/convert"
)

// Describe reads every row of the inputs and returns their columns, with the reason for each type.
// It writes nothing. Here and in DDL and Convert, open may be nil unless an input is in S3.
func Describe(ctx context.Context, open StoreOpener, from Input, opts InputOptions) (*convert.Result, error) {
	input, err := from.resolveSources(ctx, open, opts.toSourceOptions(newProgressReporter(opts)))
	if err != nil {
		return nil, err
	}
	defer input.Close()
	return input.InferSchema(ctx)
}
