package json

import (
	"bytes"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// minWideLeafCount is the number of leaves from which a plan gets a shredder.statisticsRoot.
const minWideLeafCount = 500

// shredder splits rows into the cells of a plan's leaf columns.
// For keys and values that the plan has no column for, it queues observations in collector.
type shredder struct {
	parser
	collector statisticsCollector
	loader    *load.Loader
	root      *target

	// statisticsRoot is a root without columns, or nil. It replaces root once the pass only collects statistics,
	// which avoids producing the NULLs of a wide, sparse table.
	statisticsRoot *target

	leaves     []load.Cells
	rowStarts  []int // It holds the offset of each complete row in leaves.
	objectID   int   // It is incremented for each object, to detect duplicate and missing keys.
	hasRawJSON bool  // A cell of the block is the text of an object or an array.
}

// bindLoader prepares s to shred rows for loader, by building the targets of its plan.
func (s *shredder) bindLoader(loader *load.Loader) {
	s.loader = loader
	s.collector = statisticsCollector{parser: &s.parser, loader: loader}
	if leafCount := len(loader.GetLeafFields()); len(s.leaves) != leafCount {
		s.leaves = make([]load.Cells, leafCount)
	}

	plan := loader.GetPlan()
	s.root = s.newRootTarget(loader.GetColumns())
	s.statisticsRoot = nil
	if len(s.leaves) >= minWideLeafCount && !plan.Final && !slices.ContainsFunc(plan.Specs, isForced) {
		s.statisticsRoot = s.newRootTarget(nil)
	}
}

// isForced reports whether the type in spec is fixed, so that a value of another type is an error.
func isForced(spec infer.ParseSpec) bool { return spec.Forced }

// newRootTarget returns the target of whole rows. It stores the values of columns, and discards those of the keys
// that the loader's plan ignores. columns must be all columns of that plan, or nil.
func (s *shredder) newRootTarget(columns []load.Column) *target {
	plan := s.loader.GetPlan()
	rowShape := &load.Column{
		Node:     s.loader.Root,
		Children: columns,
		Spec:     &infer.ParseSpec{Type: schema.StructOf(), Keys: plan.Keys},
	}
	root := newTarget(rowShape, rowDepth, s.leaves)
	for _, key := range plan.IgnoredKeys {
		root.registerKey(key, &target{Column: &load.Column{Node: s.loader.Root.ReserveField(key)}})
	}
	return root
}

// padWithNulls appends NULLs to cells until it has one cell for each complete row.
// Only a top-level leaf can have fewer, if the latest rows lacked its key.
func (s *shredder) padWithNulls(cells *load.Cells) {
	if missingCount := len(s.rowStarts) - len(cells.Spans); missingCount > 0 {
		cells.Spans = append(cells.Spans, make([]load.Span, missingCount)...)
	}
}

// shredValue appends the JSON value at offset to the leaves of t, and returns the offset after it, or errorOffset.
// repLevel is the repetition level of the first cell that each leaf receives.
func (s *shredder) shredValue(t *target, offset int, repLevel uint8) int {
	firstByte := s.buffer[offset]
	switch {
	case t.cells != nil && !isOpeningBracket(firstByte):
		cell, end := s.parseScalar(offset)
		t.appendCell(cell, t.Def, repLevel)
		return end
	case firstByte == '{' && t.kind == schema.Struct:
		return s.shredStruct(t, offset, repLevel)
	case firstByte == '{' && t.kind == schema.Map, firstByte == '[' && t.kind == schema.Array:
		return s.shredArrayOrMap(t, offset, repLevel)
	}

	// The column is ignored, or the value is not of the kind that t expects.
	end := s.skipValue(offset, t.depth)
	if end == errorOffset || !t.isSelected {
		return end
	}
	switch {
	case t.cells != nil: // A scalar column stores an object or an array as its JSON text.
		t.appendCell(load.NewSpan(offset, end, infer.OriginJSON), t.Def, repLevel)
		s.hasRawJSON = true
		if !t.Spec.Forced && !s.loader.GetPlan().Final && !t.Node.IsMixed() {
			s.collector.pending = append(s.collector.pending, observation{node: t.Node, offset: offset, isLoaded: true})
		}
	case firstByte == 'n': // The value is null.
		t.appendNull(t.Def-1, repLevel)
	case t.Spec.Forced:
		const maxExcerptSize = 100
		excerpt := s.buffer[offset:min(end, offset+maxExcerptSize)]
		return s.setError(t.NewMismatchError(fault.Quote(string(excerpt))))
	default:
		t.appendNull(t.Def-1, repLevel)
		s.collector.pending = append(s.collector.pending, observation{node: t.Node, offset: offset})
	}
	return end
}

// shredStruct is shredValue for an object whose target t is a struct or the root. Children of t that the object lacks
// get NULLs, keys that t lacks are queued as observations, and a duplicate key is an error.
func (s *shredder) shredStruct(t *target, offset int, repLevel uint8) int {
	s.objectID++
	objectID := s.objectID
	s.observeKind(t, offset, infer.IsObject)

	selectedCount := 0
	prediction := &t.predictedFirst
	offset, hasMember := s.findFirstMember(offset)
	for ; hasMember; offset, hasMember = s.findNextMember(offset, '}') {
		child := *prediction
		if child != nil && child.matchesKey(s.buffer[offset:]) {
			offset = s.skipSpace(offset + len(child.keyToken))
		} else {
			var key load.Span
			key, offset = s.parseKey(offset)
			if offset == errorOffset {
				break
			}
			child = t.childrenByKey[string(key.GetText(s.buffer))]
			if child == nil {
				s.collector.pending = append(s.collector.pending, observation{parent: t.Node, key: key, offset: offset})
				offset = s.skipValue(offset, t.depth+1)
				continue
			}
			*prediction = child
		}

		if child.lastObjectID == objectID {
			return s.setDuplicateKeyError(child.Node.Key)
		}
		if !child.isRecorded {
			s.collector.pending = append(s.collector.pending, observation{parent: t.Node, target: child})
		}
		child.lastObjectID = objectID
		prediction = &child.predictedNext
		if child.isSelected {
			selectedCount++
		}
		if child.cells != nil {
			s.padWithNulls(child.cells)
		}
		offset = s.shredValue(child, offset, repLevel)
	}

	if selectedCount < len(t.children) {
		for _, child := range t.eagerChildren {
			if child.lastObjectID != objectID {
				child.appendNull(t.Def, repLevel)
			}
		}
	}
	return offset
}

// shredArrayOrMap is shredValue for an array, or for an object whose target t is a map.
// A duplicate key in a map is an error.
func (s *shredder) shredArrayOrMap(t *target, offset int, repLevel uint8) int {
	closer := s.buffer[offset] + closerDistance
	element := t.children[len(t.children)-1] // The children of a map are its keys and its values.
	var seenKeys map[string]bool             // It is nil for an array.
	if t.kind == schema.Map {
		seenKeys = map[string]bool{}
		s.observeKind(t, offset, infer.IsObject)
	} else {
		s.observeKind(t, offset, infer.IsArray)
	}

	offset, hasMember := s.findFirstMember(offset)
	if !hasMember {
		t.appendNull(t.Def, repLevel) // At this definition level, a NULL denotes an empty collection.
	}
	for hasMember {
		if seenKeys != nil {
			var key load.Span
			key, offset = s.parseKey(offset)
			if offset == errorOffset {
				break
			}
			keyText := string(key.GetText(s.buffer))
			if seenKeys[keyText] {
				return s.setDuplicateKeyError(keyText)
			}
			seenKeys[keyText] = true
			keyTarget := t.children[0]
			keyTarget.appendCell(key, keyTarget.Def, repLevel)
		}
		offset = s.shredValue(element, offset, repLevel)
		offset, hasMember = s.findNextMember(offset, closer)
		repLevel = element.Rep
	}
	return offset
}

// observeKind queues the observation that t has a value of kind, infer.IsObject or infer.IsArray, at offset.
// It does nothing for the root, or if the statistics of t already include kind.
func (s *shredder) observeKind(t *target, offset int, kind infer.Traits) {
	if !t.Node.Traits.HasAny(kind) && t.depth >= 0 {
		s.collector.pending = append(s.collector.pending, observation{node: t.Node, offset: offset, kind: kind})
	}
}

// setDuplicateKeyError records that key occurs twice in one object, and returns errorOffset.
func (s *shredder) setDuplicateKeyError(key string) int {
	err := fault.BadData("the key %s is twice in one object, so one of its values would be lost", fault.Quote(key))
	return s.setError(err.WithHint("keep one of them"))
}

// truncateLeaves removes from each leaf the cells after the first rowCount rows.
func (s *shredder) truncateLeaves(rowCount int) {
	for i := range s.leaves {
		cells := &s.leaves[i]
		cellCount := rowCount
		if len(cells.Rep) > 0 {
			// Repetition level 0 marks the first cell of a row.
			cellCount = len(cells.Rep)
			for bytes.Count(cells.Rep[:cellCount], []byte{0}) > rowCount {
				cellCount = bytes.LastIndexByte(cells.Rep[:cellCount], 0)
			}
			cells.Rep = cells.Rep[:cellCount]
		}
		cells.Spans = cells.Spans[:min(cellCount, len(cells.Spans))]
		cells.Def = cells.Def[:min(cellCount, len(cells.Def))]
	}
}
