package infer

import (
	"math/bits"
	"unicode/utf8"

	"github.com/s3hive/s3hive/schema"
)

const (
	// maxExampleBytes limits Example.Value. No message shows more of a value.
	maxExampleBytes = 256

	// A string column is saturated after this many text and code cells, or this many typed cells.
	saturationTextCount  = 32
	saturationTypedCount = 4096

	// digitGroupSize is the number of digits after the separator of an ambiguous number such as 1,234.
	digitGroupSize = 3
)

// Example is the first value of a column that had Traits, with its location.
type Example struct {
	Traits Traits
	Source string
	Line   int64
	Value  string
}

// TypeStatistics summarizes the values of a column, as far as type inference and its messages need them.
type TypeStatistics struct {
	// Traits is the union of the traits of all values.
	Traits Traits
	// Examples holds the first value with each trait, in input order.
	Examples []Example
	// Words holds the first distinct cells that are not booleans, numbers or times. It stops growing at saturation.
	Words []Word
	// CellCount is the number of non-empty cells.
	CellCount int64
	// ClassCounts is the number of cells of each class. It stops growing at saturation.
	ClassCounts [classCount]int64

	// MaxIntegerDigits and MaxScale are the maximum numbers of digits before and after the decimal separator, among
	// unambiguous numbers.
	MaxIntegerDigits, MaxScale int
	// MaxLeadingDigits is the maximum number of digits before the separator of an ambiguous number.
	MaxLeadingDigits int
	// MaxRuneCount and MaxByteLength are the maximum lengths of a value. They omit the short values that the loader
	// converts in a fast loop.
	MaxRuneCount, MaxByteLength int
}

// CountCell updates the class counts and the digit counts with c. It returns the traits of c that s does not have yet,
// which the caller must pass to RecordTraits.
func (s *TypeStatistics) CountCell(c *Cell) (newTraits Traits) {
	s.ClassCounts[c.Class]++
	if c.Class == ClassNumber {
		n := &c.Number
		switch {
		case n.IsAmbiguous() && n.HasFraction:
			s.MaxLeadingDigits = max(s.MaxLeadingDigits, n.PointIndex)
		case n.IsAmbiguous():
			s.MaxLeadingDigits = max(s.MaxLeadingDigits, n.PointIndex-digitGroupSize)
		default:
			s.MaxIntegerDigits = max(s.MaxIntegerDigits, n.PointIndex)
			s.MaxScale = max(s.MaxScale, n.Scale)
		}
	}
	return c.Traits &^ s.Traits
}

// RecordLength updates MaxByteLength with the length of text and, if countRunes is set, MaxRuneCount too.
func (s *TypeStatistics) RecordLength(text []byte, countRunes bool) {
	s.MaxByteLength = max(s.MaxByteLength, len(text))
	if countRunes && len(text) > s.MaxRuneCount {
		s.MaxRuneCount = max(s.MaxRuneCount, utf8.RuneCount(text))
	}
}

// RecordTraits adds newTraits to s, and keeps a truncated copy of text, with its source and line, as their example.
func (s *TypeStatistics) RecordTraits(newTraits Traits, source string, line int64, text []byte) {
	s.Traits |= newTraits
	// The extra byte lets TruncateUTF8 find the character boundary.
	prefix := string(text[:min(len(text), maxExampleBytes+1)])
	s.Examples = append(s.Examples, Example{newTraits, source, line, schema.TruncateUTF8(prefix, maxExampleBytes)})
}

// FindExample returns the earliest example that has any of traits, or the zero Example if there is none.
func (s *TypeStatistics) FindExample(traits Traits) Example {
	for _, example := range s.Examples {
		if example.Traits.HasAny(traits) {
			return example
		}
	}
	return Example{}
}

// IsMixed reports whether the column has text, codes or values of several kinds, so that its inferred type is string
// regardless of further values.
func (s *TypeStatistics) IsMixed() bool {
	return s.Traits.HasAny(IsText|IsCode) || bits.OnesCount32(uint32(s.Traits&kindTraits)) > 1
}

// IsSaturated reports whether the column is mixed and has enough classified cells to explain why.
// Callers need not classify further cells of such a column.
func (s *TypeStatistics) IsSaturated() bool {
	return (s.ClassCounts[ClassText]+s.ClassCounts[ClassCode] >= saturationTextCount ||
		s.ClassCounts[ClassBool]+s.ClassCounts[ClassNumber]+s.ClassCounts[ClassTime] >= saturationTypedCount) &&
		s.IsMixed()
}

// mergeStatistics adds the statistics of later rows to s. It adds lineOffset to the lines of the examples it copies.
func (s *TypeStatistics) mergeStatistics(later *TypeStatistics, lineOffset int64) {
	for _, example := range later.Examples {
		example.Traits &^= s.Traits
		if example.Traits != 0 {
			example.Line += lineOffset
			s.Examples = append(s.Examples, example)
		}
	}
	s.mergeWords(later.Words)
	s.Traits |= later.Traits
	s.CellCount += later.CellCount
	for class, count := range later.ClassCounts {
		s.ClassCounts[class] += count
	}
	s.MaxIntegerDigits = max(s.MaxIntegerDigits, later.MaxIntegerDigits)
	s.MaxScale = max(s.MaxScale, later.MaxScale)
	s.MaxLeadingDigits = max(s.MaxLeadingDigits, later.MaxLeadingDigits)
	s.MaxRuneCount = max(s.MaxRuneCount, later.MaxRuneCount)
	s.MaxByteLength = max(s.MaxByteLength, later.MaxByteLength)
}
