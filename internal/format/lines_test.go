package format

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

const megabyte = 1 << 20

func newLines(text string) Lines {
	return Lines{Name: "in.txt", Content: content.NewFixed(strings.NewReader(text), int64(len(text))), Line: 1}
}

// recordingParser is a RowParser in which each line is a row. It keeps the rows that it loads.
type recordingParser struct{ rows []string }

func (p *recordingParser) GuessRowStart(window *content.Window) int {
	if index := bytes.IndexByte(window.Data, '\n'); index >= 0 {
		return index + 1
	}
	return -1
}

func (p *recordingParser) LoadRows(window *content.Window, maxStart, _ int64) (size int, lineCount int64, err error) {
	for line := range bytes.Lines(window.Data) {
		if int64(size) > maxStart || !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		p.rows = append(p.rows, string(line))
		size += len(line)
		lineCount++
	}
	return size, lineCount, nil
}

func TestBalancedSplitSize(t *testing.T) {
	for name, c := range map[string]struct {
		options              SplitOptions
		totalBytes, expected int64
	}{
		"small input":           {SplitOptions{16 * megabyte, 4}, megabyte, 16 * megabyte},
		"small target size":     {SplitOptions{7, 4}, 100 * megabyte, 7},
		"minimum size":          {SplitOptions{16 * megabyte, 8}, 2 * megabyte, megabyte},
		"one split per worker":  {SplitOptions{16 * megabyte, 4}, 64 * megabyte, 16*megabyte + content.BlockSize},
		"two splits per worker": {SplitOptions{16 * megabyte, 4}, 80 * megabyte, 10*megabyte + content.BlockSize},
		"no worker count":       {SplitOptions{16 * megabyte, 0}, 20 * megabyte, 10*megabyte + content.BlockSize},
	} {
		if actual := c.options.ComputeBalancedSize(c.totalBytes); actual != c.expected {
			t.Errorf("%s: got %d, expected %d", name, actual, c.expected)
		}
	}
}

func TestSplits(t *testing.T) {
	for name, c := range map[string]struct {
		start, end, size int64
		expected         []Split
	}{
		"whole": {size: 25, expected: []Split{{End: 25, Line: 1, ByteCount: 25, IsWholeSource: true}}},
		"aligned after a header": {start: 4, size: 10, expected: []Split{
			{Start: 4, End: 10, Line: 1, ByteCount: 6},
			{Start: 10, End: 20, IsSpeculative: true, Line: 1, ByteCount: 10},
			{Start: 20, End: 30, IsSpeculative: true, Line: 1, ByteCount: 5},
		}},
		"before a footer": {end: 8, size: 10, expected: []Split{{End: 10, Line: 1, ByteCount: 8, IsWholeSource: true}}},
	} {
		lines := newLines(strings.Repeat("x", 25))
		lines.Start = c.start
		lines.End = c.end
		var actual []Split
		for split, err := range lines.GenerateSplits(t.Context(), SplitOptions{Size: c.size}) {
			if err != nil {
				t.Fatal(err)
			}
			actual = append(actual, split)
		}
		if !slices.Equal(actual, c.expected) {
			t.Errorf("%s: got %+v, expected %+v", name, actual, c.expected)
		}
	}
}

func TestSamples(t *testing.T) {
	first := Split{End: 20, Line: 1}
	newSample := func(end int64) Split { return Split{Start: end - 10, End: end, IsSpeculative: true, Line: 1} }
	for name, c := range map[string]struct {
		content  content.Fixed
		expected []Split
	}{
		"small":            {content.Fixed{Length: 159}, []Split{first}},
		"limited by size":  {content.Fixed{Length: 320}, []Split{first, newSample(160), newSample(320)}},
		"limited by count": {content.Fixed{Length: 3000}, []Split{first, newSample(1000), newSample(2000), newSample(3000)}},
		"remote":           {content.Fixed{Length: 3000, UsesNetwork: true}, []Split{first, newSample(3000)}},
	} {
		actual, err := Lines{Content: c.content, Line: 1}.ListSamples(t.Context(), 10, 3)
		if err != nil || !slices.Equal(actual, c.expected) {
			t.Errorf("%s: got %+v and %v, expected %+v", name, actual, err, c.expected)
		}
	}
}

func TestEachRowIsReadInExactlyOneSplit(t *testing.T) {
	var window content.Window
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		expected := make([]string, 1+r.IntN(30))
		for i := range expected {
			expected[i] = strings.Repeat("x", r.IntN(40)) + "\n"
		}
		lines := newLines(strings.Join(expected, ""))
		var parser recordingParser
		var total Extent
		for split, err := range lines.GenerateSplits(t.Context(), SplitOptions{Size: 1 + r.Int64N(100)}) {
			if err != nil {
				t.Fatal(err)
			}
			extent, err := lines.Read(t.Context(), &window, split, 1+r.IntN(64), &parser)
			if err != nil || extent.Start != total.End {
				t.Fatalf("seed %d: got %+v and %v, expected the start %d", seed, extent, err, total.End)
			}
			total.End = extent.End
			total.LineCount += extent.LineCount
		}
		if !slices.Equal(parser.rows, expected) || total.LineCount != int64(len(expected)) {
			t.Fatalf("seed %d: got %d lines and the rows %q, expected %q", seed, total.LineCount, parser.rows, expected)
		}
	}
}

func TestReadRejectsRowOverTheLimit(t *testing.T) {
	lines := newLines("a\n" + strings.Repeat("x", load.MaxRowSize+1) + "\n")
	for _, hasQuotes := range []bool{false, true} {
		lines.HasQuotes = hasQuotes
		_, err := lines.Read(t.Context(), new(content.Window), Split{End: 10, Line: 1}, 64, new(recordingParser))
		if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "in.txt: line 2") ||
			strings.Contains(err.Error(), "quote") != hasQuotes {
			t.Errorf("HasQuotes %t: got %v", hasQuotes, err)
		}
	}
}

func TestReadStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := newLines("a\n").Read(ctx, new(content.Window), Split{End: 10, Line: 1}, 64, new(recordingParser))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected %v", err, context.Canceled)
	}
}

func TestInvalidUTF8ErrorNamesFirstInvalidByte(t *testing.T) {
	for _, c := range []struct {
		row                        string
		isUTF8                     bool
		expectedByte, expectedHint string
	}{
		{"é\ufffd\xe9\xff", false, "0xE9", "--encoding"},
		{"ab\xc3", true, "0xC3", "correct the row"},
	} {
		err := Lines{IsUTF8: c.isUTF8}.NewInvalidUTF8Error([]byte(c.row))
		if !strings.Contains(err.Error(), c.expectedByte) || !strings.Contains(fault.Hint(err), c.expectedHint) {
			t.Errorf("%q: got %v (%s)", c.row, err, fault.Hint(err))
		}
	}
}
