package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
)

// hashOptionsForSheet returns the hash of the reading options as they would be with selector as the only --sheet.
func (p *pushPlanner) hashOptionsForSheet(selector string) string {
	options := p.input.Options.ReadOptions
	options.Sheet = selector
	options.Sheets = nil
	return hashReadOptions(options)
}

// loadWorkbook sets src.workbook, unless it is set or src is no workbook or an empty one.
func (p *pushPlanner) loadWorkbook(ctx context.Context, src *pushSource) error {
	if src.workbook != nil || src.HasTypedRows() {
		return nil
	}
	workbook, err := convert.ReadWorkbook(ctx, src.Source.Source, p.input.Options.ReadOptions, p.input.GetResources())
	if errors.Is(err, convert.ErrEmpty) {
		return nil
	}
	src.workbook = workbook
	if workbook != nil && len(workbook.Selected) > 0 {
		src.SheetName = workbook.Selected[0]
	}
	return err
}

// splitWorkbooks makes a source of each of ReadOptions.Sheets in each workbook, so that the table tracks the sheets
// as if each were pushed alone.
func (p *pushPlanner) splitWorkbooks(ctx context.Context) error {
	selectors := p.input.Options.Sheets
	if len(selectors) == 0 {
		return nil
	}
	var split []*pushSource
	for _, src := range p.sources {
		if err := p.loadWorkbook(ctx, src); err != nil {
			return err
		}
		isEmptyFile := src.Location != nil && src.Size == 0 // it may have been a workbook
		if src.SheetName == "" && !isEmptyFile {
			src.sheetSelector = strings.Join(selectors, "/") // no sheet name has a slash
			split = append(split, src)
			continue
		}
		if src.OpenStream != nil { // The sheets share its hasher, which can be finished only once.
			if err := src.ComputeHash(ctx); err != nil {
				return err
			}
		}
		for i, selector := range selectors {
			sheet := *src
			sheet.Source = new(*src.Source)
			sheet.Sheet = selector
			sheet.sheetSelector = selector
			if !isEmptyFile {
				sheet.SheetName = src.workbook.Selected[i]
			}
			sheet.readOptionsHash = p.hashOptionsForSheet(selector)
			split = append(split, &sheet)
		}
	}
	p.sources = split
	return nil
}

// sheetMatch says whether a record of a workbook is of the sheet that a source reads.
type sheetMatch int

const (
	sameSheet sheetMatch = iota
	otherSheet
	unknownSheet
)

// matchSheet compares the sheet of src with that of a record of the same name. Excel ignores case in the names of sheets.
func (src *pushSource) matchSheet(record table.SourceRecord) sheetMatch {
	isRecordSheet := func(name string) bool { return record.Sheet != "" && strings.EqualFold(name, record.Sheet) }
	hasSameSelector := strings.EqualFold(record.SheetSelector, src.sheetSelector)
	switch {
	case src.workbook == nil && record.Sheet != "" && src.sheetSelector != "" && !hasSameSelector && !isRecordSheet(src.sheetSelector):
		return otherSheet // of a workbook that is now an empty file
	case src.workbook == nil || isRecordSheet(src.SheetName):
		return sameSheet
	case slices.ContainsFunc(src.workbook.Sheets, isRecordSheet):
		return otherSheet
	case hasSameSelector || record.Sheet == "" && len(src.workbook.Sheets) == 1:
		return sameSheet // a sheet that is selected by position may be renamed
	case record.RowCount == 0:
		return otherSheet
	}
	return unknownSheet
}

// filterRecordsBySheet drops the records of other sheets from those that have the name of src.
// The rerun of an unchanged source opens no workbook.
func (p *pushPlanner) filterRecordsBySheet(
	ctx context.Context,
	src *pushSource,
	records []table.SourceRecord,
) ([]table.SourceRecord, error) {
	hasSheet := func(r table.SourceRecord) bool { return r.Sheet != "" }
	if src.sheetSelector == "" && !slices.ContainsFunc(records, hasSheet) {
		return records, nil
	}
	identical := slices.IndexFunc(records, func(r table.SourceRecord) bool {
		return p.isIdenticalRecord(src, r) && (hasSheet(r) || len(records) == 1)
	})
	if identical >= 0 && src.workbook == nil {
		name := records[identical].Sheet
		return slices.DeleteFunc(records, func(r table.SourceRecord) bool { return r.Sheet != name }), nil
	}
	if err := p.loadWorkbook(ctx, src); err != nil {
		return nil, err
	}
	byMatch := map[sheetMatch][]table.SourceRecord{}
	for _, record := range records {
		record = p.recoverSheet(src, record)
		match := src.matchSheet(record)
		byMatch[match] = append(byMatch[match], record)
	}
	if len(byMatch[sameSheet]) > 0 {
		return byMatch[sameSheet], nil
	}
	return byMatch[unknownSheet], nil
}

// recoverSheet fills in the sheet of a record that has it only within its options hash, by trying the selectors
// of each sheet of src. It returns the record unchanged if none of them gives that hash.
func (p *pushPlanner) recoverSheet(src *pushSource, record table.SourceRecord) table.SourceRecord {
	if record.Sheet != "" || src.workbook == nil {
		return record
	}
	for i, name := range src.workbook.Sheets {
		selectors := []string{name, strings.ToLower(name), strings.ToUpper(name)}
		// A position tells the sheet only if the workbook is unchanged.
		if number := strconv.Itoa(i + 1); record.ContentHash == src.ContentHash && !slices.Contains(src.workbook.Sheets, number) {
			selectors = append(selectors, number)
		}
		if record.ContentHash == src.ContentHash && len(src.workbook.Sheets) == 1 {
			selectors = append(selectors, "")
		}
		for _, selector := range selectors {
			if record.ReadOptionsHash == p.hashOptionsForSheet(selector) {
				record.Sheet = name
				record.SheetSelector = selector
				return record
			}
		}
	}
	if record.ReadOptionsHash == src.readOptionsHash {
		record.SheetSelector = src.sheetSelector
	}
	return record
}

// newUnknownSheetError returns the conflict for a record of which matchSheet cannot tell the sheet.
func newUnknownSheetError(src *pushSource, record table.SourceRecord) error {
	return fault.Conflict("commit %d pushed a sheet of this source that may or may not be %s", record.CommitID, fault.Quote(cmp.Or(src.SheetName, src.sheetSelector))).
		At(src.Name, 0).
		WithHint("if it was another, push this sheet alone with --on-conflict keep; otherwise run s3hive remove for the source, and push its sheets again")
}
