package infer

import (
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// TypeFlagFormatter returns the --type flag that gives one leaf column the type t.
type TypeFlagFormatter func(t schema.Type) string

// hintBuilder builds the hints for one leaf column. It offers a flag only if the statistics show that the values can
// be read with it.
type hintBuilder struct {
	rules          *Rules
	node           *Node
	isForced       bool // An option or the table gives the type, so --type cannot help.
	formatTypeFlag TypeFlagFormatter
}

// appendStringTypeHint appends to hint the --type flag that keeps the column a string and so suppresses the warning.
// It returns hint unchanged if the type is forced.
func (h hintBuilder) appendStringTypeHint(hint string) string {
	if h.isForced {
		return hint
	}
	return hint + ", or accept text with " + h.formatTypeFlag(schema.Type{Kind: schema.String})
}

// buildTypeHint returns the hint "<effect> with --type ...", for the type that is inferred from statistics. If that type
// is string, or the column's type is forced, it uses fallback instead. Both hints end as appendStringTypeHint says.
func (h hintBuilder) buildTypeHint(statistics TypeStatistics, effect, fallback string) string {
	spec := h.rules.InferScalarSpec(&Node{TypeStatistics: statistics}, h.rules.DecimalSeparator)
	if h.isForced || spec.Cause != CauseNone {
		return h.appendStringTypeHint(fallback)
	}
	return h.appendStringTypeHint(effect + " with " + h.formatTypeFlag(spec.Type))
}

// buildConflictingTraitsHint returns the hint for a column that proves two conventions. A forced type ignores the
// conflicting trait, so one is offered unless a value has one of the ambiguous traits. For effect and fallback, see
// buildTypeHint.
func (h hintBuilder) buildConflictingTraitsHint(conflicting, ambiguous Traits, effect, fallback string) string {
	statistics := h.node.TypeStatistics
	if !statistics.Traits.HasAny(ambiguous) {
		statistics.Traits &^= conflicting
	}
	return h.buildTypeHint(statistics, effect, fallback)
}

// buildDecimalSeparatorHint returns the hint for CauseAmbiguousSeparator. Values that resemble IP addresses are numbers
// only with a decimal comma, so the point is not offered for them.
func (h hintBuilder) buildDecimalSeparatorHint() string {
	switch {
	case h.isForced || !h.node.Traits.HasAny(MayBeIPAddress):
		return "--decimal-separator '.' or --decimal-separator ',' resolves the ambiguity"
	case h.rules.DecimalSeparator == ".":
		return h.appendStringTypeHint("remove the points if the value is a number")
	}
	return h.appendStringTypeHint("read the points as thousands separators with --decimal-separator ','")
}

// buildUnsignedExponentHint returns the hint for CauseOnlyUnsignedExponents, which offers the type that holds the values
// as numbers.
func (h hintBuilder) buildUnsignedExponentHint() string {
	statistics := h.node.TypeStatistics
	statistics.Traits |= HasFraction
	return h.buildTypeHint(statistics, "read it as a number", "correct the value")
}

// buildSubMicrosecondHint returns the hint for CauseSubMicrosecond, which offers a forced timestamp, since that truncates.
func (h hintBuilder) buildSubMicrosecondHint() string {
	statistics := h.node.TypeStatistics
	statistics.Traits &^= SubMicrosecond
	return h.buildTypeHint(statistics, "truncate the extra digits", "remove the extra digits")
}

// buildParsedWordsHint returns the hint for a column whose codes and strings a forced type would parse. It classifies the
// recorded words as a forced type does, and offers the resulting type with the description effect.
func (h hintBuilder) buildParsedWordsHint(effect string) string {
	statistics := h.node.TypeStatistics
	statistics.Traits &^= IsText | IsCode | InJSONString
	for _, word := range h.node.Words {
		var c Cell
		h.rules.ClassifyCell(&c, []byte(word.Text), OriginQuoted, &ParseSpec{})
		if c.Class == ClassCode {
			c.Number.IsIdentifier = false
			c.classifyNumber(OriginQuoted)
		}
		newTraits := statistics.CountCell(&c)
		statistics.Traits |= newTraits
	}
	if h.node.Traits.HasAny(IsText) && !h.node.hasAllWords() {
		statistics.Traits |= HasFraction // A string that was not recorded may have a fraction.
	}
	return h.buildTypeHint(statistics, effect, "correct the values")
}

// twoDigitYearFormats holds the --date-format values for two-digit years, grouped by the order of day and month.
var twoDigitYearFormats = []struct {
	dateOrder     string // Empty if the formats are unambiguous.
	contradiction Traits // The trait of a column that has the opposite order.
	formats       []value.Layout
}{
	{dayFirstOrder, ProvesMDY, []value.Layout{"%d/%m/%y", "%d/%m/%y %H:%M"}},
	{monthFirstOrder, ProvesDMY, []value.Layout{"%m/%d/%y", "%m/%d/%y %H:%M"}},
	{"", 0, []value.Layout{"%d.%m.%y", "%d-%b-%y"}},
}

// buildTwoDigitYearHint returns the hint for dates with two-digit years. It offers the --date-format flags of each order of
// day and month that parses all of the column's words and agrees with its other dates. If Rules.DateOrder is one of
// those orders, it offers only that one.
func (h hintBuilder) buildTwoDigitYearHint() string {
	traits := h.node.Traits
	var alternatives []string
	for _, candidate := range twoDigitYearFormats {
		flags := formatDateFormatFlags(candidate.formats, h.node.ListWords(ClassText))
		if flags == "" || traits.HasAny(candidate.contradiction) {
			continue
		}
		if candidate.dateOrder != "" && candidate.dateOrder == h.rules.DateOrder {
			alternatives = []string{flags}
			break
		}
		alternatives = append(alternatives, flags)
	}
	// A second format for the dates of one column could swap their day and month.
	usesOtherFormat := h.rules.TimeLayouts != nil && traits.HasAny(IsTime)
	if len(alternatives) == 0 || usesOtherFormat || traits.HasAny(kindTraits&^(IsText|IsTime)) {
		return h.appendStringTypeHint("write every date of the column in one format")
	}
	return strings.Join(alternatives, " or ") + " reads it, with years from 1969 to 2068"
}

// formatDateFormatFlags returns a --date-format flag for each of formats that one of texts needs, sorted and separated
// by spaces. It returns "" if a text matches no format.
func formatDateFormatFlags(formats []value.Layout, texts []string) string {
	var flags []string
	for _, text := range texts {
		index := slices.IndexFunc(formats, func(format value.Layout) bool {
			return new(value.Time).ParseWithLayout(format, []byte(text))
		})
		if index < 0 {
			return ""
		}
		flags = append(flags, fault.FormatFlag("--date-format", string(formats[index])))
	}
	slices.Sort(flags)
	return strings.Join(slices.Compact(flags), " ")
}

// FindTypeWithoutWord returns the type that the column n would have without its only distinct text value.
// It returns false if the column has no such value or several, or would still be a string.
func (r *Rules) FindTypeWithoutWord(n *Node) (schema.Type, bool) {
	statistics := n.TypeStatistics
	statistics.Traits &^= IsText
	spec := r.InferScalarSpec(&Node{TypeStatistics: statistics}, r.DecimalSeparator)
	return spec.Type, spec.Cause == CauseNone && len(n.ListWords(ClassText)) == 1
}
