// Package xlsx reads one sheet of an Excel workbook. Call [Open], and use the result as a format.Reader.
// [ListSheets] returns the names of the sheets.
//
// Compressed XML can only be read from its start, so Open copies the rows to a temporary file,
// from which splits can be read in parallel.
package xlsx

import (
	"bufio"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
)

// Options resolve the ambiguities that Open would reject, and override its defaults. The zero value overrides nothing.
type Options struct {
	// Sheet is a case-insensitive name, or a 1-based number. If it is "", exactly one visible sheet must have data.
	Sheet string
	// Hidden is "keep" or "drop", for hidden rows and columns. If it is "", a hidden value is an error.
	Hidden string
	// SkipRows is the number of rows to skip at the top of the sheet, including empty ones.
	SkipRows int
	// SkipFooter is the number of non-empty rows to skip at the end. If it is 0, a final row with a total formula is
	// an error. -1 skips no row, and reads such a row as data.
	SkipFooter int
	// NoHeader makes the first row data.
	NoHeader bool
}

// hiddenDrop is the value of Options.Hidden that omits hidden rows and columns.
const hiddenDrop = "drop"

// Sheet is the reader of an opened sheet, with the sheet's name in the workbook.
type Sheet struct {
	*Reader
	Name string
}

// Open reads one sheet of the workbook in source, and locates its table. name identifies the file in errors.
// On success, it leaves a file in tempDir, which the caller must delete after the last read.
// If the sheet has no row, the error wraps format.ErrEmpty.
func Open(ctx context.Context, name string, source content.Content, tempDir string, options Options) (*Sheet, error) {
	w, err := openWorkbook(ctx, name, source, tempDir)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := w.readCellDependencies(); err != nil {
		return nil, err
	}
	sheet, err := w.selectSheet(options.Sheet)
	if err != nil {
		return nil, err
	}
	if sheet.partName == "" {
		return nil, newEmptyError(name)
	}

	rows, err := w.writeRowFile(sheet, options, tempDir)
	if err != nil {
		return nil, err
	}
	reader, err := newReader(ctx, name, rows, options)
	if err != nil {
		os.Remove(rows.path)
		return nil, err
	}
	return &Sheet{Reader: reader, Name: sheet.name}, nil
}

// ListSheets returns the names of all sheets of the workbook in source and, for each of selectors, the name of the
// sheet that Open would read with it as Options.Sheet. It is an error if two selectors resolve to the same sheet.
func ListSheets(
	ctx context.Context, name string, source content.Content, tempDir string, selectors []string,
) (all, selected []string, err error) {
	w, err := openWorkbook(ctx, name, source, tempDir)
	if err != nil {
		return nil, nil, err
	}
	defer w.Close()

	// Only the empty selector requires reading cells.
	if slices.Contains(selectors, "") {
		if err := w.readCellDependencies(); err != nil {
			return nil, nil, err
		}
	}
	for _, selector := range selectors {
		sheet, err := w.selectSheet(selector)
		if err != nil {
			return nil, nil, err
		}
		if slices.Contains(selected, sheet.name) {
			err := fault.Usage("--sheet names the sheet %s twice, which would duplicate its rows", fault.Quote(sheet.name))
			return nil, nil, err.At(name, 0).WithHint("name each sheet once")
		}
		selected = append(selected, sheet.name)
	}
	for _, sheet := range w.sheets {
		all = append(all, sheet.name)
	}
	return all, selected, nil
}

// writeRowFile copies the non-empty rows of sheet that options do not skip to a new file in tempDir.
// It deletes the file if it fails.
func (w *workbook) writeRowFile(sheet sheetInfo, options Options, tempDir string) (rowFile, error) {
	file, err := os.CreateTemp(tempDir, "sheet-")
	if err != nil {
		return rowFile{}, err
	}
	rows := rowFile{path: file.Name()}
	output := bufio.NewWriterSize(file, blockSize)
	err = w.readRows(sheet, options, func(row *sheetRow) error {
		// With shared strings, a small sheet can expand to any amount of text.
		rows.size += row.getEncodedSize()
		if rows.size > maxUncompressedSize {
			return newTooLargeError(w.name)
		}
		rows.rowCount++
		return row.writeTo(output)
	})
	if err == nil {
		err = errors.Join(output.Flush(), file.Close())
	} else {
		file.Close()
	}
	if err != nil {
		os.Remove(rows.path)
		return rowFile{}, err
	}
	return rows, nil
}
