package spill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestLogReturnsAppendedBytes(t *testing.T) {
	for _, test := range []struct {
		name        string
		memoryLimit int64
		usesFile    bool
	}{
		{"all in memory", 12, false},
		{"partly in memory", 7, true}, // "i" would still fit, but must follow "defgh".
		{"all in the file", 0, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			log := Log{Dir: dir, MemoryLimit: test.memoryLimit}
			var offsets []int64
			for _, text := range []string{"abc", "", "defgh", "i", "jkl"} {
				data := []byte(text)
				offset, err := log.Append(data)
				if err != nil {
					t.Fatal(err)
				}
				clear(data) // The log must have made a copy.
				offsets = append(offsets, offset)
			}
			if expected := []int64{0, 3, 3, 8, 9}; !slices.Equal(offsets, expected) {
				t.Errorf("offsets are %v, expected %v", offsets, expected)
			}
			if usesFile := log.file != nil; usesFile != test.usesFile {
				t.Errorf("uses a file: %t, expected %t", usesFile, test.usesFile)
			}
			var buffer []byte
			for expected, offset := range map[string]int64{"abc": 0, "defgh": 3, "fg": 5, "i": 8, "kl": 10} {
				actual, err := log.Read(Span{Offset: offset, Size: uint32(len(expected))}, &buffer)
				if err != nil || string(actual) != expected {
					t.Errorf("Read at %d returned %q, %v, expected %q", offset, actual, err, expected)
				}
			}
			log.Close()
			if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
				t.Errorf("after Close the directory has %v, %v", entries, err)
			}
		})
	}
}

func TestLogIsEmptyAfterClose(t *testing.T) {
	var log Log
	for range 2 {
		log.Dir = t.TempDir()
		if offset, err := log.Append([]byte("abc")); err != nil || offset != 0 {
			t.Errorf("Append returned %d, %v, expected the offset 0", offset, err)
		}
		log.Close()
	}
}

func TestAppendFailsInMissingDirectory(t *testing.T) {
	log := Log{Dir: filepath.Join(t.TempDir(), "missing")}
	if _, err := log.Append([]byte("a")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Append returned %v, expected fs.ErrNotExist", err)
	}
}

func TestSpanListKeepsOrderAcrossPages(t *testing.T) {
	for _, spanCount := range []int{0, 1, 63, 64, 65, 200} {
		log := Log{Dir: t.TempDir(), MemoryLimit: pageSize}
		var list SpanList
		var expected []Span
		for i := range spanCount {
			span := Span{Offset: 1<<40 + int64(i), Size: 1<<31 + uint32(i), RowCount: uint32(i)}
			expected = append(expected, span)
			if err := list.Add(&log, span); err != nil {
				t.Fatal(err)
			}
		}
		if actual, err := list.ReadSpans(&log); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("ReadSpans returned %v, %v, expected %v", actual, err, expected)
		}
		log.Close()
	}
}
