package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// FromObject returns a source that reads the listed version of object from store, which is opened at root.
func FromObject(store upload.Store, root upload.Location, object upload.Object) convert.Source {
	name := root.Join(object.Key).String()
	return convert.Source{
		Name:     name,
		Size:     object.Size,
		IsRemote: !root.IsLocal(),
		Open: func(ctx context.Context) (convert.ReaderAtCloser, error) {
			reader, err := store.Open(ctx, object)
			return objectReader{reader, name}, err
		},
	}
}

// objectReader reports an object that was replaced during the read as bad data, like a local file that was modified.
type objectReader struct {
	upload.Reader
	name string
}

func (r objectReader) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := r.Reader.ReadAt(buffer, offset)
	if errors.Is(err, upload.ErrChanged) {
		err = fmt.Errorf("%w: %w", convert.NewSourceChangedError(r.name), upload.ErrChanged)
	}
	return n, err
}

// ReadParquetSchema returns the columns that the footers of files declare. store is opened at root.
func ReadParquetSchema(
	ctx context.Context,
	store upload.Store,
	root upload.Location,
	files []upload.Object,
) ([]schema.Column, error) {
	sources := make([]convert.Source, len(files))
	for i, file := range files {
		sources[i] = FromObject(store, root, file)
	}
	opened, err := convert.Open(ctx, sources, convert.ReadOptions{Format: convert.FormatParquet}, convert.Resources{})
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.GetDeclaredColumns()
}
