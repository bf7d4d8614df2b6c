package writer

import "slices"

// SourceRange is the consecutive rows of a batch that came from one source. It may be empty.
type SourceRange struct {
	SourceIndex int // the value for Run.Source
	Name        string
	EndRow      int // the index of the first row after the range
}

// SourceRanges cover the rows of a batch, in order. There is at least one.
type SourceRanges []SourceRange

// buildRuns returns the runs of the batch. It omits empty ranges, and merges adjacent ranges of the same source.
func (r SourceRanges) buildRuns() (runs []Run) {
	startRow := 0
	for _, source := range r {
		if source.EndRow > startRow {
			runs = appendRun(runs, Run{Source: source.SourceIndex, Rows: int64(source.EndRow - startRow)})
			startRow = source.EndRow
		}
	}
	return runs
}

// findSourceName returns the name of the source of the row with the given index in the batch.
func (r SourceRanges) findSourceName(row int) string {
	return r[slices.IndexFunc(r, func(source SourceRange) bool { return source.EndRow > row })].Name
}

// appendRun appends run to runs, or extends the last run if that has the same source.
func appendRun(runs []Run, run Run) []Run {
	if n := len(runs); n > 0 && runs[n-1].Source == run.Source {
		runs[n-1].Rows += run.Rows
		return runs
	}
	return append(runs, run)
}
