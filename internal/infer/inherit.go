package infer

import "github.com/s3hive/s3hive/schema"

// conflictingConvention is the value of a field of schema.Conventions after a column's files have used both
// alternatives. Ledgers store it.
const conflictingConvention = "both"

// InheritType is like ForceType, for the type t of an existing table's column. The conventions of the column's earlier
// files apply only where neither the values of n nor an option determine the date order or the decimal separator.
func (r *Rules) InheritType(n *Node, t schema.Type, separator string, earlier schema.Conventions) ParseSpec {
	rules := *r
	if rules.DateOrder == "" && earlier.DateOrder != conflictingConvention {
		rules.DateOrder = earlier.DateOrder
	}
	if separator == "" && earlier.DecimalSeparator != "" {
		// A comma-delimited file is unlikely to share the decimal comma of earlier files.
		mayHaveChanged := earlier.DecimalSeparator == "," && r.HasCommaDelimiter && n.Traits.HasAny(AmbiguousPoint)
		if earlier.DecimalSeparator == conflictingConvention || mayHaveChanged {
			rules.HasSemicolonDelimiter = true // This makes 1.234 ambiguous instead of a fraction.
		} else {
			separator = earlier.DecimalSeparator
		}
	}
	spec := rules.ForceType(n, t, separator)
	spec.markInherited(t)
	return spec
}

// markInherited sets Inherited on s and on the descendants that the table's type t has.
// Struct fields that the input adds stay unmarked.
func (s *ParseSpec) markInherited(t schema.Type) {
	s.Inherited = true
	for i, field := range t.Fields {
		s.Children[i].markInherited(field.Type)
	}
}

// UpdateConventions returns conventions with the date order and the decimal separator that spec used for the values
// of n. One is recorded only if a value proves it, or an option resolved an ambiguous value. If it contradicts the
// earlier one, the field becomes "both".
func (r *Rules) UpdateConventions(n *Node, spec *ParseSpec, conventions schema.Conventions) schema.Conventions {
	hasDateOrder := n.Traits.HasAny(ProvesDMY|ProvesMDY) || n.Traits.HasAny(AmbiguousDateOrder) && r.DateOrder != ""
	if spec.Type.Kind.IsTime() && hasDateOrder {
		order := dayFirstOrder
		if spec.MonthFirst {
			order = monthFirstOrder
		}
		conventions.DateOrder = mergeConvention(conventions.DateOrder, order)
	}

	hasSeparator := n.Traits.HasAny(ProvesPoint|ProvesComma) ||
		n.Traits.HasAny(ambiguousSeparatorTraits) && r.DecimalSeparator != ""
	if spec.Type.Kind.IsNumber() && hasSeparator {
		separator := "."
		if spec.DecimalComma {
			separator = ","
		}
		conventions.DecimalSeparator = mergeConvention(conventions.DecimalSeparator, separator)
	}
	return conventions
}

// mergeConvention returns current if earlier is empty or equal to it, and otherwise conflictingConvention.
func mergeConvention(earlier, current string) string {
	if earlier == "" || earlier == current {
		return current
	}
	return conflictingConvention
}

// WidenType returns the first type that holds both the values in a table's scalar column and the new values, some of
// which do not fit it. leaf is the column's inherited spec. stored and input are the statistics of the table's values
// and of the new ones; stored is read only for numeric columns. The result is string if no narrower type holds both.
func (r *Rules) WidenType(leaf *ParseSpec, stored, input *Node, separator string) schema.Type {
	if leaf.DecimalComma {
		separator = ","
	}
	rules := *r
	if rules.DateOrder == "" && leaf.Cause == CauseNone {
		rules.DateOrder = dayFirstOrder // leaf has already resolved the order, and either order gives the same type.
	}
	inputSpec := rules.InferScalarSpec(input, separator)
	tableKind := leaf.Type.Kind
	inputKind := inputSpec.Type.Kind
	switch {
	case tableKind == schema.Varchar && input.MaxRuneCount <= schema.MaxVarchar:
		return schema.VarcharOf(input.MaxRuneCount)
	case tableKind == schema.Date && inputKind == schema.Timestamp:
		return inputSpec.Type
	case !tableKind.IsNumber() || !inputKind.IsNumber():
		return schema.Type{}
	}

	var combined TypeStatistics
	combined.Traits, combined.MaxIntegerDigits, combined.MaxScale = input.resolveAmbiguousNumbers(inputSpec.DecimalComma)
	combined.mergeStatistics(&stored.TypeStatistics, 0)
	switch {
	case tableKind == schema.Decimal:
		combined.Traits |= DeclaredDecimal
		combined.MaxScale = max(combined.MaxScale, leaf.Type.Scale)
	case !tableKind.IsInteger():
		combined.Traits |= HasFraction
	}
	combined.Traits = combined.Traits&^ambiguousSeparatorTraits | IsFinite
	widened, _ := r.inferNumberType(&combined, false)
	return widened
}
