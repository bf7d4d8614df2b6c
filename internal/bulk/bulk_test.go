package bulk

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMake(t *testing.T) {
	for _, size := range []int{0, 100, minHugeBufferSize} {
		if buffer := Make(size); len(buffer) != 0 || cap(buffer) != size {
			t.Errorf("Make(%d) has the length %d and the capacity %d", size, len(buffer), cap(buffer))
		}
	}
}

func TestGrowWithoutArena(t *testing.T) {
	for _, test := range []struct {
		name                string
		requested, expected int
	}{
		{"large enough", 100, 100},
		{"grows by at least half", 101, 150},
		{"grows to the request", 400, 400},
	} {
		t.Run(test.name, func(t *testing.T) {
			original := append(make([]uint32, 0, 100), 7, 8)
			grown := Grow(nil, original, test.requested)
			if cap(grown) != test.expected || !slices.Equal(grown, original) {
				t.Errorf("actual %v with the capacity %d, expected %v with %d",
					grown, cap(grown), original, test.expected)
			}
		})
	}
}

func TestArenaSlicesKeepValuesAndDoNotOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var arena Arena
	wordSlices := make([][]uint64, 250)
	byteSlices := make([][]uint8, 250)
	for range 1500 {
		i := random.IntN(len(wordSlices))
		wordSlices[i] = growAndFill(t, &arena, wordSlices[i], random.IntN(5000), uint64(i+1))
		byteSlices[i] = growAndFill(t, &arena, byteSlices[i], random.IntN(5000), uint8(i+1))
	}
	if arena.free == nil {
		t.Fatal("no slice was allocated from a block")
	}
	for i := range wordSlices {
		if slices.ContainsFunc(wordSlices[i], func(w uint64) bool { return w != uint64(i+1) }) ||
			slices.ContainsFunc(byteSlices[i], func(b uint8) bool { return b != uint8(i+1) }) {
			t.Errorf("slice %d was overwritten", i)
		}
	}
}

// growAndFill calls Grow, checks its result, and fills the spare capacity of that with value.
func growAndFill[T uint8 | uint64](t *testing.T, arena *Arena, s []T, capacity int, value T) []T {
	t.Helper()
	grown := Grow(arena, s, capacity)
	if cap(grown) < capacity || !slices.Equal(grown, s) {
		t.Fatalf("Grow(%d values, %d) returned %d values with the capacity %d", len(s), capacity, len(grown), cap(grown))
	}
	return append(grown, slices.Repeat([]T{value}, cap(grown)-len(grown))...)
}
