package distributed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// configureStatements sets j.sql to convert files, which have one layout, to the columns of result. origins is parallel
// to those columns. It returns a usage error for a column or a partition key that the engine would not compute exactly,
// and for a query that is too long.
func (j *job) configureStatements(files []*sourceFile, result *convert.Result, origins []convert.ColumnOrigin) error {
	firstFile := files[0]
	layout := firstFile.layout
	isParquet := layout.Types != nil
	writeOptions := j.request.WriteOptions
	j.sql = ddl.Job{
		Dialect:        j.engine.Dialect(),
		Name:           j.getStagingTablePrefix(j.id),
		Location:       j.destination.Location.Join(j.getDirectory()).String(),
		EmptyKeyIsNull: writeOptions.EmptyKeyIsNull,
	}
	if !isParquet {
		j.sql.Text = &ddl.JobText{
			Delimiter:  cmp.Or(layout.Delimiter, ','),
			FieldCount: len(layout.Header),
			Header:     firstFile.headerLine,
			Nulls:      j.request.Input.Options.Nulls,
		}
	}
	for _, file := range files {
		j.sql.Sources = append(j.sql.Sources, file.index)
	}

	columns := result.Schema()
	for i, origin := range origins {
		column := ddl.JobColumn{
			Column:      columns[i],
			SourceIndex: origin.InputIndex,
			Constants:   groupSourcesByConstant(files, origin.ConstantName),
		}
		if isParquet && origin.InputIndex >= 0 {
			column.SourceColumn = schema.Column{
				Name: strings.ToLower(layout.Header[origin.InputIndex]),
				Type: layout.Types[origin.InputIndex],
			}
		}
		if err := validateColumnSupport(j.sql.Dialect, firstFile, column, result.Columns[i].ParseHints); err != nil {
			return err
		}
		j.sql.Columns = append(j.sql.Columns, column)
	}

	if err := writeOptions.Check(columns); err != nil {
		return err
	}
	for _, key := range writeOptions.PartitionBy {
		if key.Timezone != "" {
			return fault.Usage("--distributed cannot derive the key %s in the zone %s", key.Name, key.Timezone).
				WithHint(localConversionHint)
		}
		j.sql.Keys = append(j.sql.Keys, ddl.JobKey{ColumnIndex: key.FindColumn(columns), Unit: key.Unit})
	}
	if err := j.sql.CheckQueryLength(); err != nil {
		return fault.Usage("%w", err).WithHint(localConversionHint)
	}
	return nil
}

// groupSourcesByConstant maps each non-NULL value of the k=v directory key constantName to the source indexes of
// the files that have it. It returns nil if no file has such a value.
func groupSourcesByConstant(files []*sourceFile, constantName string) map[string][]int {
	var indexesByValue map[string][]int
	for _, file := range files {
		for _, constant := range file.Constants {
			if constant.Name != constantName || constant.Value == nil {
				continue
			}
			if indexesByValue == nil {
				indexesByValue = map[string][]int{}
			}
			indexesByValue[*constant.Value] = append(indexesByValue[*constant.Value], file.index)
		}
	}
	return indexesByValue
}

// validateColumnSupport returns a usage error unless an engine of dialect reads column from files with the layout of
// file exactly as a local conversion does. hints are the column's parse hints.
func validateColumnSupport(dialect ddl.Dialect, file *sourceFile, column ddl.JobColumn, hints schema.ParseHints) error {
	isInFile := column.SourceIndex >= 0
	if !isInFile && column.Constants == nil {
		return nil // Every value is NULL.
	}
	name := fault.Quote(column.Name)

	isFromParquet := isInFile && file.layout.Types != nil
	if !isFromParquet {
		// The engine parses the values from text: either cells, or the values of k=v directories.
		if !ddl.CanParseType(column.Type) {
			return newUnsupportedSourceError(file.Name, "column %s has the type %s", name, column.Type)
		}
		if hints.DecimalSeparator != "" && hints.DecimalSeparator != "." {
			return newUnsupportedSourceError(file.Name, "column %s has decimal commas", name)
		}
		return nil
	}

	fileType := column.SourceColumn.Type
	switch {
	case file.layout.NeedsConversion[column.SourceIndex]:
		return newUnsupportedSourceError(file.Name,
			"column %s holds unsigned integers, nanoseconds or another type that engines change", name)
	case dialect == ddl.Athena && containsTimestamp(fileType):
		return newUnsupportedSourceError(file.Name,
			"column %s holds timestamps, which Athena truncates to milliseconds", name)
	case !fileType.Equal(column.Type) && !isIntegerWidening(fileType, column.Type):
		return newUnsupportedSourceError(file.Name,
			"column %s is %s in the file and %s in the table", name, fileType, column.Type)
	}
	return nil
}

// isIntegerWidening reports whether from and to are both integer types, and to is at least as wide as from.
func isIntegerWidening(from, to schema.Type) bool {
	return from.Kind.IsInteger() && to.Kind.IsInteger() && from.Kind <= to.Kind
}

// containsTimestamp reports whether dataType is a timestamp, or has one nested at any depth.
func containsTimestamp(dataType schema.Type) bool {
	return dataType.Kind == schema.Timestamp ||
		slices.ContainsFunc(dataType.Fields, func(field schema.Field) bool { return containsTimestamp(field.Type) })
}
