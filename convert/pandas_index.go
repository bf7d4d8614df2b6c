package convert

import (
	"slices"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/schema"
)

// dropRowNumberIndexes removes an unnamed pandas index of row numbers from m.columns. Any other unnamed index is data,
// and is kept under its generated name. Both cases add a warning. An index that the target table has, or that an
// option refers to, is kept without a warning.
func (in *Input) dropRowNumberIndexes(m *columnMapper) {
	kept := make([]mappedColumn, 0, len(m.columns))
	for _, c := range m.columns {
		role := in.headers.getIndexRole(c.key)
		switch {
		case role == format.NotUnnamedIndex || in.isColumnRequested(c):
		case role == format.RowNumbers:
			m.ignoredKeys = append(m.ignoredKeys, c.key)
			m.addWarning("the unnamed pandas index of integers is left out; --rename %s=NAME keeps it", c.Name)
			continue
		default:
			m.addWarning("column %q is an unnamed pandas index; "+
				"--rename %[1]s=NAME names it, and --drop %[1]s omits it", c.Name)
		}
		kept = append(kept, c)
	}
	m.columns = kept
}

// isColumnRequested reports whether the target table has c, or an option renames, types, lists or selects it.
func (in *Input) isColumnRequested(c mappedColumn) bool {
	return c.tableHints != nil || c.isRenamed || c.hasExplicitType || in.options.hasColumnSpec(c.Name) ||
		slices.ContainsFunc(in.options.Select, func(name string) bool { return schema.CleanName(name) == c.Name })
}
