package load

import (
	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// Column is a loader's view of a column of the plan, or of a descendant of a nested column.
type Column struct {
	// Name is the dotted path from the top-level column.
	Name string
	// Node receives the statistics.
	Node *infer.Node
	Spec *infer.ParseSpec
	// Children has one entry for each of Spec.Children.
	Children []Column
	// FirstLeaf and EndLeaf are the half-open range of the column's leaves in Loader.GetLeafFields.
	FirstLeaf, EndLeaf int
	// Def is the definition level of a non-NULL value, and Rep the number of enclosing arrays and maps.
	Def, Rep uint8

	field *Field // Converts the column's cells. It is nil for a nested column below the top level.
}

// buildColumnTree creates the descendants of c from c.Spec, and binds each leaf to the next field and vector of l.
func (l *Loader) buildColumnTree(c *Column) {
	t := c.Spec.Type
	c.FirstLeaf = len(l.leafFields)
	if !t.Kind.IsNested() {
		c.field = &l.fields[c.FirstLeaf]
		*c.field = Field{node: c.Node, name: c.Name, spec: *c.Spec, vector: &l.Batch.Vectors[c.FirstLeaf]}
		l.leafFields = append(l.leafFields, c.field)
	}
	c.Children = make([]Column, len(c.Spec.Children))
	for i := range c.Children {
		child := &c.Children[i]
		*child = Column{
			Name: c.Name + "." + t.Fields[i].Name,
			Node: c.Node.GetChild(c.Spec, i),
			Spec: &c.Spec.Children[i],
			Def:  c.Def,
			Rep:  c.Rep,
		}
		if t.Kind != schema.Struct {
			// The repeated group of an array or a map adds one level of each kind.
			child.Rep++
			child.Def++
		}
		isMapKey := t.Kind == schema.Map && i == 0
		if !isMapKey {
			child.Def++ // Everything except a map key is nullable.
		}
		l.buildColumnTree(child)
	}
	c.EndLeaf = len(l.leafFields)
}

// addStatisticsField returns a new field that collects statistics in node, and whose values are not part of the batch.
func (l *Loader) addStatisticsField(node *infer.Node, name string, spec infer.ParseSpec) *Field {
	discarded := &column.Vector{Leaf: column.Leaf{MaxDef: 1}}
	l.fields = append(l.fields, Field{node: node, name: name, spec: spec, vector: discarded})
	return &l.fields[len(l.fields)-1]
}

// NewMismatchError returns the error for a value that does not fit the forced type of c.
// description is the quoted value, or a phrase that describes it.
func (c *Column) NewMismatchError(description string) *fault.Error {
	return newMismatchError(&MismatchError{Column: c.Name}, description, c.Spec)
}

// countNonNullRows adds to c.Node.CellCount the number of rows in which the top-level nested column c is not NULL.
// It reads the levels of firstLeaf from levelOffset on.
func (c *Column) countNonNullRows(firstLeaf *column.Vector, levelOffset int) {
	for i, def := range firstLeaf.Def[levelOffset:] {
		if def > 0 && (firstLeaf.MaxRep == 0 || firstLeaf.Rep[levelOffset+i] == 0) {
			c.Node.CellCount++
		}
	}
}
