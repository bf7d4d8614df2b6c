package boot

import "testing"

func TestComputeGCPercent(t *testing.T) {
	for liveMiB, expected := range map[int64]int{
		0:    800, // 32 MiB of garbage on the minimum of 4 MiB
		32:   100,
		100:  32,
		125:  20, // 25 MiB remain to the target
		160:  5,  // the minimum of 8 MiB
		200:  4,
		202:  50,
		4096: 50,
	} {
		if actual := computeGCPercent(liveMiB << 20); actual != expected {
			t.Errorf("computeGCPercent(%d MiB) = %d, expected %d", liveMiB, actual, expected)
		}
	}
}
