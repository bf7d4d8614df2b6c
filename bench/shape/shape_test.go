package shape

import (
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"testing"
)

// testFileSize spans more than one of Write's chunks.
const testFileSize = 1_200_000

func generateCSV(t *testing.T, name string, seed uint64) (data []byte, rowCount int64) {
	t.Helper()
	var output bytes.Buffer
	rowCount, err := Write(&output, name, seed, testFileSize)
	if err != nil {
		t.Fatal(err)
	}
	return output.Bytes(), rowCount
}

func TestShapes(t *testing.T) {
	for _, name := range ListNames() {
		t.Run(name, func(t *testing.T) {
			data, rowCount := generateCSV(t, name, 1)
			if len(data) < testFileSize || len(data) > testFileSize+10_000 {
				t.Errorf("wrote %d bytes, expected slightly more than %d", len(data), testFileSize)
			}
			records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			lastID := records[len(records)-1][0]
			if int64(len(records)) != rowCount+1 || lastID != strconv.FormatInt(rowCount, 10) {
				t.Errorf("Write reported %d rows; the file has %d, and its last id is %s", rowCount, len(records)-1,
					lastID)
			}
			if sameSeedData, _ := generateCSV(t, name, 1); !bytes.Equal(data, sameSeedData) {
				t.Error("the same seed produced different bytes")
			}
			if otherSeedData, _ := generateCSV(t, name, 2); bytes.Equal(data, otherSeedData) {
				t.Error("a different seed produced the same bytes")
			}
		})
	}
}

func TestUnknownShape(t *testing.T) {
	if _, err := Write(io.Discard, "round", 1, testFileSize); err == nil {
		t.Error("Write accepted an unknown shape, expected an error")
	}
}
