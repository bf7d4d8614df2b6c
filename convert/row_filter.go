package convert

import (
	"cmp"
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
)

// RowRange is a range of consecutive rows of a file. Start is a zero-based row index, and RowCount is the number of rows.
type RowRange struct{ Start, RowCount int64 }

// rowFilter is a reader that skips ranges of rows. The line numbers of the wrapped reader must be its row numbers,
// counted from 1.
type rowFilter struct {
	format.Reader
	skipped []RowRange // sorted, and none is empty
}

// newRowFilter returns a reader that skips the given ranges of reader's rows.
// The ranges may be in any order, and must not overlap.
func newRowFilter(reader format.Reader, skipped []RowRange) rowFilter {
	skipped = slices.DeleteFunc(slices.Clone(skipped), func(r RowRange) bool { return r.RowCount == 0 })
	slices.SortFunc(skipped, func(a, b RowRange) int { return cmp.Compare(a.Start, b.Start) })
	return rowFilter{reader, skipped}
}

func (f rowFilter) Read(ctx context.Context, split format.Split, loader *load.Loader) (format.Extent, error) {
	loader.ShouldOmit = func(line int64) bool {
		// The search is binary because the rows of thousands of sources may be removed from a file at once.
		compareLastLine := func(r RowRange, line int64) int { return cmp.Compare(r.Start+r.RowCount, line) }
		index, _ := slices.BinarySearchFunc(f.skipped, line, compareLastLine)
		return index < len(f.skipped) && line > f.skipped[index].Start
	}
	defer func() { loader.ShouldOmit = nil }()
	return f.Reader.Read(ctx, split, loader)
}
