package infer_test

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

func TestInferSpecSelectsFirstLosslessType(t *testing.T) {
	preferDecimal := infer.Rules{PreferDecimal: true}
	tests := []struct {
		rules           infer.Rules
		cells, expected string
	}{
		{defaultRules, "true|FALSE|True", "boolean"},

		{defaultRules, "0|-1| 42 ", "bigint"},
		{defaultRules, "9223372036854775807|-9223372036854775808", "bigint"},
		{defaultRules, `1|NA|n/a|NULL|none|\N|#N/A|quoted:|`, "bigint"},
		{infer.Rules{NullWords: []string{"-"}}, "1|-", "bigint"},

		{defaultRules, "1|2.5", "double"},
		{defaultRules, "1.0", "double"},
		{defaultRules, "+1.5", "double"},
		{defaultRules, "0.123456789012345", "double"},
		{defaultRules, "0.30000000000000004", "double"},
		{defaultRules, "9007199254740992|0.5", "double"},
		{defaultRules, "1|NaN|-inf", "double"},
		{defaultRules, "12e3|0.5", "double"},
		{defaultRules, "12e3|1e-3", "double"},
		{defaultRules, "1e+300", "double"},

		{defaultRules, "9223372036854775808", "decimal(38,0)"},
		{defaultRules, "-9223372036854775809", "decimal(38,0)"},
		{defaultRules, "9007199254740993|0.5", "decimal(38,1)"},
		{defaultRules, "0.12345678901234567890", "decimal(38,20)"},
		{defaultRules, strings.Repeat("9", 36) + "|0.25", "decimal(38,2)"},
		{preferDecimal, "1.50|20", "decimal(38,2)"},
		{preferDecimal, "1.234", "decimal(38,3)"},
		{preferDecimal, "1|2", "bigint"},
		{preferDecimal, "1.5|NaN", "double"},
		{preferDecimal, "1e+300", "double"},

		{defaultRules, "1,234.50|1,234", "double"},
		{defaultRules, "12,5|1.234", "double"},
		{defaultRules, "1,234,567|1,234", "bigint"},
		{defaultRules, "1.234.567|1.234", "bigint"},
		{defaultRules, "1.234", "double"},
		{decimalPoint, "1,234", "bigint"},
		{decimalComma, "1,234", "double"},
		{decimalComma, "1.234", "bigint"},
		{decimalComma, "12.5|1.234", "double"},
		{decimalComma, "192.168.100.101", "bigint"},
		{decimalPoint, "555 123 456", "bigint"},
		{defaultRules, "555 123 456|0,5", "double"},
		{semicolonFile, "literal:1.234", "double"},

		{defaultRules, "2025-01-31|2025/01/31|31 Jan 2025|Jan 31, 2025|31.01.2025", "date"},
		{defaultRules, "01/02/2025|31/01/2025", "date"},
		{dayFirst, "01/02/2025", "date"},
		{defaultRules, "string:2025-01-31|sheet:2025-02-01", "date"},
		{defaultRules, "2025-01-31|2025-01-31 10:00:00.123456", "timestamp"},
		{defaultRules, "2025-01-31T10:00:00Z|2025-01-31 10:00:00+01:00|2025-01-31", "timestamp"},
		{defaultRules, "2025-01-31 10:00:00.123456000", "timestamp"},
		{newBerlinRules(t), "2025-01-31T10:00:00Z|2025-01-31 10:00:00", "timestamp"},

		{infer.Rules{TimeLayouts: []value.Layout{"%d/%m/%y"}}, "31/01/25", "date"},
		{infer.Rules{TimeLayouts: []value.Layout{"%s"}}, "1738317600", "timestamp"},
		{compactDates, "20250131|2025-02-01", "date"},
		{compactDates, "20250131|7", "bigint"},
	}
	for _, test := range tests {
		spec := test.rules.InferSpec(newColumn(&test.rules, test.cells), test.rules.DecimalSeparator)
		if spec.Type.String() != test.expected || spec.Cause != infer.CauseNone || spec.Forced {
			t.Errorf("%q with %+v gives %+v, expected %s", test.cells, test.rules, spec, test.expected)
		}
	}
}

func TestInferSpecFallsBackToString(t *testing.T) {
	tests := []struct {
		rules    infer.Rules
		cells    string
		expected infer.Cause
	}{
		{defaultRules, "", infer.CauseNoValues},
		{defaultRules, "NA| |quoted:", infer.CauseNoValues},
		{defaultRules, "a", infer.CauseMixedKinds},
		{defaultRules, "yes|no", infer.CauseMixedKinds},
		{defaultRules, "1|007", infer.CauseMixedKinds},
		{defaultRules, "+1", infer.CauseMixedKinds},
		{defaultRules, "1|true", infer.CauseMixedKinds},
		{defaultRules, "1|2025-01-31", infer.CauseMixedKinds},
		{defaultRules, "31/01/25", infer.CauseMixedKinds},
		{defaultRules, "string:1", infer.CauseMixedKinds},
		{infer.Rules{NullWords: []string{"-"}}, "1|NA", infer.CauseMixedKinds},
		{infer.Rules{NullWords: []string{"nil"}}, "1|NIL", infer.CauseMixedKinds},
		{infer.Rules{NullWords: []string{}}, "1|NA", infer.CauseMixedKinds},
		{compactDates, "20250131|true", infer.CauseMixedKinds},
		{infer.Rules{TimeLayouts: []value.Layout{"%d%m%Y"}}, "01022025|7", infer.CauseMixedKinds},
		{defaultRules, "1.5|1,5", infer.CauseConflictingSeparators},
		{defaultRules, "1.5|192.168.100.101", infer.CauseConflictingSeparators},
		{defaultRules, "1,234", infer.CauseAmbiguousSeparator},
		{semicolonFile, "1.234", infer.CauseAmbiguousSeparator},
		{defaultRules, "192.168.100.101", infer.CauseAmbiguousSeparator},
		{decimalPoint, "192.168.100.101", infer.CauseAmbiguousSeparator},
		{defaultRules, "555 123 456", infer.CauseAmbiguousSeparator},
		{defaultRules, "NaN|inf", infer.CauseOnlyNonFinite},
		{defaultRules, "12e3|5", infer.CauseOnlyUnsignedExponents},
		{defaultRules, strings.Repeat("9", 39), infer.CauseTooManyDigits},
		{defaultRules, strings.Repeat("9", 37) + "|0.25", infer.CauseTooManyDigits},
		{defaultRules, "9007199254740993|NaN", infer.CauseTooManyDigits},
		{defaultRules, "31/01/2025|01/31/2025", infer.CauseConflictingDateOrders},
		{dayFirst, "31/01/2025|01/31/2025", infer.CauseConflictingDateOrders},
		{defaultRules, "01/02/2025|2025-01-31", infer.CauseAmbiguousDateOrder},
		{defaultRules, "2025-01-31T10:00:00Z|2025-01-31 10:00:00", infer.CauseMixedZones},
		{defaultRules, "2025-01-31 10:00:00.1234567", infer.CauseSubMicrosecond},
	}
	for _, test := range tests {
		spec := test.rules.InferSpec(newColumn(&test.rules, test.cells), test.rules.DecimalSeparator)
		if spec.Type.Kind != schema.String || spec.Cause != test.expected {
			t.Errorf("%q with %+v gives %s and cause %d, expected string and cause %d",
				test.cells, test.rules, spec.Type, spec.Cause, test.expected)
		}
	}
}

func TestColumnProofOverridesOptions(t *testing.T) {
	tests := []struct {
		rules                    infer.Rules
		cells                    string
		decimalComma, monthFirst bool
	}{
		{decimalComma, "1,234", true, false},
		{decimalComma, "1,234|0.5", false, false},
		{decimalPoint, "1,234|0,5", true, false},
		{monthFirst, "01/02/2025", false, true},
		{monthFirst, "01/02/2025|31/01/2025", false, false},
		{dayFirst, "01/02/2025|01/31/2025", false, true},
	}
	for _, test := range tests {
		spec := test.rules.InferSpec(newColumn(&test.rules, test.cells), test.rules.DecimalSeparator)
		if spec.DecimalComma != test.decimalComma || spec.MonthFirst != test.monthFirst {
			t.Errorf("%+v: actual %+v", test, spec)
		}
	}
}

func TestInferSeparator(t *testing.T) {
	tests := []struct {
		name     string
		rules    infer.Rules
		columns  []string
		expected string
	}{
		{"no proof", semicolonFile, []string{"1.234", "5"}, ""},
		{"comma proof", semicolonFile, []string{"1.234", "0,5"}, ","},
		{"point proof", semicolonFile, []string{"1,234", "0.5"}, "."},
		{"opposite proofs", semicolonFile, []string{"0,5", "0.5"}, ""},
		{"self-contradictory column", semicolonFile, []string{"0,5|0.5", "0,5"}, ","},
		{"text column", semicolonFile, []string{"0,5|x"}, ""},
		{"IP address", semicolonFile, []string{"192.168.100.101"}, ""},
		{"comma delimiter", commaFile, []string{"1,234", "0.5"}, ""},
		{"option", decimalPoint, []string{"0,5"}, "."},
	}
	for _, test := range tests {
		root := new(infer.Node)
		for _, cells := range test.columns {
			addCells(&test.rules, root.GetOrAddField(cells), cells)
		}
		if actual := test.rules.InferSeparator(root); actual != test.expected {
			t.Errorf("%s: separator %q, expected %q", test.name, actual, test.expected)
		}
	}
	// The proof of another column does not make numbers of phone numbers.
	if spec := defaultRules.InferSpec(newColumn(&defaultRules, "555 123 456"), ","); spec.Type.Kind != schema.String {
		t.Errorf("a phone number gives %s", spec.Type)
	}
}

func TestForceTypeReportsOnlyAmbiguousValues(t *testing.T) {
	tests := []struct {
		cells, columnType string
		expected          infer.Cause
	}{
		{"1,234", "double", infer.CauseAmbiguousSeparator},
		{"1,234", "string", infer.CauseNone},
		{"1.5|1,5", "double", infer.CauseNone},
		{"1.5|1,5|1,234", "double", infer.CauseConflictingSeparators},
		{"555 123 456|192.168.100.101", "bigint", infer.CauseNone},
		{"01/02/2025", "date", infer.CauseAmbiguousDateOrder},
		{"31/01/2025|01/31/2025", "date", infer.CauseNone},
		{"31/01/2025|01/31/2025|01/02/2025", "timestamp", infer.CauseConflictingDateOrders},
	}
	for _, test := range tests {
		spec := defaultRules.ForceType(newColumn(&defaultRules, test.cells), mustParseType(t, test.columnType), "")
		if spec.Type.String() != test.columnType || !spec.IsLenient() || spec.Cause != test.expected {
			t.Errorf("%+v: actual %+v", test, spec)
		}
	}
}

func TestIsEquivalentIgnoresUnusedSettings(t *testing.T) {
	double := infer.ParseSpec{Type: schema.Type{Kind: schema.Double}}
	date := infer.ParseSpec{Type: schema.Type{Kind: schema.Date}}
	tests := []struct {
		cells    string
		a, b     infer.ParseSpec
		expected bool
	}{
		{"1", double, infer.ParseSpec{Type: schema.Type{Kind: schema.BigInt}}, false},
		{"0,5", double, infer.ParseSpec{Type: double.Type, DecimalComma: true}, true},
		{"1,234", double, infer.ParseSpec{Type: double.Type, DecimalComma: true}, false},
		{"1,234", infer.ParseSpec{}, infer.ParseSpec{DecimalComma: true}, true},
		{"01/31/2025", date, infer.ParseSpec{Type: date.Type, MonthFirst: true}, true},
		{"01/02/2025", date, infer.ParseSpec{Type: date.Type, MonthFirst: true}, false},
	}
	for _, test := range tests {
		if actual := test.a.IsEquivalent(&test.b, newColumn(&defaultRules, test.cells)); actual != test.expected {
			t.Errorf("%+v: actual %t", test, actual)
		}
	}
}
