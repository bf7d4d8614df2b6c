package infer

import "github.com/s3hive/s3hive/schema"

// InferSeparator returns the decimal separator for the columns of root that do not prove one themselves.
// That is r.DecimalSeparator if it is set, or else the separator that the numeric columns prove. It returns "" if they
// prove none or both, or if the input is delimited by commas.
func (r *Rules) InferSeparator(root *Node) string {
	if r.DecimalSeparator != "" || r.HasCommaDelimiter {
		return r.DecimalSeparator
	}
	var proofs Traits
	for _, column := range root.Fields {
		if column.Traits&kindTraits == IsNumber && !column.Traits.HasAll(ProvesPoint|ProvesComma) {
			proofs |= column.Traits & (ProvesPoint | ProvesComma)
		}
	}
	switch proofs {
	case ProvesPoint:
		return "."
	case ProvesComma:
		return ","
	}
	return ""
}

// InferScalarSpec returns the spec with the first scalar type that holds all values of n unchanged. If that is string,
// the spec's Cause gives the reason. separator is the result of InferSeparator. Declared types are ignored.
func (r *Rules) InferScalarSpec(n *Node, separator string) ParseSpec {
	var spec ParseSpec
	switch resolveKinds(n.Traits) {
	case 0:
		spec.Cause = CauseNoValues
	case IsBool:
		spec.Type.Kind = schema.Boolean
	case IsNumber:
		spec.DecimalComma, spec.Cause = r.resolveDecimalComma(n.Traits, separator)
		if spec.Cause == CauseNone {
			spec.Type, spec.Cause = r.inferNumberType(&n.TypeStatistics, spec.DecimalComma)
		}
	case IsTime:
		spec.MonthFirst, spec.Cause = r.resolveMonthFirst(n.Traits)
		if spec.Cause == CauseNone {
			spec.Type, spec.Cause = r.inferTimeType(n.Traits)
		}
	default:
		spec.Cause = CauseMixedKinds
	}
	return spec
}

// resolveKinds returns the kind bits of traits. NumericTime values count as times if the column has no other kind,
// and otherwise as numbers or codes.
func resolveKinds(traits Traits) Traits {
	kinds := traits & kindTraits
	switch {
	case !traits.HasAny(NumericTime):
		return kinds
	case kinds&^IsTime == 0:
		return IsTime
	case traits.HasAny(NumericTimeCode):
		return kinds | IsCode
	default:
		return kinds | IsNumber
	}
}

// forceScalarType is ForceType for a scalar type t. Conflicting or missing proofs of the decimal separator or the date
// order set the spec's Cause only if n has a value whose meaning depends on them.
func (r *Rules) forceScalarType(n *Node, t schema.Type, separator string) ParseSpec {
	spec := ParseSpec{Type: t, Forced: true}
	hasAmbiguousValue := false
	switch {
	case t.Kind.IsNumber():
		spec.DecimalComma, spec.Cause = r.resolveDecimalComma(n.Traits&^(MayBeIPAddress|SpaceGrouped), separator)
		hasAmbiguousValue = n.Traits.HasAny(ambiguousSeparatorTraits)
	case t.Kind.IsTime():
		spec.MonthFirst, spec.Cause = r.resolveMonthFirst(n.Traits)
		hasAmbiguousValue = n.Traits.HasAny(AmbiguousDateOrder)
	}
	if !hasAmbiguousValue {
		spec.Cause = CauseNone
	}
	return spec
}

// resolveDecimalComma reports whether the decimal separator of a column with the given traits is a comma. The column's
// own proof takes precedence over separator, which may be "". The Cause is set if the result cannot be determined.
func (r *Rules) resolveDecimalComma(traits Traits, separator string) (bool, Cause) {
	switch {
	case traits.HasAny(ProvesPoint) && traits.HasAny(ProvesComma|MayBeIPAddress):
		return false, CauseConflictingSeparators
	case traits.HasAny(ProvesPoint | ProvesComma):
		return traits.HasAny(ProvesComma), CauseNone
	case traits.HasAny(MayBeIPAddress|SpaceGrouped) && r.DecimalSeparator == "":
		// Only the user's option makes numbers of these values. Another column's proof does not.
		return false, CauseAmbiguousSeparator
	case traits.HasAny(MayBeIPAddress) && separator == ".":
		return false, CauseAmbiguousSeparator
	case separator != "":
		return separator == ",", CauseNone
	case traits.HasAny(AmbiguousComma), traits.HasAny(AmbiguousPoint) && r.HasSemicolonDelimiter:
		return false, CauseAmbiguousSeparator
	}
	return false, CauseNone
}

// resolveAmbiguousNumbers returns the traits of s and its maximum digit counts before and after the decimal separator,
// including the ambiguous numbers as decimalComma interprets them.
func (s *TypeStatistics) resolveAmbiguousNumbers(decimalComma bool) (traits Traits, integerDigits, scale int) {
	traits = s.Traits
	integerDigits = s.MaxIntegerDigits
	scale = s.MaxScale
	fractionTrait, thousandsTrait := AmbiguousPoint, AmbiguousComma
	if decimalComma {
		fractionTrait, thousandsTrait = thousandsTrait, fractionTrait
	}
	if traits.HasAny(fractionTrait) {
		traits |= HasFraction
		integerDigits = max(integerDigits, s.MaxLeadingDigits)
		scale = max(scale, digitGroupSize)
	}
	if traits.HasAny(thousandsTrait) {
		integerDigits = max(integerDigits, s.MaxLeadingDigits+digitGroupSize)
	}
	return traits, integerDigits, scale
}

// inferNumberType returns bigint, double or decimal for a column of numbers, or else string and the reason.
func (r *Rules) inferNumberType(s *TypeStatistics, decimalComma bool) (schema.Type, Cause) {
	traits, integerDigits, scale := s.resolveAmbiguousNumbers(decimalComma)
	fitsDouble := !traits.HasAny(ExceedsDouble)
	fitsDecimal := !traits.HasAny(NonFinite) && integerDigits+scale <= schema.MaxPrecision
	switch {
	case !traits.HasAny(IsFinite):
		return schema.Type{}, CauseOnlyNonFinite
	case traits.HasAny(UnsignedExponent) && !traits.HasAny(HasFraction):
		return schema.Type{}, CauseOnlyUnsignedExponents
	case fitsDecimal && traits.HasAny(DeclaredDecimal):
		return schema.DecimalOf(schema.MaxPrecision, scale), CauseNone
	case !traits.HasAny(HasFraction | NonFinite | ExceedsBigInt):
		return schema.Type{Kind: schema.BigInt}, CauseNone
	case fitsDecimal && (r.PreferDecimal || !fitsDouble):
		return schema.DecimalOf(schema.MaxPrecision, scale), CauseNone
	case fitsDouble:
		return schema.Type{Kind: schema.Double}, CauseNone
	}
	return schema.Type{}, CauseTooManyDigits
}

// resolveMonthFirst reports whether the month precedes the day in a column with the given traits. The column's own
// proof takes precedence over r.DateOrder. The Cause is set if the result cannot be determined.
func (r *Rules) resolveMonthFirst(traits Traits) (bool, Cause) {
	switch {
	case traits.HasAll(ProvesDMY | ProvesMDY):
		return false, CauseConflictingDateOrders
	case traits.HasAny(ProvesDMY | ProvesMDY):
		return traits.HasAny(ProvesMDY), CauseNone
	case traits.HasAny(AmbiguousDateOrder) && r.DateOrder == "":
		return false, CauseAmbiguousDateOrder
	}
	return r.DateOrder == monthFirstOrder, CauseNone
}

// inferTimeType returns date or timestamp for a column of times, or else string and the reason.
func (r *Rules) inferTimeType(traits Traits) (schema.Type, Cause) {
	switch {
	case traits.HasAll(HasZone|LacksZone) && r.Timezone == nil:
		return schema.Type{}, CauseMixedZones
	case traits.HasAny(SubMicrosecond):
		return schema.Type{}, CauseSubMicrosecond
	case traits.HasAny(HasZone | LacksZone):
		return schema.Type{Kind: schema.Timestamp}, CauseNone
	}
	return schema.Type{Kind: schema.Date}, CauseNone
}
