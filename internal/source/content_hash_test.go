package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/zeebo/xxh3"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// storedBlockSize is the block size of ledger format 1.
const storedBlockSize = 65536

var contentSizes = []int{0, 1, storedBlockSize - 1, storedBlockSize, storedBlockSize + 1, 2 * storedBlockSize, 9*storedBlockSize + 7}

func generateContent(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(content) // It never fails.
	return content
}

// computeReferenceHash implements the stored format directly: the sums of both halves of the XXH3 hash of each block,
// seeded with its index, and then the size.
func computeReferenceHash(content []byte) string {
	var high, low, blockIndex uint64
	for block := range slices.Chunk(content, storedBlockSize) {
		hash := xxh3.Hash128Seed(block, blockIndex)
		high += hash.Hi
		low += hash.Lo
		blockIndex++
	}
	return fmt.Sprintf("%016x%016x-%d", high, low, len(content))
}

// memoryFile is a file that records the offset and the length of each read.
type memoryFile struct {
	content []byte
	readErr error

	mutex sync.Mutex
	reads [][2]int
}

func (f *memoryFile) ReadAt(buffer []byte, offset int64) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.reads = append(f.reads, [2]int{int(offset), len(buffer)})
	if f.readErr != nil {
		return 0, f.readErr
	}
	return bytes.NewReader(f.content).ReadAt(buffer, offset)
}

func (*memoryFile) Close() error { return nil }

// newHashingSource returns a source of the file, after EnableHashing.
func (f *memoryFile) newHashingSource() *Source {
	source := &Source{Source: convert.Source{
		Name: "a.csv",
		Size: int64(len(f.content)),
		Open: func(context.Context) (convert.ReaderAtCloser, error) { return f, nil },
	}}
	source.EnableHashing()
	return source
}

// newSpooledSource returns a source of stream, after EnableHashing and SpoolStreams.
func newSpooledSource(t *testing.T, stream io.Reader) *Source {
	t.Helper()
	source := &Source{Source: convert.NewReaderSource("stdin", stream)}
	source.EnableHashing()
	input := &Input{Sources: []*Source{source}, Options: Options{TempDir: t.TempDir()}}
	t.Cleanup(input.Close)
	requireNoError(t, input.SpoolStreams(t.Context()))
	return source
}

// readRange reads length bytes of source at offset, as a conversion would. It may be called from any goroutine.
func readRange(t *testing.T, source *Source, offset, length int) {
	t.Helper()
	file, err := source.Open(t.Context())
	if err == nil {
		defer file.Close()
		_, err = file.ReadAt(make([]byte, length), int64(offset))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func assertContentHash(t *testing.T, source *Source, expected string) {
	t.Helper()
	if err := source.ComputeHash(t.Context()); err != nil || source.ContentHash != expected {
		t.Errorf("actual hash %q and %v, expected %q", source.ContentHash, err, expected)
	}
}

func TestContentHashMatchesFirstRelease(t *testing.T) {
	// The ledger of testdata/first-release/sheet has this hash.
	const expected = "91bec43945c79e811f4fb5946253cbda-6388"
	const path = "../../testdata/first-release/book.xlsx"
	file := resolveNames(t, Options{}, path).Sources[0]
	file.EnableHashing()
	assertContentHash(t, file, expected)

	content, err := os.ReadFile(path)
	requireNoError(t, err)
	stream := newSpooledSource(t, bytes.NewReader(content))
	assertContentHash(t, stream, expected)
	assertContentHash(t, stream, expected)
	if actual := stream.GetIdentity(); actual != "stream:91bec43945c79e81" {
		t.Errorf("actual identity %q, expected stream:91bec43945c79e81", actual)
	}
}

func TestFileAndStreamHaveSameContentHash(t *testing.T) {
	for _, size := range contentSizes {
		t.Run(fmt.Sprint(size, " bytes"), func(t *testing.T) {
			content := generateContent(size)
			expected := computeReferenceHash(content)
			assertContentHash(t, (&memoryFile{content: content}).newHashingSource(), expected)
			assertContentHash(t, newSpooledSource(t, bytes.NewReader(content)), expected)
		})
	}
}

func TestContentHashIsIndependentOfWriteSizes(t *testing.T) {
	content := generateContent(3*storedBlockSize + 7)
	expected := computeReferenceHash(content)
	for _, writeSize := range []int{1, 1000, storedBlockSize - 1, storedBlockSize, storedBlockSize + 1, len(content)} {
		hasher := new(contentHasher)
		for chunk := range slices.Chunk(content, writeSize) {
			if n, err := hasher.Write(chunk); n != len(chunk) || err != nil {
				t.Fatalf("actual %d and %v, expected %d bytes to be written", n, err, len(chunk))
			}
		}
		hasher.addStreamBlock(hasher.partialBlock)
		if actual := hasher.formatSum(); actual != expected {
			t.Errorf("writes of %d bytes: actual %s, expected %s", writeSize, actual, expected)
		}
	}
}

func TestContentHashIsIndependentOfReadOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range contentSizes {
		content := generateContent(size)
		expected := computeReferenceHash(content)
		for readCount := range 20 {
			source := (&memoryFile{content: content}).newHashingSource()
			var readers sync.WaitGroup
			for range readCount {
				offset := random.IntN(size + 1)
				length := random.IntN(4 * storedBlockSize)
				readers.Go(func() { readRange(t, source, offset, length) })
			}
			readers.Wait()
			assertContentHash(t, source, expected)
		}
	}
}

func TestComputeHashReadsOnlyUnhashedBlocks(t *testing.T) {
	const block = storedBlockSize
	type ranges = [][2]int // offsets and lengths
	for name, test := range map[string]struct {
		isRemote                    bool
		earlierReads, expectedReads ranges
	}{
		"unread local file": {false, nil, ranges{{0, 4 * block}, {4 * block, block + 7}}},
		"unread object":     {true, nil, ranges{{0, 5*block + 7}}},
		"all blocks read":   {false, ranges{{2 * block, 3*block + 7}, {0, 2 * block}}, nil},
		"reads that split a block": {
			false, ranges{{0, block + 1}, {block + 1, 4*block + 6}}, ranges{{block, block}},
		},
		"middle blocks read": {true, ranges{{block - 1, 2*block + 2}}, ranges{{0, block}, {3 * block, 2*block + 7}}},
	} {
		t.Run(name, func(t *testing.T) {
			file := &memoryFile{content: generateContent(5*block + 7)}
			source := file.newHashingSource()
			source.IsRemote = test.isRemote
			for _, read := range test.earlierReads {
				readRange(t, source, read[0], read[1])
			}
			file.reads = nil
			assertContentHash(t, source, computeReferenceHash(file.content))
			if !slices.Equal(file.reads, test.expectedReads) {
				t.Errorf("actual reads %v, expected %v", file.reads, test.expectedReads)
			}
		})
	}
}

func TestComputeHashKeepsPresetHash(t *testing.T) {
	source := &Source{Source: convert.Source{Size: 1}, ContentHash: "etag:1"}
	source.EnableHashing()
	assertContentHash(t, source, "etag:1")
}

func TestComputeHashSetsNoHashAfterError(t *testing.T) {
	content := generateContent(10)
	modifiedFile := (&memoryFile{content: content, readErr: errInjected}).newHashingSource()
	modifiedFile.HasChanged = func() bool { return true }
	cancelledCtx, cancel := context.WithCancel(t.Context())
	cancel()
	failingStream := io.MultiReader(bytes.NewReader(content), iotest.ErrReader(errInjected))
	for name, test := range map[string]struct {
		ctx         context.Context
		source      *Source
		expectedErr error
	}{
		"failed read":       {t.Context(), (&memoryFile{content: content, readErr: errInjected}).newHashingSource(), errInjected},
		"failed stream":     {t.Context(), newSpooledSource(t, failingStream), errInjected},
		"modified file":     {t.Context(), modifiedFile, fault.ErrBadData},
		"cancelled context": {cancelledCtx, (&memoryFile{content: content}).newHashingSource(), context.Canceled},
	} {
		err := ComputeHashes(test.ctx, []*Source{test.source})
		if !errors.Is(err, test.expectedErr) || test.source.ContentHash != "" {
			t.Errorf("%s: actual %v and hash %q, expected %v and no hash", name, err, test.source.ContentHash, test.expectedErr)
		}
	}
}
