package convert

import (
	"context"
	"database/sql"
	"iter"

	rowsformat "github.com/s3hive/s3hive/internal/format/rows"
)

// NewStructSource returns the source for rows that are structs, or pointers to structs. The iterator runs on another
// goroutine, and is not running after stop has returned.
func NewStructSource[T any](name string, rows iter.Seq2[T, error]) (_ Source, stop func() error, err error) {
	stream, err := rowsformat.NewStructStream(rows)
	if err != nil {
		return Source{}, nil, err
	}
	return newRowStreamSource(name, stream), stream.Stop, nil
}

// NewSliceSource is [NewStructSource] for rows in memory. If T allows it, the workers read the slice in place,
// and stop is nil.
func NewSliceSource[T any](name string, rows []T) (_ Source, stop func() error, err error) {
	if slice := rowsformat.NewSlice(name, rows); slice != nil {
		return Source{Name: name, Size: slice.Size(), rows: slice}, nil, nil
	}
	return NewStructSource(name, func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	})
}

// NewSQLSource is [NewStructSource] for the result of a query. The caller closes rows.
func NewSQLSource(name string, rows *sql.Rows) (_ Source, stop func() error, err error) {
	stream, err := rowsformat.NewSQLStream(rows)
	if err != nil {
		return Source{}, nil, err
	}
	return newRowStreamSource(name, stream), stream.Stop, nil
}

func newRowStreamSource(name string, stream *rowsformat.Stream) Source {
	return Source{Name: name, OpenStream: stream.Start, rows: stream}
}

// HasTypedRows reports whether the source is Go values or a query result, which have no bytes to hash.
func (s Source) HasTypedRows() bool { return s.rows != nil }

// HashRows returns the content hash of a source of typed rows. If the rows are a stream, s must be a result
// of [Source.Spool], and HashRows waits for the end of the stream.
func (s Source) HashRows(ctx context.Context) (string, error) {
	if s.OpenStream != nil {
		if err := s.WaitForSpool(ctx); err != nil {
			return "", err
		}
	}
	return s.rows.Hash(ctx)
}
