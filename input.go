package s3hive

import (
	"context"
	"database/sql"
	"io"
	"iter"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/source"
)

// Input is the rows that a verb reads. Get one from [Files], [Reader], [Structs], [Seq], [Seq2] or [SQLRows].
//
// A table knows a file by its path, and any other input by its content unless PushOptions.Source names it.
// So the same rows, pushed twice, are written once.
type Input struct {
	spec source.Spec
}

// resolveSources finds the sources of the input. The caller closes the result.
func (in Input) resolveSources(ctx context.Context, open StoreOpener, options source.Options) (*source.Input, error) {
	return source.Resolve(ctx, open.openLocation, in.spec, options)
}

// newSingleSourceInput returns the input of the one source that openSource returns, once for each call of a verb.
func newSingleSourceInput(openSource func() (_ convert.Source, release func() error, err error)) Input {
	return Input{source.Spec{OpenSource: openSource}}
}

// Files is the input of these files, directories, globs, pipes and s3:// URLs, in order. "-" is standard input.
// In a directory or a glob, names that start with "_" or "." are skipped, except directories such as "_k=v".
func Files(names ...string) Input { return Input{source.Spec{Names: names}} }

// Reader is the input of one stream. Messages show its name, whose extension gives the format.
func Reader(name string, r io.Reader) Input {
	return newSingleSourceInput(
		func() (convert.Source, func() error, error) { return convert.NewReaderSource(name, r), nil, nil },
	)
}

// Structs is the input of rows that are structs, or pointers to them. Each exported field is a column,
// named in snake case and typed by its Go type, unless a tag says otherwise:
//
//	OrderID int64                                   // order_id bigint
//	Price   string    `s3hive:",decimal(10,2)"`     // price decimal(10,2)
//	Day     time.Time `s3hive:"ordered_on,date"`    // ordered_on date
//	Note    *string                                 // NULL if nil, as is a sql.Null that is not valid
//	Secret  string    `s3hive:"-"`                  // left out
//
// Structs, slices and maps nest. A value that its column cannot hold unchanged is [ErrBadData], with the row's number as its line.
// That includes a time with nanoseconds, unless its tag says timestamp.
//
// Several goroutines read the rows, and may call their fields' methods more than once. Leave them unchanged until the verb returns.
func Structs[T any](rows []T) Input {
	return newSingleSourceInput(func() (convert.Source, func() error, error) { return convert.NewSliceSource("rows", rows) })
}

// Seq is [Structs] for an iterator, which may reuse a row's memory once yield returns.
// It runs once for each call of a verb, on another goroutine, and the verb does not return before it has.
// So an iterator that waits must watch the verb's context.
func Seq[T any](rows iter.Seq[T]) Input {
	return Seq2(func(yield func(T, error) bool) { rows(func(row T) bool { return yield(row, nil) }) })
}

// Seq2 is [Seq] for an iterator that can fail. The verb then changes nothing, and returns that error wrapped.
func Seq2[T any](rows iter.Seq2[T, error]) Input {
	return newSingleSourceInput(func() (convert.Source, func() error, error) { return convert.NewStructSource("rows", rows) })
}

// SQLRows is the input of a query's rows, with the types that the driver gives. It serves one call of a verb.
// The caller does not call Next, and closes the rows only after the verb has returned: a Close looks like their end.
func SQLRows(rows *sql.Rows) Input {
	return newSingleSourceInput(func() (convert.Source, func() error, error) { return convert.NewSQLSource("query", rows) })
}
