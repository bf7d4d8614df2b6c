package convert

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/internal/spill"
	"github.com/s3hive/s3hive/internal/writer"
)

const (
	// A wide table gets splitSizePerLeaf bytes for each leaf column, up to maxSplitSize,
	// because dictionary encoding is effective only over many rows.
	splitSizePerLeaf = 220 << 10
	maxSplitSize     = 88 << 20

	// maxBatchCellCount bounds the memory for NULLs in a batch whose short rows fill few of many columns.
	maxBatchCellCount = 24 << 20
	// maxStreamedLeafCount is the width up to which a batch that is encoded while it is loaded needs no such bound,
	// because it holds only a few rows at a time.
	maxStreamedLeafCount = 500
)

// pass is one scan of all rows. Workers convert tasks in any order, and their results are merged and written
// in input order.
type pass struct {
	load.Summary
	rowCount  int64
	checksums []writer.LeafChecksum
	// statisticsOnly is set from the start if there is no output, and otherwise when a value does not fit the plan.
	// From then on the loaders only collect statistics, and the output is invalid.
	statisticsOnly atomic.Bool

	in   *Input
	plan *load.Plan
	out  *output // nil if only the statistics are needed

	// nextRowStart and nextRowLine locate the row that follows the last committed split in its file.
	nextRowStart int64
	nextRowLine  int64

	totalBytes     int64 // the size of the input, as far as it is known
	processedBytes int64
}

// task is the input of one row group: one split of a large file, or several whole small files.
type task struct {
	splits    []fileSplit
	byteCount int64

	load.Summary
	rowCount  int
	extent    format.Extent // of the last split
	encoded   writer.Part
	overflow  *spill.Log // holds the part of encoded that exceeds the memory limit, until it is written
	checksums []writer.LeafChecksum
	err       error
}

// fileSplit is a split together with its file.
type fileSplit struct {
	format.Split
	file   *openedFile
	endRow int // the number of rows in the task up to the end of this split
}

// listSourceRanges returns which of the task's rows came from which source.
func (t *task) listSourceRanges() writer.SourceRanges {
	ranges := make(writer.SourceRanges, len(t.splits))
	for i, split := range t.splits {
		ranges[i] = writer.SourceRange{SourceIndex: split.file.sourceIndex, Name: split.file.name, EndRow: split.endRow}
	}
	return ranges
}

// worker holds the buffers that one goroutine reuses from task to task.
type worker struct {
	loader  load.Loader
	encoder writer.Encoder
}

// runPass reads all rows as plan specifies, and writes them to out, after discarding what an earlier pass wrote there.
// If out is nil, it only collects statistics.
func (in *Input) runPass(ctx context.Context, plan *plan, out *output) (*pass, error) {
	p := &pass{
		Summary:    load.Summary{Root: in.newStatisticsRoot()},
		in:         in,
		plan:       &plan.Plan,
		out:        out,
		totalBytes: in.getTotalSize(ctx),
	}
	leafCount := int64(len(plan.Leaves))
	isStreamed := out != nil && out.IsStreaming()
	splitOptions := format.SplitOptions{Size: in.resources.RangeSize, Workers: in.resources.Workers}
	if splitOptions.Size <= 0 {
		splitOptions.Size = writer.DefaultBatchSize
		if isStreamed {
			splitOptions.Size = min(max(splitOptions.Size, splitSizePerLeaf*leafCount), maxSplitSize)
		}
	}
	if out != nil {
		if err := out.beginPass(ctx, plan, &splitOptions); err != nil {
			return nil, err
		}
	}
	p.statisticsOnly.Store(out == nil || out.IsSchemaUnsupported())
	if plan.averageRowSize > 0 && (!isStreamed || leafCount > maxStreamedLeafCount) {
		splitOptions.Size = min(splitOptions.Size, maxBatchCellCount*plan.averageRowSize/max(leafCount, 1))
	}
	if err := p.runTasks(ctx, splitOptions); err != nil {
		return nil, err
	}
	if reportProgress := in.resources.Progress; reportProgress != nil {
		totalBytes := max(p.totalBytes, p.processedBytes)
		reportProgress(totalBytes, totalBytes)
	}
	return p, ctx.Err()
}

// runTasks splits the input into tasks, converts them concurrently, and commits them in input order.
func (p *pass) runTasks(ctx context.Context, splitOptions format.SplitOptions) error {
	queueSize := splitOptions.Workers
	if splitOptions.Size > 2*writer.DefaultBatchSize { // there is no memory for an extra row group of that size
		queueSize--
	}
	var retryWorker worker
	var overflows []*spill.Log // closed here too, because after an error some tasks are never committed
	defer func() {
		for _, overflow := range overflows {
			overflow.Close()
		}
	}()
	return parallel.Pipeline[*task, worker]{
		WorkerCount: splitOptions.Workers,
		QueueSize:   queueSize,
		Produce: func(ctx context.Context, yield func(*task) bool) {
			p.produceTasks(ctx, splitOptions, func(t *task) bool {
				t.overflow = new(spill.Log)
				overflows = append(overflows, t.overflow)
				return yield(t)
			})
		},
		Process: p.convertTask,
		Consume: func(t *task) error { return p.commitTask(ctx, t, &retryWorker) },
	}.Run(ctx)
}

// produceTasks yields the tasks in input order. Consecutive whole files share a task up to splitOptions.Size.
// If a file cannot be split, the last task has that error and no splits.
func (p *pass) produceTasks(ctx context.Context, splitOptions format.SplitOptions, yield func(*task) bool) {
	if len(p.in.files) > 1 {
		// The size is balanced over the whole input, so the files need not balance it again.
		splitOptions = format.SplitOptions{Size: splitOptions.ComputeBalancedSize(p.in.getTotalSize(ctx))}
	}
	pending := new(task)
	flushPending := func() (shouldContinue bool) {
		if len(pending.splits) == 0 {
			return true
		}
		complete := pending
		pending = new(task)
		return yield(complete)
	}
	for _, file := range p.in.files {
		for split, err := range file.GenerateSplits(ctx, splitOptions) {
			needsNewTask := err != nil || !split.IsWholeSource || pending.byteCount+split.ByteCount > splitOptions.Size
			if needsNewTask && !flushPending() {
				return
			}
			if err != nil {
				yield(&task{err: err})
				return
			}
			pending.splits = append(pending.splits, fileSplit{Split: split, file: file})
			pending.byteCount += split.ByteCount
			if !split.IsWholeSource && !flushPending() {
				return
			}
		}
	}
	flushPending()
}

// convertTask loads the splits of t with the buffers of w and, unless the pass only collects statistics,
// encodes the rows. It stores the results and any error in t.
func (p *pass) convertTask(ctx context.Context, t *task, w *worker) {
	loader := &w.loader
	loader.BeginBatch(p.plan, &p.statisticsOnly, t.byteCount)
	loader.FlushBatch = nil
	if !p.statisticsOnly.Load() {
		loader.FlushBatch = p.out.BeginPart(&w.encoder, t.byteCount, t.overflow)
	}
	for i, split := range t.splits {
		loader.SetSource(split.file.name, split.file.keys, split.file.constants)
		t.extent, t.err = split.file.Read(ctx, split.Split, loader)
		if t.err != nil {
			t.Summary = loader.Summary
			return
		}
		t.splits[i].endRow = loader.FlushedRowCount + loader.Batch.RowCount
	}
	t.Summary = loader.Summary
	t.rowCount = loader.FlushedRowCount + loader.Batch.RowCount
	if t.rowCount > 0 && !p.statisticsOnly.Load() && len(p.plan.Leaves) > 0 {
		t.checksums = p.out.ComputeChecksums(&loader.Batch)
		t.encoded, t.err = p.out.EncodePart(&w.encoder, &loader.Batch, t.listSourceRanges())
	}
}

// commitTask merges the results of t into the pass, and writes its encoded rows. Tasks must be committed in input
// order. If t started at a wrongly guessed row boundary, it is first converted again with retryWorker.
func (p *pass) commitTask(ctx context.Context, t *task, retryWorker *worker) error {
	defer t.overflow.Close()
	if len(t.splits) == 0 {
		return t.err
	}
	first := &t.splits[0]
	var lineOffset int64 // converts the task's line numbers to those of the file
	if first.IsSpeculative && t.extent.Start == p.nextRowStart {
		lineOffset = p.nextRowLine - first.Line
	} else if first.IsSpeculative {
		first.Start = p.nextRowStart
		first.Line = p.nextRowLine
		first.IsSpeculative = false
		t.encoded = writer.Part{}
		t.checksums = nil
		p.convertTask(ctx, t, retryWorker)
	}
	// A value that the output cannot hold may be acceptable with the final column types.
	if _, isUnwritable := errors.AsType[writer.UnsupportedValueError](t.err); isUnwritable && !p.plan.Final {
		p.statisticsOnly.Store(true)
		t.err = nil
	}
	if t.err != nil {
		return p.resolveTaskError(t, lineOffset)
	}
	p.nextRowStart = t.extent.End
	p.nextRowLine = lineOffset + first.Line + t.extent.LineCount
	p.rowCount += int64(t.rowCount)
	p.checksums = writer.AddChecksums(p.checksums, t.checksums)
	if err := p.Merge(&t.Summary, lineOffset, p.plan.MaxRejects); err != nil {
		return err
	}
	if p.in.hasKeyedFile && p.Root.CountNodes() > infer.MaxNodes {
		return load.NewTooManyColumnsError(first.file.name, 0)
	}
	if t.encoded.RowCount() > 0 && !p.statisticsOnly.Load() {
		if err := p.out.WritePart(ctx, t.encoded); err != nil {
			return err
		}
	}
	p.addProgress(ctx, t.byteCount)
	return nil
}

// resolveTaskError returns the error to report for a failed task: t.err with lineOffset added to its line number or,
// if the rejects of the whole pass exceeded their limit before that, the error of the row that exceeded it.
func (p *pass) resolveTaskError(t *task, lineOffset int64) error {
	if t.Root != nil && len(p.Rejects)+len(t.Rejects) > p.plan.MaxRejects {
		return p.Merge(&t.Summary, lineOffset, p.plan.MaxRejects)
	}
	if rowErr, ok := errors.AsType[*fault.Error](t.err); ok && rowErr.Line > 0 {
		rowErr.Line += lineOffset
	}
	return t.err
}

// addProgress counts byteCount more input bytes as processed, and calls Resources.Progress if it is set.
func (p *pass) addProgress(ctx context.Context, byteCount int64) {
	p.processedBytes += byteCount
	if p.in.resources.Progress == nil {
		return
	}
	if p.processedBytes > p.totalBytes { // a stream has grown, or the rows are larger than their compressed bytes
		p.totalBytes = p.in.getTotalSize(ctx)
	}
	p.in.resources.Progress(p.processedBytes, max(p.totalBytes, p.processedBytes))
}
