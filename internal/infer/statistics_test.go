package infer_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/infer"
)

func TestStatisticsOfColumn(t *testing.T) {
	n := newColumn(&defaultRules, "12.50|1234|| NA |12,345|007|äöüäöüä|äöüäöüä")
	actual := []int64{
		n.CellCount, n.ClassCounts[infer.ClassNumber], n.ClassCounts[infer.ClassNull], n.ClassCounts[infer.ClassText],
		int64(n.MaxIntegerDigits), int64(n.MaxScale), int64(n.MaxLeadingDigits),
		int64(n.MaxRuneCount), int64(n.MaxByteLength),
	}
	if expected := []int64{7, 3, 1, 2, 4, 2, 2, 7, 14}; !slices.Equal(actual, expected) {
		t.Errorf("counts %v, expected %v", actual, expected)
	}
	expectedWords := []infer.Word{
		{Text: "NA", Class: infer.ClassNull},
		{Text: "007", Class: infer.ClassCode},
		{Text: "äöüäöüä", Class: infer.ClassText},
	}
	if !slices.Equal(n.Words, expectedWords) {
		t.Errorf("words %v, expected %v", n.Words, expectedWords)
	}
}

func TestExampleIsTruncatedAtCharacterBoundary(t *testing.T) {
	n := newColumn(&defaultRules, strings.Repeat("€", 100))
	if actual := n.FindExample(infer.IsText).Value; actual != strings.Repeat("€", 85) {
		t.Errorf("the example has %d bytes, expected 85 characters of 3", len(actual))
	}
}

func TestIsSaturated(t *testing.T) {
	tests := []struct {
		cells    string
		expected bool
	}{
		{strings.Repeat("x|", 31), false},
		{strings.Repeat("x|", 31) + "007", true},
		{strings.Repeat("1|", 5000), false},
		{strings.Repeat("1|", 4094) + "true", false},
		{strings.Repeat("1|", 4095) + "true", true},
	}
	for i, test := range tests {
		if actual := newColumn(&defaultRules, test.cells).IsSaturated(); actual != test.expected {
			t.Errorf("case %d: actual %t, expected %t", i, actual, test.expected)
		}
	}
}

func TestMayContainWord(t *testing.T) {
	n := newColumn(&defaultRules, "DE|NA")
	if !n.MayContainWord("NA") || n.MayContainWord("FR") {
		t.Error("complete words do not give exact results")
	}
	n.CellCount++
	if !n.MayContainWord("FR") {
		t.Error("a word is excluded although a cell was not classified")
	}
	n = new(infer.Node)
	for i := range 100 {
		addCells(&defaultRules, n, "word"+strconv.Itoa(i))
	}
	if len(n.Words) != 64 || !n.MayContainWord("FR") {
		t.Errorf("%d words, expected 64 that exclude no other", len(n.Words))
	}
}

func TestIsTypedExceptPlaceholders(t *testing.T) {
	for cells, expected := range map[string]bool{
		"1|-|?": true, "2025-01-31|unknown": true, "1|-|x": false, "1|true|-": false, "-": false, "1|string:-": false,
	} {
		if actual := newColumn(&defaultRules, cells).IsTypedExceptPlaceholders(); actual != expected {
			t.Errorf("%q: actual %t, expected %t", cells, actual, expected)
		}
	}
}

// Splits are classified separately, so merging their statistics must give those of a sequential read.
func TestMergeEqualsSequentialRead(t *testing.T) {
	pool := strings.Split("|NA|true|1|-250|007|0.5|12,75|1.234|12,345|12e3|NaN|9007199254740993|x|äö|"+
		"2025-01-31|31/01/2025|01/02/2025|2025-01-31 10:00|2025-01-31T10:00:00.1234Z", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		cells := make([]string, 1+random.IntN(10))
		for i := range cells {
			cells[i] = pool[random.IntN(len(pool))]
		}
		splitSize := 1 + random.IntN(len(cells))
		root := new(infer.Node)
		var lineOffset int64
		for split := range slices.Chunk(cells, splitSize) {
			later := new(infer.Node)
			addCells(&defaultRules, later.GetOrAddField("c"), strings.Join(split, "|"))
			root.Merge(later, lineOffset)
			lineOffset += int64(len(split))
		}
		actual := root.Fields[0].TypeStatistics
		expected := newColumn(&defaultRules, strings.Join(cells, "|")).TypeStatistics
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("%q in splits of %d:\nactual   %+v\nexpected %+v", cells, splitSize, actual, expected)
		}
	}
}
