package pushtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/s3hive/s3hive"
)

// WriteInput writes the space-separated rows as the lines of the file name in InputDirectory, and returns its path.
func (e *Environment) WriteInput(name, rows string) string {
	e.Helper()
	return WriteFile(e.T, filepath.Join(e.InputDirectory, name), strings.ReplaceAll(rows, " ", "\n")+"\n")
}

// WriteWorkbook writes book.xlsx in InputDirectory, and returns a slice of its path for PushFiles.
// Each of sheets has the form "name=value", and becomes a sheet whose column v has that one value.
// A sheet without a value is empty, and one whose name starts with "." is hidden.
func (e *Environment) WriteWorkbook(sheets ...string) []string {
	e.Helper()
	workbook := excelize.NewFile()
	defer workbook.Close()
	for _, sheet := range sheets {
		name, value, _ := strings.Cut(sheet, "=")
		if err := addSheet(workbook, name, value); err != nil {
			e.Fatal(err)
		}
	}
	if err := workbook.DeleteSheet("Sheet1"); err != nil {
		e.Fatal(err)
	}
	path := filepath.Join(e.InputDirectory, "book.xlsx")
	if err := workbook.SaveAs(path); err != nil {
		e.Fatal(err)
	}
	return []string{path}
}

// addSheet adds one sheet to workbook, as WriteWorkbook describes.
func addSheet(workbook *excelize.File, name, value string) error {
	if _, err := workbook.NewSheet(name); err != nil {
		return err
	}
	if err := workbook.SetSheetVisible(name, !strings.HasPrefix(name, ".")); err != nil {
		return err
	}
	if value == "" {
		return nil
	}
	return workbook.SetSheetCol(name, "A1", &[]string{"v", value})
}

// WriteCSVFiles writes each of contents to a file in a new directory, and returns the files as an input.
// They are named 0.csv, 1.csv and so on.
func WriteCSVFiles(t *testing.T, contents ...string) s3hive.Input {
	t.Helper()
	directory := t.TempDir()
	paths := make([]string, len(contents))
	for i, content := range contents {
		paths[i] = WriteFile(t, filepath.Join(directory, fmt.Sprintf("%d.csv", i)), content)
	}
	return s3hive.Files(paths...)
}

// FormatNumberedCSV returns a CSV with a header and rowCount rows of about 300 bytes, whose ids count up from firstID.
func FormatNumberedCSV(firstID, rowCount int) string {
	var text strings.Builder
	text.WriteString("id,name\n")
	for id := firstID; id < firstID+rowCount; id++ {
		fmt.Fprintf(&text, "%d,row %0300d\n", id, id)
	}
	return text.String()
}

// WriteNumberedFiles writes fileCount CSV files of ten rows, whose ids count up from 0 across the files.
// They are too large for two to share a row group, so with a MaxFileSize of 1 each becomes one data file.
func WriteNumberedFiles(t *testing.T, fileCount int) s3hive.Input {
	t.Helper()
	const rowsPerFile = 10
	contents := make([]string, fileCount)
	for i := range contents {
		contents[i] = FormatNumberedCSV(i*rowsPerFile, rowsPerFile)
	}
	return WriteCSVFiles(t, contents...)
}
