package parquet

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

// readFooterEntries returns the entry with this key from each fixture that has it.
func readFooterEntries(f *testing.F, key string) (values []string) {
	paths, err := filepath.Glob("../../../convert/testdata/*.parquet")
	if err != nil || len(paths) == 0 {
		f.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			f.Fatal(err)
		}
		if value, found := file.Lookup(key); found {
			values = append(values, value)
		}
	}
	return values
}

func FuzzArrowSchema(f *testing.F) {
	for _, encoded := range readFooterEntries(f, "ARROW:schema") {
		message, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		columns, _ := parseArrowSchema(base64.StdEncoding.EncodeToString(message))
		var leafCount int
		for _, c := range columns {
			leafCount += len(c.leaves)
		}
		if leafCount < len(columns) || leafCount > 4*len(message) {
			t.Fatalf("%d bytes give %d columns with %d leaves", len(message), len(columns), leafCount)
		}
	})
}

// FuzzPandasMetadata checks that Open accepts any pandas entry, and that each leaf then gives an error or all rows.
func FuzzPandasMetadata(f *testing.F) {
	for _, metadata := range readFooterEntries(f, "pandas") {
		f.Add(metadata, int64(672))
	}
	type row struct {
		Month    int64 `parquet:"month"`
		Duration int64 `parquet:"took"`
	}
	f.Fuzz(func(t *testing.T, metadata string, stored int64) {
		var file bytes.Buffer
		rows := []row{{stored, stored}, {-stored, 0}}
		if err := parquet.Write(&file, rows, parquet.KeyValueMetadata("pandas", metadata)); err != nil {
			t.Fatal(err)
		}
		reader, err := Open(t.Context(), "in", formattest.NewContent(file.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		var batch column.Batch
		batch.Reset(reader.batchLeaves)
		for i := range batch.Vectors {
			err := reader.readLeaf(t.Context(), &batch.Vectors[i], i, 0, 2)
			if err == nil && len(batch.Vectors[i].Def) != 2 {
				t.Fatalf("leaf %d has %d rows, expected 2", i, len(batch.Vectors[i].Def))
			}
		}
	})
}
