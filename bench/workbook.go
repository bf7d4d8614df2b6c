package main

import (
	"encoding/csv"
	"os"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// writeWorkbook converts the CSV file at csvPath to a workbook with one sheet. A field that parses as a number becomes
// a numeric cell, and any other non-empty field a text cell.
func writeWorkbook(csvPath, workbookPath string) error {
	file, err := os.Open(csvPath)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	workbook := excelize.NewFile()
	defer workbook.Close()
	for rowIndex, row := range rows {
		for columnIndex, text := range row {
			cellName, _ := excelize.CoordinatesToCellName(columnIndex+1, rowIndex+1)
			if number, parseErr := strconv.ParseFloat(text, 64); parseErr == nil {
				err = workbook.SetCellFloat("Sheet1", cellName, number, -1, 64)
			} else if text != "" {
				err = workbook.SetCellStr("Sheet1", cellName, text)
			}
			if err != nil {
				return err
			}
		}
	}
	return workbook.SaveAs(workbookPath)
}
