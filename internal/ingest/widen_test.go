package ingest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestWiden(t *testing.T) {
	for _, test := range []struct {
		oldValue, newValue, expectedType      string
		expectedParquetRows, expectedTextRows string
	}{
		{"12", "1.5", "double", "12d 1.5d", "12.0 1.5"},
		{"9007199254740993", "0.5", "decimal(38,1)", "14000000000000ax 5x", "9007199254740993.0 0.5"},
		{"1", "99999999999999999999", "decimal(38,0)", "1x 56bc75e2d630fffffx", "1 99999999999999999999"},
		{
			"1.5", "0.12345678901234567890", "decimal(38,20)",
			"821ab0d4414980000x ab54a98ceb1f0ad2x", "1.50000000000000000000 0.12345678901234567890",
		},
		{"12", "007", "string", "12 007", "12 007"},
		{"true", "yes", "string", "true yes", "true yes"},
		{"2025-01-31", "soon", "string", "2025-01-31 soon", "2025-01-31 soon"},
	} {
		for _, format := range []struct {
			option       pushtest.Option
			expectedRows string
		}{{pushtest.KeepDefaults, test.expectedParquetRows}, {pushtest.UseTextFormat, test.expectedTextRows}} {
			env := pushtest.NewEnvironment(t)
			env.PushRows("1.csv", "v "+test.oldValue, format.option)
			env.AssertPushConflict("2.csv", "v "+test.newValue, "--widen")
			env.PushRows("2.csv", "v "+test.newValue, pushtest.EnableWiden)
			env.PushRows("1.csv", "v "+test.oldValue) // It is skipped, because its record refers to the rewritten file.
			env.AssertTableContents(format.expectedRows, "v:"+test.expectedType)
		}
	}
}

func TestWidenKeepsEscapedAndEmptyText(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", `d,s 2025-01-31,"" ,a;\b ,\N`,
		pushtest.UseTextFormat, func(o *s3hive.PushOptions) { o.Layout.Compression = "none" })
	env.PushRows("2.csv", "d,s 2025-02-01T10:00:00,x", pushtest.EnableWiden)
	env.AssertTableContents(`2025-01-31 00:00:00; \N;a\;\\b \N;\\N 2025-02-01 10:00:00;x`, "d:timestamp s:string")
}

func TestColumnThatHadNoValues(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", "id,a,b 1,,")
	pushtest.AssertWarning(t, env.PushRows("2.csv", "id,a,b 2,5,"), "--widen")
	env.PushRows("3.csv", "id,a,b 3,6,1.5", pushtest.EnableWiden)
	env.AssertTableContents("1,, 2,5, 3,6,1.5d", "id:bigint a:string b:double")

	// These are the steps that the warning suggests.
	for _, name := range []string{"2.csv", "3.csv"} {
		if _, err := env.RemoveSource(name); err != nil {
			t.Fatal(err)
		}
	}
	env.PushRows("2.csv", "id,a,b 2,5,", pushtest.EnableWiden, pushtest.WithType("a", schema.BigInt))
	env.AssertTableContents("1,, 2,5,", "id:bigint a:bigint b:double")
}

func TestVarcharAndForcedTypes(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	forceType := func(columnType schema.Type) pushtest.Option {
		return func(o *s3hive.PushOptions) { o.Input.Types = map[string]schema.Type{"s": columnType} }
	}
	env.PushRows("1.csv", "s abc", forceType(schema.VarcharOf(3)))
	env.AssertPushConflict("2.csv", "s ab", "an option makes it string", forceType(schema.Type{}))
	env.AssertPushConflict("2.csv", "s abcd", "varchar(3)")
	env.PushRows("2.csv", "s abcd", pushtest.EnableWiden)
	env.AssertTableContents("abc abcd", "s:varchar(4)")

	env.WriteObject("foreign.parquet", "")
	env.AssertPushConflict("3.csv", "s abcde", "did not write", pushtest.EnableWiden)
}

func TestWidenReportsEachColumnAndItsCause(t *testing.T) {
	for _, test := range []struct {
		extension, oldRows, newRows string
		option                      pushtest.Option
		expected                    []string
	}{
		{
			".csv", "a,b,c 1,1,1", "a,b,c 2,2,2 2.5,3,3 oops,4.5,4", pushtest.EnableWiden,
			[]string{"a bigint string new.csv:4 oops", "b bigint double new.csv:4 4.5"},
		},
		{
			".csv", "d 2025-01-31", "d 2025-02-01 2025-02-01T10:00:00", pushtest.EnableWiden,
			[]string{"d date timestamp new.csv:3 2025-02-01T10:00:00"},
		},
		{
			".csv", "a 1", "a 2 0.5 0.12345678901234567890", pushtest.EnableWiden,
			[]string{"a bigint decimal(38,20) new.csv:4 0.12345678901234567890"},
		},
		{".csv", "a,b 1,", "a,b 2, 3,7", pushtest.EnableWiden, []string{"b string bigint new.csv:3 7"}},
		{".csv", "a 1", "a 2", pushtest.WithType("a", schema.Double), []string{"a bigint double .:0 "}},
		{
			".jsonl", `{"s":{"l":[1]}}`, `{"s":{"l":[2]}} {"s":{"l":[2.5]}}`, pushtest.EnableWiden,
			[]string{"s.l bigint double new.jsonl:2 2.5"},
		},
		{".csv", "a 1", "a 2", pushtest.EnableWiden, nil},
	} {
		env := pushtest.NewEnvironment(t)
		env.PushRows("old"+test.extension, test.oldRows)
		result := env.PushRows("new"+test.extension, test.newRows, pushtest.EnableWiden, test.option)
		var actual []string
		for _, widening := range result.Widened {
			cause := fmt.Sprintf("%s:%d %s", filepath.Base(widening.Source), widening.Line, widening.Value)
			actual = append(actual, fmt.Sprintf("%s %s %s %s", widening.Column, widening.From, widening.To, cause))
		}
		if !slices.Equal(actual, test.expected) {
			t.Errorf("the push of %q reported %q, expected %q", test.newRows, actual, test.expected)
		}
	}
}

func TestWidenReportsAValueThatIsOnlyTooLarge(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("old.csv", "a 1", pushtest.WithType("a", schema.TinyInt))
	widened := env.PushRows("new.csv", "a 2 300 4", pushtest.EnableWiden).Widened
	if len(widened) != 1 || widened[0].Line != 3 || widened[0].Value != "300" {
		t.Errorf("the push reported %+v, expected 300 in line 3", widened)
	}
}
