package value

import (
	"math"
	"testing"
	"time"

	"github.com/s3hive/s3hive/schema"
)

func TestAppendWord(t *testing.T) {
	const minusOne = math.MaxUint64
	for _, test := range []struct {
		kind     schema.Kind
		word     uint64
		expected string
	}{
		{schema.Boolean, 1, "true"},
		{schema.Int, minusOne, "-1"},
		{schema.Float, math.Float64bits(float64(float32(0.1))), "0.1"},
		{schema.Double, 0, "0.0"},
		{schema.Double, math.Float64bits(3), "3.0"},
		{schema.Double, math.Float64bits(1e15), "1e+15"},
		{schema.Double, math.Float64bits(1e-6), "0.000001"},
		{schema.Double, math.Float64bits(1e-7), "1e-07"},
		{schema.Double, math.Float64bits(math.Inf(-1)), "-Infinity"},
		{schema.Double, math.Float64bits(math.NaN()), "NaN"},
		{schema.Date, minusOne, "1969-12-31"},
		{schema.Date, MaxDay, "9999-12-31"},
		{schema.Timestamp, minusOne, "1969-12-31 23:59:59.999999"},
		{schema.Timestamp, 10_000_000, "1970-01-01 00:00:10"},
		{schema.Timestamp, 10_500_000, "1970-01-01 00:00:10.5"},
	} {
		if actual := string(AppendWord(nil, test.kind, test.word)); actual != test.expected {
			t.Errorf("AppendWord(%s, %#x) = %q, expected %q", test.kind, test.word, actual, test.expected)
		}
	}
}

func TestAppendDuration(t *testing.T) {
	for _, test := range []struct {
		count    int64
		unit     time.Duration
		expected string
	}{
		{0, time.Second, "00:00:00"},
		{-129_600_500, time.Millisecond, "-36:00:00.500"},
		{3_723_500_000, time.Microsecond, "01:02:03.500"},
		{1_000, time.Nanosecond, "00:00:00.000001"},
		{math.MinInt64, time.Nanosecond, "-2562047:47:16.854775808"},
	} {
		if actual := string(AppendDuration(nil, test.count, test.unit)); actual != test.expected {
			t.Errorf("AppendDuration(%d, %v) = %q, expected %q", test.count, test.unit, actual, test.expected)
		}
	}
}

func TestAppendDecimal(t *testing.T) {
	for _, test := range []struct {
		hi, lo   uint64
		scale    int
		expected string
	}{
		{0, 0, 0, "0"},
		{0, 150, 2, "1.50"},
		{math.MaxUint64, math.MaxUint64, 3, "-0.001"},
		{1, 0, 0, "18446744073709551616"},
		{0, 1e19, 20, "0.10000000000000000000"},
	} {
		if actual := string(AppendDecimal(nil, encodeDecimal(test.hi, test.lo), test.scale)); actual != test.expected {
			t.Errorf("actual %q, expected %+v", actual, test)
		}
	}
}
