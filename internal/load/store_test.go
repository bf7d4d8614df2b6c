package load_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The tests must not depend on the machine's zone database.

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
)

func TestForcedTypeConvertsValue(t *testing.T) {
	long := strings.Repeat("x", 33)
	tests := []struct{ columnType, cell, expected string }{
		{"boolean", "tRUE", "true"},
		{"boolean", "False", "false"},
		{"boolean", "y", "true"},
		{"tinyint", "-128", "-128"},
		{"smallint", "32767", "32767"},
		{"bigint", "-9223372036854775808", "-9223372036854775808"},
		{"bigint", " 007 ", "7"},
		{"bigint", "2.0", "2"},
		{"bigint", "1,234,567", "1234567"},
		{"bigint", "NA", null},
		{"bigint", `""`, null},
		{"float", "0.1", "0.1"},
		{"double", "-12,5", "-12.5"},
		{"double", "0.30000000000000004", "0.30000000000000004"},
		{"double", "-inf", "-Infinity"},
		{"decimal(5,2)", "-999.9", "-999.90"},
		{"decimal(38,0)", strings.Repeat("9", 38), strings.Repeat("9", 38)},
		{"date", "1969-12-31", "1969-12-31"},
		{"date", "2025-01-31 00:00:00", "2025-01-31"},
		{"timestamp", "2025-01-31", "2025-01-31 00:00:00"},
		{"timestamp", "2025-01-31T00:30:00.25+01:00", "2025-01-30 23:30:00.25"},
		{"timestamp", "2025-01-31 10:00:00.1234569", "2025-01-31 10:00:00.123456"},
		{"string", "", null},
		{"string", `""`, ""},
		{"string", " NA ", " NA "},
		{"string", long, long},
		{"varchar(3)", "äöü", "äöü"},
	}
	for _, test := range tests {
		t.Run(test.columnType+" "+test.cell, func(t *testing.T) {
			// The first cell takes the slow path, and the last one a fast loop if there is one for it.
			loader := newLoader(newForcedPlan(t, test.columnType))
			mustLoadRows(t, loader, test.cell, "", test.cell)
			assertRows(t, loader, test.expected, null, test.expected)
		})
	}
}

func TestForcedTypeRejectsValueThatWouldChange(t *testing.T) {
	tests := []struct{ columnType, validCell, invalidCell string }{
		{"boolean", "true", "truee"},
		{"tinyint", "127", "128"},
		{"tinyint", "-128", "-129"},
		{"int", "2147483647", "2147483648"},
		{"bigint", "9223372036854775807", "9223372036854775808"},
		{"bigint", "1", "1.5"},
		{"float", "16777216", "16777217"},
		{"double", "9007199254740992", "9007199254740993"},
		{"decimal(5,2)", "1.250", "1.255"},
		{"decimal(5,2)", "999", "1000"},
		{"date", "2025-02-28", "2025-02-29"},
		{"date", "2025-01-31", "2025-01-31 00:00:01"},
		{"varchar(3)", "abc", "abcd"},
		{"array<int>", "", "1"},
	}
	for _, test := range tests {
		err := loadRows(newLoader(newForcedPlan(t, test.columnType)), test.validCell, test.invalidCell)
		expected := fmt.Sprintf(`input: line 2: column "a": %q does not fit %s unchanged`,
			test.invalidCell, test.columnType)
		if !errors.Is(err, fault.ErrBadData) || err.Error() != expected {
			t.Errorf("error %v, expected %s", err, expected)
		}
	}
}

func TestMismatchErrorNamesPlaceholder(t *testing.T) {
	for _, test := range []struct{ cell, expected string }{{" - ", "-"}, {`"unknown"`, "unknown"}, {"x", ""}} {
		err := loadRows(newLoader(newForcedPlan(t, "int")), test.cell)
		mismatch, ok := errors.AsType[*load.MismatchError](err)
		if !ok || mismatch.Column != "a" || mismatch.Placeholder != test.expected {
			t.Errorf("%q gives %#v, expected the placeholder %q", test.cell, mismatch, test.expected)
		}
	}
}

func TestNullWordsApplyToEveryColumn(t *testing.T) {
	plan := newForcedPlan(t, "bigint", "string")
	plan.Rules.NullWords = []string{"-1"}
	loader := newLoader(plan)
	mustLoadRows(t, loader, "-2;NA", "-1;-1", `"-1";"-1"`)
	assertRows(t, loader, "-2;NA", null+";"+null, null+";-1")
}

func TestTimezoneConvertsLocalTimes(t *testing.T) {
	plan := newForcedPlan(t, "timestamp", "date")
	var err error
	plan.Rules.Timezone, err = time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	loader := newLoader(plan)
	mustLoadRows(t, loader, "2025-01-31 10:00:00;2025-01-31", "2025-07-31 10:00:00;2025-07-31", "2025-07-31 10:00:00Z;")
	assertRows(t, loader, "2025-01-31 09:00:00;2025-01-31", "2025-07-31 08:00:00;2025-07-31", "2025-07-31 10:00:00;"+null)

	err = loadRows(loader, "2025-03-30 02:30:00;")
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "Europe/Berlin") {
		t.Errorf("a skipped local time gives the error %v", err)
	}
}

func TestRejectNewlinesExemptsBinary(t *testing.T) {
	for columnType, isRejected := range map[string]bool{"string": true, "binary": false} {
		plan := newForcedPlan(t, columnType)
		plan.RejectNewlines = true
		if err := loadRows(newLoader(plan), "a", "b\rc"); errors.Is(err, fault.ErrBadData) != isRejected {
			t.Errorf("%s: error %v, expected one: %t", columnType, err, isRejected)
		}
	}
}

func generateDigits(random *rand.Rand, count int) string {
	digits := []byte{byte('1' + random.IntN(9))}
	for len(digits) < count {
		digits = append(digits, byte('0'+random.IntN(10)))
	}
	return string(digits)
}

func generateTime(random *rand.Rand, layouts ...string) string {
	instant := time.UnixMicro(random.Int64N(4e15)).In(time.FixedZone("", 1800*(random.IntN(5)-2)))
	return instant.Format(layouts[random.IntN(len(layouts))])
}

// cellGenerators produce the cells of one kind of column each.
var cellGenerators = []func(*rand.Rand) string{
	func(r *rand.Rand) string { return []string{"true", "FALSE", "True", "false"}[r.IntN(4)] },
	func(r *rand.Rand) string { return strconv.FormatInt(int64(r.Uint64())>>(r.IntN(4)*20), 10) },
	func(r *rand.Rand) string { return strconv.FormatInt(1<<53-20+r.Int64N(22), 10) },
	func(r *rand.Rand) string { return strconv.FormatUint(1<<63-20+r.Uint64N(22), 10) },
	func(r *rand.Rand) string { return strconv.FormatFloat(r.NormFloat64()*100, 'f', r.IntN(4), 64) },
	func(r *rand.Rand) string { return strconv.FormatFloat(r.NormFloat64()*100, 'f', -1, 64) },
	func(r *rand.Rand) string {
		return generateDigits(r, 1+r.IntN(3)) + "," + generateDigits(r, 2+r.IntN(2))
	},
	func(r *rand.Rand) string {
		return generateDigits(r, 9+r.IntN(2)) + "." + generateDigits(r, 6+r.IntN(3))
	},
	func(r *rand.Rand) string { return generateTime(r, time.DateOnly) },
	func(r *rand.Rand) string { return generateTime(r, time.DateOnly, time.DateTime, time.DateTime+".000") },
	func(r *rand.Rand) string { return generateTime(r, time.RFC3339, time.RFC3339Nano) },
}

// The first cell of a batch always takes the slow path. So a column must give the same statistics and values when it is
// loaded as one block, which uses the fast loops, and when each cell is loaded as a batch of its own.
func TestFastLoopsAgreeWithSlowPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for iteration := range 1100 {
		cells := make([]string, 30)
		for i := range cells {
			if random.IntN(10) > 0 {
				cells[i] = cellGenerators[iteration%len(cellGenerators)](random)
			}
		}
		if cell := []byte(cells[20]); len(cell) > 0 && random.IntN(2) == 0 {
			cell[random.IntN(len(cell))] = "0009.,-+e :Tx"[random.IntN(13)]
			cells[20] = string(cell)
		}
		rules := &infer.Rules{PreferDecimal: random.IntN(3) == 0}

		plan := newPlan(infer.ParseSpec{Cause: infer.CauseNoValues})
		plan.Rules = rules
		loader := newLoader(plan)
		mustLoadRows(t, loader, cells...)
		fastNode := loader.Root.ReserveField("a")
		slowRoot := new(infer.Node)
		slowNode := slowRoot.GetOrAddField("a")
		for i, cell := range cells {
			loader := newLoader(plan)
			mustLoadRows(t, loader, cell)
			slowRoot.Merge(loader.Root, int64(i))
		}
		spec := rules.InferSpec(slowNode, "")
		if actual := rules.InferSpec(fastNode, ""); !reflect.DeepEqual(actual, spec) {
			t.Fatalf("%q gives %+v, and the slow path %+v", cells, actual, spec)
		}
		if fastNode.CellCount != slowNode.CellCount || fastNode.ClassCounts != slowNode.ClassCounts {
			t.Fatalf("%q gives %+v, and the slow path %+v", cells, fastNode.TypeStatistics, slowNode.TypeStatistics)
		}

		plan = newPlan(spec)
		plan.Rules = rules
		plan.Final = true
		var expected []string
		for _, cell := range cells {
			loader := newLoader(plan)
			mustLoadRows(t, loader, cell)
			expected = append(expected, formatRows(loader)...)
		}
		loader = newLoader(plan)
		mustLoadRows(t, loader, cells...)
		if loader.IsPlanInvalid() {
			t.Fatalf("%q does not fit its inferred type %s", cells, spec.Type)
		}
		if actual := formatRows(loader); !slices.Equal(actual, expected) {
			t.Fatalf("%q as %s gives\n%q, and the slow path\n%q", cells, spec.Type, actual, expected)
		}
	}
}
