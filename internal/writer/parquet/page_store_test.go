package parquet

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/s3hive/s3hive/internal/spill"
)

func TestPageStoreReturnsSpilledSpans(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	store := pageStore{overflow: &spill.Log{Dir: t.TempDir()}}
	defer store.overflow.Close()
	content := make([]byte, 3*minResidentSize)
	_, _ = source.Read(content)
	var spans []span
	for start := 0; start < len(content); start = store.getSize() {
		store.data = append(store.data, content[start:min(start+random.IntN(50_000), len(content))]...)
		spans = append(spans, span{start, store.getSize()})
		if err := store.spillExcess(maxRowGroupMemory); err != nil {
			t.Fatal(err)
		}
	}
	if limit := minResidentSize + 400_000; len(store.data) > limit {
		t.Errorf("%d bytes are in memory, expected at most %d", len(store.data), limit)
	}
	var buffer []byte
	for _, part := range spans {
		actual, err := store.readSpan(part, &buffer)
		if err != nil || !bytes.Equal(actual, content[part.start:part.end]) {
			t.Fatalf("readSpan(%v) returned different bytes, with the error %v", part, err)
		}
	}
}

func TestPageStoreReturnsSpillError(t *testing.T) {
	store := pageStore{
		data:         make([]byte, 2*minResidentSize),
		residentSize: minResidentSize,
		overflow:     &spill.Log{Dir: filepath.Join(t.TempDir(), "missing")},
	}
	if store.spillExcess(0) == nil {
		t.Error("spillExcess dropped bytes without an error")
	}
}
