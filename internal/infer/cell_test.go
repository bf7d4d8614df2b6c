package infer_test

import (
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

func TestClassifyCell(t *testing.T) {
	const number = infer.IsNumber | infer.IsFinite
	tests := []struct {
		cell   string
		class  infer.Class
		traits infer.Traits
	}{
		{"  ", infer.ClassNull, 0},
		{"quoted:", infer.ClassNull, 0},
		{"n/a", infer.ClassNull, 0},
		{`\N`, infer.ClassNull, 0},
		{"sheet:#N/A", infer.ClassNull, 0},
		{"string:NULL", infer.ClassText, infer.IsText | infer.InJSONString},
		{"string:", infer.ClassText, infer.IsText | infer.InJSONString},
		{"nil", infer.ClassText, infer.IsText},

		{" TRUE ", infer.ClassBool, infer.IsBool},
		{"yes", infer.ClassText, infer.IsText},
		{"sheet:true", infer.ClassText, infer.IsText},

		{"-12", infer.ClassNumber, number},
		{"quoted:12", infer.ClassNumber, number},
		{"sheet:12", infer.ClassText, infer.IsText},
		{"007", infer.ClassCode, infer.IsCode},
		{"+7", infer.ClassCode, infer.IsCode},
		{"12.5", infer.ClassNumber, number | infer.HasFraction | infer.ProvesPoint},
		{"12,5", infer.ClassNumber, number | infer.HasFraction | infer.ProvesComma},
		{"1,234,567", infer.ClassNumber, number | infer.ProvesPoint},
		{"1.234", infer.ClassNumber, number | infer.AmbiguousPoint},
		{"1,234", infer.ClassNumber, number | infer.AmbiguousComma},
		{"literal:1.234", infer.ClassNumber, number | infer.HasFraction | infer.ProvesPoint},
		{"192.168.100.101", infer.ClassNumber, number | infer.MayBeIPAddress},
		{"555 123 456", infer.ClassNumber, number | infer.SpaceGrouped},
		{"12e3", infer.ClassNumber, number | infer.UnsignedExponent},
		{"12e+3", infer.ClassNumber, number | infer.HasFraction},
		{"literal:12e3", infer.ClassNumber, number | infer.HasFraction},
		{"NaN", infer.ClassNumber, infer.IsNumber | infer.NonFinite},
		{"9007199254740992", infer.ClassNumber, number},
		{"9007199254740993", infer.ClassNumber, number | infer.ExceedsDouble},
		{"9223372036854775808", infer.ClassNumber, number | infer.ExceedsDouble | infer.ExceedsBigInt},

		{"2025-01-31", infer.ClassTime, infer.IsTime},
		{"string:2025-01-31", infer.ClassTime, infer.IsTime},
		{"31/01/2025", infer.ClassTime, infer.IsTime | infer.ProvesDMY},
		{"01/31/2025", infer.ClassTime, infer.IsTime | infer.ProvesMDY},
		{"01/02/2025", infer.ClassTime, infer.IsTime | infer.AmbiguousDateOrder},
		{"02/02/2025", infer.ClassTime, infer.IsTime},
		{"2025-01-31 10:00:00.123", infer.ClassTime, infer.IsTime | infer.LacksZone},
		{"2025-01-31T10:00:00.1234Z", infer.ClassTime, infer.IsTime | infer.HasZone | infer.SubMillisecond},
		{"2025-01-31 10:00:00.0000001", infer.ClassTime, infer.IsTime | infer.LacksZone | infer.SubMicrosecond},
		{"2025-02-30", infer.ClassText, infer.IsText},
	}
	for _, test := range tests {
		text, origin := parseCell(test.cell)
		var c infer.Cell
		defaultRules.ClassifyCell(&c, text, origin, &infer.ParseSpec{})
		if c.Class != test.class || c.Traits != test.traits {
			t.Errorf("%q has class %d and traits %#x, expected %d and %#x",
				test.cell, c.Class, c.Traits, test.class, test.traits)
		}
	}
}

func TestClassifyCellAcceptsMoreFormatsOnlyForUserForcedTypes(t *testing.T) {
	forced := infer.ParseSpec{Type: schema.Type{Kind: schema.Boolean}, Forced: true}
	inherited := forced
	inherited.Inherited = true
	for cell, expected := range map[string]bool{
		"t": true, "Y": true, "yes": true, "1": true, "string:true": true,
		"F": false, "n": false, "NO": false, "0": false, "sheet:false": false,
	} {
		text, origin := parseCell(cell)
		var c infer.Cell
		defaultRules.ClassifyCell(&c, text, origin, &forced)
		if c.Class != infer.ClassBool || c.Bool != expected {
			t.Errorf("forced: %q has class %d and value %t, expected the boolean %t", cell, c.Class, c.Bool, expected)
		}
		defaultRules.ClassifyCell(&c, text, origin, &inherited)
		if c.Class == infer.ClassBool {
			t.Errorf("inherited: %q is a boolean", cell)
		}
	}
}

func TestClassifyCellFlagsSkippedAndRepeatedLocalTimes(t *testing.T) {
	rules := newBerlinRules(t)
	for text, expected := range map[string]bool{
		"2025-03-30 01:59:59":  false,
		"2025-03-30 02:30:00":  true,
		"2025-03-30 03:00:00":  false,
		"2025-10-26 02:30:00":  true,
		"2025-10-26 02:30:00Z": false,
	} {
		if actual := newColumn(&rules, text).Traits.HasAny(infer.InvalidInZone); actual != expected {
			t.Errorf("%s: InvalidInZone = %t, expected %t", text, actual, expected)
		}
	}
}

func TestMatchHeaderCell(t *testing.T) {
	tests := []struct {
		header, columnType    string
		isMatch, isConclusive bool
	}{
		{"12", "bigint", true, true},
		{"007", "double", true, true},
		{"id", "bigint", false, true},
		{"true", "bigint", false, true},
		{"true", "boolean", true, true},
		{"2025-01-31", "timestamp", true, true},
		{"2025-01-31", "boolean", false, true},
		{"inf", "double", true, false},
		{"NA", "bigint", false, false},
		{"12", "string", false, false},
		{"12", "array<int>", false, false},
	}
	for _, test := range tests {
		spec := &infer.ParseSpec{Type: mustParseType(t, test.columnType)}
		isMatch, isConclusive := defaultRules.MatchHeaderCell([]byte(test.header), spec, false)
		if isMatch != test.isMatch || isConclusive != test.isConclusive {
			t.Errorf("%+v: actual %t and %t", test, isMatch, isConclusive)
		}
	}
	for header, expected := range map[string]bool{"12": true, "false": true, "id": false, "007": false, "NaN": false} {
		if _, isConclusive := defaultRules.MatchHeaderCell([]byte(header), nil, true); isConclusive != expected {
			t.Errorf("%q without rows: isConclusive = %t, expected %t", header, isConclusive, expected)
		}
	}
}
