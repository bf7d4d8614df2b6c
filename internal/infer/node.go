package infer

import "github.com/s3hive/s3hive/schema"

// maxStructFields is the maximum number of distinct keys of a struct. Nested objects with more keys become a map.
const maxStructFields = 256

// MaxNodes limits the size of a statistics tree. It is far above the column limit, because maps of maps need a node for
// each key until they are recognized as maps.
const MaxNodes = 10 * schema.MaxColumns

// Node holds the statistics of a column, or of a child of a nested column. The fields of a root node are the columns.
type Node struct {
	TypeStatistics
	// Key is the node's key in its parent object.
	Key string
	// Fields holds the fields that the input has, in order of first appearance.
	Fields []*Node

	fieldsByKey map[string]*Node // Holds Fields and the reserved fields.
	isPresent   bool             // The node is in its parent's Fields.

	element            *Node // Set for an array.
	mapKeys, mapValues *Node // Set for a map.

	declaredType *schema.Type // The scalar type that a typed source declares, or nil.
	isUntyped    bool         // The sources do not all declare the same complete type, so the values determine it.
}

// ReserveField returns the field with the given key, and creates it if necessary.
// A new field is not added to n.Fields until MarkPresent is called.
func (n *Node) ReserveField(key string) *Node {
	field := n.fieldsByKey[key]
	if field == nil {
		if n.fieldsByKey == nil {
			n.fieldsByKey = map[string]*Node{}
		}
		field = &Node{Key: key}
		n.fieldsByKey[key] = field
	}
	return field
}

// MarkPresent appends field, a result of n.ReserveField, to n.Fields unless it is already there.
func (n *Node) MarkPresent(field *Node) {
	if !field.isPresent {
		field.isPresent = true
		n.Fields = append(n.Fields, field)
	}
}

// GetOrAddField returns the field with the given key, and appends it to n.Fields unless it is already there.
func (n *Node) GetOrAddField(key string) *Node {
	field := n.ReserveField(key)
	n.MarkPresent(field)
	return field
}

// GetOrAddMember is like GetOrAddField, for a nested object. If key is new and n is a map or already has
// maxStructFields fields, it returns the node of the map's values, which makes n a map.
func (n *Node) GetOrAddMember(key string) *Node {
	if n.fieldsByKey[key] == nil && (n.mapValues != nil || len(n.Fields) >= maxStructFields) {
		return ensureNode(&n.mapValues)
	}
	return n.GetOrAddField(key)
}

// CountNodes returns the number of nodes in the tree of n, without map keys and reserved fields. It is 0 if n is nil.
func (n *Node) CountNodes() int {
	if n == nil {
		return 0
	}
	count := 1 + n.element.CountNodes() + n.mapValues.CountNodes()
	for _, field := range n.Fields {
		count += field.CountNodes()
	}
	return count
}

// GetElement returns the node of an array's elements, and creates it if necessary.
func (n *Node) GetElement() *Node { return ensureNode(&n.element) }

// ensureNode returns *node, which it first sets to a new Node if it is nil.
func ensureNode(node **Node) *Node {
	if *node == nil {
		*node = new(Node)
	}
	return *node
}

// GetChild returns the node for field i of the nested type of spec, and creates it if necessary.
// Requesting the values of a map merges the fields of n into them.
func (n *Node) GetChild(spec *ParseSpec, i int) *Node {
	switch {
	case spec.Type.Kind == schema.Struct:
		return n.ReserveField(spec.Keys[i])
	case spec.Type.Kind == schema.Array:
		return n.GetElement()
	case i == 0:
		return ensureNode(&n.mapKeys)
	}
	n.convertToMap()
	return n.mapValues
}

// convertToMap merges all fields of n into n.mapValues, and removes them.
func (n *Node) convertToMap() {
	values := ensureNode(&n.mapValues)
	for _, field := range n.Fields {
		values.mergeNode(field, 0)
	}
	n.Fields = nil
	n.fieldsByKey = nil
}

// DeclareType records that a typed source declares t for n. The names of struct fields in t must be the source's keys.
// If sources declare different scalar types, or a decimal without a precision, the values determine the type.
func (n *Node) DeclareType(t schema.Type) {
	switch t.Kind {
	case schema.Struct:
		n.Traits |= IsObject
		for _, field := range t.Fields {
			n.GetOrAddField(field.Name).DeclareType(field.Type)
		}
	case schema.Map:
		n.Traits |= IsObject
		ensureNode(&n.mapKeys).DeclareType(t.Fields[0].Type)
		ensureNode(&n.mapValues).DeclareType(t.Fields[1].Type)
	case schema.Array:
		n.Traits |= IsArray
		n.GetElement().DeclareType(t.Fields[0].Type)
	default:
		if n.declaredType != nil && !n.declaredType.Equal(t) {
			n.isUntyped = true
		}
		n.declaredType = &t
		if t.Kind == schema.Decimal {
			n.Traits |= DeclaredDecimal
			n.isUntyped = n.isUntyped || t.Precision == 0
		}
	}
}

// MarkUntyped records that a source without declared types may have values for n and its descendants too, so that
// their types are inferred from the values.
func (n *Node) MarkUntyped() {
	n.isUntyped = true
	for _, child := range append([]*Node{n.element, n.mapValues}, n.Fields...) {
		if child != nil {
			child.MarkUntyped()
		}
	}
}

// Merge adds the columns of the root later, which describes subsequent rows, to the root n.
// It adds lineOffset to the line numbers of the examples that it copies.
func (n *Node) Merge(later *Node, lineOffset int64) {
	n.mergeFields(later, lineOffset, n.GetOrAddField)
}

// mergeFields merges each present field of later into the node that getField returns for its key.
// A field that later has only reserved is merged only if n has that key.
func (n *Node) mergeFields(later *Node, lineOffset int64, getField func(key string) *Node) {
	for _, field := range later.Fields {
		getField(field.Key).mergeNode(field, lineOffset)
	}
	for key, field := range later.fieldsByKey {
		if existing := n.fieldsByKey[key]; existing != nil && !field.isPresent {
			existing.mergeNode(field, lineOffset)
		}
	}
}

// mergeNode is Merge for a node other than the root: it also merges the node's own statistics, and turns an object
// with too many keys into a map.
func (n *Node) mergeNode(later *Node, lineOffset int64) {
	n.mergeStatistics(&later.TypeStatistics, lineOffset)
	n.mergeFields(later, lineOffset, n.GetOrAddMember)
	if later.element != nil {
		n.GetElement().mergeNode(later.element, lineOffset)
	}
	if later.mapKeys != nil {
		ensureNode(&n.mapKeys).mergeNode(later.mapKeys, lineOffset)
	}
	if later.mapValues != nil {
		ensureNode(&n.mapValues).mergeNode(later.mapValues, lineOffset)
	}
	if n.mapValues != nil {
		n.convertToMap()
	}
}
