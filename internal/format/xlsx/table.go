package xlsx

import (
	"cmp"
	"context"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// maxTitleRows limits the search for the header. Without it, a note far down beside a table of one column
// would make all rows above the note titles.
const maxTitleRows = 20

// titleRows describes the rows above the header, each of which has one non-empty cell.
type titleRows struct {
	count     int
	firstText string
	endOffset int64 // It is the offset in the rowFile after the last title.
}

// findTitleRows returns the title rows among the first rowCount rows of rows.
// It returns none unless a row with several non-empty cells follows them.
func findTitleRows(ctx context.Context, rows rowFile, rowCount int) (titleRows, error) {
	var result titleRows
	var current, previous titleRows // They hold the possible titles with and without the latest one.
	var lastTitleColumn int
	err := rows.forEachRow(ctx, 0, rows.size, func(row *sheetRow) bool {
		cellCount := 0
		var lastCell cell
		for c := range row.getNonEmptyCells() {
			cellCount++
			lastCell = c
		}

		isBelowLastTitle := current.count > 0 && lastCell.column == lastTitleColumn && row.emptyRowsAbove == 0
		switch {
		case cellCount == 2 && isBelowLastTitle:
			result = previous // The row above is the header of two columns, of which the first has no name.
			return false
		case cellCount > 1:
			result = current
			return false
		case row.uncachedColumn > 0:
			return false
		}
		previous = current
		current.count++
		current.firstText = cmp.Or(current.firstText, string(lastCell.text))
		current.endOffset = row.offset + row.getEncodedSize()
		lastTitleColumn = lastCell.column
		return current.count < rowCount && current.count <= maxTitleRows
	})
	return result, err
}

// newReader locates the table in rows: its header, its columns and its data rows. name identifies the file in errors.
// It fails if the table is empty, or has a problem that options do not resolve; see tableValidator.
func newReader(ctx context.Context, name string, rows rowFile, options Options) (*Reader, error) {
	rowCount := rows.rowCount - max(options.SkipFooter, 0)
	if rowCount <= 0 {
		return nil, newEmptyError(name)
	}
	var titles titleRows
	if !options.NoHeader {
		var err error
		titles, err = findTitleRows(ctx, rows, rowCount)
		if err != nil {
			return nil, err
		}
	}
	tableRowCount := int64(rowCount - titles.count)

	r := &Reader{rows: rows, firstColumn: schema.MaxColumns}
	var header []string
	var headerLine int64
	var endColumn int
	validator := tableValidator{name: name}
	err := rows.forEachRow(ctx, titles.endOffset, rows.size, func(row *sheetRow) bool {
		for c := range row.getNonEmptyCells() {
			r.firstColumn = min(r.firstColumn, c.column)
			endColumn = max(endColumn, c.column+1)
		}
		r.dataEnd = row.offset + row.getEncodedSize()
		if r.rowCount == 0 {
			header = getCellTexts(row)
			headerLine = int64(row.line)
			r.dataStart = r.dataEnd
		}
		validator.checkRow(row)
		r.rowCount++
		if r.rowCount == tableRowCount && r.rowCount > 1 {
			r.totalLabel = findTotalLabel(row)
		}
		return r.rowCount < tableRowCount
	})
	if err != nil {
		return nil, err
	}
	if err := validator.getError(options); err != nil {
		return nil, err
	}

	r.layout = format.Layout{Header: make([]string, endColumn-r.firstColumn), NamedColumnCount: len(header) - r.firstColumn}
	if options.NoHeader {
		r.dataStart = 0
		return r, nil
	}
	copy(r.layout.Header, header[r.firstColumn:])
	r.layout.HeaderLine = headerLine
	if titles.count > 0 {
		r.layout.Warnings = []string{format.NewTitleWarning(name, headerLine, titles.count, titles.firstText)}
	}
	return r, nil
}

// getCellTexts returns the texts of row, indexed by column, up to its last non-empty cell. A missing cell is "".
func getCellTexts(row *sheetRow) []string {
	var texts []string
	for c := range row.getNonEmptyCells() {
		texts = append(texts, make([]string, c.column-len(texts))...)
		texts = append(texts, string(c.text))
	}
	return texts
}

// findTotalLabel returns the first cell of row that is a label such as "Total", or "".
// It detects a total that was typed or pasted, and therefore has no formula.
func findTotalLabel(row *sheetRow) string {
	for c := range row.getNonEmptyCells() {
		if infer.IsTotalLabel(string(c.text)) {
			return string(c.text)
		}
	}
	return ""
}

// tableValidator collects the reasons to reject a table: hidden values, formulas without a cached result,
// and total rows at its end.
type tableValidator struct {
	name string // It identifies the file in errors.

	// These describe the first occurrence of each problem, or are nil.
	hiddenErr, uncachedErr *fault.Error

	// The last totalRowCount rows are totals, and the first of them is on firstTotalLine.
	totalRowCount  int
	firstTotalLine int64
}

// checkRow records the problems of row. Rows must be passed in order.
func (v *tableValidator) checkRow(row *sheetRow) {
	line := int64(row.line)
	switch {
	case v.hiddenErr != nil:
	case row.flags&flagHidden != 0:
		v.hiddenErr = fault.BadData("the row is hidden or filtered out, and holds values").At(v.name, line)
	case row.hiddenColumn > 0:
		column := formatColumn(row.hiddenColumn)
		v.hiddenErr = fault.BadData("column %s is hidden, and holds values", column).At(v.name, line)
	}
	if v.uncachedErr == nil && row.uncachedColumn > 0 {
		column := formatColumn(row.uncachedColumn)
		v.uncachedErr = fault.BadData("the formula in cell %s%d has no saved result", column, line).At(v.name, line)
	}

	if row.flags&flagTotal == 0 {
		v.totalRowCount = 0
		return
	}
	if v.totalRowCount == 0 {
		v.firstTotalLine = line
	}
	v.totalRowCount++
}

// getError returns the error for a recorded problem that options do not resolve, or nil if there is none.
func (v *tableValidator) getError(options Options) error {
	switch {
	case v.totalRowCount > 0 && options.SkipFooter == 0:
		return fault.BadData("the table ends in a total: a formula in this row aggregates its own column").
			At(v.name, v.firstTotalLine).
			WithHint("drop it with --skip-footer %d if every input ends so, or keep it as data with --skip-footer 0",
				v.totalRowCount)
	case v.uncachedErr != nil:
		return v.uncachedErr.WithHint("open the workbook in a spreadsheet and save it, which stores the results")
	case v.hiddenErr != nil && options.Hidden == "":
		return v.hiddenErr.
			WithHint("read hidden rows and columns with --hidden keep, or omit them with --hidden drop")
	}
	return nil
}
