// Package scan finds the cell boundaries of delimited text, in blocks of 64 bytes. Call [FindCellEnds].
// It runs an AVX-512 or AVX2 kernel if the CPU supports one, and otherwise an equivalent kernel in Go.
package scan

// SpecialBytes are the bytes that structure the text. To disable one, set it to a byte that is invalid in UTF-8.
type SpecialBytes struct {
	Delimiter      byte
	Quote          byte
	Newline        byte
	CarriageReturn byte // may precede Newline
}

// Summary describes the scanned text. Its uint64 fields are flags: any value but zero means true.
type Summary struct {
	CellCount       int    // the number of delimiters and newlines outside quotes
	RowCount        int    // the number of newlines outside quotes
	LineCount       int    // the number of all newlines
	HasQuote        uint64 // the text contains a quote
	HasEscapedQuote uint64 // a quoted cell contains a doubled quote
	// IsMalformed means that the results are invalid, because a pair of quotes does not enclose a whole cell,
	// or because a carriage return outside quotes is not followed by a newline.
	IsMalformed uint64
}

// blockSize is the number of bytes that a kernel processes at once, with one bit of a uint64 mask for each.
const blockSize = 64

// Padding is how far a kernel may read past the end of the text, and write past the last offset.
const Padding = blockSize

// FindCellEnds writes the offset of each delimiter and newline outside quotes to ends, and returns a summary with
// their number. data must start at the start of a row, and end with a newline.
// It panics if cap(data) or len(ends) is less than len(data)+Padding.
func FindCellEnds(data []byte, special SpecialBytes, ends []uint32) Summary {
	// The assembly kernels check no bounds.
	_ = data[:len(data)+Padding]
	_ = ends[len(data)+Padding-1]
	var summary Summary
	if len(data) > 0 {
		getSupportedKernels()[0](data, special, ends, &summary)
	}
	return summary
}

// kernel is an implementation of FindCellEnds. data must not be empty, and *summary must be zero.
type kernel func(data []byte, special SpecialBytes, ends []uint32, summary *Summary)
