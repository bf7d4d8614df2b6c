package parquet

import (
	"errors"
	"fmt"
	"os"

	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"
)

// Verify reads the footer of the finished file with a library that shares no code with this package. It returns an
// error if the footer is unreadable, or if its row count or schema differs from f.
func (f *Footer) Verify(file *os.File) error {
	fileReader := reader.ParquetReader{PFile: readOnlySource{file}}
	if err := fileReader.ReadFooter(); err != nil {
		return fmt.Errorf("read the footer of the written Parquet file: %w", err)
	}
	footer := fileReader.Footer
	var rowCount int64
	for _, group := range footer.RowGroups {
		rowCount += group.NumRows
	}
	if rowCount != f.metadata.NumRows || footer.NumRows != f.metadata.NumRows {
		return fmt.Errorf("the written Parquet file has %d rows in its footer and %d in its row groups, expected %d",
			footer.NumRows, rowCount, f.metadata.NumRows)
	}
	if len(footer.Schema) != len(f.metadata.Schema) {
		return fmt.Errorf("the written Parquet file has %d schema elements, expected %d",
			len(footer.Schema), len(f.metadata.Schema))
	}
	for i, expected := range f.metadata.Schema {
		actual := footer.Schema[i]
		if actual.Name != expected.Name || int32(actual.GetType()) != int32(expected.Type.V) ||
			actual.GetNumChildren() != expected.NumChildren.V {
			return fmt.Errorf("schema element %d of the written Parquet file, %q, does not match the field %q",
				i, actual.Name, expected.Name)
		}
	}
	return nil
}

// readOnlySource is a source.ParquetFile that cannot open or create other files, which reading a footer does not need.
type readOnlySource struct{ *os.File }

func (readOnlySource) Open(string) (source.ParquetFile, error)   { return nil, errors.ErrUnsupported }
func (readOnlySource) Create(string) (source.ParquetFile, error) { return nil, errors.ErrUnsupported }
