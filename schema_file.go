package s3hive

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gocarina/gocsv"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

// schemaRow is one row of a schema file.
type schemaRow struct {
	Source  string `csv:"source"`
	Name    string `csv:"name"`
	Type    string `csv:"type"`
	Comment string `csv:"comment"`
}

// formulaPattern matches a cell that a spreadsheet would evaluate, also after the apostrophes that prevent that.
var formulaPattern = lazy.Regexp(`^'*[=+\-@\t\r]`)

// escapeFormula prefixes an apostrophe to text that a spreadsheet would evaluate.
func escapeFormula(text string) string {
	if formulaPattern().MatchString(text) {
		return "'" + text
	}
	return text
}

// unescapeFormula reverses escapeFormula.
func unescapeFormula(text string) string {
	if formulaPattern().MatchString(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}

// WriteSchemaFile writes columns as the CSV that a person edits and [ReadSchemaFile] reads.
func WriteSchemaFile(w io.Writer, columns []schema.Column) error {
	rows := make([]schemaRow, len(columns))
	isTaken := map[string]bool{"": true}
	for i, column := range columns {
		// An empty or repeated header cannot select the column, but its name can.
		source := column.Header
		if isTaken[source] {
			source = column.Name
		}
		isTaken[source] = true
		rows[i] = schemaRow{
			Source:  escapeFormula(source),
			Name:    column.Name,
			Type:    column.Type.String(),
			Comment: escapeFormula(column.Comment),
		}
	}
	return gocsv.Marshal(rows, w)
}

// schemaHeaderPattern matches the header line, and captures the delimiter with which a spreadsheet saved it.
var schemaHeaderPattern = lazy.Regexp(`(?im)^"? *(?:source|name|type|comment) *"?([,;\t|]).*`)

// ReadSchemaFile reads a schema file, for ReadOptions.Schema. Messages show name as the file's.
func ReadSchemaFile(name string, r io.Reader) ([]convert.ColumnSpec, error) {
	newUsageError := func(line int, cause error) error {
		return fault.Usage("%w", cause).At(name, int64(line)).
			WithHint("start from the output of s3hive schema --output csv, and save it as CSV in UTF-8")
	}
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	if err != nil {
		return nil, fault.Service("read it: %w", err).At(name, 0)
	}
	rows, rowLines, err := parseSchemaRows(text)
	if err != nil {
		return nil, newUsageError(0, err)
	}
	specs := []convert.ColumnSpec{}
	for i, row := range rows {
		spec, err := row.toColumnSpec()
		if err != nil {
			return nil, newUsageError(rowLines[i], err)
		}
		if spec.Source != "" {
			specs = append(specs, spec)
		}
	}
	return specs, nil
}

// parseSchemaRows returns the rows below the header, and the line number of each. It skips any lines above the header.
func parseSchemaRows(text []byte) (rows []schemaRow, rowLines []int, err error) {
	match := schemaHeaderPattern().FindSubmatchIndex(text)
	if match == nil || !utf8.Valid(text) {
		return nil, nil, errors.New("it is not UTF-8 with the header source,name,type,comment")
	}
	headerStart := match[0]
	headerEnd := match[1]
	header := bytes.ToLower(bytes.ReplaceAll(text[headerStart:headerEnd], []byte(" "), nil))
	reader := &lineRecordingReader{
		Reader:           csv.NewReader(bytes.NewReader(slices.Concat(header, text[headerEnd:]))),
		skippedLineCount: bytes.Count(text[:headerStart], []byte("\n")),
	}
	reader.Comma = rune(text[match[2]])
	reader.FieldsPerRecord = -1
	if err := gocsv.UnmarshalCSV(reader, &rows); err != nil {
		return nil, nil, err
	}
	return rows, reader.rowLines[1:], nil
}

// toColumnSpec returns a spec without a Source for a row that names no column and has no type.
func (row schemaRow) toColumnSpec() (convert.ColumnSpec, error) {
	spec := convert.ColumnSpec{
		Source:  unescapeFormula(row.Source),
		Name:    strings.TrimSpace(row.Name),
		Comment: unescapeFormula(row.Comment),
	}
	if strings.TrimSpace(spec.Source) == "" {
		spec.Source = spec.Name
	}
	if strings.TrimSpace(row.Type) == "" {
		return spec, nil
	}
	columnType, err := schema.ParseType(row.Type)
	if err != nil {
		return spec, err
	}
	if spec.Source == "" {
		return spec, errors.New("the row has a type, and names no column")
	}
	spec.Type = &columnType
	return spec, nil
}

// lineRecordingReader is a gocsv.CSVReader that records the line on which each row starts, the header included.
type lineRecordingReader struct {
	*csv.Reader
	skippedLineCount int
	rowLines         []int
}

func (r *lineRecordingReader) ReadAll() ([][]string, error) {
	var rows [][]string
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		rows = append(rows, row)
		r.rowLines = append(r.rowLines, r.skippedLineCount+line)
	}
}
