package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// These are the values of a cell's "t" attribute. A cell without it is a number.
const (
	cellTypeNumber        = "n"
	cellTypeSharedString  = "s"
	cellTypeInlineString  = "inlineStr"
	cellTypeFormulaString = "str"
	cellTypeDate          = "d"
	cellTypeError         = "e"
	cellTypeBoolean       = "b"
)

// sheetParser converts the XML of a sheet to rows. Its methods report errors through the scanner's setError.
type sheetParser struct {
	*xmlScanner
	workbook *workbook
	options  Options
	totals   totalDetector

	hiddenColumns    []bool // It is indexed by 0-based column, and is nil if no column is hidden.
	hiddenRangeCount int

	row              sheetRow
	line             int // It is the number of the current row.
	lastNonEmptyLine int

	// These buffers hold the current cell's value as stored, its formula, and its value as text.
	storedValue, formula, cellText []byte
}

// cellInfo describes a parsed cell, whose text is in sheetParser.cellText.
type cellInfo struct {
	column            int          // It is the 0-based index in the sheet.
	origin            infer.Origin // It is infer.OriginUnquoted if the cell has no value.
	isUncachedFormula bool         // The cell has a formula, but no cached result.
	aggregatesAbove   bool         // The cell has a formula that aggregates cells above it.
}

// readRows calls visit with each non-empty row of sheet that options.SkipRows and options.Hidden do not exclude.
// visit must not retain the row. If it returns errStopWalk, readRows returns that; other errors are classified.
func (w *workbook) readRows(sheet sheetInfo, options Options, visit func(*sheetRow) error) error {
	p := &sheetParser{workbook: w, options: options}
	err := w.walkPart(sheet.partName, maxUncompressedSize, func(s *xmlScanner) {
		if !s.isElement("cols") && !s.isElement("sheetData") {
			return
		}
		p.xmlScanner = s
		for depth := s.depth; s.nextChild(depth); {
			if s.isElement("col") {
				p.parseColumnRange()
			} else if s.isElement("row") && p.parseRow() {
				s.setError(visit(&p.row))
			}
		}
	})
	if err == nil || errors.Is(err, errStopWalk) {
		return err
	}
	return w.classifyError(err, int64(p.line))
}

// parseColumnRange reads the current <col> element and, if it is hidden, marks its columns in p.hiddenColumns.
func (p *sheetParser) parseColumnRange() {
	if !isTrue(p.getAttribute("hidden")) {
		return
	}
	// There can be more ranges than columns only if they overlap. The limit bounds the time of the loop below.
	p.hiddenRangeCount++
	if p.hiddenRangeCount > schema.MaxColumns {
		p.setError(errors.New("its columns overlap"))
	}
	if p.hiddenColumns == nil {
		p.hiddenColumns = make([]bool, schema.MaxColumns)
	}
	first := p.parseIndex([]byte(p.getAttribute("min")))
	last := p.parseIndex([]byte(p.getAttribute("max")))
	for number := max(first, 1); number <= min(last, schema.MaxColumns); number++ {
		p.hiddenColumns[number-1] = true
	}
}

// parseRow reads the current <row> element into p.row.
// It reports whether the row is valid, is not empty, and is not excluded by p.options.
func (p *sheetParser) parseRow() bool {
	previousLine := p.line
	p.line++ // A row without a number follows the previous one.
	var hasRowNumber, isHidden bool
	for name, value, rest := cutAttribute(p.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		switch string(name) {
		case "r":
			p.line = p.parseIndex(value)
			hasRowNumber = true
		case "hidden":
			isHidden = isTrue(string(value))
		}
	}

	p.row.clearFields()
	dropHidden := p.options.Hidden == hiddenDrop
	isEmpty := true
	column := -1
	droppedColumnCount := 0
	for depth := p.depth; p.nextChild(depth); {
		if !p.isElement("c") {
			continue
		}
		info := p.parseCell(column+1, hasRowNumber)
		if p.err != nil {
			return false
		}
		for column < info.column {
			column++
			if dropHidden && p.isHiddenColumn(column) {
				droppedColumnCount++
			}
		}
		if dropHidden && p.isHiddenColumn(column) {
			continue
		}
		if hasContent := p.addCell(info, column-droppedColumnCount); hasContent {
			isEmpty = false
		}
	}
	if p.line <= previousLine {
		p.setError(errors.New("its rows are out of order"))
	}
	if isEmpty || p.err != nil {
		return false
	}

	p.row.line = p.line
	p.row.emptyRowsAbove = p.line - p.lastNonEmptyLine - 1
	p.lastNonEmptyLine = p.line
	if isHidden {
		p.row.flags |= flagHidden
	}
	return p.line > p.options.SkipRows && (!isHidden || !dropHidden)
}

func (p *sheetParser) isHiddenColumn(column int) bool {
	return p.hiddenColumns != nil && p.hiddenColumns[column]
}

// addCell appends the cell that parseCell just returned to p.row at outputColumn, and notes in the row whether the cell
// is a total, hidden or an uncached formula. It reports whether the cell has text or is an uncached formula.
func (p *sheetParser) addCell(info cellInfo, outputColumn int) bool {
	if info.origin != infer.OriginUnquoted {
		p.row.appendCell(cell{column: outputColumn, origin: info.origin, text: p.cellText})
		if len(p.row.encodedCells) > load.MaxRowSize {
			p.setError(errTooLong)
		}
	}
	if len(p.cellText) == 0 && !info.isUncachedFormula {
		return false
	}
	if isTotal := p.totals.recordCell(info.column, info.aggregatesAbove); isTotal {
		p.row.flags |= flagTotal
	}
	if p.isHiddenColumn(info.column) {
		p.row.hiddenColumn = info.column + 1
	}
	if info.isUncachedFormula && p.row.uncachedColumn == 0 {
		p.row.uncachedColumn = info.column + 1
	}
	return true
}

// parseCell reads the current <c> element, and leaves its text in p.cellText. A cell without a reference is in
// minColumn, and one before minColumn is an error. Unless hasRowNumber is set, the cell's reference sets p.line.
func (p *sheetParser) parseCell(minColumn int, hasRowNumber bool) cellInfo {
	info := cellInfo{column: minColumn}
	var cellType string
	var styleIndex int
	for name, value, rest := cutAttribute(p.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		switch string(name) {
		case "r":
			var rowNumber []byte
			info.column, rowNumber = cutColumn(value)
			if !hasRowNumber && len(rowNumber) > 0 {
				p.line = p.parseIndex(rowNumber)
			}
		case "t":
			cellType = internCellType(value)
		case "s":
			styleIndex = p.parseIndex(value)
		}
	}
	if info.column >= schema.MaxColumns {
		p.setError(fault.BadData("there are more columns than the limit of %d", schema.MaxColumns).
			At(p.workbook.name, int64(p.line)).WithHint("split the table"))
	} else if info.column < minColumn {
		p.setError(errors.New("its cells are out of order"))
	}

	p.storedValue = p.storedValue[:0]
	p.cellText = p.cellText[:0]
	var hasValue, hasFormula bool
	for depth := p.depth; p.nextChild(depth); {
		switch {
		case p.isElement("v"):
			p.storedValue = p.appendText(p.storedValue[:0])
			hasValue = true
		case p.isElement("is"):
			p.cellText = appendRichText(p.cellText[:0], p.xmlScanner)
			info.origin = infer.OriginSheetText
		case p.isElement("f"):
			sharedIndex := p.getAttribute("si")
			p.formula = p.appendText(p.formula[:0])
			hasFormula = true
			info.aggregatesAbove = p.totals.aggregatesCellsAbove(p.formula, sharedIndex, info.column, p.line)
		}
	}
	if hasValue && info.origin == infer.OriginUnquoted {
		info.origin = p.decodeValue(cellType, styleIndex)
	}
	info.isUncachedFormula = hasFormula && info.origin == infer.OriginUnquoted
	if !utf8.Valid(p.cellText) {
		p.setError(errors.New("its text is not UTF-8"))
	}
	return info
}

// decodeValue converts p.storedValue to text according to cellType and the number format of styleIndex, and appends
// it to p.cellText. It returns the origin of the text, or infer.OriginUnquoted if the cell has no value.
func (p *sheetParser) decodeValue(cellType string, styleIndex int) infer.Origin {
	w := p.workbook
	var format numberFormat
	if styleIndex < len(w.numberFormats) {
		format = w.numberFormats[styleIndex]
	}

	stored := bytes.TrimSpace(p.storedValue)
	origin := infer.OriginSheetText
	var err error
	switch {
	case cellType == cellTypeFormulaString || cellType == cellTypeInlineString:
		p.cellText = append(p.cellText, decodeEscapes(p.storedValue)...)
	case len(stored) == 0:
		return infer.OriginUnquoted
	case cellType == "" || cellType == cellTypeNumber:
		p.cellText, origin, err = appendNumber(p.cellText, stored, format, w.uses1904Epoch)
	case cellType == cellTypeSharedString:
		p.cellText, err = w.sharedStrings.appendString(p.cellText, p.parseIndex(stored))
	case cellType == cellTypeDate:
		p.cellText, origin = appendISOTime(p.cellText, stored, format.kind)
	case cellType == cellTypeError:
		p.cellText = append(p.cellText, stored...)
	case cellType == cellTypeBoolean && isTrue(string(stored)):
		p.cellText = append(p.cellText, "true"...)
		origin = infer.OriginLiteral
	case cellType == cellTypeBoolean && (string(stored) == "0" || string(stored) == "false"):
		p.cellText = append(p.cellText, "false"...)
		origin = infer.OriginLiteral
	default:
		err = fmt.Errorf("%.30q is not a value of type %.10q", stored, cellType)
	}
	if err != nil {
		p.setError(err)
	}
	return origin
}

// internCellType returns value as a string, without an allocation if it is one of the common cell types.
func internCellType(value []byte) string {
	for _, known := range [...]string{cellTypeSharedString, cellTypeNumber, cellTypeInlineString, cellTypeFormulaString} {
		if string(value) == known {
			return known
		}
	}
	return string(value)
}

const letterCount = 26

// cutColumn parses the case-insensitive letters at the start of a cell reference such as "AB12". It returns the 0-based
// column, or -1 if there are no letters, and the text after them. Columns past the limit become schema.MaxColumns.
func cutColumn(reference []byte) (column int, rest []byte) {
	const lowerCaseBit = 0x20
	number := 0
	for ; len(reference) > 0 && (reference[0]|lowerCaseBit)-'a' < letterCount; reference = reference[1:] {
		number = min(number*letterCount+int((reference[0]|lowerCaseBit)-'a')+1, schema.MaxColumns+1)
	}
	return number - 1, reference
}

// formatColumn returns the letters of the column with the given 1-based number, such as "AA" for 27.
func formatColumn(number int) string {
	letters := ""
	for ; number > 0; number = (number - 1) / letterCount {
		letters = string(rune('A'+(number-1)%letterCount)) + letters
	}
	return letters
}
