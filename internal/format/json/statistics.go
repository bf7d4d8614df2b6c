package json

import (
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// statisticsCollector collects the type statistics that the loader cannot: which keys exist, and everything about the
// values that the plan has no column for. Observations stay pending until their row is known to be valid, so that an
// invalid row does not affect the statistics.
type statisticsCollector struct {
	parser  *parser
	loader  *load.Loader
	pending []observation // They belong to the current row.
	line    int64         // It is the line of the current row.
	cell    infer.Cell    // It is reused for each scalar, to avoid an allocation.

	nestedNodeCount int // It counts the nodes that the collector has created for nested keys.
}

// observation is one pending update of the statistics. It has one of four forms:
//   - parent and target: the first occurrence of a key that the plan has.
//   - node, kind and offset: the first object or array of a nested column.
//   - parent, key and offset: the value of a key that the plan lacks, and whose node may not exist yet.
//   - node and offset: a value of another kind than the plan expects.
type observation struct {
	target *target
	kind   infer.Traits
	node   *infer.Node
	parent *infer.Node
	key    load.Span
	offset int // It is the offset of the value in the parser's buffer.

	// isLoaded means that the value was stored in a cell, so that the loader counts it.
	// Any other value in the last two forms invalidates the plan.
	isLoaded bool
}

// applyPending adds the pending observations, which belong to the valid row on the given line, to the statistics.
// It fails if the number of columns or of nested keys exceeds its limit.
func (c *statisticsCollector) applyPending(line int64) error {
	c.line = line
	for _, o := range c.pending {
		switch {
		case o.target != nil:
			o.parent.MarkPresent(o.target.Node)
			o.target.isRecorded = true
		case o.kind != 0:
			c.recordTraits(o.node, o.kind, c.parser.buffer[o.offset:o.offset+1])
		default:
			if err := c.applyValueObservation(o); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyValueObservation adds the whole value that o refers to, to the statistics of its node, which it creates if
// necessary. Unless o.isLoaded is set, it tells the loader that the plan cannot hold the input.
func (c *statisticsCollector) applyValueObservation(o observation) error {
	node := o.node
	switch {
	case o.parent == c.loader.Root:
		node = o.parent.GetOrAddField(string(o.key.GetText(c.parser.buffer)))
		if len(o.parent.Fields) > schema.MaxColumns {
			return load.NewTooManyColumnsError(c.loader.GetSourceName(), c.line)
		}
	case o.parent != nil:
		node = c.getMemberNode(o.parent, o.key)
	}

	c.collectValue(node, o.offset)
	if o.isLoaded {
		node.CellCount-- // The loader counts the value again.
	} else {
		c.loader.InvalidatePlan()
	}
	if c.nestedNodeCount > infer.MaxNodes {
		return load.NewTooManyColumnsError(c.loader.GetSourceName(), c.line)
	}
	return nil
}

// getMemberNode returns the node of key in the nested object parent.
// If it has to create the node, it increments c.nestedNodeCount.
func (c *statisticsCollector) getMemberNode(parent *infer.Node, key load.Span) *infer.Node {
	previousCount := len(parent.Fields)
	member := parent.GetOrAddMember(string(key.GetText(c.parser.buffer)))
	c.nestedNodeCount += len(parent.Fields) - previousCount
	return member
}

// recordTraits adds to node those of traits that it lacks, with example and the current line as their first occurrence.
func (c *statisticsCollector) recordTraits(node *infer.Node, traits infer.Traits, example []byte) {
	if newTraits := traits &^ node.Traits; newTraits != 0 {
		node.RecordTraits(newTraits, c.loader.GetSourceName(), c.line, example)
	}
}

// collectValue adds the value at offset start, which must be valid JSON, to the statistics of node and its
// descendants. It returns the offset after the value, and leaves no unescaped strings in the parser's scratch area.
func (c *statisticsCollector) collectValue(node *infer.Node, start int) int {
	p := c.parser
	opener := p.buffer[start]
	if !isOpeningBracket(opener) {
		return c.collectScalar(node, start)
	}

	scratchEnd := p.scratchEnd
	offset, hasMember := p.findFirstMember(start)
	for hasMember {
		var member *infer.Node
		if opener == '[' {
			member = node.GetElement()
		} else {
			var key load.Span
			key, offset = p.parseKey(offset)
			member = c.getMemberNode(node, key)
			p.scratchEnd = scratchEnd
		}
		offset = c.collectValue(member, offset)
		offset, hasMember = p.findNextMember(offset, opener+closerDistance)
	}

	text := p.buffer[start:offset]
	node.CellCount++
	node.RecordLength(text, c.loader.GetPlan().Rules.CountRunes)
	if opener == '[' {
		c.recordTraits(node, infer.IsArray, text)
	} else {
		c.recordTraits(node, infer.IsObject, text)
	}
	return offset
}

// collectScalar is collectValue for a string, a number or a keyword. It does not count null.
func (c *statisticsCollector) collectScalar(node *infer.Node, start int) int {
	p := c.parser
	scratchEnd := p.scratchEnd
	span, end := p.parseScalar(start)
	p.scratchEnd = scratchEnd // The text stays intact until the next string is parsed.
	if span.IsNull() {
		return end
	}

	text := span.GetText(p.buffer)
	rules := c.loader.GetPlan().Rules
	node.CellCount++
	node.RecordLength(text, rules.CountRunes)
	if !node.IsSaturated() {
		rules.ClassifyCell(&c.cell, text, span.Origin(), &infer.ParseSpec{})
		traits := node.CountCell(&c.cell)
		c.recordTraits(node, traits, text)
		node.AddWord(&c.cell, text)
	}
	return end
}
