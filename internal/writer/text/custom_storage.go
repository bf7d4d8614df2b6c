package text

import (
	"bytes"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
)

// ensureRoundTrip checks that a table with custom storage settings reads the encoded cell dst[start:], a non-NULL
// value of v, unchanged. If the cell equals the table's NULL string, it inserts an escape character. It returns dst,
// or a conflict error if the table cannot represent the value.
func (e *Encoder) ensureRoundTrip(dst []byte, start int, v *column.Vector, isFirstColumn bool) ([]byte, error) {
	cell := dst[start:]
	canEscape := e.escape != "" && v.Type.Kind.IsText() // Engines unescape only text columns.
	switch {
	case !canEscape && e.findSpecialByte(cell) < len(cell):
		special := cell[e.findSpecialByte(cell)]
		return nil, newConflictError(v, cell, "cannot escape the "+fault.Quote(string(special))+" in it")
	case !canEscape && isFirstColumn && bytes.HasPrefix(cell, []byte(byteOrderMark)):
		return nil, newConflictError(v, cell, "may drop the byte order mark that starts it")
	case string(cell) != e.null:
		return dst, nil
	}
	// Engines compare a cell with the NULL string before they unescape it, so a redundant escape distinguishes the two.
	// It must not precede an n or an r, which Hive would decode as a line break.
	escapeIndex := bytes.IndexFunc(cell, func(c rune) bool { return c != 'n' && c != 'r' })
	if !canEscape || escapeIndex < 0 || bytes.Contains(cell, []byte(e.escape)) {
		return nil, newConflictError(v, cell, "reads that as NULL")
	}
	return slices.Insert(dst, start+escapeIndex, e.escape[0]), nil
}

// newConflictError returns the error for a cell of v that the table cannot represent.
// reason completes a sentence whose subject is the table.
func newConflictError(v *column.Vector, cell []byte, reason string) error {
	quoted := fault.Quote(string(cell))
	return fault.Conflict("column %q has the value %s, and the text table %s", v.Path[0], quoted, reason).
		WithHint("change the value, or push to a new table")
}
