package crawl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// describeText sets the storage and the columns from the delimited files, which engines read by position.
// If header is HeaderAuto, it detects whether the first row is a header.
func (d *tableDescription) describeText(files []*dataFile, header convert.Header) error {
	widest := slices.MaxFunc(files, func(a, b *dataFile) int {
		return cmp.Compare(len(a.ColumnProfiles), len(b.ColumnProfiles))
	})
	columns := make([]columnProfile, len(widest.ColumnProfiles))
	firstRows := make([]columnProfile, len(widest.ColumnProfiles))
	for _, file := range files {
		if file.Text.Delimiter != widest.Text.Delimiter || file.Text.FirstRowLine != widest.Text.FirstRowLine {
			return fmt.Errorf("%s and %s differ in their delimiter, or in the lines above their first row",
				widest.Key, file.Key)
		}
		for i, column := range file.ColumnProfiles {
			columns[i].mergeFrom(column)
			firstRows[i].mergeFrom(file.Text.FirstRow[i])
		}
	}
	mismatchIndex := slices.IndexFunc(files, func(file *dataFile) bool { return !isHeaderPrefix(file, widest) })
	hasHeader := header != convert.HeaderAbsent
	// A first row that is the same in several files is a header, whatever its values.
	isFirstRowRepeated := len(files) > 1 && mismatchIndex < 0
	if header == convert.HeaderAuto && !isFirstRowRepeated && isDataRow(firstRows, columns) {
		hasHeader = false
		d.addWarning("the first row looks like data, so the columns are col_1, col_2, ...; " +
			"--header takes it as their names")
	}
	if hasHeader && mismatchIndex >= 0 {
		return fmt.Errorf("%s and %s have different columns, or another order of them, and engines read text by position",
			widest.Key, files[mismatchIndex].Key)
	}
	headers := make([]string, len(columns))
	for i := range columns {
		if hasHeader {
			headers[i] = widest.ColumnProfiles[i].Name
		} else {
			columns[i].mergeFrom(&firstRows[i])
		}
	}
	// A last column without a header or values is only a delimiter at the end of each line.
	for last := len(headers) - 1; hasHeader && last > 0 && headers[last] == "" && columns[last].isAllNull(); last-- {
		headers = headers[:last]
	}
	if err := d.describeTextStorage(files, hasHeader); err != nil {
		return err
	}
	d.describeTextColumns(headers, columns)
	return nil
}

// isHeaderPrefix reports whether the first row of file is a prefix of that of widest, compared as column names.
// widest must have at least as many columns as file.
func isHeaderPrefix(file, widest *dataFile) bool {
	prefix := widest.ColumnProfiles[:len(file.ColumnProfiles)]
	return slices.EqualFunc(file.ColumnProfiles, prefix, func(a, b *columnProfile) bool {
		return a.Name == b.Name || schema.CleanName(a.Name) == schema.CleanName(b.Name)
	})
}

// isDataRow reports whether the first rows are data rather than a header. firstRows profiles their cells, and
// columns the later rows. It is true if no typed column starts with text, and some column without text starts with a
// typed value.
func isDataRow(firstRows, columns []columnProfile) bool {
	hasTypedStart := false
	for i := range columns {
		if columns[i].hasOnlyTypedValues() && firstRows[i].hasText() {
			return false
		}
		if firstRows[i].hasOnlyTypedValues() && !columns[i].hasText() {
			hasTypedStart = true
		}
	}
	return hasTypedStart
}

// describeTextStorage sets the storage of the delimited files: OpenCSVSerde if a data cell is quoted, and otherwise
// LazySimpleSerDe. It returns an error if there are both quoted cells and literal quotes in unquoted cells.
func (d *tableDescription) describeTextStorage(files []*dataFile, hasHeader bool) error {
	layout := files[0].Text
	storage := schema.Storage{Format: schema.Text, Delimiter: layout.Delimiter, HeaderLines: layout.FirstRowLine}
	if !hasHeader {
		storage.HeaderLines--
		d.isFirstRowData = true
	}
	var quotedFile, literalQuoteFile *dataFile
	var blankLineCount int64
	for _, file := range files {
		blankLineCount += file.Text.BlankLineCount
		if file.Text.HasQuotedCell || file.Text.IsFirstRowQuoted && !hasHeader {
			quotedFile = file
		}
		if file.Text.HasLiteralQuote {
			literalQuoteFile = file
		}
		if file.Text.HasHiveNull {
			storage.Null = schema.TextNull
		}
	}
	if quotedFile != nil && literalQuoteFile != nil {
		return fmt.Errorf("%s has quoted cells, and %s has a quote inside an unquoted cell; no SerDe reads both",
			quotedFile.Key, literalQuoteFile.Key)
	}
	if quotedFile != nil {
		storage.Format = schema.QuotedText
		storage.Quote = `"`
		storage.Null = ""
		d.addWarning("%s has quoted cells, which need OpenCSVSerde: every column is a string, "+
			"and an empty cell is ''; s3hive push gives types", quotedFile.Key)
	}
	if blankLineCount > 0 {
		d.addWarning("engines read the %d line(s) with no value as rows; s3hive push omits them", blankLineCount)
	}
	d.table.Storage = storage
	return nil
}

// describeTextColumns adds a column for each of headers, with the type that its element of profiles allows.
// The storage and the partition keys must be set: OpenCSVSerde has only strings, and no column gets the name of a key.
func (d *tableDescription) describeTextColumns(headers []string, profiles []columnProfile) {
	var keyNames []string
	for _, key := range d.table.PartitionKeys {
		keyNames = append(keyNames, key.Name)
	}
	storage := d.table.Storage
	for i, name := range schema.CleanNames(headers, keyNames...) {
		column := schema.Column{Name: name, Header: headers[i], Comment: schema.GetHeaderComment(headers[i], name)}
		if storage.Format == schema.Text {
			profile := &profiles[i]
			column.Type = profile.inferScalarType(storage.Delimiter == ";")
			if profile.hasOnlyTypedValues() && profile.FirstUnparsedValue != "" {
				d.addWarning("column %s is a string, because engines would lose or change %s",
					fault.Quote(name), fault.Quote(profile.FirstUnparsedValue))
			}
		}
		d.table.Columns = append(d.table.Columns, column)
	}
}
