package pushtest

import (
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// ReadRows returns the sorted rows of all data files, each prefixed with its file's directory, as in "k=x/1,a".
// It shares no code with the readers of s3hive. A text file is split at all white space, also inside a value.
// A Parquet row is its leaf values joined by commas: NULL is empty, a double has the suffix "d", and a decimal is its
// unscaled value in hexadecimal with the suffix "x".
func (e *Environment) ReadRows() []string {
	e.Helper()
	var rows []string
	for _, key := range e.ListDataFiles() {
		content := ReadFile(e.T, filepath.Join(e.StoreDirectory, key))
		fileRows := strings.Fields(content)
		if strings.HasPrefix(content, "PAR1") {
			fileRows = decodeParquetRows(e.T, content)
		}
		prefix, _ := path.Split(key)
		for _, row := range fileRows {
			rows = append(rows, prefix+row)
		}
	}
	slices.Sort(rows)
	return rows
}

// decodeParquetRows returns the rows of the Parquet file content, in the format of ReadRows.
func decodeParquetRows(t *testing.T, content string) []string {
	t.Helper()
	reader := parquet.NewReader(strings.NewReader(content))
	buffer := make([]parquet.Row, 1)
	var rows []string
	for {
		n, err := reader.ReadRows(buffer)
		if n == 0 && errors.Is(err, io.EOF) {
			return rows
		}
		if n == 0 {
			t.Fatal(err)
		}
		var cells []string
		for _, value := range buffer[0] {
			cells = append(cells, formatParquetValue(value))
		}
		rows = append(rows, strings.Join(cells, ","))
	}
}

// formatParquetValue returns value in the format of ReadRows.
func formatParquetValue(value parquet.Value) string {
	switch {
	case value.IsNull():
		return ""
	case value.Kind() == parquet.Double:
		return fmt.Sprintf("%gd", value.Double())
	case value.Kind() == parquet.FixedLenByteArray:
		return strings.TrimLeft(fmt.Sprintf("%xx", value.ByteArray()), "0")
	default:
		return value.String()
	}
}

// ReadFirstColumnKind returns the physical type of the first column of the Parquet file at filePath.
func ReadFirstColumnKind(t *testing.T, filePath string) parquet.Kind {
	t.Helper()
	content := ReadFile(t, filePath)
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return file.Schema().Fields()[0].Type().Kind()
}
