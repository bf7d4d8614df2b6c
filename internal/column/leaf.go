package column

import (
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// Leaf is a column that is not nested, or one scalar field inside a nested column.
// Its levels follow Parquet's definition, with every field optional except a map's key.
type Leaf struct {
	ColumnIndex int      // the index of the top-level column
	Path        []string // the path in the Parquet schema
	Type        schema.Type
	MaxDef      uint8 // the definition level of a value that is not NULL
	MaxRep      uint8 // the number of arrays and maps that contain the leaf
}

// ListLeaves returns the leaves of columns in depth-first order.
func ListLeaves(columns []schema.Column) []Leaf {
	leaves := make([]Leaf, 0, len(columns))
	for i, c := range columns {
		leaves = appendLeaves(leaves, Leaf{ColumnIndex: i, Path: []string{c.Name}, Type: c.Type, MaxDef: 1})
	}
	return leaves
}

// appendLeaves appends node to leaves if its type is a scalar, and otherwise the leaves of its fields.
func appendLeaves(leaves []Leaf, node Leaf) []Leaf {
	if !node.Type.Kind.IsNested() {
		return append(leaves, node)
	}
	if group := GetRepeatedGroupName(node.Type.Kind); group != "" {
		node.Path = append(slices.Clip(node.Path), group)
		node.MaxDef++
		node.MaxRep++
	}
	for i, field := range node.Type.Fields {
		child := node
		child.Path = append(slices.Clip(node.Path), field.Name)
		child.Type = field.Type
		if isMapKey := node.Type.Kind == schema.Map && i == 0; !isMapKey {
			child.MaxDef++
		}
		leaves = appendLeaves(leaves, child)
	}
	return leaves
}

// GetRepeatedGroupName returns the name of the repeated Parquet group inside an array or a map,
// and "" for other kinds.
func GetRepeatedGroupName(kind schema.Kind) string {
	switch kind {
	case schema.Array:
		return "list"
	case schema.Map:
		return "key_value"
	default:
		return ""
	}
}
