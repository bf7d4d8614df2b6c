package infer_test

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

func formatTypeFlag(t schema.Type) string { return "--type c=" + t.String() }

func explainColumn(rules *infer.Rules, cells string) infer.Explanation {
	n := newColumn(rules, cells)
	spec := rules.InferSpec(n, rules.DecimalSeparator)
	return rules.ExplainType(n, &spec, formatTypeFlag)
}

func TestExplainTypeNamesTheDecidingValue(t *testing.T) {
	tests := []struct {
		cells      string
		line       int64
		textPrefix string
	}{
		{"NA", 0, "no values"},
		{"true", 0, "every value is true or false"},
		{"1|2", 0, "every value is an integer"},
		{"1|2.5|3.5", 2, `"2.5" is not written as an integer`},
		{"0.5|1|9007199254740993", 3, `"9007199254740993" has more digits than a double holds`},
		{"2025-01-31", 0, "every value is a date"},
		{"01/02/2025|31/01/2025", 2, `"31/01/2025" proves the order`},
		{"2025-01-31|2025-01-31 10:00", 2, `"2025-01-31 10:00" has a time of day`},
		{"2025-01-31T10:00Z", 1, `"2025-01-31T10:00Z" has a time and a zone`},
		{"1|a|b", 2, `"a" is text`},
		{"1|2|007", 3, `"007" is a code`},
		{"1|2|x", 3, `"x" is not a number`},
		{"1|2025-01-31|2025-02-01", 1, `"1" is not a date`},
		{"true|false|1", 3, `"1" is not true or false`},
		{"1|5 kg", 2, `"5 kg" has a unit`},
		{"$1,200.50", 1, `"$1,200.50" has a unit`},
		{"12A", 1, `"12A" is text`},
		{"1|sheet:2", 2, `"2" is a number stored as text`},
		{"literal:1|string:2", 2, `"2" is a JSON string, not a number`},
		{"1.5|1,5", 2, `"1,5" has another decimal separator than "1.5"`},
		{"1,5|1.5", 2, `"1.5" has another decimal separator than "1,5"`},
		{"01/31/2025|31/01/2025", 2, `"31/01/2025" has another order of day and month than "01/31/2025"`},
		{"inf", 1, `"inf" is not finite`},
	}
	for _, test := range tests {
		actual := explainColumn(&defaultRules, test.cells)
		if actual.Example.Line != test.line || !strings.HasPrefix(actual.Text, test.textPrefix) {
			t.Errorf("%+v: actual %+v", test, actual)
		}
	}
}

func TestExplainTypeOffersOnlyFlagsThatReadTheValues(t *testing.T) {
	const orString = ", or accept text with --type c=string"
	const years = " reads it, with years from 1969 to 2068"
	tests := []struct {
		rules           infer.Rules
		cells, expected string
	}{
		{defaultRules, "1|2.5", ""},
		{defaultRules, "a|b|1", ""},
		{defaultRules, "1|2|x", "correct the value" + orString},
		{defaultRules, strings.Repeat("1|", 99) + "007", ""},
		{defaultRules, strings.Repeat("1|", 100) + "007", "read it as a number with --type c=bigint" + orString},
		{defaultRules, "1|sheet:2.5", "read it as a number with --type c=double" + orString},
		{defaultRules, "literal:1|string:2", "parse the strings with --type c=bigint" + orString},
		{defaultRules, "literal:1|string:x", "correct the values" + orString},
		{defaultRules, "12e3", "read it as a number with --type c=double" + orString},
		{defaultRules, "1.5|1,5", "read each as it is written with --type c=double" + orString},
		{defaultRules, "1.5|1,5|1,234", "write every number of the column with one decimal separator" + orString},
		{defaultRules, "1,234", "--decimal-separator '.' or --decimal-separator ',' resolves the ambiguity"},
		{
			defaultRules, "192.168.100.101",
			"read the points as thousands separators with --decimal-separator ','" + orString,
		},
		{decimalPoint, "192.168.100.101", "remove the points if the value is a number" + orString},
		{defaultRules, "01/02/2025", "--date-order dmy or --date-order mdy resolves the ambiguity"},
		{defaultRules, "31/01/2025|01/31/2025", "read each in the order that it proves with --type c=date" + orString},
		{defaultRules, "2025-01-31 10:00:00.1234567", "truncate the extra digits with --type c=timestamp" + orString},
		{defaultRules, "31/01/25", "--date-format %d/%m/%y" + years},
		{defaultRules, "01/02/25", "--date-format %d/%m/%y or --date-format %m/%d/%y" + years},
		{monthFirst, "01/02/25", "--date-format %m/%d/%y" + years},
		{defaultRules, "01/02/25|01/31/2025", "--date-format %m/%d/%y" + years},
		{defaultRules, "31/01/25|01/31/25", "write every date of the column in one format" + orString},
	}
	for _, test := range tests {
		// Shell quoting is package fault's concern, so it is ignored.
		actual := explainColumn(&test.rules, test.cells).Hint
		if strings.ReplaceAll(actual, "'", "") != strings.ReplaceAll(test.expected, "'", "") {
			t.Errorf("%.40q has the hint %q, expected %q", test.cells, actual, test.expected)
		}
	}
}

func TestExplainTypeDetectsOutliers(t *testing.T) {
	tests := []struct {
		numberCount, textCount int
		expected               bool
	}{
		{3, 3, true},
		{2, 3, false},
		{79, 4, false},
		{80, 4, true},
	}
	for _, test := range tests {
		cells := strings.Repeat("1|", test.numberCount) + strings.Repeat("x|", test.textCount)
		if actual := explainColumn(&defaultRules, cells).IsOutlier; actual != test.expected {
			t.Errorf("%+v: actual %t", test, actual)
		}
	}
}

func TestExplainTypeOffersNoTypeFlagForForcedType(t *testing.T) {
	n := newColumn(&defaultRules, "1.5|1,5|1,234")
	spec := defaultRules.ForceType(n, schema.Type{Kind: schema.Double}, "")
	if hint := defaultRules.ExplainType(n, &spec, formatTypeFlag).Hint; hint == "" || strings.Contains(hint, "--type") {
		t.Errorf("hint %q, expected one without --type", hint)
	}
}

func TestFindTypeWithoutWord(t *testing.T) {
	for cells, expected := range map[string]string{"price|1.5|price": "double", "a|b|1": "", "a|1|true": "", "a": ""} {
		actual, ok := defaultRules.FindTypeWithoutWord(newColumn(&defaultRules, cells))
		if ok != (expected != "") || ok && actual.String() != expected {
			t.Errorf("%q gives %s and %t, expected %q", cells, actual, ok, expected)
		}
	}
}

func TestTextPatterns(t *testing.T) {
	tests := []struct {
		name               string
		matchText          func(string) bool
		accepted, rejected string
	}{
		{"IsPlaceholder", infer.IsPlaceholder, `-| ? |Unknown|#DIV/0!|(blank)|n.a.|\N`, "|0|x|-1|unknown artist"},
		{"IsDefaultNullWord", infer.IsDefaultNullWord, `NA|n/a|null|NONE|\N|#n/a`, "|-|nil|NaN"},
		{"IsTotalLabel", infer.IsTotalLabel, "Total|grand totals:|Sub-total|Summe|合計", "|Total Recall|summer"},
	}
	for _, test := range tests {
		for text := range strings.SplitSeq(test.accepted, "|") {
			if !test.matchText(text) {
				t.Errorf("%s(%q) = false", test.name, text)
			}
		}
		for text := range strings.SplitSeq(test.rejected, "|") {
			if test.matchText(text) {
				t.Errorf("%s(%q) = true", test.name, text)
			}
		}
	}
}
