package writer

import (
	"math"
	"reflect"
	"strings"
	"testing"
)

// sumChecksums returns the sum of the Checksum of each of texts.
func sumChecksums(texts ...string) (sum uint64) {
	for _, text := range texts {
		sum += Checksum([]byte(text))
	}
	return sum
}

func TestChecksum(t *testing.T) {
	// 0xcbf43926 is the standard check value of CRC-32.
	for text, expected := range map[string]uint64{"": 1, "123456789": 0xcbf43926 + 1} {
		if actual := Checksum([]byte(text)); actual != expected {
			t.Errorf("Checksum(%q) = %#x, expected %#x", text, actual, expected)
		}
	}
}

func TestChecksumsUseCanonicalText(t *testing.T) {
	toWord := func(f float64) int64 { return int64(math.Float64bits(f)) }
	newSum := func(texts ...string) Sum { return Sum{Exact: sumChecksums(texts...)} }
	for _, test := range []struct {
		typeName string
		encoding Encoding
		value    any
		expected Sum
	}{
		{"boolean", Parquet, 1, newSum("true")},
		{"int", Parquet, -5, newSum("-5")},
		{"date", Parquet, -1, newSum("1969-12-31")},
		{"double", Parquet, toWord(1), newSum("4607182418800017408")},
		{"double", Parquet, toWord(math.NaN()), newSum("9221120237041090560")},
		{"float", Parquet, toWord(1 + 1e-12), newSum("4607182418800017408")},
		{"decimal(5,2)", Parquet, strings.Repeat("\xff", 15) + "\xfb", newSum("-0.05")},
		{"string", Parquet, "a\r\nb\nc", newSum("a\r\nb\nc")},
		{"string", HiveText, "a\r\nb\nc", newSum("a b c")},
		{"timestamp", Parquet, 1600, Sum{
			Exact:   sumChecksums("1970-01-01 00:00:00.0016"),
			Rounded: sumChecksums("1970-01-01 00:00:00.002"),
			Cut:     sumChecksums("1970-01-01 00:00:00.001"),
		}},
	} {
		batchSchema := parseSchema(t, "c:"+test.typeName)
		output := NewChecksumOnly(Options{Encoding: test.encoding, EnableChecksums: true}, t.TempDir())
		var totals []LeafChecksum
		for _, cells := range []rows{{{nil}}, {{test.value}, {nil}}} {
			totals = AddChecksums(totals, output.ComputeChecksums(newBatch(batchSchema, cells)))
		}
		actual := GroupChecksumsByColumn(batchSchema.Columns, totals)
		expected := map[string]Tally{"c": {Nulls: 2, Sums: []Sum{test.expected}}}
		if !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s %v: actual %v, expected %v", test.typeName, test.value, actual, expected)
		}
	}
}

func TestChecksumsCountEmptyKeyAsNull(t *testing.T) {
	options := newPartitionOptions(keyK)
	options.EmptyKeyIsNull = true
	options.EnableChecksums = true
	output := NewChecksumOnly(options, t.TempDir())
	batchSchema := parseSchema(t, "k:string s:string")
	if err := runPass(t.Context(), output, batchSchema); err != nil {
		t.Fatal(err)
	}
	actual := GroupChecksumsByColumn(batchSchema.Columns, output.ComputeChecksums(newBatch(batchSchema, rows{{"", ""}})))
	expected := map[string]Tally{"k": {Nulls: 1, Sums: []Sum{{}}}, "s": {Sums: []Sum{{Exact: 1}}}}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}
