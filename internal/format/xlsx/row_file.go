package xlsx

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/s3hive/s3hive/internal/infer"
)

// rowFile is a temporary file that holds the non-empty rows of a sheet. Each row is a header followed by its cells,
// and each cell is a header followed by its text. The integers are little-endian:
//
//	row header:  size of the cells (4 bytes), line (4), emptyRowsAbove (4), hiddenColumn (2), uncachedColumn (2),
//	             flags (1)
//	cell header: column (2 bytes), origin (1), size of the text (4)
type rowFile struct {
	path     string
	size     int64
	rowCount int
}

const (
	rowHeaderSize  = 17
	cellHeaderSize = 7
)

// sheetRow is a non-empty row of a sheet.
type sheetRow struct {
	line           int // It is the 1-based row number.
	emptyRowsAbove int // It counts the empty rows directly above.
	flags          uint8

	// These are 1-based column numbers in the sheet, or 0 for none.
	hiddenColumn   int // The column is hidden, and this row has a value in it.
	uncachedColumn int // This row has a formula without a cached result in the column.

	encodedCells []byte // It holds the cells from left to right, in the encoding of rowFile.
	offset       int64  // forEachRow sets it to the row's offset in the rowFile.
}

// These are the bits of sheetRow.flags.
const (
	flagHidden = 1 << iota // The row is hidden or filtered out.
	flagTotal              // The row has a formula that totals the cells above it.
)

// cell is a cell that has a value, which may be empty text.
type cell struct {
	column int // It is 0-based, and does not count dropped hidden columns.
	origin infer.Origin
	text   []byte
}

// clearFields zeroes r, but keeps the memory of its cells.
func (r *sheetRow) clearFields() { *r = sheetRow{encodedCells: r.encodedCells[:0]} }

// getEncodedSize returns the number of bytes that r takes in a rowFile.
func (r *sheetRow) getEncodedSize() int64 { return int64(rowHeaderSize + len(r.encodedCells)) }

// appendCell encodes c after the other cells of r.
func (r *sheetRow) appendCell(c cell) {
	dst := binary.LittleEndian.AppendUint16(r.encodedCells, uint16(c.column))
	dst = append(dst, byte(c.origin))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(c.text)))
	dst = append(dst, c.text...)
	r.encodedCells = dst
}

// cutCell decodes the first cell of encodedCells, and returns it with the remaining cells. Its text is not copied.
func cutCell(encodedCells []byte) (first cell, rest []byte) {
	end := cellHeaderSize + int(binary.LittleEndian.Uint32(encodedCells[3:]))
	return cell{
		column: int(binary.LittleEndian.Uint16(encodedCells)),
		origin: infer.Origin(encodedCells[2]),
		text:   encodedCells[cellHeaderSize:end],
	}, encodedCells[end:]
}

// getNonEmptyCells returns an iterator over the cells of r whose text is not empty, from left to right.
func (r *sheetRow) getNonEmptyCells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for rest := r.encodedCells; len(rest) > 0; {
			var c cell
			c, rest = cutCell(rest)
			if len(c.text) > 0 && !yield(c) {
				return
			}
		}
	}
}

// writeTo writes r to output in the encoding of rowFile.
func (r *sheetRow) writeTo(output *bufio.Writer) error {
	header := output.AvailableBuffer()
	header = binary.LittleEndian.AppendUint32(header, uint32(len(r.encodedCells)))
	header = binary.LittleEndian.AppendUint32(header, uint32(r.line))
	header = binary.LittleEndian.AppendUint32(header, uint32(r.emptyRowsAbove))
	header = binary.LittleEndian.AppendUint16(header, uint16(r.hiddenColumn))
	header = binary.LittleEndian.AppendUint16(header, uint16(r.uncachedColumn))
	header = append(header, r.flags)
	if _, err := output.Write(header); err != nil {
		return err
	}
	_, err := output.Write(r.encodedCells)
	return err
}

// forEachRow calls visit with each row whose offset is in [start, end), until visit returns false.
// start must be the offset of a row. visit must not retain the row, whose memory is reused.
func (f rowFile) forEachRow(ctx context.Context, start, end int64, visit func(*sheetRow) bool) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(start, io.SeekStart); err != nil {
		return err
	}

	input := bufio.NewReaderSize(file, readBufferSize)
	header := make([]byte, rowHeaderSize)
	row := &sheetRow{offset: start}
	for ; row.offset < end; row.offset += row.getEncodedSize() {
		if _, err := io.ReadFull(input, header); err != nil {
			return err
		}
		size := int(binary.LittleEndian.Uint32(header))
		row.line = int(binary.LittleEndian.Uint32(header[4:]))
		row.emptyRowsAbove = int(binary.LittleEndian.Uint32(header[8:]))
		row.hiddenColumn = int(binary.LittleEndian.Uint16(header[12:]))
		row.uncachedColumn = int(binary.LittleEndian.Uint16(header[14:]))
		row.flags = header[16]
		row.encodedCells = slices.Grow(row.encodedCells[:0], size)[:size]
		if _, err := io.ReadFull(input, row.encodedCells); err != nil {
			return err
		}
		if ctx.Err() != nil || !visit(row) {
			break
		}
	}
	return ctx.Err()
}
