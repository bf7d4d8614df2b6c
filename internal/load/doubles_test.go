package load

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
)

// assertKernelsAgree checks that all kernels give the same result for cell, which follows prefix in the text, and that
// it matches strconv. scaleMask selects the scales that they may accept. It reports whether they parsed the cell.
func assertKernelsAgree(t *testing.T, prefix, cell string, origin uint8, scaleMask uint32) bool {
	t.Helper()
	text := []byte(prefix + cell + strings.Repeat("1", value.Padding))
	span := NewSpan(len(prefix), len(prefix)+len(cell), infer.Origin(origin%7))
	var formats numberFormats
	for i := range formats.scaleMasks {
		formats.scaleMasks[i] = scaleMask
	}
	runKernel := func(kernel doublesKernel) []uint64 {
		words := make([]uint64, 2)
		return words[:kernel(words, unsafe.Pointer(&text[0]), []Span{span, span}, &formats, '.')]
	}
	expected := runKernel(parseLongDoublesGo)
	for i, kernel := range listDoublesKernels() {
		if actual := runKernel(kernel); !slices.Equal(actual, expected) {
			t.Fatalf("kernel %d reads %q after %q as %x, and plain Go as %x", i, cell, prefix, actual, expected)
		}
	}
	if f, err := strconv.ParseFloat(cell, 64); len(expected) > 0 && (err != nil || math.Float64bits(f) != expected[0]) {
		t.Fatalf("%q is read as %v", cell, math.Float64frombits(expected[0]))
	}
	return len(expected) > 0
}

func TestDoublesKernelsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	parsedCount := 0
	const cellCount = 100_000
	for range cellCount {
		prefix := strings.Repeat("7.-,"[r.IntN(4):], 10+r.IntN(30))
		cell := []byte(strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(14)-6), 'f', max(r.IntN(48)-24, -1), 64))
		if assertKernelsAgree(t, prefix, string(cell), 0, math.MaxUint32) {
			parsedCount++
		}
		cell[r.IntN(len(cell))] = "0123456789.-e/:\xb0"[r.IntN(16)]
		assertKernelsAgree(t, prefix, string(cell), uint8(r.IntN(4)), r.Uint32()|r.Uint32())
	}
	if parsedCount < cellCount/2 {
		t.Errorf("the kernels parsed only %d of %d cells", parsedCount, cellCount)
	}
}

func FuzzDoublesKernels(f *testing.F) {
	for _, seed := range []string{
		"0.30000000000000004", "-1234567.1234567891", "0.00000000", "9.999999999999999999", "0.0000012345678901234567",
	} {
		f.Add(strings.Repeat("9", 30), seed, uint8(0), uint32(math.MaxUint32))
	}
	f.Fuzz(func(t *testing.T, prefix, cell string, origin uint8, scaleMask uint32) {
		assertKernelsAgree(t, prefix, cell, origin, scaleMask)
	})
}
