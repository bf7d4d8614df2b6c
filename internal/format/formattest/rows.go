package formattest

import (
	"strings"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// FormatRows returns the rows of batch in the form of [Table.Rows]. The batch has a vector for each leaf of columns.
func FormatRows(columns []schema.Column, batch *column.Batch) [][]string {
	vectors := append([]column.Vector(nil), batch.Vectors...)
	rows := make([][]string, batch.RowCount)
	for i := range rows {
		remaining := vectors
		for _, c := range columns {
			leafCount := c.Type.Leaves()
			rows[i] = append(rows[i], consumeValue(c.Type, remaining[:leafCount], 1, 0))
			remaining = remaining[leafCount:]
		}
	}
	return rows
}

// consumeValue removes the first value of type t from the vectors of its leaves, and formats it. def is the definition
// level at which the value is not NULL, and rep the number of arrays and maps that enclose it.
func consumeValue(t schema.Type, leaves []column.Vector, def, rep uint8) string {
	first := &leaves[0]
	if first.Def[0] < def {
		consumeLevels(leaves)
		return Null
	}
	if !t.Kind.IsNested() {
		consumeLevels(leaves)
		return consumeScalar(first)
	}

	var items []string
	if t.Kind == schema.Struct {
		for _, field := range t.Fields {
			leafCount := field.Type.Leaves()
			items = append(items, field.Name+":"+consumeValue(field.Type, leaves[:leafCount], def+1, rep))
			leaves = leaves[leafCount:]
		}
		return "{" + strings.Join(items, ",") + "}"
	}

	hasItem := first.Def[0] > def
	if !hasItem {
		consumeLevels(leaves)
	}
	for hasItem {
		if t.Kind == schema.Array {
			items = append(items, consumeValue(t.Fields[0].Type, leaves, def+2, rep+1))
		} else {
			key := consumeValue(t.Fields[0].Type, leaves[:1], def+1, rep+1)
			items = append(items, key+":"+consumeValue(t.Fields[1].Type, leaves[1:], def+2, rep+1))
		}
		hasItem = len(first.Rep) > 0 && first.Rep[0] > rep
	}
	if t.Kind == schema.Array {
		return "[" + strings.Join(items, ",") + "]"
	}
	return "{" + strings.Join(items, ",") + "}"
}

// consumeLevels removes the first definition and repetition level of each vector.
func consumeLevels(vectors []column.Vector) {
	for i := range vectors {
		v := &vectors[i]
		v.Def = v.Def[1:]
		if v.MaxRep > 0 {
			v.Rep = v.Rep[1:]
		}
	}
}

// consumeScalar removes the first value of v, and formats it.
func consumeScalar(v *column.Vector) string {
	if !column.UsesBytes(v.Type.Kind) {
		word := v.Words[0]
		v.Words = v.Words[1:]
		return string(value.AppendWord(nil, v.Type.Kind, word))
	}
	data, rest := column.CutValue(v.Bytes)
	v.Bytes = rest
	if v.Type.Kind == schema.Decimal {
		return string(value.AppendDecimal(nil, data, v.Type.Scale))
	}
	return string(data)
}
