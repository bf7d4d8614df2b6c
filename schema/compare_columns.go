package schema

import "slices"

// FindDifferingColumn returns the first column of expected for which actual has no column of the same name and type
// at the same index. It returns nil if expected is a prefix of actual.
func FindDifferingColumn(expected, actual []Column) *Column {
	for i, column := range expected {
		if i >= len(actual) || actual[i].Name != column.Name || !actual[i].Type.Equal(column.Type) {
			return &expected[i]
		}
	}
	return nil
}

// HaveSameNames reports whether a and b have the same column names in the same order.
func HaveSameNames(a, b []Column) bool {
	return slices.EqualFunc(a, b, func(a, b Column) bool { return a.Name == b.Name })
}
