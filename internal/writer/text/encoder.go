// Package text encodes column batches as the text format of a Hive table, or as CSV.
// Call [NewHiveEncoder] or [NewCSVEncoder], and then [Encoder.EncodeHeader] once for each file and
// [Encoder.AppendRows] for each batch.
package text

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

const byteOrderMark = "\ufeff"

// Encoder formats rows that have no nested columns. It is safe for concurrent use.
type Encoder struct {
	delimiter byte
	isHive    bool      // false for CSV
	null      string    // the text of a NULL cell
	isSpecial [256]bool // the bytes that must be escaped, replaced or quoted

	// These apply only to a Hive table.
	escape           string // "" if the table has no escape character
	headerLineCount  int
	hasCustomStorage bool // the table has settings with which some values cannot be represented
}

// NewHiveEncoder returns an encoder for a LazySimpleSerDe table with the given storage settings.
// It replaces each line break in a value with a space.
func NewHiveEncoder(storage schema.Storage) *Encoder {
	e := newEncoder(storage.Delimiter[0], storage.Escape+"\r\n")
	e.isHive = true
	e.null = storage.Null
	e.escape = storage.Escape
	e.headerLineCount = storage.HeaderLines
	e.hasCustomStorage = storage.Escape != schema.TextEscape || storage.Null != schema.TextNull ||
		IsUnsafeDelimiter(storage.Delimiter)
	return e
}

// NewCSVEncoder returns an encoder for RFC 4180. It writes NULL as an empty cell, and the empty string as "".
func NewCSVEncoder(delimiter byte) *Encoder { return newEncoder(delimiter, "\"\r\n") }

// newEncoder returns an encoder that treats delimiter and each of specialBytes as special.
func newEncoder(delimiter byte, specialBytes string) *Encoder {
	e := &Encoder{delimiter: delimiter}
	for _, c := range append([]byte(specialBytes), delimiter) {
		e.isSpecial[c] = true
	}
	return e
}

// IsUnsafeDelimiter reports whether delimiter can occur in a formatted number, date or binary value, or is used for
// quoting or escaping.
func IsUnsafeDelimiter(delimiter string) bool {
	return strings.ContainsAny(strings.ToLower(delimiter), `abcdefghijklmnopqrstuvwxyz0123456789+-./=: \"`)
}

// EncodeHeader returns the lines that start a file: the names of columns, and then an empty line for each further
// header line that a Hive table skips. It returns nil for a Hive table without header lines.
func (e *Encoder) EncodeHeader(columns []schema.Column) []byte {
	if e.isHive && e.headerLineCount <= 0 {
		return nil
	}
	var header []byte
	for _, c := range columns {
		header = e.appendText(header, []byte(c.Name))
		header = append(header, e.delimiter)
	}
	header = e.terminateRow(header)
	return append(header, strings.Repeat("\n", max(e.headerLineCount-1, 0))...)
}

// terminateRow replaces the delimiter at the end of dst with the line terminator: LF for Hive, and CRLF for CSV.
func (e *Encoder) terminateRow(dst []byte) []byte {
	dst = dst[:len(dst)-1]
	if !e.isHive {
		dst = append(dst, '\r')
	}
	return append(dst, '\n')
}

// AppendRows appends the rows of batch to dst, one line each.
// It returns a conflict error if a Hive table cannot represent a value.
func (e *Encoder) AppendRows(dst []byte, batch *column.Batch) (_ []byte, err error) {
	unread := slices.Clone(batch.Vectors) // Words and Bytes advance past each value that is written.
	for row := range batch.RowCount {
		for i := range unread {
			v := &unread[i]
			cellStart := len(dst)
			switch {
			case v.Def[row] == 0:
				dst = append(dst, e.null...)
			case !column.UsesBytes(v.Type.Kind):
				dst = value.AppendWord(dst, v.Type.Kind, v.Words[0])
				v.Words = v.Words[1:]
			default:
				var data []byte
				data, v.Bytes = column.CutValue(v.Bytes)
				dst = e.appendBytesValue(dst, &v.Type, data)
			}
			if e.hasCustomStorage && v.Def[row] != 0 {
				dst, err = e.ensureRoundTrip(dst, cellStart, v, i == 0)
				if err != nil {
					return nil, err
				}
			}
			dst = append(dst, e.delimiter)
		}
		dst = e.terminateRow(dst)
	}
	return dst, nil
}

// appendBytesValue appends the cell for data, a value of the type t from column.Vector.Bytes.
// It formats a decimal as digits and a binary value as Base64, and escapes or quotes text.
func (e *Encoder) appendBytesValue(dst []byte, t *schema.Type, data []byte) []byte {
	switch {
	case t.Kind == schema.Decimal:
		return value.AppendDecimal(dst, data, t.Scale)
	case t.Kind == schema.Binary && len(data) > 0:
		return base64.StdEncoding.AppendEncode(dst, data)
	}
	return e.appendText(dst, data)
}

// findSpecialByte returns the index of the first byte of text that must be escaped, replaced or quoted.
// It returns len(text) if there is none.
func (e *Encoder) findSpecialByte(text []byte) int {
	for i, c := range text {
		if e.isSpecial[c] {
			return i
		}
	}
	return len(text)
}

// appendText appends text as one cell. For Hive it escapes special bytes. For CSV it adds quotes if text is empty,
// starts with a space or a control character, or contains a special byte.
func (e *Encoder) appendText(dst, text []byte) []byte {
	if e.isHive {
		return e.appendEscaped(dst, text)
	}
	// A row of only unquoted spaces would be read as an empty line.
	if len(text) > 0 && text[0] > ' ' && e.findSpecialByte(text) == len(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for {
		before, after, found := bytes.Cut(text, []byte(`"`))
		dst = append(append(dst, before...), '"')
		if !found {
			return dst
		}
		dst = append(dst, '"')
		text = after
	}
}

// appendEscaped appends text for a Hive table. It replaces each CR, LF or CRLF with a space, and puts the escape
// character before each other special byte and before a leading byte order mark.
func (e *Encoder) appendEscaped(dst, text []byte) []byte {
	// Hadoop drops a byte order mark at the start of a file.
	if bytes.HasPrefix(text, []byte(byteOrderMark)) {
		dst = append(dst, e.escape...)
	}
	for {
		index := e.findSpecialByte(text)
		dst = append(dst, text[:index]...)
		text = text[index:]
		switch {
		case len(text) == 0:
			return dst
		case text[0] == '\r' && len(text) > 1 && text[1] == '\n': // The LF becomes the space.
		case text[0] == '\r' || text[0] == '\n':
			dst = append(dst, ' ')
		default:
			dst = append(append(dst, e.escape...), text[0])
		}
		text = text[1:]
	}
}
