package writer

import (
	"bytes"
	"hash/crc32"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// This file formats values without package value, so that the checksums can detect a bug in the encoders.

// Tally holds the aggregates of one column that are independent of row order, and that a query engine can also compute.
type Tally struct {
	Nulls int64
	// Sums has an entry for each scalar in the column's type, in depth-first order.
	Sums []Sum
}

// Sum is the sum of the [Checksum] of each value's canonical text. Package ddl produces the same texts in SQL.
type Sum struct {
	Exact uint64
	// Rounded and Cut are the sums after timestamps are rounded or truncated to milliseconds, which is the precision
	// of some engines. They are zero for other types.
	Rounded, Cut uint64
}

// Checksum returns the CRC-32 of text plus 1, which is what one value adds to a [Sum].
// It is never zero, so that an empty text changes the sum.
func Checksum(text []byte) uint64 { return uint64(crc32.ChecksumIEEE(text)) + 1 }

// LeafChecksum holds the aggregates of one leaf.
type LeafChecksum struct {
	nullCount int64 // the number of rows in which the top-level column is NULL
	Sum
}

// AddChecksums adds each element of addend to that of totals, and returns totals. If totals is nil, it returns addend.
func AddChecksums(totals, addend []LeafChecksum) []LeafChecksum {
	if totals == nil {
		return addend
	}
	for i, leaf := range addend {
		totals[i].nullCount += leaf.nullCount
		totals[i].Exact += leaf.Exact
		totals[i].Rounded += leaf.Rounded
		totals[i].Cut += leaf.Cut
	}
	return totals
}

// GroupChecksumsByColumn groups checksums, which has an element for each leaf of columns, by the name of the top-level
// column. For an input without rows, checksums and the result are empty.
func GroupChecksumsByColumn(columns []schema.Column, checksums []LeafChecksum) map[string]Tally {
	byName := map[string]Tally{}
	for i, leaf := range column.ListLeaves(columns)[:len(checksums)] {
		name := columns[leaf.ColumnIndex].Name
		byName[name] = Tally{Nulls: checksums[i].nullCount, Sums: append(byName[name].Sums, checksums[i].Sum)}
	}
	return byName
}

// ComputeChecksums returns the aggregates of each vector of batch, or nil unless Options.EnableChecksums is true.
// They describe the values as they are written: in Hive text a line break is a space, and with
// Options.EmptyKeyIsNull an empty partition value is NULL.
func (o *Output) ComputeChecksums(batch *column.Batch) []LeafChecksum {
	if !o.options.EnableChecksums {
		return nil
	}
	checksums := make([]LeafChecksum, len(batch.Vectors))
	var buffer []byte
	for i := range batch.Vectors {
		v := &batch.Vectors[i]
		checksum := &checksums[i]
		checksum.nullCount = int64(bytes.Count(v.Def, []byte{0}))
		if !column.UsesBytes(v.Type.Kind) {
			for _, word := range v.Words {
				buffer = checksum.addWord(buffer, v.Type.Kind, word)
			}
			continue
		}
		emptyIsNull := o.partitioner != nil &&
			slices.ContainsFunc(o.partitioner.keys, func(k boundKey) bool { return k.leafIndex == i && k.emptyIsNull })
		for rest := v.Bytes; len(rest) > 0; {
			var value []byte
			value, rest = column.CutValue(rest)
			switch {
			case len(value) == 0 && emptyIsNull:
				checksum.nullCount++
				continue
			case v.Type.Kind == schema.Decimal:
				value = formatDecimal(value, v.Type.Scale)
			case o.options.Encoding == HiveText && v.Type.Kind.IsText() && bytes.ContainsAny(value, "\r\n"):
				for _, lineBreak := range []string{"\r\n", "\r", "\n"} {
					value = bytes.ReplaceAll(value, []byte(lineBreak), []byte(" "))
				}
			}
			checksum.Exact += Checksum(value)
		}
	}
	return checksums
}

// addWord adds the checksum of word, an element of column.Vector.Words of the given kind, to s.
// It overwrites buffer with the canonical text, and returns it for reuse.
func (s *Sum) addWord(buffer []byte, kind schema.Kind, word uint64) []byte {
	const (
		javaNaNBits     = 0x7ff8 << 48 // what Java's Double.doubleToLongBits returns for every NaN
		timestampLayout = "2006-01-02 15:04:05.999999"
	)
	buffer = buffer[:0]
	switch kind {
	case schema.Boolean:
		buffer = strconv.AppendBool(buffer, word != 0)
	case schema.Date:
		buffer = time.Unix(int64(word)*secondsPerDay, 0).UTC().AppendFormat(buffer, time.DateOnly)
	case schema.Timestamp:
		timestamp := time.UnixMicro(int64(word)).UTC()
		s.Rounded += Checksum(timestamp.Round(time.Millisecond).AppendFormat(buffer, timestampLayout))
		s.Cut += Checksum(timestamp.Truncate(time.Millisecond).AppendFormat(buffer, timestampLayout))
		buffer = timestamp.AppendFormat(buffer, timestampLayout)
	case schema.Float, schema.Double:
		// Engines format floats differently, so the canonical text is the bits of the double as an integer.
		if number := math.Float64frombits(word); math.IsNaN(number) {
			word = javaNaNBits
		} else if kind == schema.Float {
			word = math.Float64bits(float64(float32(number)))
		}
		fallthrough
	default:
		buffer = strconv.AppendInt(buffer, int64(word), 10)
	}
	s.Exact += Checksum(buffer)
	return buffer
}

// formatDecimal returns the canonical text of a decimal, with scale digits after the point.
// unscaled is its value times 10^scale, in 16 big-endian bytes of two's complement.
func formatDecimal(unscaled []byte, scale int) (text []byte) {
	magnitude := new(big.Int).SetBytes(unscaled)
	if isNegative := unscaled[0] >= 0x80; isNegative {
		magnitude.Sub(new(big.Int).Lsh(big.NewInt(1), 128), magnitude)
		text = append(text, '-')
	}
	digits := magnitude.Append(nil, 10)
	text = append(text, bytes.Repeat([]byte{'0'}, max(scale+1-len(digits), 0))...)
	text = append(text, digits...)
	if scale > 0 {
		text = slices.Insert(text, len(text)-scale, '.')
	}
	return text
}
