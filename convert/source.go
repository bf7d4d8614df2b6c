package convert

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	rowsformat "github.com/s3hive/s3hive/internal/format/rows"
	"github.com/s3hive/s3hive/schema"
)

// Source is one input: a file, a stream, or typed rows.
type Source struct {
	// Name identifies the source in messages. Its extension implies the format, unless the content does.
	Name string
	// Size is the number of bytes that Open provides.
	Size int64
	// Open returns a reader of the bytes. It is called many times, from several goroutines.
	Open func(ctx context.Context) (ReaderAtCloser, error)
	// IsRemote says that each read is a network request, so that a few large reads are fastest.
	IsRemote bool
	// ModTime is the modification time of a local file, and otherwise zero.
	ModTime time.Time
	// HasChanged, if set, reports whether the bytes may have been modified since the source was created.
	HasChanged func() bool

	// OpenStream, if set, replaces Size and Open. It is called once, and its bytes are spooled to a temp file.
	OpenStream func() (io.ReadCloser, error)

	// Sheet, unless it is empty, is the only one of ReadOptions.Sheets to read from this source.
	Sheet string

	// Constants are columns that have the same value in all rows of this source.
	Constants []ConstantColumn

	// Table is the table for which s3hive wrote this file, or nil.
	Table *schema.Table
	// SkipRanges lists the rows of such a file to skip. The ranges may be in any order, and must not overlap.
	SkipRanges []RowRange

	spool content.Content   // set by Spool
	rows  rowsformat.Source // set if the source is typed rows
}

// ConstantColumn is a string column with one value for all rows of a source.
// It is ignored if the sources have a column of that name themselves.
type ConstantColumn struct {
	Name  string
	Value *string // nil means NULL
}

// ReaderAtCloser is an opened Source: an io.ReaderAt and an io.Closer.
type ReaderAtCloser = content.ReaderAtCloser

// NewFileSource returns the source for the local file or named pipe at path.
// A missing file or a directory is a usage error.
func NewFileSource(path string) (Source, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Source{}, newMissingFileError(path)
	case err != nil:
		return Source{}, err
	case info.IsDir():
		return Source{}, fault.Usage("not a file").At(path, 0).WithHint("name a file")
	case !info.Mode().IsRegular():
		return Source{Name: path, OpenStream: func() (io.ReadCloser, error) { return os.Open(path) }}, nil
	}
	return Source{
		Name:       path,
		Size:       info.Size(),
		ModTime:    info.ModTime(),
		Open:       func(context.Context) (ReaderAtCloser, error) { return os.Open(path) },
		HasChanged: newChangeDetector(info, func() (fs.FileInfo, error) { return os.Stat(path) }),
	}, nil
}

// newMissingFileError returns the usage error for a path that does not exist.
// Its hint suggests the most similar name in the same directory, if there is one.
func newMissingFileError(path string) error {
	err := fault.Usage("no such file").At(path, 0).WithHint("check the path")
	directory, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(directory)) // on failure, the hint only lacks the suggestion
	var names []string
	for _, entry := range entries {
		if entry.Name() != name { // an entry with the same name is a dangling symbolic link
			names = append(names, entry.Name())
		}
	}
	if nearest := fault.FindClosest(name, names...); nearest != "" {
		return err.WithHint("check the path; the closest match is %s", directory+nearest)
	}
	return err
}

// NewReaderSource returns the source for the stream r, which it never closes. If r is a regular file, as stdin may be,
// it is read in place from its current offset, and is not spooled.
func NewReaderSource(name string, r io.Reader) Source {
	if file, ok := r.(*os.File); ok {
		info, statErr := file.Stat()
		offset, seekErr := file.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil && info.Mode().IsRegular() {
			size := max(info.Size()-offset, 0)
			unread := content.NewFixed(io.NewSectionReader(file, offset, size), size)
			return Source{Name: name, Size: size, Open: unread.Open, HasChanged: newChangeDetector(info, file.Stat)}
		}
	}
	return Source{Name: name, OpenStream: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// newChangeDetector returns a function for Source.HasChanged. That reports true if stat fails,
// or returns another file, size or modification time than initial has.
func newChangeDetector(initial fs.FileInfo, stat func() (fs.FileInfo, error)) func() bool {
	return func() bool {
		current, err := stat()
		return err != nil || !os.SameFile(initial, current) ||
			current.Size() != initial.Size() || !current.ModTime().Equal(initial.ModTime())
	}
}

func (s Source) toFixedContent() content.Fixed {
	return content.Fixed{Opener: s.Open, Length: s.Size, UsesNetwork: s.IsRemote}
}

// isTextTableFile reports whether s3hive wrote the source as a data file of a text table.
func (s Source) isTextTableFile() bool {
	return s.Table != nil && s.Table.Storage.Format == schema.Text
}

// NewSourceChangedError returns the bad-data error for the named source, which was modified while it was read.
// name is empty if the source is not known.
func NewSourceChangedError(name string) error {
	return fault.BadData("the input changed while it was read").At(name, 0).WithHint("run again when it is complete")
}

// SampleEvenly returns at most maxCount of the sources, in order, at evenly spaced indexes.
// The result includes the first source and, if maxCount is above 1, the last.
func SampleEvenly[S any](sources []S, maxCount int) []S {
	sample := make([]S, min(len(sources), maxCount))
	for i := range sample {
		sample[i] = sources[i*(len(sources)-1)/max(len(sample)-1, 1)]
	}
	return sample
}
