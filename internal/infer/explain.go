package infer

import (
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// Explanation tells the user why a column has its type.
type Explanation struct {
	// Example is the value that determined the type. It is zero if no single value did.
	Example Example
	Text    string
	// Hint names the flags that give another type. It is set only if the user is likely to have expected one.
	Hint string
	// IsOutlier means that Example is one of a few values that prevent a narrower type.
	IsOutlier bool
}

// ExplainType returns the reason why the column with the statistics n has the given spec.
// formatTypeFlag formats the --type flags that the hint offers.
func (r *Rules) ExplainType(n *Node, spec *ParseSpec, formatTypeFlag TypeFlagFormatter) Explanation {
	h := hintBuilder{rules: r, node: n, isForced: spec.Forced, formatTypeFlag: formatTypeFlag}
	switch spec.Cause {
	case CauseNoValues:
		return Explanation{Text: "no values"}
	case CauseMixedKinds:
		return n.explainMixedKinds(h)
	case CauseConflictingSeparators:
		hint := h.buildConflictingTraitsHint(ProvesComma, ambiguousSeparatorTraits|MayBeIPAddress,
			"read each as it is written", "write every number of the column with one decimal separator")
		return n.explainConflict(ProvesPoint, ProvesComma|MayBeIPAddress, "has another decimal separator than", hint)
	case CauseAmbiguousSeparator:
		return n.explainByExample(ambiguousSeparatorTraits|MayBeIPAddress|SpaceGrouped,
			"does not show which character is the decimal separator", h.buildDecimalSeparatorHint())
	case CauseOnlyNonFinite:
		return n.explainByExample(NonFinite, "is not finite, and the column has no finite number", "")
	case CauseOnlyUnsignedExponents:
		return n.explainByExample(UnsignedExponent, "may be an id or a number with an exponent", h.buildUnsignedExponentHint())
	case CauseTooManyDigits:
		return n.explainByExample(ExceedsDouble,
			"would change in a double, and no decimal of 38 digits holds all the values",
			h.appendStringTypeHint("shorten the values"))
	case CauseConflictingDateOrders:
		hint := h.buildConflictingTraitsHint(ProvesMDY, AmbiguousDateOrder,
			"read each in the order that it proves", "write every date of the column in one order")
		return n.explainConflict(ProvesDMY, ProvesMDY, "has another order of day and month than", hint)
	case CauseAmbiguousDateOrder:
		return n.explainByExample(AmbiguousDateOrder, "may have the day or the month first",
			"--date-order dmy or --date-order mdy resolves the ambiguity")
	case CauseMixedZones:
		return n.explainConflict(HasZone, LacksZone, "differs, in having a time zone, from",
			"--timezone ZONE names the zone of the times that have none")
	case CauseSubMicrosecond:
		return n.explainByExample(SubMicrosecond, "is finer than a microsecond", h.buildSubMicrosecondHint())
	default:
		return n.explainMatchingType(spec)
	}
}

// explainByExample returns an explanation whose text is the first value with any of traits, quoted, followed by
// predicate.
func (s *TypeStatistics) explainByExample(traits Traits, predicate, hint string) Explanation {
	example := s.FindExample(traits)
	return Explanation{Example: example, Text: fault.Quote(example.Value) + " " + predicate, Hint: hint}
}

// explainConflict explains the mutually exclusive traits a and b. The text is the example of the one that appeared
// later, followed by relation and the example of the other.
func (s *TypeStatistics) explainConflict(a, b Traits, relation, hint string) Explanation {
	first := s.FindExample(a | b)
	laterTraits := a
	if first.Traits.HasAny(a) {
		laterTraits = b
	}
	return s.explainByExample(laterTraits, relation+" "+fault.Quote(first.Value), hint)
}

// explainMatchingType explains a spec whose Cause is CauseNone.
func (s *TypeStatistics) explainMatchingType(spec *ParseSpec) Explanation {
	kind := spec.Type.Kind
	switch {
	case spec.Declared:
		return Explanation{Text: "the source declares it"}
	case spec.Inherited:
		return Explanation{Text: "the table's type"}
	case spec.Forced:
		return Explanation{Text: "set by an option"}
	case kind == schema.Map && s.FindExample(IsObject).Line > 0:
		return Explanation{Text: fmt.Sprintf("its objects have more than %d distinct keys", maxStructFields)}
	case kind.IsNested():
		return Explanation{Text: "every value is nested in this way"}
	case kind == schema.Boolean:
		return Explanation{Text: "every value is true or false"}
	case kind == schema.BigInt:
		return Explanation{Text: "every value is an integer that fits 64 bits"}
	case kind == schema.Double:
		return s.explainByExample(HasFraction|NonFinite|ambiguousSeparatorTraits,
			"is not written as an integer, and a double holds every value", "")
	case kind == schema.Decimal && s.Traits.HasAny(ExceedsDouble):
		return s.explainByExample(ExceedsDouble, "has more digits than a double holds", "")
	case kind == schema.Decimal && s.Traits.HasAny(DeclaredDecimal):
		return Explanation{Text: "some source declares a decimal"}
	case kind == schema.Decimal:
		return Explanation{Text: "--decimals prefers it to double"}
	case kind == schema.Date && s.Traits.HasAny(ProvesDMY|ProvesMDY):
		return s.explainByExample(ProvesDMY|ProvesMDY, "proves the order of day and month, and every value is a date", "")
	case kind == schema.Date:
		return Explanation{Text: "every value is a date"}
	case s.Traits.HasAny(HasZone):
		return s.explainByExample(HasZone, "has a time and a zone; values are converted to UTC", "")
	default:
		return s.explainByExample(LacksZone, "has a time of day", "")
	}
}

// The thresholds up to which values of another class are likely to be errors in a typed column, and so get a hint.
const (
	maxOutlierCount   = 3 // This many values are outliers, unless they outnumber the typed values.
	maxOutlierPercent = 5 // More values are outliers up to this percentage of the typed values.
	maxCodePercent    = 1 // The same percentage, if the first such value is a code.
)

// explainMixedKinds explains CauseMixedKinds by the first value outside the column's dominant class.
func (s *TypeStatistics) explainMixedKinds(h hintBuilder) Explanation {
	dominantClass, dominantKind, noun := s.findDominantClass()
	dominantCount := s.ClassCounts[dominantClass]
	var otherCount int64
	for class, count := range s.ClassCounts {
		if Class(class) != ClassNull && Class(class) != dominantClass {
			otherCount += count
		}
	}
	otherKinds := kindTraits &^ dominantKind
	other := s.FindExample(otherKinds)
	isNonJSONText := other.Traits&(IsText|InJSONString) == IsText

	switch {
	case s.Traits&kindTraits == IsObject:
		return Explanation{Text: "its objects have no keys, so they are kept as written"}
	case s.Traits.HasAny(IsObject | IsArray):
		return Explanation{
			Example: s.FindExample(IsObject | IsArray),
			Text:    "its values vary in kind, so objects and arrays are kept as written",
		}
	case other.Traits == 0:
		// The conflicting values have NumericTime, which is not a kind.
		return s.explainByExample(kindTraits, "does not match --date-format", "")
	case other.Traits.HasAny(IsCode):
		hint := ""
		if otherCount*100 <= dominantCount*maxCodePercent {
			hint = h.buildParsedWordsHint("read it as a number")
		}
		return s.explainByExample(IsCode, "is a code: a number would lose its leading zero or +", hint)
	case other.Traits.HasAny(IsText) && twoDigitYearPattern().MatchString(other.Value):
		return s.explainByExample(IsText, "has a year of two digits", h.buildTwoDigitYearHint())
	case other.Traits.HasAny(IsText) && amountWithUnitPattern().MatchString(other.Value):
		return s.explainByExample(IsText, "has a unit or a sign that a number would lose",
			h.appendStringTypeHint("remove it from the file to get numbers"))
	case isNonJSONText && amountPattern().MatchString(other.Value) && h.rules.IsTypedValue([]byte(other.Value)):
		return s.explainByExample(IsText, "is a number stored as text", h.buildParsedWordsHint("read it as a number"))
	case dominantCount == 0 || otherCount > dominantCount:
		return s.explainByExample(IsText|IsCode|other.Traits&kindTraits, "is text", "")
	case otherCount > maxOutlierCount && otherCount*100 > dominantCount*maxOutlierPercent:
		return s.explainByExample(otherKinds, "is not "+noun, "")
	case other.Traits.HasAny(InJSONString):
		return s.explainByExample(InJSONString, "is a JSON string, not "+noun, h.buildParsedWordsHint("parse the strings"))
	}
	explanation := s.explainByExample(otherKinds, "is not "+noun, h.appendStringTypeHint("correct the value"))
	explanation.IsOutlier = true
	return explanation
}

// findDominantClass returns the class with the highest count among ClassNumber, ClassTime and ClassBool, with its kind
// trait and its description for messages. On a tie, the first in that order wins.
func (s *TypeStatistics) findDominantClass() (class Class, kind Traits, noun string) {
	numberCount := s.ClassCounts[ClassNumber]
	timeCount := s.ClassCounts[ClassTime]
	switch {
	case s.ClassCounts[ClassBool] > max(numberCount, timeCount):
		return ClassBool, IsBool, "true or false"
	case timeCount > numberCount:
		return ClassTime, IsTime, "a date"
	}
	return ClassNumber, IsNumber, "a number"
}
