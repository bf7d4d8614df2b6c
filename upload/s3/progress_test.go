package s3

import (
	"slices"
	"strings"
	"testing"
)

func TestProgressCountsEachByteOnce(t *testing.T) {
	const content = "0123456789"
	const partSize = 4
	var actual []int64
	reader := newProgressReader(strings.NewReader(content), int64(len(content)), partSize, func(totalBytes int64) {
		actual = append(actual, totalBytes)
	})
	for _, read := range []struct{ offset, size int64 }{{4, 4}, {0, 1}, {4, 4}, {0, 4}, {8, 2}, {0, 2}} {
		if _, err := reader.ReadAt(make([]byte, read.size), read.offset); err != nil {
			t.Fatal(err)
		}
	}
	if expected := []int64{4, 5, 8, 10}; !slices.Equal(actual, expected) {
		t.Errorf("the progress reports are %v, expected %v", actual, expected)
	}
}
