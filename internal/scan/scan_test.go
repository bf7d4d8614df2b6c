package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var csvBytes = SpecialBytes{Delimiter: ',', Quote: '"', Newline: '\n', CarriageReturn: '\r'}

// findCellEndsReference implements the contract of FindCellEnds for csvBytes, one byte at a time.
func findCellEndsReference(data []byte) (ends []uint32, summary Summary) {
	isQuoted := false
	for i, c := range data {
		if c == '\n' {
			summary.LineCount++
		}
		switch {
		case c == '"':
			summary.HasQuote = 1
			isQuoted = !isQuoted
			if isQuoted && i > 0 && !strings.ContainsRune(",\n\"", rune(data[i-1])) {
				summary.IsMalformed = 1
			}
			if !isQuoted && !strings.ContainsRune(",\n\r\"", rune(data[i+1])) {
				summary.IsMalformed = 1
			}
			if !isQuoted && data[i+1] == '"' {
				summary.HasEscapedQuote = 1
			}
		case isQuoted:
		case c == '\r' && data[i+1] != '\n':
			summary.IsMalformed = 1
		case c == '\n':
			summary.RowCount++
			fallthrough
		case c == ',':
			ends = append(ends, uint32(i))
		}
	}
	summary.CellCount = len(ends)
	return ends, summary
}

// normalizeFlags returns summary with each flag as 0 or 1.
func normalizeFlags(summary Summary) Summary {
	summary.HasQuote = min(summary.HasQuote, 1)
	summary.HasEscapedQuote = min(summary.HasEscapedQuote, 1)
	summary.IsMalformed = min(summary.IsMalformed, 1)
	return summary
}

// addPadding returns text with special bytes in its spare capacity, which a kernel must ignore.
func addPadding(text string) []byte {
	return []byte(text + strings.Repeat("\",\r\n", Padding))[:len(text)]
}

// checkKernels appends a newline to text, and compares every supported kernel with findCellEndsReference on it.
func checkKernels(t *testing.T, text []byte) {
	t.Helper()
	data := addPadding(string(text) + "\n")
	expectedEnds, expected := findCellEndsReference(data)
	for i, runKernel := range getSupportedKernels() {
		var actual Summary
		ends := make([]uint32, len(data)+Padding)
		runKernel(data, csvBytes, ends, &actual)
		actual = normalizeFlags(actual)
		ends = ends[:actual.CellCount]
		if actual != expected || !slices.Equal(ends, expectedEnds) {
			t.Fatalf("kernel %d on %q:\nactual   %+v %v\nexpected %+v %v", i, data, actual, ends, expected, expectedEnds)
		}
	}
}

func TestFindCellEnds(t *testing.T) {
	unquotedTabs := SpecialBytes{Delimiter: '\t', Quote: 0xff, Newline: '\n', CarriageReturn: '\r'}
	for _, test := range []struct {
		name, text string
		special    SpecialBytes
		ends       []uint32
		summary    Summary
	}{
		{"empty", "", csvBytes, nil, Summary{}},
		{"CRLF", "a,bc\r\n,\n", csvBytes, []uint32{1, 5, 6, 7}, Summary{CellCount: 4, RowCount: 2, LineCount: 2}},
		{"quoted newline", "\"a,\n\",b\n", csvBytes, []uint32{5, 7},
			Summary{CellCount: 2, RowCount: 1, LineCount: 2, HasQuote: 1}},
		{"escaped quote", "\"a\"\"\"\n", csvBytes, []uint32{5},
			Summary{CellCount: 1, RowCount: 1, LineCount: 1, HasQuote: 1, HasEscapedQuote: 1}},
		{"bare carriage return", "a\rb\n", csvBytes, []uint32{3},
			Summary{CellCount: 1, RowCount: 1, LineCount: 1, IsMalformed: 1}},
		{"quotes disabled", "a\"\t,\n", unquotedTabs, []uint32{2, 4}, Summary{CellCount: 2, RowCount: 1, LineCount: 1}},
	} {
		t.Run(test.name, func(t *testing.T) {
			ends := make([]uint32, len(test.text)+Padding)
			actual := normalizeFlags(FindCellEnds(addPadding(test.text), test.special, ends))
			if ends := ends[:actual.CellCount]; actual != test.summary || !slices.Equal(ends, test.ends) {
				t.Errorf("actual %+v %v, expected %+v %v", actual, ends, test.summary, test.ends)
			}
		})
	}
}

func TestFindCellEndsPanicsWithoutPadding(t *testing.T) {
	data := addPadding("a\n")
	ends := make([]uint32, len(data)+Padding)
	for name, call := range map[string]func(){
		"data": func() { FindCellEnds(data[:2:Padding+1], csvBytes, ends) },
		"ends": func() { FindCellEnds(data, csvBytes, ends[1:]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("expected a panic")
				}
			}()
			call()
		})
	}
}

func TestKernelsMatchReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The last two fragments make the text malformed, so some iterations omit them.
	fragments := []string{
		",", ",", "a,", "\n", "b\r\n", `"a,b",`, "\"x\"\"\ny\"\r\n", `"",`, "längere Wörter,", `"`, "\r",
	}
	for i := range 3000 {
		var text []byte
		for range random.IntN(120) {
			text = append(text, fragments[random.IntN(len(fragments)-i%3)]...)
		}
		checkKernels(t, text)
	}
	checkKernels(t, []byte(strings.Repeat(",", 255)))
}

func FuzzKernels(f *testing.F) {
	f.Add([]byte(strings.Repeat("1,\"a\"\"b\",c\r\n", 12)))
	f.Fuzz(checkKernels)
}

func BenchmarkKernels(b *testing.B) {
	data := addPadding(strings.Repeat("1234,\"some, text\",2025-01-31,12.5,true,,x\n", 6000))
	ends := make([]uint32, len(data)+Padding)
	for i, runKernel := range getSupportedKernels() {
		b.Run(fmt.Sprintf("kernel=%d", i), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				runKernel(data, csvBytes, ends, new(Summary))
			}
		})
	}
}
