package cli

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/engine"
)

// rowWriter formats the rows of a query, and emits them in batches.
type rowWriter interface {
	engine.Receiver
	// flushRows emits all buffered rows.
	flushRows() error
}

// newRowWriter returns the writer for a value of --output. nestedIsJSON is set if the engine returns the values of
// arrays, maps and structs as JSON.
func newRowWriter(con *console, outputFormat string, nestedIsJSON bool) rowWriter {
	lines := &lineBuffer{console: con, newResult: newTextResult}
	switch outputFormat {
	case csvFormat:
		return &csvRowWriter{lineBuffer: lines}
	case jsonFormat:
		lines.newResult = newJSONLinesResult
		return &jsonRowWriter{lineBuffer: lines, nestedIsJSON: nestedIsJSON}
	default:
		return &tableRowWriter{lineBuffer: lines}
	}
}

// batchSize is the size in bytes at which a lineBuffer emits its lines.
const batchSize = 32 << 10

// lineBuffer collects complete lines into batches, so that a large query result takes few writes and little memory.
type lineBuffer struct {
	console   *console
	newResult func(lines string) Result
	buffer    bytes.Buffer
}

// endLine appends a line feed, and emits the buffer if it has reached batchSize.
func (b *lineBuffer) endLine() error {
	b.buffer.WriteByte('\n')
	if b.buffer.Len() < batchSize {
		return nil
	}
	return b.flushRows()
}

func (b *lineBuffer) flushRows() error {
	lines := b.buffer.String()
	b.buffer.Reset()
	return b.console.emitResult(b.newResult(lines))
}

// hasBaseType reports whether the type of column, in lower case and without its parameters, is one of baseTypes.
// For example, the base type of ARRAY<INT> is "array", and that of decimal(9,2) is "decimal".
func hasBaseType(column engine.Column, baseTypes ...string) bool {
	baseType, _, _ := strings.Cut(strings.ReplaceAll(column.Type, "<", "("), "(")
	return slices.Contains(baseTypes, strings.ToLower(baseType))
}

func isNumeric(column engine.Column) bool {
	return hasBaseType(column, "tinyint", "smallint", "int", "integer", "bigint", "real", "float", "double", "decimal")
}

func isNested(column engine.Column) bool { return hasBaseType(column, "array", "map", "row", "struct") }

// buildHeaderRow returns the names of columns as the cells of a row.
func buildHeaderRow(columns []engine.Column) []*string {
	names := make([]*string, len(columns))
	for i := range columns {
		names[i] = &columns[i].Name
	}
	return names
}

// csvRowWriter writes a header and rows with the quoting of RFC 4180. NULL is an empty cell and the empty string is
// quoted, which encoding/csv cannot distinguish.
type csvRowWriter struct{ *lineBuffer }

func (w *csvRowWriter) Columns(columns []engine.Column) error {
	if len(columns) == 0 {
		return nil
	}
	return w.Row(buildHeaderRow(columns))
}

func (w *csvRowWriter) Row(cells []*string) error {
	for i, cell := range cells {
		if i > 0 {
			w.buffer.WriteByte(',')
		}
		switch {
		case cell == nil:
		case *cell == "" || strings.ContainsAny(*cell, ",\"\r\n"):
			w.buffer.WriteString(`"` + strings.ReplaceAll(*cell, `"`, `""`) + `"`)
		default:
			w.buffer.WriteString(*cell)
		}
	}
	return w.endLine()
}

// jsonRowWriter writes each row as a JSON object on one line.
type jsonRowWriter struct {
	*lineBuffer
	nestedIsJSON bool
	keys         []string
	// isJSONColumn is set for a column whose cells are JSON text, except for values such as NaN.
	isJSONColumn []bool
}

// Columns assigns a unique key to each column. A repeated name gets the first suffix of _2, _3, ... that results in
// neither an assigned key nor the name of another column.
func (w *jsonRowWriter) Columns(columns []engine.Column) error {
	isColumnName := map[string]bool{}
	for _, column := range columns {
		isColumnName[column.Name] = true
	}
	isAssigned := map[string]bool{}
	for _, column := range columns {
		key := column.Name
		for suffix := 2; isAssigned[key] || key != column.Name && isColumnName[key]; suffix++ {
			key = column.Name + "_" + strconv.Itoa(suffix)
		}
		isAssigned[key] = true
		w.keys = append(w.keys, key)
		isJSON := isNumeric(column) || hasBaseType(column, "boolean") || w.nestedIsJSON && isNested(column)
		w.isJSONColumn = append(w.isJSONColumn, isJSON)
	}
	return nil
}

func (w *jsonRowWriter) Row(cells []*string) error {
	w.buffer.WriteByte('{')
	for i, cell := range cells {
		if i > 0 {
			w.buffer.WriteByte(',')
		}
		writeJSONString(&w.buffer, w.keys[i])
		w.buffer.WriteByte(':')
		switch {
		case cell == nil:
			w.buffer.WriteString("null")
		case w.isJSONColumn[i]:
			if err := json.Compact(&w.buffer, []byte(*cell)); err != nil {
				writeJSONString(&w.buffer, *cell)
			}
		default:
			writeJSONString(&w.buffer, *cell)
		}
	}
	w.buffer.WriteByte('}')
	return w.endLine()
}

// writeJSONString writes text as a JSON string, as encoding/json does without HTML escaping: it replaces invalid UTF-8
// with U+FFFD, and escapes U+2028 and U+2029, which some programs treat as line breaks.
func writeJSONString(buffer *bytes.Buffer, text string) {
	quoted, _ := jsontext.AppendQuote(buffer.AvailableBuffer(), text) // The error only reports the replacement.
	if strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") {
		quoted = bytes.ReplaceAll(quoted, []byte("\u2028"), []byte(`\u2028`))
		quoted = bytes.ReplaceAll(quoted, []byte("\u2029"), []byte(`\u2029`))
	}
	buffer.Write(quoted)
}
