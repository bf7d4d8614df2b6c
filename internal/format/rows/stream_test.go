package rows

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/format/formattest"
)

func newTestStream[T any](t *testing.T, rows ...T) *Stream {
	t.Helper()
	stream, err := NewStructStream(yieldRows(rows...))
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

// The ledger stores a hash of these bytes, so the expected value must never change.
func TestFrameLayout(t *testing.T) {
	type row struct {
		Number *int64
		Texts  []string
	}
	frames, err := readFrames(newTestStream(t, row{new(int64(258)), []string{"ab", ""}}, row{}))
	expected := strings.ReplaceAll(strings.Join([]string{
		"42000000 02000000",                   // 66 bytes, 2 rows
		"02000000 01000000 00000000 00000000", // Number: 2 levels, 1 word
		"0100 0201000000000000",               // Def, Words
		"03000000 00000000 0a000000 02000000", // Texts: 3 levels, 10 bytes, longest value 2
		"030300 000100 020000006162 00000000", // Def, Rep, Bytes
	}, ""), " ", "")
	if actual := hex.EncodeToString(frames); err != nil || actual != expected {
		t.Errorf("error %v\nactual   %s\nexpected %s", err, actual, expected)
	}
}

// The ledger stores a hash that depends on these boundaries, so the expected values must never change.
func TestFrameEndsAtSizeLimitAndAfterEachRun(t *testing.T) {
	for _, test := range []struct {
		rowSize, rowCount int
		expectedRowCounts []int
	}{
		{5, 0, nil},
		{5, 4097, []int{2048, 2048, 1}},
		{128, 4000, []int{1536, 512, 1536, 416}}, // 1536 rows have 192 KiB.
	} {
		row := singleField[string]{strings.Repeat("x", test.rowSize-5)} // A level and a length take 5 bytes.
		frames, err := readFrames(newTestStream(t, slices.Repeat([]singleField[string]{row}, test.rowCount)...))
		var actual []int
		for len(frames) > 0 {
			size, rowCount := parseFrameHeader(frames)
			actual = append(actual, rowCount)
			frames = frames[size:]
		}
		if err != nil || !slices.Equal(actual, test.expectedRowCounts) {
			t.Errorf("actual %v (error %v), expected %+v", actual, err, test)
		}
	}
}

func TestSliceAndStreamHaveSameRowsAndHash(t *testing.T) {
	type row struct {
		ID   int
		Text string
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rows []row
	var expected [][]string
	for id := range 2*runRows + 100 {
		text := strings.Repeat("x", random.IntN(300))
		rows = append(rows, row{id, text})
		expected = append(expected, []string{fmt.Sprint(id), text})
	}
	stream := newTestStream(t, rows...)
	frames, err := readFrames(stream)
	if err != nil {
		t.Fatal(err)
	}
	expectedHash, _ := NewSlice("in", rows).Hash(t.Context())
	for _, source := range []Source{stream, NewSlice("in", rows)} {
		reader := source.Open(formattest.NewContent(frames))
		table := formattest.ReadAtSplitSizes(t, reader, formattest.Options{}, 1, 2*frameSize)
		if !reflect.DeepEqual(table.Rows, expected) {
			t.Errorf("%T: the %d rows differ from the %d expected", source, len(table.Rows), len(expected))
		}
		if actual, err := source.Hash(t.Context()); err != nil || actual != expectedHash {
			t.Errorf("%T: hash %s (error %v), expected %s", source, actual, err, expectedHash)
		}
	}
	rows[len(rows)-1].ID++
	if actual, _ := NewSlice("in", rows).Hash(t.Context()); actual == expectedHash {
		t.Errorf("the hash %s does not depend on the last row", actual)
	}
}

func TestSliceIsNilForLargeOrInvalidSample(t *testing.T) {
	for name, slice := range map[string]*Slice{
		"unsupported type": NewSlice("in", []int{1}),
		"invalid value":    NewSlice("in", []singleField[string]{{"\xff"}}),
		"large row":        NewSlice("in", []singleField[string]{{strings.Repeat("x", 5000)}}),
	} {
		if slice != nil {
			t.Errorf("%s: expected no Slice", name)
		}
	}
}

func TestStreamReportsIteratorFailure(t *testing.T) {
	for expectedMessage, getError := range map[string]func() error{
		"query failed":                      func() error { return errors.New("query failed") },
		"the rows ended with the error EOF": func() error { return io.EOF },
		"panic: index 3":                    func() error { panic("index 3") },
		"stopped before the last row": func() error {
			runtime.Goexit()
			return nil
		},
	} {
		stream, err := NewStructStream(func(yield func(singleField[int], error) bool) { yield(singleField[int]{}, getError()) })
		if err != nil {
			t.Fatal(err)
		}
		if _, err := readFrames(stream); err == nil || !strings.Contains(err.Error(), expectedMessage) {
			t.Errorf("error %v, expected one with %q", err, expectedMessage)
		}
	}
}

func TestStopWaitsForIterator(t *testing.T) {
	started := make(chan struct{})
	var hasReturned bool
	stream, err := NewStructStream(func(yield func(singleField[int], error) bool) {
		close(started)
		for !hasReturned {
			hasReturned = !yield(singleField[int]{}, nil)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := stream.Start(); err != nil {
		t.Fatal(err)
	}
	<-started
	if err := stream.Stop(); err != nil || !hasReturned {
		t.Errorf("Stop returned %v; the iterator has returned: %t", err, hasReturned)
	}
}
