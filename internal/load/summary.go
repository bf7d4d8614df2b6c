package load

import "github.com/s3hive/s3hive/internal/infer"

// Summary holds everything that loading some rows produces, except their values.
type Summary struct {
	// Root holds the type statistics of the columns.
	Root *infer.Node
	// Rejects holds the invalid rows that were skipped.
	Rejects []Reject
	// EmptyRowCount is the number of skipped rows that consist only of delimiters.
	EmptyRowCount int64
	// FirstEmptyRow holds the source and the line of the first such row.
	FirstEmptyRow infer.Example
}

// Merge adds later, the summary of subsequent rows, to s. It adds lineOffset to the line numbers that it takes over,
// which modifies the errors in later.Rejects. It returns an error at the first reject that exceeds maxRejects in total.
func (s *Summary) Merge(later *Summary, lineOffset int64, maxRejects int) error {
	s.Root.Merge(later.Root, lineOffset)
	if s.EmptyRowCount == 0 {
		s.FirstEmptyRow = later.FirstEmptyRow
		s.FirstEmptyRow.Line += lineOffset
	}
	s.EmptyRowCount += later.EmptyRowCount
	for _, reject := range later.Rejects {
		reject.Err.Line += lineOffset
		s.Rejects = append(s.Rejects, reject)
		if len(s.Rejects) > maxRejects {
			return newTooManyRejectsError(reject.Err, maxRejects)
		}
	}
	return nil
}

// SkipEmptyRow records in the summary that the reader skipped a row of only delimiters on the given line.
func (l *Loader) SkipEmptyRow(line int64) {
	l.EmptyRowCount++
	if l.EmptyRowCount == 1 {
		l.FirstEmptyRow = infer.Example{Source: l.sourceName, Line: line}
	}
}
