package content

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

var errSourceFailed = errors.New("source failed")

func generateBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(data)
	return data
}

func newMemoryContent(data []byte) Fixed { return NewFixed(bytes.NewReader(data), int64(len(data))) }

// readerAtFunc is an io.ReaderAt that calls itself.
type readerAtFunc func(p []byte, offset int64) (int, error)

func (f readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func newFailingContent() Fixed {
	return NewFixed(readerAtFunc(func([]byte, int64) (int, error) { return 0, errSourceFailed }), 10)
}

func TestReadFull(t *testing.T) {
	truncated := io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(io.ErrUnexpectedEOF))
	for name, c := range map[string]struct {
		reader        io.Reader
		expected      string
		expectedError error
	}{
		"short reads": {iotest.OneByteReader(strings.NewReader("abcdef")), "abcd", nil},
		"clean end":   {strings.NewReader("ab"), "ab", io.EOF},
		"truncated":   {truncated, "ab", io.ErrUnexpectedEOF},
	} {
		buffer := make([]byte, 4)
		n, err := ReadFull(c.reader, buffer)
		if string(buffer[:n]) != c.expected || !errors.Is(err, c.expectedError) {
			t.Errorf("%s: got %q and %v, expected %q and %v", name, buffer[:n], err, c.expected, c.expectedError)
		}
	}
}

func TestReopenedWrapsOnlySourceFailures(t *testing.T) {
	for name, c := range map[string]struct {
		content       Content
		offset        int64
		expectedError error
		isReadError   bool
	}{
		"end":             {newMemoryContent([]byte("ab")), 1, io.EOF, false},
		"negative offset": {newMemoryContent([]byte("ab")), -1, io.ErrUnexpectedEOF, false},
		"failure":         {newFailingContent(), 0, errSourceFailed, true},
	} {
		_, err := ReopeningReader{t.Context(), c.content}.ReadAt(make([]byte, 4), c.offset)
		_, isReadError := errors.AsType[*ReadError](err)
		if !errors.Is(err, c.expectedError) || isReadError != c.isReadError {
			t.Errorf("%s: got %#v, expected %v", name, err, c.expectedError)
		}
	}
}

func TestWindowSlidesOverItsRange(t *testing.T) {
	data := generateBytes(5*BlockSize + 17)
	var window Window
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		start := r.Int64N(2 * BlockSize)
		limit := r.Int64N(2) * (3*BlockSize + r.Int64N(BlockSize))
		expected := data[start:]
		if limit > 0 {
			expected = data[start:limit]
		}
		if err := window.Open(t.Context(), newMemoryContent(data), start, 0, limit); err != nil {
			t.Fatal(err)
		}
		var actual []byte
		for !window.EOF || len(window.Data) > 0 {
			size := 1 + r.IntN(2*BlockSize)
			if err := window.Fill(size); err != nil {
				t.Fatal(err)
			}
			if len(window.Data) < size && !window.EOF || window.Offset != start+int64(len(actual)) {
				t.Fatalf("seed %d: Fill(%d) left %d bytes at offset %d", seed, size, len(window.Data), window.Offset)
			}
			if cap(window.Data) < 2*len(window.Data)+128 {
				t.Fatalf("seed %d: %d bytes have the capacity %d", seed, len(window.Data), cap(window.Data))
			}
			actual = append(actual, window.Data...)
			window.Skip(len(window.Data))
		}
		window.Close()
		if !bytes.Equal(actual, expected) {
			t.Fatalf("seed %d: got %d bytes that differ from the %d expected", seed, len(actual), len(expected))
		}
	}
}

func TestWindowKeepsUnskippedBytesAndAlignsLargeReads(t *testing.T) {
	data := generateBytes(4 * BlockSize)
	var window Window
	if err := window.Open(t.Context(), newMemoryContent(data), 10, 0, 0); err != nil {
		t.Fatal(err)
	}
	defer window.Close()
	if err := window.Fill(100); err != nil || !bytes.Equal(window.Data, data[10:110]) {
		t.Fatalf("a small read gave %d bytes and %v", len(window.Data), err)
	}
	window.Skip(40)
	if err := window.Fill(BlockSize); err != nil || !bytes.Equal(window.Data, data[50:2*BlockSize]) {
		t.Fatalf("a large read gave %d bytes and %v", len(window.Data), err)
	}
}

// newCachedContent returns cached data, and a function that lists the sorted offsets of the requests so far.
func newCachedContent(t *testing.T, data []byte, workerCount int) (*Cached, func() []int64) {
	var mu sync.Mutex
	var offsets []int64
	recordRead := readerAtFunc(func(p []byte, offset int64) (int, error) {
		mu.Lock()
		defer mu.Unlock()
		offsets = append(offsets, offset)
		return bytes.NewReader(data).ReadAt(p, offset)
	})
	listOffsets := func() []int64 {
		mu.Lock()
		defer mu.Unlock()
		return slices.Sorted(slices.Values(offsets))
	}
	cache := &Cache{Workers: workerCount}
	return &Cached{Fixed: NewFixed(recordRead, int64(len(data))), Cache: cache, Context: t.Context()}, listOffsets
}

func TestCachedRequestsEachBlockOnce(t *testing.T) {
	data := generateBytes(9 << 20)
	cached, listOffsets := newCachedContent(t, data, 1)
	for range 2 {
		actual, err := io.ReadAll(NewSequentialReader(t.Context(), cached))
		if err != nil || !bytes.Equal(actual, data) {
			t.Fatalf("got %d bytes and %v", len(actual), err)
		}
	}
	if actual, expected := listOffsets(), []int64{0, 256 << 10, 8 << 20}; !slices.Equal(actual, expected) {
		t.Errorf("got requests at %v, expected %v", actual, expected)
	}
}

func TestCacheEvictsLeastRecentlyUsedBlock(t *testing.T) {
	const blockSize = 8 << 20
	cached, listOffsets := newCachedContent(t, make([]byte, 6*blockSize), 1) // the capacity is four blocks
	for _, index := range []int64{1, 2, 3, 4, 1, 5, 1, 2} {
		if _, err := (ReopeningReader{t.Context(), cached}).ReadAt(make([]byte, 1), index*blockSize); err != nil {
			t.Fatal(err)
		}
	}
	expected := []int64{blockSize, 2 * blockSize, 2 * blockSize, 3 * blockSize, 4 * blockSize, 5 * blockSize}
	if actual := listOffsets(); !slices.Equal(actual, expected) {
		t.Errorf("got requests at %v, expected %v", actual, expected)
	}
}

func TestCachedReturnsRequestError(t *testing.T) {
	cached := &Cached{Fixed: newFailingContent(), Cache: &Cache{Workers: 1}, Context: t.Context()}
	if _, err := io.ReadAll(NewSequentialReader(t.Context(), cached)); !errors.Is(err, errSourceFailed) {
		t.Errorf("got %v, expected %v", err, errSourceFailed)
	}
}

func newSpoolWithText(t *testing.T, text string) *Spool {
	t.Helper()
	spool, err := NewSpool(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { spool.CloseWithError(nil) })
	if _, err := io.WriteString(spool, text); err != nil {
		t.Fatal(err)
	}
	return spool
}

func TestSpoolReadBlocksUntilBytesArrive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		spool := newSpoolWithText(t, "ab")
		result := make(chan string, 1)
		go func() {
			buffer := make([]byte, 3)
			n, _ := ReopeningReader{t.Context(), spool}.ReadAt(buffer, 1)
			result <- string(buffer[:n])
		}()
		synctest.Wait()
		if len(result) > 0 {
			t.Fatalf("the read returned %q before its bytes arrived", <-result)
		}
		if _, err := io.WriteString(spool, "cde"); err != nil {
			t.Fatal(err)
		}
		if actual := <-result; actual != "bcd" {
			t.Errorf("got %q, expected \"bcd\"", actual)
		}
	})
}

func TestSpoolSize(t *testing.T) {
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		endErrors     []error // the argument of each call of CloseWithError
		minSize       int64
		isFinal       bool
		expectedError error
	}{
		"enough bytes":     {minSize: 2},
		"canceled wait":    {minSize: 3, expectedError: context.Canceled},
		"complete":         {endErrors: []error{nil}, minSize: UntilEOF, isFinal: true},
		"failed":           {endErrors: []error{errSourceFailed}, isFinal: true, expectedError: errSourceFailed},
		"first End counts": {endErrors: []error{nil, errSourceFailed}, isFinal: true},
	} {
		spool := newSpoolWithText(t, "ab")
		for _, err := range c.endErrors {
			spool.CloseWithError(err)
		}
		size, isFinal, err := spool.Size(canceled, c.minSize)
		if size != 2 || isFinal != c.isFinal || !errors.Is(err, c.expectedError) {
			t.Errorf("%s: got %d, %t and %v", name, size, isFinal, err)
		}
	}
}
