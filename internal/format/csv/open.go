package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/internal/scan"
)

// initialReadSize is the number of bytes that Open examines first.
const initialReadSize = 16 << 10

// Options override the detection and the defaults of Open. The zero value overrides nothing.
type Options struct {
	Delimiter  byte   // Delimiter is detected if it is 0.
	Quote      byte   // Quote is the double quote if it is 0. NoQuote disables quoting.
	Escape     byte   // Escape is the escape character, or 0 for none.
	Comment    string // Comment is the prefix of comment lines, or "" for none.
	SkipRows   int    // SkipRows is the number of lines to skip at the start of the file.
	SkipFooter int    // SkipFooter is the number of non-blank lines to skip at the end of the file.
	NoHeader   bool   // NoHeader makes the first row data.
}

// Open reads the start of source, and detects its dialect and its header. name identifies the file in errors.
// If the file has no row, the error wraps format.ErrEmpty.
//
// If options.SkipFooter is set or the file has only one column, Open also reads the end of source,
// and therefore waits for the end of a stream.
func Open(ctx context.Context, name string, source content.Content, options Options) (*Reader, error) {
	buffers := bufferPool.Get().(*readBuffers)
	defer bufferPool.Put(buffers)
	window := &buffers.window
	if err := window.Open(ctx, source, 0, 0, 0); err != nil {
		return nil, err
	}
	defer window.Close()
	if err := window.Fill(initialReadSize); err != nil {
		return nil, err
	}

	r := &Reader{
		options: options,
		lines: format.Lines{
			Name:      name,
			Content:   source,
			Line:      1,
			HasQuotes: options.Quote != NoQuote,
			IsUTF8:    load.IsProvenUTF8(window.Data),
		},
	}
	window.Skip(load.GetBOMLength(window.Data))
	r.dialect = newDialect(options, window.Data)
	if err := r.skipLeadingLines(window, options.SkipRows); err != nil {
		return nil, err
	}
	declaredDelimiter := r.readSepLine(window)
	r.Delimiter = cmp.Or(options.Delimiter, declaredDelimiter)

	best, err := r.detectLayout(&buffers.parsed.rowParser, window)
	if err != nil {
		return nil, err
	}
	if err := r.applyCandidate(best, window); err != nil {
		return nil, err
	}
	if options.SkipFooter != 0 || r.columnCount <= 1 {
		if err := r.excludeFooter(ctx, options.SkipFooter); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// newDialect returns the dialect that options select, without a delimiter.
// It detects the line terminator from sample, which is the start of the file.
func newDialect(options Options, sample []byte) dialect {
	d := dialect{
		SpecialBytes:  scan.SpecialBytes{Quote: cmp.Or(options.Quote, '"'), Newline: '\n', CarriageReturn: '\r'},
		escape:        cmp.Or(options.Escape, noEscape),
		commentPrefix: []byte(options.Comment),
	}
	if d.escape == d.Quote {
		d.escape = noEscape // Doubled quotes are always recognized.
	}
	loneCRCount := bytes.Count(sample, []byte("\r")) - bytes.Count(sample, []byte("\r\n"))
	if loneCRCount > bytes.Count(sample, []byte("\n")) {
		d.Newline = '\r'
		d.CarriageReturn = '\n'
	}
	return d
}

// skipLeadingLines advances window and r.lines.Line by lineCount lines, or to the end of the file if it has fewer.
func (r *Reader) skipLeadingLines(window *content.Window, lineCount int) error {
	for lineCount > 0 && len(window.Data) > 0 {
		if i := bytes.IndexByte(window.Data, r.Newline); i >= 0 {
			window.Skip(i + 1)
			r.lines.Line++
			lineCount--
		} else {
			window.Skip(len(window.Data))
		}
		if len(window.Data) < initialReadSize/2 {
			if err := window.Fill(initialReadSize); err != nil {
				return err
			}
		}
	}
	return nil
}

var sepLinePattern = lazy.Regexp(`^"?(?i:sep)=([^"\r\n])"?[,;\t|]*(\r\n|\r|\n)`)

// readSepLine consumes Excel's "sep=" line at the start of window, and returns the delimiter that it declares.
// It returns 0 and consumes nothing if there is no such line.
func (r *Reader) readSepLine(window *content.Window) byte {
	match := sepLinePattern().FindSubmatch(window.Data)
	if match == nil || len(match[1]) != 1 {
		return 0
	}
	window.Skip(len(match[0]))
	r.lines.Line++
	return match[1][0]
}

// detectLayout returns the best candidate for the delimiter and the header. It enlarges window until
// chooseCandidate can decide, and fails if a row exceeds load.MaxRowSize before that.
func (r *Reader) detectLayout(p *rowParser, window *content.Window) (*candidate, error) {
	for size := initialReadSize; ; size *= 4 {
		if len(window.Data) > load.MaxRowSize {
			return nil, r.lines.NewRowTooLongError(r.lines.Line)
		}
		if err := window.Fill(min(size, load.MaxRowSize+len("\r\n"))); err != nil {
			return nil, err
		}
		if best := chooseCandidate(p, r.dialect, window, r.options.NoHeader); best != nil {
			return best, nil
		}
	}
}

// applyCandidate sets the dialect, the layout and the start of the data rows of r from c, which was parsed from
// window. It fails if c has no rows or its header is invalid.
func (r *Reader) applyCandidate(c *candidate, window *content.Window) error {
	if len(c.rows) == 0 {
		hint := "check the program that wrote it"
		if r.options.SkipRows > 0 {
			hint = "give a smaller --skip-rows, or " + hint
		}
		return fault.BadData("%w", format.ErrEmpty).At(r.lines.Name, 0).WithHint("%s", hint)
	}

	header := c.getHeader()
	headerLine := r.lines.Line + header.lineOffset
	r.setDialect(c.dialect)
	r.columnCount = len(header.cells)
	r.minCellCount = c.minCellCount
	if err := r.validateHeader(header, window); err != nil {
		return err.At(r.lines.Name, headerLine)
	}

	r.layout = format.Layout{
		NamedColumnCount: max(header.usedWidth, 1),
		Delimiter:        r.Delimiter,
		Warnings:         r.buildNotes(c, headerLine),
	}
	if r.options.NoHeader {
		r.layout.Header = make([]string, r.columnCount)
		r.lines.Start = window.Offset + int64(header.start)
		r.lines.Line = headerLine
		return nil
	}
	if alternative := c.findAlternativeHeader(window.Data); alternative != nil {
		r.alternativeHeaderLine = r.lines.Line + alternative.lineOffset
	}
	r.layout.Header = header.cells
	r.layout.HeaderLine = headerLine
	r.lines.Start = window.Offset + int64(header.end)
	r.lines.Line = headerLine + header.lineCount
	return nil
}

// setDialect sets r.dialect, and the fields derived from it that identify empty rows and comments.
func (r *Reader) setDialect(d dialect) {
	r.dialect = d
	r.emptyRowCutset = " \t\r\n\u00a0"
	if d.Delimiter != noDelimiter {
		r.emptyRowCutset += string(d.Delimiter)
	}
	for _, c := range []byte(r.emptyRowCutset) {
		r.mayStartNonDataLine[c] = true
	}
	if len(d.commentPrefix) > 0 {
		r.mayStartNonDataLine[d.commentPrefix[0]] = true
	}
}

// validateHeader returns an error without a location if header, a row of window, has NUL bytes, invalid UTF-8 or a
// quoting error. NUL bytes are allowed under Options.NoHeader, where the row is data.
func (r *Reader) validateHeader(header *sampleRow, window *content.Window) *fault.Error {
	raw := window.Data[header.start:header.end]
	switch {
	case bytes.IndexByte(raw, 0) >= 0 && !r.options.NoHeader:
		return fault.BadData("the header has NUL bytes, so this is UTF-16 without a byte order mark, or not text").
			WithHint("%s", buildEncodingHint(window.Data, window.Offset))
	case header.status != statusComplete || !utf8.Valid(raw):
		return r.validateRow(new(rowParser), raw, nil, header.status)
	}
	return nil
}

// buildNotes returns the warnings about the title rows and the padding that c skips.
func (r *Reader) buildNotes(c *candidate, headerLine int64) []string {
	var notes []string
	if c.headerIndex > 0 {
		notes = append(notes, format.NewTitleWarning(r.lines.Name, headerLine, c.headerIndex, c.rows[0].cells[0]))
	}
	if c.isPadded {
		notes = append(notes, fmt.Sprintf(
			"%sthe space after each %q is read as part of the delimiter; %s keeps it in the values",
			fault.FormatLocation(r.lines.Name, 0), c.Delimiter, fault.FormatFlag("--delimiter", formatCharacter(c.Delimiter))))
	}
	return notes
}

// excludeFooter sets r.lines.End so that it excludes the last lineCount non-blank lines of the file, and the blank
// lines before and after them. In a file of one column, those blank lines would be read as NULLs.
func (r *Reader) excludeFooter(ctx context.Context, lineCount int) error {
	fileSize, _, err := r.lines.Content.Size(ctx, content.UntilEOF)
	if err != nil {
		return err
	}
	data, err := r.lines.Content.Open(ctx)
	if err != nil {
		return err
	}
	defer data.Close()

	// The file is read backwards. lineEnd is the end of the current line, including one byte of its line terminator.
	lineEnd := fileSize
	lineHasText := false
	buffer := make([]byte, 4096)
	for chunkStart := fileSize; chunkStart > r.lines.Start; {
		chunk := buffer[:min(int64(len(buffer)), chunkStart-r.lines.Start)]
		chunkStart -= int64(len(chunk))
		if n, err := data.ReadAt(chunk, chunkStart); n < len(chunk) {
			return err
		}
		for i, c := range slices.Backward(chunk) {
			switch {
			case c == '\n' || c == '\r':
				lineEnd = chunkStart + int64(i) + 1
				if lineHasText {
					lineCount--
					lineHasText = false
				}
			case c == ' ' || c == '\t':
			case lineCount == 0:
				r.lines.End = lineEnd
				return nil
			default:
				lineHasText = true
			}
		}
	}

	// No data row remains. That cannot be expressed at offset 0, where End would mean the end of the file.
	if r.lines.Start == 0 {
		return fault.BadData("--skip-footer leaves no rows").At(r.lines.Name, 0).WithHint("give a smaller --skip-footer")
	}
	r.lines.End = r.lines.Start
	return nil
}
