package parquet

import (
	"iter"

	flatbuffers "github.com/google/flatbuffers/go"
)

// flatTable reads the fields of a FlatBuffers table by their slot, which is their index in its declaration.
type flatTable struct{ flatbuffers.Table }

// getVTableOffset returns the byte offset, in a vtable, of the entry for slot.
func getVTableOffset(slot int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + slot) * flatbuffers.SizeVOffsetT)
}

// getOffset returns the offset of the field in slot from the start of the table, or 0 if it is absent.
func (t *flatTable) getOffset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(getVTableOffset(slot)))
}

// getBytes returns the string or byte vector in slot without copying it, or nil if it is absent.
func (t *flatTable) getBytes(slot int) []byte {
	offset := t.getOffset(slot)
	if offset == 0 {
		return nil
	}
	return t.ByteVector(t.Pos + offset)
}

// getTable returns the table or union value in slot. found is false if it is absent.
func (t *flatTable) getTable(slot int) (table flatTable, found bool) {
	offset := t.getOffset(slot)
	if offset == 0 {
		return table, false
	}
	t.Union(&table.Table, offset)
	return table, true
}

// iterateTables yields the elements of the vector of tables in slot, or nothing if it is absent.
func (t *flatTable) iterateTables(slot int) iter.Seq[flatTable] {
	return func(yield func(flatTable) bool) {
		offset := t.getOffset(slot)
		if offset == 0 {
			return
		}
		start := t.Vector(offset)
		for i := range t.VectorLen(offset) {
			position := t.Indirect(start + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
			if !yield(flatTable{flatbuffers.Table{Bytes: t.Bytes, Pos: position}}) {
				return
			}
		}
	}
}
