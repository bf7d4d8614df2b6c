package writer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/spill"
)

// minSampleRowCount is the number of rows from which a span predicts the vector sizes of its whole row group.
const minSampleRowCount = 1000

// rowGroupTask is the consecutive rows of one partition that are encoded as one part.
type rowGroupTask struct {
	partition      *partition
	spans          []spill.Span
	serializedSize int64
	runs           []Run
	isLast         bool // the partition has no more rows

	// The results of encodePartitionRows.
	part Part
	err  error
}

// rowGroupWorker holds the memory that one goroutine reuses to encode row groups.
type rowGroupWorker struct {
	batch      column.Batch
	readBuffer []byte
	encoder    Encoder
}

// writePartitions encodes the buffered rows of all partitions, and passes their files to the sink. Row groups are
// encoded concurrently, so that one large partition uses all workers, as many small ones do.
func (o *Output) writePartitions(ctx context.Context) error {
	var produceErr error
	err := parallel.Pipeline[*rowGroupTask, rowGroupWorker]{
		WorkerCount: o.partitioner.workerCount,
		QueueSize:   o.partitioner.workerCount,
		Produce: func(_ context.Context, yield func(*rowGroupTask) bool) {
			produceErr = o.partitioner.produceTasks(yield)
		},
		Process: func(_ context.Context, task *rowGroupTask, worker *rowGroupWorker) {
			task.part, task.err = o.encodePartitionRows(task, worker)
		},
		Consume: func(task *rowGroupTask) error { return o.writePartitionRows(ctx, task) },
	}.Run(ctx)
	return cmp.Or(err, produceErr)
}

// produceTasks divides the rows of each partition into tasks of about p.rowGroupSize bytes, and passes them to yield
// until it returns false. Partitions are ordered by their values. It consumes their runs, so it can be called once.
func (p *partitioner) produceTasks(yield func(*rowGroupTask) bool) error {
	for _, id := range slices.Sorted(maps.Keys(p.partitions)) {
		current := p.partitions[id]
		spans, err := current.spans.ReadSpans(&p.log)
		if err != nil {
			return WrapTempFileError(err)
		}
		for len(spans) > 0 {
			task := &rowGroupTask{partition: current}
			var spanCount int
			var rowCount int64
			for _, span := range spans {
				// Take at least one span, and then each one of which at least half fits.
				if spanCount > 0 && task.serializedSize+int64(span.Size/2) > p.rowGroupSize {
					break
				}
				spanCount++
				rowCount += int64(span.RowCount)
				task.serializedSize += int64(span.Size)
			}
			task.spans = spans[:spanCount]
			task.runs = current.consumeRuns(rowCount)
			spans = spans[spanCount:]
			task.isLast = len(spans) == 0
			if !yield(task) {
				return nil
			}
		}
	}
	return nil
}

// consumeRuns removes the first rowCount rows from p.runs, splitting a run if necessary, and returns their runs.
func (p *partition) consumeRuns(rowCount int64) (consumed []Run) {
	for rowCount > 0 {
		first := &p.runs[0]
		n := min(rowCount, first.Rows)
		consumed = append(consumed, Run{Source: first.Source, Rows: n})
		rowCount -= n
		first.Rows -= n
		if first.Rows == 0 {
			p.runs = p.runs[1:]
		}
	}
	return consumed
}

// encodePartitionRows reads the spans of task from the log into one batch, and encodes that in the file format.
func (o *Output) encodePartitionRows(task *rowGroupTask, worker *rowGroupWorker) (Part, error) {
	worker.batch.Reset(o.partitioner.fileLeaves)
	for i, span := range task.spans {
		serialized, err := o.partitioner.log.Read(span, &worker.readBuffer)
		if err != nil {
			return Part{}, WrapTempFileError(err)
		}
		worker.batch.AppendSerialized(serialized, int(span.RowCount))
		if i == 0 && span.RowCount >= minSampleRowCount {
			worker.batch.Reserve(float64(task.serializedSize) / float64(span.Size))
		}
	}
	return o.encodeBatch(&worker.encoder, &worker.batch, task.runs)
}

// writePartitionRows appends the encoded part of task to the current file, and finishes that file if task is the last
// of its partition. It returns task.err if the encoding failed.
func (o *Output) writePartitionRows(ctx context.Context, task *rowGroupTask) error {
	if task.err != nil {
		return task.err
	}
	if err := o.appendToFile(ctx, task.part, task.partition.values); err != nil {
		return err
	}
	if !task.isLast {
		return nil
	}
	return o.finishFile(ctx)
}
