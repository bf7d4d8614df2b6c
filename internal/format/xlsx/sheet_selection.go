package xlsx

import (
	"errors"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// selectSheet returns the sheet that selector names or numbers. If selector is "", it returns the only visible sheet
// that has data, and fails if there are several or none; readCellDependencies must have been called for that.
func (w *workbook) selectSheet(selector string) (sheetInfo, error) {
	if selector != "" {
		return w.findSheet(selector)
	}
	visibleSheets, err := w.findNonEmptySheets(false)
	switch {
	case err != nil:
		return sheetInfo{}, err
	case len(visibleSheets) == 1:
		return visibleSheets[0], nil
	case len(visibleSheets) > 1:
		names := formatSheetNames(visibleSheets)
		return sheetInfo{}, fault.BadData("the workbook has %d sheets with data: %s", len(visibleSheets), names).
			At(w.name, 0).WithHint("choose one with --sheet NAME, or repeat the flag to read several")
	}

	hiddenSheets, err := w.findNonEmptySheets(true)
	if err != nil {
		return sheetInfo{}, err
	}
	if len(hiddenSheets) > 0 {
		return sheetInfo{}, fault.BadData("only hidden sheets have data: %s", formatSheetNames(hiddenSheets)).
			At(w.name, 0).WithHint("choose one with --sheet NAME")
	}
	return sheetInfo{}, newEmptyError(w.name)
}

// findSheet returns the sheet whose case-insensitive name or 1-based number is selector, or a usage error.
// Names take precedence, because a sheet may be named "2".
func (w *workbook) findSheet(selector string) (sheetInfo, error) {
	for _, sheet := range w.sheets {
		if strings.EqualFold(sheet.name, selector) {
			return sheet, nil
		}
	}
	if number, err := strconv.Atoi(selector); err == nil && number > 0 && number <= len(w.sheets) {
		return w.sheets[number-1], nil
	}
	names := formatSheetNames(w.sheets)
	return sheetInfo{}, fault.Usage("there is no sheet %s; the sheets are %s", fault.Quote(selector), names).
		At(w.name, 0).WithHint("give --sheet one of these names, or a number from 1 to %d", len(w.sheets))
}

// findNonEmptySheets returns the worksheets that have a non-empty row: the hidden ones if isHidden is set,
// and the visible ones otherwise. It reads each only up to that row.
func (w *workbook) findNonEmptySheets(isHidden bool) ([]sheetInfo, error) {
	var sheets []sheetInfo
	hasRowsByPart := map[string]bool{} // With it, sheets that share a part cannot multiply the work.
	for _, sheet := range w.sheets {
		if sheet.isHidden != isHidden || sheet.partName == "" {
			continue
		}
		partName := normalizePartName(sheet.partName)
		if _, isCached := hasRowsByPart[partName]; !isCached {
			err := w.readRows(sheet, Options{}, func(*sheetRow) error { return errStopWalk })
			hasRows := errors.Is(err, errStopWalk)
			if err != nil && !hasRows {
				return nil, err
			}
			hasRowsByPart[partName] = hasRows
		}
		if hasRowsByPart[partName] {
			sheets = append(sheets, sheet)
		}
	}
	return sheets, nil
}

// formatSheetNames returns the quoted names of sheets, separated by commas. It abbreviates a long list with "...".
func formatSheetNames(sheets []sheetInfo) string {
	const maxNames = 50
	var names []string
	for _, sheet := range sheets[:min(len(sheets), maxNames)] {
		names = append(names, fault.Quote(sheet.name))
	}
	if len(sheets) > maxNames {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
