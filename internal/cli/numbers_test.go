package cli

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestParseSize(t *testing.T) {
	for text, expected := range map[string]int64{
		"4096": 4096, "1B": 1, "2k": 2048, "512MB": 512 << 20, "64MiB": 64 << 20, "1.5g": 3 << 29, "1 TB": 1 << 40,
	} {
		if actual, ok := parseSize(text); !ok || actual != expected {
			t.Errorf("parseSize(%q) = %d, %t, expected %d", text, actual, ok, expected)
		}
	}
	for _, text := range []string{"", "MB", "0", "0.5", "-1MB", "1PB", "1iB", "1MM", "NaN", "Inf", "8388608TB"} {
		if actual, ok := parseSize(text); ok {
			t.Errorf("parseSize(%q) = %d, expected a failure", text, actual)
		}
	}
}

func TestParseSizeInvertsFormatSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		// formatSize prints one decimal, so it is exact for a whole number of units.
		size := (1 + random.Int64N(1023)) << (10 * random.IntN(len(sizeUnits)))
		if actual, ok := parseSize(formatSize(size)); !ok || actual != size {
			t.Fatalf("parseSize(%q) = %d, %t, expected %d", formatSize(size), actual, ok, size)
		}
	}
}

func TestFormatSize(t *testing.T) {
	for size, expected := range map[int64]string{
		0: "0 B", 1023: "1023 B", 1024: "1.0 KB", 3 << 19: "1.5 MB", 1 << 50: "1024.0 TB",
	} {
		if actual := formatSize(size); actual != expected {
			t.Errorf("formatSize(%d) = %q, expected %q", size, actual, expected)
		}
	}
}

func TestFormatCount(t *testing.T) {
	for count, expected := range map[int]string{
		0: "0 rows", 1: "1 row", 999: "999 rows", 1000: "1,000 rows", 123456: "123,456 rows", 1234567: "1,234,567 rows",
	} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			if actual := formatCount(count, "row"); actual != expected {
				t.Errorf("formatCount returned %q, expected %q", actual, expected)
			}
		})
	}
}
