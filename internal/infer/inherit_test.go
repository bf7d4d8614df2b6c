package infer_test

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

func TestInheritTypeResolvesDateOrder(t *testing.T) {
	tests := []struct {
		rules          infer.Rules
		earlier, cells string
		monthFirst     bool
		cause          infer.Cause
	}{
		{defaultRules, "mdy", "01/02/2025", true, infer.CauseNone},
		{defaultRules, "mdy", "01/02/2025|31/01/2025", false, infer.CauseNone},
		{dayFirst, "mdy", "01/02/2025", false, infer.CauseNone},
		{defaultRules, "", "01/02/2025", false, infer.CauseAmbiguousDateOrder},
		{defaultRules, "both", "01/02/2025", false, infer.CauseAmbiguousDateOrder},
	}
	for _, test := range tests {
		n := newColumn(&test.rules, test.cells)
		spec := test.rules.InheritType(n, schema.Type{Kind: schema.Date}, "", schema.Conventions{DateOrder: test.earlier})
		if spec.MonthFirst != test.monthFirst || spec.Cause != test.cause || !spec.Inherited || spec.IsLenient() {
			t.Errorf("%+v: actual %+v", test, spec)
		}
	}
}

func TestInheritTypeResolvesDecimalSeparator(t *testing.T) {
	tests := []struct {
		rules          infer.Rules
		earlier, cells string
		decimalComma   bool
		cause          infer.Cause
	}{
		{semicolonFile, ",", "1.234", true, infer.CauseNone},
		{semicolonFile, ".", "1.234", false, infer.CauseNone},
		{semicolonFile, ",", "1.234|0.5", false, infer.CauseNone},
		{decimalPoint, ",", "1.234", false, infer.CauseNone},
		{commaFile, ",", "1,234", true, infer.CauseNone},
		{commaFile, ",", "1.234", false, infer.CauseAmbiguousSeparator},
		{commaFile, "", "1.234", false, infer.CauseNone},
		{commaFile, "both", "1.234", false, infer.CauseAmbiguousSeparator},
	}
	for _, test := range tests {
		n := newColumn(&test.rules, test.cells)
		earlier := schema.Conventions{DecimalSeparator: test.earlier}
		spec := test.rules.InheritType(n, schema.Type{Kind: schema.Double}, test.rules.DecimalSeparator, earlier)
		if spec.DecimalComma != test.decimalComma || spec.Cause != test.cause {
			t.Errorf("%+v: actual %+v", test, spec)
		}
	}
}

func TestInheritTypeInfersNewStructFields(t *testing.T) {
	n := newObject("new", "1", "old", "2")
	spec := defaultRules.InheritType(n, mustParseType(t, "struct<old:int>"), "", schema.Conventions{})
	if spec.Type.String() != "struct<old:int,new:bigint>" || !spec.Children[0].Inherited || spec.Children[1].Inherited {
		t.Errorf("actual %+v, expected an inherited field old and an inferred field new", spec)
	}
}

func TestUpdateConventions(t *testing.T) {
	newOrder := func(order string) schema.Conventions { return schema.Conventions{DateOrder: order} }
	newSeparator := func(separator string) schema.Conventions { return schema.Conventions{DecimalSeparator: separator} }
	var none schema.Conventions
	tests := []struct {
		rules             infer.Rules
		cells             string
		earlier, expected schema.Conventions
	}{
		{defaultRules, "31/01/2025", none, newOrder("dmy")},
		{defaultRules, "01/31/2025", newOrder("mdy"), newOrder("mdy")},
		{defaultRules, "01/31/2025", newOrder("dmy"), newOrder("both")},
		{defaultRules, "01/31/2025", newOrder("both"), newOrder("both")},
		{monthFirst, "01/02/2025", none, newOrder("mdy")},
		{monthFirst, "2025-01-02", newOrder("dmy"), newOrder("dmy")},
		{defaultRules, "31/01/2025|x", none, none},
		{defaultRules, "0,5", none, newSeparator(",")},
		{defaultRules, "0.5", newSeparator(","), newSeparator("both")},
		{defaultRules, "1.234", none, none},
		{decimalPoint, "1.234", none, newSeparator(".")},
		{decimalComma, "12", none, none},
	}
	for _, test := range tests {
		n := newColumn(&test.rules, test.cells)
		spec := test.rules.InferSpec(n, test.rules.DecimalSeparator)
		if actual := test.rules.UpdateConventions(n, &spec, test.earlier); actual != test.expected {
			t.Errorf("%+v: actual %+v", test, actual)
		}
	}
}

func TestWidenType(t *testing.T) {
	tests := []struct{ tableType, storedCells, inputCells, expected string }{
		{"int", "1", "3000000000", "bigint"},
		{"bigint", "1", "0.5", "double"},
		{"bigint", "9007199254740993", "0.5", "decimal(38,1)"},
		{"bigint", "1", "9223372036854775808", "decimal(38,0)"},
		{"bigint", "", "0,5|1,234", "double"},
		{"bigint", "1", "x", "string"},
		{"bigint", "1", "007", "string"},
		{"float", "1", "16777217", "double"},
		{"double", "0.25", "9007199254740993", "decimal(38,2)"},
		{"double", "NaN", "9007199254740993", "string"},
		{"decimal(5,2)", "", "12345", "decimal(38,2)"},
		{"decimal(5,2)", "1.50", "0.1255", "decimal(38,4)"},
		{"varchar(2)", "", "äöü", "varchar(3)"},
		{"varchar(2)", "", strings.Repeat("x", schema.MaxVarchar+1), "string"},
		{"date", "", "2025-01-31 10:00", "timestamp"},
		{"date", "", "01/02/2025 10:00", "timestamp"},
		{"timestamp", "", "2025-01-31 10:00:00.1234567", "string"},
		{"boolean", "", "1", "string"},
	}
	for _, test := range tests {
		input := newColumn(&defaultRules, test.inputCells)
		leaf := defaultRules.InheritType(input, mustParseType(t, test.tableType), "", schema.Conventions{DateOrder: "mdy"})
		actual := defaultRules.WidenType(&leaf, newColumn(&defaultRules, test.storedCells), input, "")
		if actual.String() != test.expected {
			t.Errorf("%s with %q, widened for %.30q: actual %s, expected %s",
				test.tableType, test.storedCells, test.inputCells, actual, test.expected)
		}
	}
}
