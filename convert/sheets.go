package convert

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/format/xlsx"
)

// Workbook lists the sheets of a source by name.
type Workbook struct {
	// Sheets are the names of all sheets, in workbook order.
	Sheets []string
	// Selected has the sheet that each of ReadOptions.Sheets names or, without those, the only sheet that is read.
	Selected []string
}

// ReadWorkbook lists the sheets of a source, which must be spooled if it is a stream. It returns nil if the source
// holds no workbook, and lists no sheet for an archive of several files, whose sheets need not correspond.
func ReadWorkbook(ctx context.Context, source Source, options ReadOptions, resources Resources) (*Workbook, error) {
	in, err := newInput([]Source{source}, options, resources)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	files, err := in.extractSource(ctx, source)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(files, func(file extractedFile) bool { return file.format == FormatXLSX }) {
		return nil, nil
	}
	if len(files) > 1 {
		return new(Workbook), nil
	}
	return in.listSheets(ctx, files[0], in.getSheetSelectors(source))
}

// GetSheetNames returns a sheet name for each source given to Open. The name is "" unless exactly one sheet,
// and no other file, is read from that source.
func (in *Input) GetSheetNames() []string {
	names := make([]string, len(in.sources))
	fileCounts := make([]int, len(in.sources))
	for _, file := range in.files {
		fileCounts[file.sourceIndex]++
	}
	for _, file := range in.files {
		if sheet, ok := file.Reader.(*xlsx.Sheet); ok && fileCounts[file.sourceIndex] == 1 {
			names[file.sourceIndex] = sheet.Name
		}
	}
	return names
}

// FormatSheetName returns "file[sheet]", which identifies one of several sheets in messages and in the source column.
func FormatSheetName(file, sheet string) string { return file + "[" + sheet + "]" }

// getSheetSelectors returns the names or numbers of the sheets to read from source.
// An empty selector selects the only sheet with data.
func (in *Input) getSheetSelectors(source Source) []string {
	switch {
	case source.Sheet != "":
		return []string{source.Sheet}
	case len(in.options.Sheets) > 0:
		return in.options.Sheets
	}
	return []string{in.options.Sheet}
}

// listSheets returns the names of all sheets of the workbook in file, and of those that selectors select.
func (in *Input) listSheets(ctx context.Context, file extractedFile, selectors []string) (*Workbook, error) {
	tempDir, err := in.spooler.getDir()
	if err != nil {
		return nil, err
	}
	sheets, selected, err := xlsx.ListSheets(ctx, file.name, file.Content, tempDir, selectors)
	if err != nil {
		return nil, err
	}
	return &Workbook{Sheets: sheets, Selected: selected}, nil
}

// tableFile is a file that holds one table, or a workbook with the selector of one of its sheets.
type tableFile struct {
	extractedFile
	sheetSelector string
}

// expandSheets returns one entry for each of files, or for each selected sheet of a workbook among them.
// If several sheets are selected, the name of each entry includes its sheet.
func (in *Input) expandSheets(ctx context.Context, source Source, files []extractedFile) ([]tableFile, error) {
	selectors := in.getSheetSelectors(source)
	var tables []tableFile
	for _, file := range files {
		if file.format != FormatXLSX || len(in.options.Sheets) < 2 {
			tables = append(tables, tableFile{file, selectors[0]})
			continue
		}
		workbook, err := in.listSheets(ctx, file, selectors)
		if err != nil {
			return nil, err
		}
		for i, name := range workbook.Selected {
			table := tableFile{file, selectors[i]}
			table.name = FormatSheetName(file.name, name)
			tables = append(tables, table)
		}
	}
	return tables, nil
}
