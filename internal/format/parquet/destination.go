package parquet

import (
	"slices"
	"time"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// Destination is the type that a table or an option gives to a leaf.
type Destination struct {
	Kind schema.Kind
	// IsExplicit is true if an option names the column, which allows truncating a timestamp to microseconds.
	IsExplicit bool
	// MarksUTC appends "Z" to the text of a timestamp that is adjusted to UTC.
	MarksUTC bool
}

// SetDestination selects how the leaf at leafIndex is decoded for destination, which may change the leaf's type.
// If the leaf then yields integers whose unit only the footer metadata gives, it returns that unit, such as
// "duration[us]". It must be called before any read. Call [Reader.UpdateTypes] after the last leaf.
func (r *Reader) SetDestination(leafIndex int, destination Destination) (storedUnit string) {
	leaf := &r.leaves[leafIndex]
	from := leaf.logical.Kind
	to := destination.Kind
	switch {
	case to.IsNumber() && leaf.storedType.logical.Kind.IsInteger(), to == schema.Binary && leaf.isInterval:
		leaf.leafType = leaf.storedType
		return leaf.storedUnit
	case to == schema.Binary && from == schema.String && leaf.representation == plainValue:
		leaf.logical.Kind = schema.Binary
	case to == schema.Timestamp:
		leaf.truncatesNanos = destination.IsExplicit
	case to == schema.String && from == schema.Date && leaf.representation == plainValue:
		leaf.leafType = newLeafType(schema.String, dateText)
	case to == schema.String && from == schema.Timestamp:
		leaf.logical.Kind = schema.String
		leaf.representation = timestampText
		leaf.marksUTC = destination.MarksUTC
	}
	return ""
}

// UpdateTypes rebuilds the column types in the layout from the current types of the leaves.
func (r *Reader) UpdateTypes() {
	columns := make([]schema.Column, len(r.layout.Types))
	remaining := r.leaves
	for i, columnType := range r.layout.Types {
		r.layout.Types[i] = replaceLeafTypes(columnType, func(schema.Type) schema.Type {
			logical := remaining[0].logical
			remaining = remaining[1:]
			return logical
		})
		columns[i].Type = r.layout.Types[i]
	}
	r.batchLeaves = column.ListLeaves(columns)
}

// replaceLeafTypes returns a copy of t in which each leaf type is the result of replace, which is called depth first.
func replaceLeafTypes(t schema.Type, replace func(schema.Type) schema.Type) schema.Type {
	if !t.Kind.IsNested() {
		return replace(t)
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = replaceLeafTypes(t.Fields[i].Type, replace)
	}
	return t
}

// getFirstLeafIndex returns the index in r.leaves of the first leaf of the top-level column at columnIndex.
func (r *Reader) getFirstLeafIndex(columnIndex int) (leafIndex int) {
	for _, columnType := range r.layout.Types[:columnIndex] {
		leafIndex += columnType.Leaves()
	}
	return leafIndex
}

// NeedsConversion reports whether the column at columnIndex has stored values that must be converted to its type in the
// layout, so that an engine that reads the file directly would return other values. Unsigned integers, UUIDs,
// nanosecond timestamps and durations are examples.
func (r *Reader) NeedsConversion(columnIndex int) bool {
	start := r.getFirstLeafIndex(columnIndex)
	end := start + r.layout.Types[columnIndex].Leaves()
	return slices.ContainsFunc(r.leaves[start:end], func(leaf leafColumn) bool {
		hasNanos := leaf.logical.Kind == schema.Timestamp && leaf.unit == time.Nanosecond
		return leaf.representation != plainValue || leaf.storedUnit != "" || leaf.rangeIndex != nil || hasNanos
	})
}

// WithoutMetadata returns a second reader of the file that ignores the Arrow and pandas metadata and all destinations.
// Its columns are those that the Parquet schema declares, which is how engines read the file.
func (r *Reader) WithoutMetadata() *Reader {
	stored := &Reader{name: r.name, file: r.file}
	for _, leaf := range r.leaves {
		if leaf.rangeIndex != nil {
			continue
		}
		stored.leaves = append(stored.leaves, leafColumn{
			leafType:   leaf.storedType,
			storedType: leaf.storedType,
			columnName: leaf.columnName,
			levelMap:   leaf.levelMap,
		})
	}
	// A range index is always the last column.
	rangeIndexCount := len(r.leaves) - len(stored.leaves)
	columnCount := len(r.layout.Header) - rangeIndexCount
	stored.layout.Header = r.layout.Header[:columnCount]
	stored.layout.Types = slices.Clone(r.layout.Types[:columnCount])
	stored.layout.NamedColumnCount = columnCount
	stored.UpdateTypes()
	return stored
}
