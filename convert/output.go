package convert

import (
	"context"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/writer"
)

// output is a writer together with the resolved options from which it was created.
type output struct {
	*writer.Output
	options WriteOptions
}

// beginPass discards the output of any earlier pass, and prepares to write the columns of p. It sets p.RejectNewlines
// if the output cannot hold line breaks, and lowers splitOptions.Size if the writer needs smaller batches.
func (o *output) beginPass(ctx context.Context, p *plan, splitOptions *format.SplitOptions) error {
	p.RejectNewlines = o.options.Encoding == HiveText && o.options.Newlines == rejectNewlines
	batchSchema := writer.Schema{Columns: p.Columns, IsFinal: p.Final, FirstSourceName: p.firstFileName}
	for i := range p.Specs {
		batchSchema.HasNoValues = append(batchSchema.HasNoValues, p.Specs[i].Cause == infer.CauseNoValues)
	}
	limits := writer.BatchLimits{Size: splitOptions.Size, WorkerCount: splitOptions.Workers}
	if err := o.BeginPass(ctx, &batchSchema, &limits); err != nil {
		return err
	}
	splitOptions.Size = limits.Size
	return nil
}
