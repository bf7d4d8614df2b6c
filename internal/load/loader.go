// Package load converts the cells of any source to typed vectors, and collects each column's type statistics in the
// same pass.
//
// Call [Loader.BeginBatch] and [Loader.SetSource], and hand the loader to a reader, which calls [Loader.LoadBlock] for
// cells of text or [Loader.LoadTypedBatch] for typed values. The results are in the loader's Batch and [Summary].
package load

import (
	"slices"
	"sync/atomic"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
)

// Loader builds one batch from one or more splits. The zero value is ready for BeginBatch. A loader is not safe for
// concurrent use; each worker has one, and reuses its memory for every batch.
type Loader struct {
	// Batch holds the rows that were loaded since the last flush.
	Batch column.Batch
	Summary
	// ShouldOmit, if not nil, reports whether to skip the row that starts on a line.
	ShouldOmit func(line int64) bool
	// FlushBatch, if not nil, consumes Batch whenever that is large enough for a page, after which Batch is reset.
	// growth is the ratio of the expected input size to the size that was loaded so far.
	FlushBatch func(batch *column.Batch, growth float64)
	// FlushedRowCount is the number of rows that FlushBatch has consumed since BeginBatch.
	FlushedRowCount int

	// Set by BeginBatch.
	plan         *Plan
	planInvalid  *atomic.Bool
	columns      []Column // One for each of plan.Columns.
	columnsByKey map[string]*Column
	fields       []Field  // One for each of plan.Leaves, followed by those that only collect statistics.
	leafFields   []*Field // One for each of plan.Leaves.

	// Flush state. The sizes are in bytes of input.
	expectedBytes int64
	loadedBytes   int64
	flushedBytes  int64 // The value of loadedBytes at the last flush.
	pageRowCount  int   // The row count at which Batch is flushed.

	// Set by SetSource.
	sourceName    string
	sourceColumns []*Column // One for each column of the source's header, or nil if the plan lacks it.
	sourceFields  []*Field  // The field of each of sourceColumns.
	constants     []Constant

	// State of the current block.
	blockID    int
	rowErrors  []rowError
	savedState []fieldState
	// blockInvalidatesPlan means that a value did not fit its inferred type. That invalidates the plan only if the
	// value's row is not rejected.
	blockInvalidatesPlan bool

	// Buffers that would otherwise be allocated for each column of each block.
	constantCells Cells
	typedBlock    typedBlock
	converter     cellConverter
	cell          infer.Cell
}

// BeginBatch resets l for a batch with the columns of plan, from about expectedBytes of input.
// All loaders of a pass share planInvalid, which any of them sets when a value does not fit an inferred type.
// From then on they only collect statistics, and the caller must discard their batches.
func (l *Loader) BeginBatch(plan *Plan, planInvalid *atomic.Bool, expectedBytes int64) {
	l.plan = plan
	l.planInvalid = planInvalid
	l.expectedBytes = expectedBytes
	l.loadedBytes = 0
	l.flushedBytes = 0
	l.pageRowCount = 0
	l.FlushedRowCount = 0
	l.Summary = Summary{Root: new(infer.Node)}
	l.Batch.Reset(plan.Leaves)

	// Columns point into l.fields, so addStatisticsField must never have to reallocate it.
	maxFieldCount := len(plan.Leaves) + len(plan.Keys) + len(plan.OptionalKeys)
	l.fields = slices.Grow(l.fields[:0], maxFieldCount)[:len(plan.Leaves)]
	l.leafFields = l.leafFields[:0]
	l.columns = slices.Grow(l.columns[:0], len(plan.Keys))[:len(plan.Keys)]
	l.columnsByKey = make(map[string]*Column, len(plan.Keys))
	for i, key := range plan.Keys {
		c := &l.columns[i]
		*c = Column{Name: plan.Columns[i].Name, Node: l.Root.ReserveField(key), Spec: &plan.Specs[i], Def: 1}
		l.buildColumnTree(c)
		if c.field == nil {
			// A source of flat text may have cells for a nested column.
			c.field = l.addStatisticsField(c.Node, c.Name, *c.Spec)
		}
		l.columnsByKey[key] = c
	}
	for _, key := range plan.OptionalKeys {
		field := l.addStatisticsField(l.Root.ReserveField(key), "", infer.ParseSpec{Cause: infer.CauseNoValues})
		l.columnsByKey[key] = &Column{Spec: &field.spec, field: field}
	}
}

// Constant is a column that has the same value in all rows of a source.
type Constant struct {
	Key   string
	Value *string // Nil means NULL.
}

// SetSource prepares l for the blocks of one source. name is used in errors and examples, keys holds the plan's key
// for each column of the source's header, and constants are added to every row.
func (l *Loader) SetSource(name string, keys []string, constants []Constant) {
	l.sourceName = name
	l.constants = constants
	l.sourceColumns = l.sourceColumns[:0]
	l.sourceFields = l.sourceFields[:0]
	for _, key := range keys {
		var field *Field
		c := l.columnsByKey[key]
		if c != nil {
			field = c.field
		}
		l.sourceColumns = append(l.sourceColumns, c)
		l.sourceFields = append(l.sourceFields, field)
	}
}

// GetSourceFields returns the field for each column of the source's header, or nil for a column that the plan excludes.
func (l *Loader) GetSourceFields() []*Field { return l.sourceFields }

// GetPlan returns the plan that was passed to BeginBatch.
func (l *Loader) GetPlan() *Plan { return l.plan }

// GetColumns returns the plan's top-level columns, for a source such as JSON whose rows name their own columns.
func (l *Loader) GetColumns() []Column { return l.columns }

// GetLeafFields returns the field for each of the plan's leaves.
func (l *Loader) GetLeafFields() []*Field { return l.leafFields }

// GetSourceName returns the name that was passed to SetSource.
func (l *Loader) GetSourceName() string { return l.sourceName }

// IsPlanInvalid reports whether the pass only collects statistics, so that its batches will be discarded.
func (l *Loader) IsPlanInvalid() bool { return l.planInvalid.Load() }

// InvalidatePlan tells all loaders of the pass that the input has a value that the plan cannot represent.
func (l *Loader) InvalidatePlan() { l.planInvalid.Store(true) }

// LoadBlock converts the rows of block, appends them to l.Batch and updates the statistics. block.GetCells(i) supplies
// the cells of fields[i]; nil fields are skipped, and leaves without a field or a constant get NULLs. inputBytes is the
// size of the block in the source. A row with a value that does not fit a forced type is passed to RejectRow.
func (l *Loader) LoadBlock(block Block, fields []*Field, inputBytes int) error {
	if l.ShouldOmit != nil {
		block = l.removeOmittedRows(block)
	}
	if block.GetRowCount() == 0 {
		return nil
	}
	if l.IsPlanInvalid() {
		for i := range l.Batch.Vectors {
			l.Batch.Vectors[i].Clear()
		}
	}
	if l.plan.MaxRejects > 0 {
		l.saveFields()
	}
	var levelOffsets []int // For each nested column, where this block starts in the levels of its first leaf.
	for i := range l.columns {
		if c := &l.columns[i]; len(c.Children) > 0 {
			levelOffsets = append(levelOffsets, len(l.Batch.Vectors[c.FirstLeaf].Def))
		}
	}

	l.convertBlock(block, fields)
	if len(l.rowErrors) > 0 {
		validRows, err := l.rejectInvalidRows(block)
		if err != nil {
			return err
		}
		l.restoreFields()
		block = validRows
		l.convertBlock(block, fields)
	}
	if l.blockInvalidatesPlan {
		l.InvalidatePlan()
	}

	for i := range l.columns {
		if c := &l.columns[i]; len(c.Children) > 0 {
			c.countNonNullRows(&l.Batch.Vectors[c.FirstLeaf], levelOffsets[0])
			levelOffsets = levelOffsets[1:]
		}
	}
	l.Batch.RowCount += block.GetRowCount()
	if !l.IsPlanInvalid() {
		l.finishBlock(int64(max(inputBytes, 1)))
	}
	return nil
}

// removeOmittedRows returns a view of block without the rows that l.ShouldOmit selects.
func (l *Loader) removeOmittedRows(block Block) Block {
	filtered := &filteredBlock{source: block}
	for row := range block.GetRowCount() {
		if !l.ShouldOmit(block.GetLine(row)) {
			filtered.rows = append(filtered.rows, row)
		}
	}
	return filtered
}

// convertBlock appends the rows of block to every leaf's vector, from a constant, from the block's cells or as NULLs,
// in that order of precedence. It collects the errors of invalid rows in l.rowErrors.
func (l *Loader) convertBlock(block Block, fields []*Field) {
	l.rowErrors = l.rowErrors[:0]
	l.blockInvalidatesPlan = false
	l.blockID++
	for _, constant := range l.constants {
		if c := l.columnsByKey[constant.Key]; c != nil && constant.Value != nil {
			c.field.lastBlockID = l.blockID
			l.convertCells(c.field, l.buildConstantCells(*constant.Value, block.GetRowCount()), block)
		}
	}
	for i, field := range fields {
		if field != nil && field.lastBlockID != l.blockID {
			field.lastBlockID = l.blockID
			cells := block.GetCells(i)
			l.convertCells(field, &cells, block)
		}
	}
	for _, field := range l.leafFields {
		if field.lastBlockID != l.blockID && !l.IsPlanInvalid() {
			field.vector.AppendNulls(block.GetRowCount())
		}
	}
}

// buildConstantCells returns rowCount quoted cells that all contain text. They are valid until the next call.
func (l *Loader) buildConstantCells(text string, rowCount int) *Cells {
	cells := &l.constantCells
	cells.Text = slices.Grow(append(cells.Text[:0], text...), value.Padding)
	cells.MayHaveNewlines = true
	cells.Spans = cells.Spans[:0]
	for range rowCount {
		cells.Spans = append(cells.Spans, NewSpan(0, len(text), infer.OriginQuoted))
	}
	return cells
}
