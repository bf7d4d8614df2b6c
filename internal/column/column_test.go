package column

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

// parseLeaves returns the leaves of columns with the given types, which are named a, b, c and so on.
func parseLeaves(t *testing.T, typeNames ...string) []Leaf {
	t.Helper()
	var columns []schema.Column
	for i, typeName := range typeNames {
		columnType, err := schema.ParseType(typeName)
		if err != nil {
			t.Fatal(err)
		}
		columns = append(columns, schema.Column{Name: string(rune('a' + i)), Type: columnType})
	}
	return ListLeaves(columns)
}

// formatVector returns the levels and values of v as text.
func formatVector(v *Vector) string {
	return fmt.Sprintf("def %v rep %v words %v bytes %q", v.Def, v.Rep, v.Words, v.Bytes)
}

func TestListLeaves(t *testing.T) {
	for typeName, expected := range map[string][]string{
		"int":                    {"b def=1 rep=0"},
		"array<int>":             {"b.list.element def=3 rep=1"},
		"map<string,int>":        {"b.key_value.key def=2 rep=1", "b.key_value.value def=3 rep=1"},
		"struct<x:int,y:string>": {"b.x def=2 rep=0", "b.y def=2 rep=0"},
		"array<struct<x:array<int>,y:int>>": {
			"b.list.element.x.list.element def=6 rep=2", "b.list.element.y def=4 rep=1",
		},
	} {
		var actual []string
		for _, leaf := range parseLeaves(t, "int", typeName) {
			if leaf.ColumnIndex == 1 {
				path := strings.Join(leaf.Path, ".")
				actual = append(actual, fmt.Sprintf("%s def=%d rep=%d", path, leaf.MaxDef, leaf.MaxRep))
			}
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%s: actual %q, expected %q", typeName, actual, expected)
		}
	}
}

func TestByteValuesHaveLengthPrefixes(t *testing.T) {
	var v Vector
	v.AppendBytes([]byte("abc"))
	v.AppendBytes(nil)
	v.AppendDecimal(1, 0x0203)
	const decimal = "\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x02\x03"
	if expected := "\x03\x00\x00\x00abc\x00\x00\x00\x00\x10\x00\x00\x00" + decimal; string(v.Bytes) != expected {
		t.Fatalf("Bytes is %q, expected %q", v.Bytes, expected)
	}
	if v.MaxValueSize != 3 {
		t.Errorf("MaxValueSize is %d, expected 3", v.MaxValueSize)
	}
	rest := v.Bytes
	for _, expected := range []string{"abc", "", decimal} {
		var actual []byte
		actual, rest = CutValue(rest)
		if string(actual) != expected {
			t.Errorf("CutValue returned %q, expected %q", actual, expected)
		}
	}
}

func TestMoveFromAppendsLevelsAndValues(t *testing.T) {
	leaf := parseLeaves(t, "array<int>")[0]
	v := Vector{Leaf: leaf}
	v.MoveFrom(&Vector{Leaf: leaf, Def: []uint8{3, 2}, Rep: []uint8{0, 1}, Words: []uint64{7}})
	v.AppendNulls(1)
	v.MoveFrom(&Vector{Leaf: leaf, Def: []uint8{3}, Rep: []uint8{0}, Words: []uint64{8}})
	if actual, expected := formatVector(&v), `def [3 2 0 3] rep [0 1 0 0] words [7 8] bytes ""`; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
	if count := v.CountNonNull(v.Def); count != 2 {
		t.Errorf("CountNonNull returned %d, expected 2", count)
	}
}

func TestReserveAndResetKeepCapacity(t *testing.T) {
	leaves := parseLeaves(t, "int")
	var batch Batch
	batch.Reset(leaves)
	v := &batch.Vectors[0]
	v.Def = []uint8{1, 0, 1}
	v.Words = []uint64{5, 6}
	batch.RowCount = 3
	batch.Reserve(10)
	if size := batch.Size(); size != 3+2*8 || !slices.Equal(v.Words, []uint64{5, 6}) {
		t.Errorf("after Reserve the batch has %d bytes: %s", size, formatVector(v))
	}
	batch.Reset(leaves)
	v = &batch.Vectors[0]
	if batch.RowCount != 0 || batch.Size() != 0 || cap(v.Def) < 30 || cap(v.Words) < 20 {
		t.Errorf("after Reset the batch has %d rows, %d bytes, and the capacities %d and %d",
			batch.RowCount, batch.Size(), cap(v.Def), cap(v.Words))
	}
}

// appendRandomRow appends the same random row to each of batches. Its first column is never NULL.
func appendRandomRow(random *rand.Rand, batches ...*Batch) {
	for i := range batches[0].Vectors {
		leaf := batches[0].Vectors[i].Leaf
		for level := range 1 + random.IntN(1+3*int(leaf.MaxRep)) {
			def := leaf.MaxDef
			if i > 0 && random.IntN(3) == 0 {
				def--
			}
			word := random.Uint64()
			for _, batch := range batches {
				v := &batch.Vectors[i]
				v.Def = append(v.Def, def)
				if leaf.MaxRep > 0 {
					v.Rep = append(v.Rep, uint8(min(level, 1)))
				}
				switch {
				case def != leaf.MaxDef:
				case UsesBytes(leaf.Type.Kind):
					v.AppendBytes(fmt.Append(nil, word)[:word%8])
				default:
					v.Words = append(v.Words, word)
				}
			}
		}
	}
}

func TestScatterKeepsRowsOfEachBucketInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	leaves := parseLeaves(t, "bigint", "double", "string", "array<int>", "array<string>")
	var scatterer Scatterer
	var serialized []byte
	for range 200 {
		bucketCount := 1 + random.IntN(5)
		var input Batch
		input.Reset(leaves)
		expected := make([]Batch, bucketCount)
		for i := range expected {
			expected[i].Reset(leaves)
		}
		rowBuckets := make([]int32, random.IntN(30))
		for row := range rowBuckets {
			bucket := random.IntN(bucketCount)
			rowBuckets[row] = int32(bucket)
			appendRandomRow(random, &input, &expected[bucket])
			expected[bucket].RowCount++
		}

		var ends []int
		serialized, ends = scatterer.Scatter(serialized, input.Vectors, rowBuckets, bucketCount)
		if len(ends) != bucketCount || ends[bucketCount-1] != len(serialized) {
			t.Fatalf("%d buckets in %d bytes end at %v", bucketCount, len(serialized), ends)
		}
		start := 0
		for bucket, end := range ends {
			var actual Batch
			actual.Reset(leaves)
			actual.AppendSerialized(serialized[start:end], expected[bucket].RowCount)
			start = end
			for i := range leaves {
				actualText := formatVector(&actual.Vectors[i])
				if expectedText := formatVector(&expected[bucket].Vectors[i]); actualText != expectedText {
					t.Fatalf("bucket %d, vector %d:\nactual   %s\nexpected %s", bucket, i, actualText, expectedText)
				}
			}
		}
	}
}
