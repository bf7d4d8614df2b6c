package json

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// keyPrefixSize is the number of bytes of a key that matchesKey compares without a loop.
const keyPrefixSize = 16

// target is the destination of the JSON values at one path: the row, an object key, the elements of an array, or the
// keys or values of a map. The targets of a plan form a tree that mirrors its load.Column values.
type target struct {
	*load.Column
	kind  schema.Kind
	depth int         // It is rowDepth for the root, and 0 for a top-level column.
	cells *load.Cells // It is nil unless the target is a leaf.

	children      []*target
	childrenByKey map[string]*target
	// eagerChildren get a NULL as soon as an object lacks their key.
	// They exclude top-level leaves, which shredder.padWithNulls pads in bulk.
	eagerChildren []*target

	isSelected   bool // It is false for a column that the plan ignores.
	isRecorded   bool // The statistics already list the key as present in the input.
	lastObjectID int  // It identifies the last object that had the key.

	// keyToken is the key with its quotes and colon, or nil if the key needs escapes.
	// keyWords holds its first keyPrefixSize bytes, and keyMasks selects those that exist.
	keyToken           []byte
	keyWords, keyMasks [2]uint64

	// Keys usually have the same order in all objects, so the order in the last object predicts the next key:
	// predictedFirst is the child that came first, and predictedNext is the sibling that followed this target.
	predictedFirst, predictedNext *target
}

// newTarget returns the tree of targets for shape, which is at the given depth.
// Each leaf appends its cells to its element of leaves.
func newTarget(shape *load.Column, depth int, leaves []load.Cells) *target {
	t := &target{
		Column:        shape,
		kind:          shape.Spec.Type.Kind,
		depth:         depth,
		childrenByKey: map[string]*target{},
		isSelected:    true,
	}
	if !t.kind.IsNested() {
		t.cells = &leaves[shape.FirstLeaf]
	}
	for i := range shape.Children {
		child := newTarget(&shape.Children[i], depth+1, leaves)
		t.children = append(t.children, child)
		if t.kind == schema.Struct {
			t.registerKey(shape.Spec.Keys[i], child)
		}
		if depth != rowDepth || child.cells == nil {
			t.eagerChildren = append(t.eagerChildren, child)
		}
	}
	return t
}

// registerKey makes child the target of key in the objects of t, and prepares child for matchesKey.
func (t *target) registerKey(key string, child *target) {
	t.childrenByKey[key] = child
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		// The key has no unique encoding, so matchesKey must always fail.
		child.keyMasks[0] = 0
		child.keyWords[0] = 1
		return
	}

	child.keyToken = []byte(`"` + key + `":`)
	var prefix, mask [keyPrefixSize]byte
	prefixSize := copy(prefix[:], child.keyToken)
	copy(mask[:], bytes.Repeat([]byte{0xff}, prefixSize))
	for i := range child.keyWords {
		child.keyWords[i] = binary.LittleEndian.Uint64(prefix[8*i:])
		child.keyMasks[i] = binary.LittleEndian.Uint64(mask[8*i:])
	}
}

// matchesKey reports whether text starts with t.keyToken. text must have at least keyPrefixSize bytes.
func (t *target) matchesKey(text []byte) bool {
	return binary.LittleEndian.Uint64(text[8:])&t.keyMasks[1] == t.keyWords[1] &&
		binary.LittleEndian.Uint64(text)&t.keyMasks[0] == t.keyWords[0] &&
		(len(t.keyToken) <= keyPrefixSize || bytes.HasPrefix(text, t.keyToken))
}

// appendCell appends cell to the leaf t, with its definition and repetition levels where t has them:
// a top-level column has neither, and only a leaf inside an array or a map has repetition levels.
func (t *target) appendCell(cell load.Span, defLevel, repLevel uint8) {
	cells := t.cells
	cells.Spans = append(cells.Spans, cell)
	if t.depth > 0 {
		cells.Def = append(cells.Def, defLevel)
		if t.Rep > 0 {
			cells.Rep = append(cells.Rep, repLevel)
		}
	}
}

// appendNull appends a NULL with the given definition and repetition levels to each leaf at or below t.
func (t *target) appendNull(defLevel, repLevel uint8) {
	if t.cells != nil {
		t.appendCell(load.Span{}, defLevel, repLevel)
	}
	for _, child := range t.children {
		child.appendNull(defLevel, repLevel)
	}
}
