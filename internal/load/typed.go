package load

import (
	"fmt"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// ResetTypedBatch returns an empty batch with the source's leaves, which a typed source fills before it calls
// LoadTypedBatch. The loader owns the batch, and reuses it at the next call.
func (l *Loader) ResetTypedBatch(leaves []column.Leaf) *column.Batch {
	batch := &l.typedBlock.batch
	if l.Batch.RowCount == 0 && len(l.Batch.Vectors) == len(batch.Vectors) {
		// Take back the buffers that appendVector moved to l.Batch.
		for i := range batch.Vectors {
			input := &batch.Vectors[i]
			output := &l.Batch.Vectors[i]
			if cap(input.Words)+cap(input.Bytes) == 0 {
				input.Words = output.Words
				input.Bytes = output.Bytes
				output.Words = nil
				output.Bytes = nil
			}
		}
	}
	batch.Reset(leaves)
	return batch
}

// LoadTypedBatch is LoadBlock for the batch that ResetTypedBatch returned. types holds the type of each column of the
// source's header, and firstLine is the line number of the first row. The vectors of a column that the plan excludes
// may be empty. Values are formatted and parsed again only if their type changes or the plan must check each of them.
func (l *Loader) LoadTypedBatch(types []schema.Type, firstLine int64, inputBytes int) error {
	b := &l.typedBlock
	b.loader = l
	b.firstLine = firstLine
	b.fields = b.fields[:0]
	b.sources = b.sources[:0]
	vectors := b.batch.Vectors
	for i, t := range types {
		if c := l.sourceColumns[i]; c != nil {
			b.columnName = c.Name
			b.columnType = t
			if err := b.bindColumn(c, t, vectors); err != nil {
				return err
			}
		}
		vectors = vectors[t.Leaves():]
	}
	return l.LoadBlock(b, b.fields, inputBytes)
}

// bindColumn appends to b.fields and b.sources an entry for each leaf of c. sourceType is the type of c in the source,
// and vectors starts with the vectors of its leaves. It returns an error if the two are nested differently, or if c
// needs text and the source has binary values that are not UTF-8.
func (b *typedBlock) bindColumn(c *Column, sourceType schema.Type, vectors []column.Vector) error {
	kind := c.Spec.Type.Kind
	first := &vectors[0]
	switch {
	case kind != sourceType.Kind && (kind.IsNested() || sourceType.Kind.IsNested()):
		if !sourceType.Kind.IsNested() && first.CountNonNull(first.Def) == 0 {
			// A scalar that is always NULL is compatible with every nested type.
			b.bindMissingLeaves(c, first, c)
			return nil
		}
		return c.NewMismatchError("this file's "+sourceType.Kind.String()).
			At(b.loader.sourceName, 0).WithHint("%s", b.getKindHint(c))
	case !kind.IsNested():
		if sourceType.Kind == schema.Binary && kind != schema.Binary && !areValuesUTF8(first.Bytes) {
			return c.NewMismatchError("binary data that is not UTF-8").
				At(b.loader.sourceName, 0).WithHint("%s", b.getBinaryHint(c))
		}
		b.fields = append(b.fields, c.field)
		b.sources = append(b.sources, leafSource{vector: first})
		return nil
	}

	type sourceField struct{ index, firstLeaf int }
	fieldsByKey := make(map[string]sourceField, len(sourceType.Fields))
	leafCount := 0
	for i, field := range sourceType.Fields {
		fieldsByKey[field.Name] = sourceField{i, leafCount}
		leafCount += field.Type.Leaves()
	}
	for i := range c.Children {
		key := c.Spec.Type.Fields[i].Name
		if kind == schema.Struct {
			key = c.Spec.Keys[i]
		}
		field, ok := fieldsByKey[key]
		if !ok {
			b.bindMissingLeaves(&c.Children[i], first, c)
			continue
		}
		err := b.bindColumn(&c.Children[i], sourceType.Fields[field.index].Type, vectors[field.firstLeaf:])
		if err != nil {
			return err
		}
	}
	return nil
}

// bindMissingLeaves is bindColumn for a column c that has no values in the source. Its leaves become NULL, with levels
// that are derived from levels, a vector inside ancestor.
func (b *typedBlock) bindMissingLeaves(c *Column, levels *column.Vector, ancestor *Column) {
	for _, field := range b.loader.leafFields[c.FirstLeaf:c.EndLeaf] {
		b.fields = append(b.fields, field)
		b.sources = append(b.sources, leafSource{levels, ancestor})
	}
}

// getKindHint returns the hint for a source column that is nested differently from c.
func (b *typedBlock) getKindHint(c *Column) string {
	switch {
	case c.Spec.Inherited:
		return fmt.Sprintf("--rename %s=NAME adds it to the table as another column", b.columnName)
	case c.Spec.Forced && !c.Spec.Declared:
		return "leave the column's type to the file"
	}
	return fmt.Sprintf("the files conflict on the column's type; push this one separately, with --rename %s=NAME", b.columnName)
}

// getBinaryHint returns the hint for binary values that are not UTF-8, in a column c whose type is not binary.
func (b *typedBlock) getBinaryHint(c *Column) string {
	if c.Spec.Inherited {
		return b.getKindHint(c)
	}
	return "give " + FormatTypeFlag(b.columnName, b.columnType)
}

// areValuesUTF8 reports whether every value in values, the Bytes of a column.Vector, is valid UTF-8.
func areValuesUTF8(values []byte) bool {
	for len(values) > 0 {
		text, rest := column.CutValue(values)
		if !utf8.Valid(text) {
			return false
		}
		values = rest
	}
	return true
}
