package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/content"
	csvformat "github.com/s3hive/s3hive/internal/format/csv"
	"github.com/s3hive/s3hive/internal/scan"
	"github.com/s3hive/s3hive/schema"
)

// textLayout is the layout of a file of delimited text.
type textLayout struct {
	Delimiter string `json:"delimiter"`
	// FirstRowLine is the line number of the first row, below any title lines. That row may be a header.
	FirstRowLine int `json:"first_line"`
	// FirstRow profiles each cell of the first row as a value.
	FirstRow         []*columnProfile `json:"first"`
	IsFirstRowQuoted bool             `json:"first_quoted,omitempty"`
	// HasQuotedCell is set if a cell after the first row is enclosed in quotes.
	HasQuotedCell bool `json:"quoted,omitempty"`
	// HasLiteralQuote is set if an unquoted cell contains a quote.
	HasLiteralQuote bool `json:"loose_quote,omitempty"`
	// HasHiveNull is set if a cell is \N.
	HasHiveNull bool `json:"hive_null,omitempty"`
	// BlankLineCount is the number of lines without a value, which engines read as rows.
	BlankLineCount int64 `json:"blank,omitempty"`
}

const (
	// singleColumnDelimiter is declared for a file of one column, whose values may contain any common delimiter.
	singleColumnDelimiter = 0x1f
	// disabledQuote never occurs in UTF-8, so as the scanner's quote character it disables quoting.
	disabledQuote = 0xff
)

// textProfiler accumulates the profile of a file of delimited text.
type textProfiler struct {
	valueClassifier
	profile      fileProfile
	syntax       scan.SpecialBytes
	minCellCount int
	// row is the current line with a final newline, and cellEnds is the buffer for the offsets of its cell ends.
	row      []byte
	cellEnds []uint32
}

// profileText profiles the delimited text of lines, up to sampleRows rows after the first if that is positive.
// It detects the delimiter and the first row from head, the leading bytes of the text.
func profileText(ctx context.Context, lines *lineScanner, head []byte, sampleRows int64) (fileProfile, error) {
	if lastNewline := bytes.LastIndexByte(head, '\n'); lastNewline > 0 && len(head) > content.BlockSize {
		head = head[:lastNewline+1]
	}
	headContent := content.NewFixed(bytes.NewReader(head), int64(len(head)))
	reader, err := csvformat.Open(ctx, lines.fileName, headContent, csvformat.Options{})
	if errors.Is(err, convert.ErrEmpty) {
		return fileProfile{}, nil
	}
	if err != nil {
		return fileProfile{}, err
	}
	layout := reader.GetLayout()
	delimiter := layout.Delimiter
	if delimiter == 0 || delimiter >= utf8.RuneSelf {
		delimiter = singleColumnDelimiter
	}
	p := textProfiler{
		syntax:       scan.SpecialBytes{Delimiter: delimiter, Quote: '"', Newline: '\n', CarriageReturn: '\r'},
		minCellCount: layout.NamedColumnCount,
	}
	profile := &p.profile
	profile.Format = convert.FormatCSV
	profile.Text = textLayout{Delimiter: string(rune(delimiter)), FirstRowLine: int(layout.HeaderLine)}
	for _, header := range layout.Header {
		profile.ColumnProfiles = append(profile.ColumnProfiles, &columnProfile{Name: header})
		profile.Text.FirstRow = append(profile.Text.FirstRow, new(columnProfile))
	}
	blankCharacters := " \t" + profile.Text.Delimiter
	err = lines.forEachLine(func(line []byte) (bool, error) {
		var err error
		switch {
		case lines.lineNumber < layout.HeaderLine:
		case lines.lineNumber == layout.HeaderLine:
			err = p.recordRow(line, profile.Text.FirstRow)
			profile.Text.IsFirstRowQuoted = profile.Text.HasQuotedCell
			profile.Text.HasQuotedCell = false
		case len(bytes.Trim(line, blankCharacters)) == 0:
			profile.RowCount++
			profile.Text.BlankLineCount++
		default:
			profile.RowCount++
			err = p.recordRow(line, profile.ColumnProfiles)
		}
		return sampleRows <= 0 || profile.RowCount < sampleRows, err
	})
	return p.profile, err
}

// splitLine copies line to p.row, and returns the offset there of the end of each cell. It records how the line uses
// quotes, and returns an error if they neither enclose whole cells nor are all literal.
func (p *textProfiler) splitLine(line []byte) ([]uint32, error) {
	p.row = slices.Grow(p.row[:0], len(line)+1+scan.Padding)
	p.row = append(p.row, line...)
	p.row = append(p.row, '\n')
	if len(p.cellEnds) < len(p.row)+scan.Padding {
		p.cellEnds = make([]uint32, 2*len(p.row)+scan.Padding)
	}
	summary := scan.FindCellEnds(p.row, p.syntax, p.cellEnds)
	switch {
	case summary.IsMalformed == 0 && summary.RowCount == 1:
		if summary.HasQuote != 0 {
			p.profile.Text.HasQuotedCell = true
		}
	case line[0] != '"' && !bytes.Contains(line, []byte{p.syntax.Delimiter, '"'}):
		// No cell starts with a quote, so every quote is literal.
		p.profile.Text.HasLiteralQuote = true
		withoutQuotes := p.syntax
		withoutQuotes.Quote = disabledQuote
		summary = scan.FindCellEnds(p.row, withoutQuotes, p.cellEnds)
	case bytes.Count(line, []byte(`"`))%2 == 1:
		return nil, errors.New("a quote is still open at the line break, where engines end the row")
	default:
		return nil, errors.New("a quote does not enclose a whole cell")
	}
	return p.cellEnds[:summary.CellCount], nil
}

// recordRow adds each cell of line to the element of columns at its index.
// It returns an error if the line has too few cells, or a non-empty cell after the last column.
func (p *textProfiler) recordRow(line []byte, columns []*columnProfile) error {
	cellEnds, err := p.splitLine(line)
	if err != nil {
		return err
	}
	if len(cellEnds) < p.minCellCount {
		return fmt.Errorf("the row has %d cells, and the first has %d", len(cellEnds), p.minCellCount)
	}
	var start uint32
	for i, end := range cellEnds {
		cell := p.row[start:end]
		start = end + 1
		if len(cell) >= 2 && cell[0] == '"' {
			cell = cell[1 : len(cell)-1]
		}
		switch {
		case len(cell) == 0:
		case i >= len(columns):
			return fmt.Errorf("the row has %d cells, and the first has %d", len(cellEnds), len(columns))
		case string(cell) == schema.TextNull:
			p.profile.Text.HasHiveNull = true
		default:
			p.recordCell(columns[i], cell)
		}
	}
	return nil
}
