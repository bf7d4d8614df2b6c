package writer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/spill"
	"github.com/s3hive/s3hive/schema"
)

// partitioner buffers the rows of a pass as serialized batches, grouped by partition. They are encoded only after the
// pass, so that row groups are large and only one output file is open at a time.
type partitioner struct {
	keys          []boundKey
	fileLeaves    []column.Leaf // the leaves of the files
	vectorIndexes []int         // the index of each of fileLeaves among the vectors of an input batch
	maxPartitions int
	rowGroupSize  int64 // the target size of a row group, in serialized bytes
	workerCount   int

	log        spill.Log
	partitions map[string]*partition // by partitionSegment.id
}

// partition is the buffered rows that have the same key values.
type partition struct {
	values []string
	runs   []Run
	spans  spill.SpanList // the serialized batches in partitioner.log
}

// partitionSegment describes the rows of one part that belong to one partition.
type partitionSegment struct {
	id        string // the values, joined by NUL bytes
	values    []string
	runs      []Run
	rowCount  int
	endOffset int // the end of the segment's serialized batch in Part.data
}

// newPartitioner returns a partitioner for batches with batchSchema, and the columns that the files contain.
// It uses limits.Size as the size of row groups, and then lowers it.
func (o *Output) newPartitioner(batchSchema *Schema, limits *BatchLimits) (*partitioner, []schema.Column, error) {
	keys, fileColumns, err := bindKeys(o.options.PartitionBy, batchSchema)
	if err != nil {
		return nil, nil, err
	}
	for i := range keys {
		keys[i].emptyIsNull = o.options.EmptyKeyIsNull
	}
	p := &partitioner{
		keys:          keys,
		fileLeaves:    column.ListLeaves(fileColumns),
		maxPartitions: cmp.Or(o.options.MaxPartitions, DefaultMaxPartitions),
		rowGroupSize:  limits.Size,
		workerCount:   limits.WorkerCount,
		log:           spill.Log{Dir: o.tempDir, MemoryLimit: limits.Size},
		partitions:    map[string]*partition{},
	}
	for i := range column.ListLeaves(batchSchema.Columns) {
		isKeyColumn := slices.ContainsFunc(keys, func(k boundKey) bool { return k.leafIndex == i && k.timeLayout == "" })
		if !isKeyColumn {
			p.vectorIndexes = append(p.vectorIndexes, i)
		}
	}
	// Parts are queued uncompressed, and their size does not determine that of row groups, so smaller ones are better.
	limits.Size = min(limits.Size, DefaultBatchSize/2)
	return p, fileColumns, nil
}

// newLimitError returns the error for exceeding p.maxPartitions while reading the source named sourceName.
func (p *partitioner) newLimitError(sourceName string) error {
	return fault.BadData("the rows need more than %d partitions", p.maxPartitions).At(sourceName, 0).
		WithHint("raise --max-partitions, or give a new table a key with fewer values, such as 'mon=month(col)'")
}

// splitBatch groups the rows of batch by partition, and returns a part with one serialized batch for each, in the memory
// of dst. It returns an error for an invalid partition value or too many partitions. It does not modify p.
func (p *partitioner) splitBatch(dst []byte, e *Encoder, sources SourceRanges, batch *column.Batch) (Part, error) {
	lastSourceName := sources[len(sources)-1].Name
	partitions := e.classifier.classifyRows(batch, p.keys, p.maxPartitions)
	if len(partitions) > p.maxPartitions {
		return Part{}, p.newLimitError(lastSourceName)
	}
	rowPartitions := e.classifier.rowPartitions

	segments := make([]partitionSegment, len(partitions))
	for i, values := range partitions {
		for k, text := range values {
			if text == nullSentinel {
				values[k] = schema.NullPartition
			} else if err := p.keys[k].validateValue(text); err != nil {
				firstRow := slices.Index(rowPartitions, int32(i))
				return Part{}, UnsupportedValueError{err.At(sources.findSourceName(firstRow), 0)}
			}
		}
		segments[i] = partitionSegment{id: strings.Join(values, "\x00"), values: values}
	}
	startRow := 0
	for _, run := range sources.buildRuns() {
		for _, i := range rowPartitions[startRow:][:run.Rows] {
			segment := &segments[i]
			segment.runs = appendRun(segment.runs, Run{Source: run.Source, Rows: 1})
			segment.rowCount++
		}
		startRow += int(run.Rows)
	}

	vectors := make([]column.Vector, len(p.vectorIndexes))
	for i, vectorIndex := range p.vectorIndexes {
		vectors[i] = batch.Vectors[vectorIndex]
	}
	data, endOffsets := e.scatterer.Scatter(dst, vectors, rowPartitions, len(partitions))
	for i, endOffset := range endOffsets {
		segments[i].endOffset = endOffset
	}
	return Part{data: data, rowCount: batch.RowCount, segments: segments, lastSourceName: lastSourceName}, nil
}

// storePart copies a result of splitBatch to the log, and appends each of its segments to its partition.
// Parts must be passed in input order. It returns an error if the pass then has too many partitions.
func (p *partitioner) storePart(part Part) error {
	partOffset, err := p.log.Append(part.data)
	if err != nil {
		return WrapTempFileError(err)
	}
	startOffset := 0
	for _, segment := range part.segments {
		target := p.partitions[segment.id]
		if target == nil {
			if len(p.partitions) == p.maxPartitions {
				return p.newLimitError(part.lastSourceName)
			}
			target = &partition{values: slices.Clone(segment.values)}
			p.partitions[segment.id] = target
		}
		for _, run := range segment.runs {
			target.runs = appendRun(target.runs, run)
		}
		span := spill.Span{
			Offset:   partOffset + int64(startOffset),
			Size:     uint32(segment.endOffset - startOffset),
			RowCount: uint32(segment.rowCount),
		}
		if err := target.spans.Add(&p.log, span); err != nil {
			return WrapTempFileError(err)
		}
		startOffset = segment.endOffset
	}
	return nil
}
