package format

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// Reader reads the rows of one opened source. Its methods may be called from several goroutines.
type Reader interface {
	// GetLayout returns the column information that was read when the source was opened.
	GetLayout() *Layout
	// ListSamples returns a few small splits from across the source, from which the caller estimates the column types.
	ListSamples(ctx context.Context) ([]Split, error)
	// GenerateSplits yields consecutive splits that cover all rows, each of about options.Size bytes.
	GenerateSplits(ctx context.Context, options SplitOptions) iter.Seq2[Split, error]
	// Read passes the rows of split to loader, and returns the range that those rows occupy.
	Read(ctx context.Context, split Split, loader *load.Loader) (Extent, error)
}

// Layout describes the columns of a source.
type Layout struct {
	// Header has the header text of each column, or "" for a column that has none.
	Header []string
	// HeaderLine is the line number of the header, or 0 if the names were not read from a row.
	HeaderLine int64
	// NamedColumnCount is the number of leading columns that are kept even if they have no values. The columns after
	// them have no header, and may result from a trailing delimiter on each line.
	NamedColumnCount int
	// Types are the declared column types, with struct fields named by their keys, or nil for an untyped source.
	// A reader that sets Types calls Loader.LoadTypedBatch.
	Types []schema.Type
	// IsKeyed says that there is no header, because each row names its own columns, as a JSON object does.
	IsKeyed bool
	// Delimiter is the field delimiter of delimited text, or 0.
	Delimiter byte
	// Warnings are warnings about the parts of the source that were skipped.
	Warnings []string
	// IndexRoles has an entry for each unnamed pandas index, by its index in Header.
	IndexRoles map[int]IndexRole
}

// IndexRole says whether a column is an unnamed pandas index, and of which kind.
type IndexRole uint8

// The values of IndexRole.
const (
	// NotUnnamedIndex is an ordinary column, or an index with a name.
	NotUnnamedIndex IndexRole = iota
	// RowNumbers is the only level of an index, and holds integers, as it does after rows were filtered or sorted.
	RowNumbers
	// RowLabels is any other unnamed level, such as a DatetimeIndex.
	RowLabels
)

// Split is a part of a source that one worker reads.
type Split struct {
	// Start and End are the inclusive bounds of the positions at which the rows start. The reader chooses the unit.
	Start, End int64
	// IsSpeculative says that Start may be inside a row. The reader then estimates where the next row starts,
	// and the caller compares the resulting Extent.Start with the Extent.End of the previous split.
	IsSpeculative bool
	// Line is the line number of the first row, or 1 if IsSpeculative is set.
	Line int64
	// ByteCount is the approximate size of the split.
	ByteCount int64
	// IsWholeSource says that the split covers its entire source.
	IsWholeSource bool
}

// Extent is the range that the rows of a split actually occupy.
type Extent struct {
	// Start is the position of the first row, and End is that of the next split's first row.
	Start, End int64
	// LineCount is the number of line terminators between Start and End.
	LineCount int64
}

// SplitOptions determine the size of splits.
type SplitOptions struct {
	// Size is the target size of a split in bytes.
	Size int64
	// Workers, if above 1, requests a number of splits that gives that many workers equal loads.
	Workers int
}

// minBalancedSize is the smallest split that is worth a worker of its own.
const minBalancedSize = 1 << 20

// ComputeBalancedSize returns a split size near o.Size that divides totalBytes into a multiple of o.Workers splits of about equal
// size, none below 1 MB. It returns o.Size if that is below 1 MB, or if totalBytes is at most 1 MB.
func (o SplitOptions) ComputeBalancedSize(totalBytes int64) int64 {
	if totalBytes <= minBalancedSize || o.Size < minBalancedSize {
		return o.Size
	}
	workerCount := int64(max(o.Workers, 1))
	splitsPerWorker := (totalBytes-1)/(o.Size*workerCount) + 1
	// The extra block lets the caller round the size down to a multiple of content.BlockSize.
	return max(minBalancedSize, totalBytes/(splitsPerWorker*workerCount)+content.BlockSize)
}

// ErrEmpty is the cause when a source has no header and no rows.
var ErrEmpty = errors.New("the file is empty")

// NewTitleWarning returns the warning that titleCount rows above the header of the named source were skipped.
// firstTitle is the text of the first of those rows.
func NewTitleWarning(name string, headerLine int64, titleCount int, firstTitle string) string {
	return fmt.Sprintf("%sthis is the header; skipped %d title row(s) above it, starting with %s",
		fault.FormatLocation(name, headerLine), titleCount, fault.Quote(firstTitle))
}
