package parquet

import (
	"encoding/binary"
	"math"
	"testing"
)

func TestDecodeHalfFloat(t *testing.T) {
	for bits, expected := range map[uint16]float64{
		0x0000: 0,
		0x8000: math.Copysign(0, -1),
		0x0001: 0x1p-24,
		0x0400: 0x1p-14,
		0x3c00: 1,
		0xc100: -2.5,
		0x7bff: 65504,
		0xfc00: math.Inf(-1),
		0x7e00: math.NaN(),
	} {
		if actual := decodeHalfFloat(bits); math.Float64bits(actual) != math.Float64bits(expected) {
			t.Errorf("decodeHalfFloat(%#04x) = %g, expected %g", bits, actual, expected)
		}
	}
}

func TestFormatInterval(t *testing.T) {
	for _, test := range []struct {
		representation representation
		parts          [3]int32
		expected       string
	}{
		{unsignedInterval, [3]int32{14, 1, 7_200_000}, "14 months 1 day 02:00:00"},
		{unsignedInterval, [3]int32{0, 0, 0}, "00:00:00"},
		{unsignedInterval, [3]int32{0, -1, 0}, "4294967295 days 00:00:00"},
		{signedInterval, [3]int32{-1, -2, -1500}, "-1 month -2 days -00:00:01.500"},
	} {
		stored, _ := binary.Append(nil, binary.LittleEndian, test.parts)
		actual := string(decoder{leafType{representation: test.representation}}.formatInterval(stored))
		if actual != test.expected {
			t.Errorf("parts %v: actual %q, expected %q", test.parts, actual, test.expected)
		}
	}
}
