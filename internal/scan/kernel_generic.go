package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// findCellEndsGeneric implements FindCellEnds in portable Go, with the same algorithm as the assembly kernels.
// Bit i of each mask describes byte i of the current block.
func findCellEndsGeneric(data []byte, special SpecialBytes, ends []uint32, summary *Summary) {
	hasQuote := bytes.IndexByte(data, special.Quote) >= 0
	hasReturn := bytes.IndexByte(data, special.CarriageReturn) >= 0

	// These describe the last byte of the previous block. quoteCarry is all ones if that byte is inside quotes,
	// and the others are 1 if it is a closing quote, a carriage return or the end of a cell.
	var quoteCarry, afterClosingQuote, afterReturn uint64
	afterCellEnd := uint64(1)

	for offset := 0; offset < len(data); offset += blockSize {
		block := (*[blockSize]byte)(data[offset : offset+blockSize])
		valid := uint64(1)<<min(len(data)-offset, blockSize) - 1
		newlines := matchByte(block, special.Newline) & valid
		cellEnds := matchByte(block, special.Delimiter)&valid | newlines
		summary.LineCount += bits.OnesCount64(newlines)
		if hasQuote || hasReturn {
			var quotes, returns uint64
			if hasQuote {
				quotes = matchByte(block, special.Quote) & valid
			}
			if hasReturn {
				returns = matchByte(block, special.CarriageReturn) & valid
			}
			quoted := computePrefixXOR(quotes) ^ quoteCarry
			cellEnds &^= quoted
			newlines &^= quoted
			returns &^= quoted
			openingQuotes := quotes & quoted
			closingQuotes := quotes &^ quoted
			afterClosingQuote |= closingQuotes << 1
			summary.HasQuote |= quotes
			summary.HasEscapedQuote |= afterClosingQuote & quotes

			bareReturns := (returns<<1 | afterReturn) &^ newlines
			textAfterQuote := afterClosingQuote &^ (cellEnds | quotes | returns)
			quoteAfterText := openingQuotes &^ (cellEnds<<1 | afterCellEnd | afterClosingQuote)
			summary.IsMalformed |= bareReturns | textAfterQuote | quoteAfterText

			quoteCarry = -(quoted >> 63)
			afterCellEnd = cellEnds >> 63
			afterClosingQuote = closingQuotes >> 63
			afterReturn = returns >> 63
		}
		summary.RowCount += bits.OnesCount64(newlines)
		count := bits.OnesCount64(cellEnds)
		// Writing eight offsets at a time, even if fewer remain, keeps the branch predictable.
		for next := summary.CellCount; next < summary.CellCount+count; next += 8 {
			out := ends[next : next+8 : next+8]
			for i := 0; i < 8; i += 4 {
				fromSecond := cellEnds & (cellEnds - 1)
				fromThird := fromSecond & (fromSecond - 1)
				fromFourth := fromThird & (fromThird - 1)
				out[i] = uint32(offset + bits.TrailingZeros64(cellEnds))
				out[i+1] = uint32(offset + bits.TrailingZeros64(fromSecond))
				out[i+2] = uint32(offset + bits.TrailingZeros64(fromThird))
				out[i+3] = uint32(offset + bits.TrailingZeros64(fromFourth))
				cellEnds = fromFourth & (fromFourth - 1)
			}
		}
		summary.CellCount += count
	}
}

// matchByte returns a mask in which bit i is set if block[i] equals target.
func matchByte(block *[blockSize]byte, target byte) uint64 {
	const lowBits = 0x7f7f7f7f7f7f7f7f
	pattern := uint64(target) * 0x0101010101010101
	// matchWord sets the high bit of each of the eight bytes at offset that equals target.
	matchWord := func(offset int) uint64 {
		difference := binary.LittleEndian.Uint64(block[offset:]) ^ pattern
		return ^(difference&lowBits + lowBits | difference | lowBits)
	}
	// Bit k of byte j of mask represents byte j of word k, so transpose mask as a matrix of 8x8 bits.
	mask := matchWord(0)>>7 | matchWord(8)>>6 | matchWord(16)>>5 | matchWord(24)>>4 |
		matchWord(32)>>3 | matchWord(40)>>2 | matchWord(48)>>1 | matchWord(56)
	swap := (mask ^ mask>>7) & 0x00aa00aa00aa00aa
	mask ^= swap ^ swap<<7
	swap = (mask ^ mask>>14) & 0x0000cccc0000cccc
	mask ^= swap ^ swap<<14
	swap = (mask ^ mask>>28) & 0x00000000f0f0f0f0
	return mask ^ swap ^ swap<<28
}

// computePrefixXOR returns a mask in which bit i is the XOR of bits 0 to i of mask.
func computePrefixXOR(mask uint64) uint64 {
	mask ^= mask << 1
	mask ^= mask << 2
	mask ^= mask << 4
	mask ^= mask << 8
	mask ^= mask << 16
	return mask ^ mask<<32
}
