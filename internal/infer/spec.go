package infer

import (
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// ParseSpec holds a column's type and the settings with which its cells are parsed. The zero value is a string column.
type ParseSpec struct {
	Type schema.Type
	// Forced means that Type is fixed, so that a value that does not fit it is an error.
	Forced bool
	// DecimalComma means that 1,234 is a fraction and 1.234 is 1234.
	DecimalComma bool
	// MonthFirst means that 01/02/2025 is in January.
	MonthFirst bool
	// Declared means that a typed source declares Type.
	Declared bool
	// Inherited means that an existing table forces Type, so that a value that does not fit it is a conflict.
	Inherited bool
	// Provisional means that the table's column is a string only because it has had no values.
	// Its cells are still classified, so that the caller can report the type that they would have.
	Provisional bool
	Cause       Cause

	// Children holds the spec of each of Type.Fields.
	Children []ParseSpec
	// Keys holds, for a struct, the Node.Key of each of Children.
	Keys []string
}

// Cause is the reason why a column falls back to string or, if its type is forced, why its values are ambiguous.
type Cause uint8

// The causes.
const (
	CauseNone                  Cause = iota // The values fit the type.
	CauseNoValues                           // Every cell is NULL.
	CauseMixedKinds                         // The column has text, codes or values of several kinds.
	CauseConflictingSeparators              // The numbers prove both decimal separators.
	CauseAmbiguousSeparator                 // Nothing determines the decimal separator.
	CauseOnlyNonFinite                      // Every number is NaN or an infinity.
	CauseOnlyUnsignedExponents              // The column has values such as 12e3, and no fraction.
	CauseTooManyDigits                      // Neither a double nor a decimal holds all numbers.
	CauseConflictingDateOrders              // The dates prove both orders of day and month.
	CauseAmbiguousDateOrder                 // Nothing determines the order of day and month.
	CauseMixedZones                         // Some times have an offset, and others have none.
	CauseSubMicrosecond                     // A time is more precise than a microsecond.
)

// IsLenient reports whether the user or a typed source forces the type, rather than an existing table.
// Rules.ClassifyCell accepts more formats for such a column.
func (s *ParseSpec) IsLenient() bool { return s.Forced && !s.Inherited }

// IsEquivalent reports whether s and other convert the values that n describes to the same type and the same results.
// A different decimal separator or date order counts only if n has a value that is ambiguous in that respect.
func (s *ParseSpec) IsEquivalent(other *ParseSpec, n *Node) bool {
	if !s.Type.Equal(other.Type) || !slices.Equal(s.Keys, other.Keys) {
		return false
	}
	for i := range s.Children {
		if !s.Children[i].IsEquivalent(&other.Children[i], n.GetChild(s, i)) {
			return false
		}
	}
	if s.Type.Kind.IsNumber() && n.Traits.HasAny(ambiguousSeparatorTraits) {
		return s.DecimalComma == other.DecimalComma
	}
	if s.Type.Kind.IsTime() && n.Traits.HasAny(AmbiguousDateOrder) {
		return s.MonthFirst == other.MonthFirst
	}
	return true
}

// WalkLeaves calls visit for each scalar of s, depth first, with its node and its dotted name.
// n and name are the node and the name of s itself.
func (s *ParseSpec) WalkLeaves(n *Node, name string, visit func(leaf *ParseSpec, n *Node, name string)) {
	if len(s.Children) == 0 {
		visit(s, n, name)
	}
	for i := range s.Children {
		s.Children[i].WalkLeaves(n.GetChild(s, i), name+"."+s.Type.Fields[i].Name, visit)
	}
}
