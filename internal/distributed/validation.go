package distributed

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
)

// The indexes of the cells in a result row of [ddl.Job.FormatValidationQuery].
// The partition values are followed by the count of non-NULL values of each column.
const (
	sourceIndexCell = iota
	isHeaderCell
	rowCountCell
	invalidValueCell
	firstPartitionValueCell
)

// countedGroup identifies the rows of one source that belong to one partition, and has their number.
type countedGroup struct {
	ddl.Group
	rowCount int64
}

// validationRow is one parsed result row of the validation query.
type validationRow struct {
	countedGroup
	// isHeader is true if the counted lines equal the header line.
	isHeader bool
	// invalidValue is "index:text" for one invalid value of the group, or "" if there is none.
	invalidValue string
	// valueCounts has the number of non-NULL values of each column.
	valueCounts []int64
}

// validateRows has the engine parse every row of files, and returns an error if one is invalid. Otherwise it sets the
// row and NULL counts of result, and returns the groups of rows, sorted by source and then by partition values.
func (j *job) validateRows(ctx context.Context, files []*sourceFile, result *convert.Result) ([]countedGroup, error) {
	result.Rows = 0
	for i := range result.Columns {
		result.Columns[i].Nulls = 0
		// A column that has no value in the sample may have some in the other rows.
		result.Columns[i].ParseHints.Empty = false
	}
	receiver := &validationReceiver{
		job:              j,
		result:           result,
		headerLineCounts: map[int]int64{},
		partitions:       map[string]bool{},
	}
	if err := j.runStatement(ctx, "check the rows", j.sql.FormatValidationQuery(), receiver); err != nil {
		return nil, err
	}
	for _, file := range files {
		lineCount := receiver.headerLineCounts[file.index]
		if file.headerLine != "" && lineCount != 1 {
			return nil, newUnsupportedSourceError(file.Name, "the engine finds its header on %d lines", lineCount)
		}
	}
	slices.SortFunc(receiver.groups, func(a, b countedGroup) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), slices.Compare(a.Values, b.Values))
	})
	return receiver.groups, nil
}

// validationReceiver is the [engine.Receiver] of the validation query.
type validationReceiver struct {
	job *job
	// result accumulates the row count and the NULL counts.
	result *convert.Result
	groups []countedGroup
	// headerLineCounts has the number of lines that equal the header line, by source index.
	headerLineCounts map[int]int64
	// partitions is the set of the groups' partition values, joined with NUL.
	partitions map[string]bool
}

// Columns implements [engine.Receiver].
func (*validationReceiver) Columns([]engine.Column) error { return nil }

// Row implements [engine.Receiver]. It adds one group to the totals. It returns an error, which cancels the query,
// if the group has an invalid value or exceeds the partition limit.
func (r *validationReceiver) Row(cells []*string) error {
	row, err := r.parseRow(cells)
	if err != nil {
		return err
	}
	if row.isHeader {
		r.headerLineCounts[row.Source] += row.rowCount
		return nil
	}
	if row.invalidValue != "" {
		return r.job.newInvalidRowError(r.job.getSource(row.Source).Name, row.invalidValue)
	}
	r.groups = append(r.groups, row.countedGroup)
	r.partitions[strings.Join(row.Values, "\x00")] = true
	r.result.Rows += row.rowCount
	for i, valueCount := range row.valueCounts {
		r.result.Columns[i].Nulls += row.rowCount - valueCount
	}
	maxPartitions := cmp.Or(r.job.request.WriteOptions.MaxPartitions, convert.DefaultMaxPartitions)
	if len(r.partitions) > maxPartitions {
		return fault.BadData("the rows need more than %d partitions", maxPartitions).
			WithHint("partition by a key with fewer values, or raise --max-partitions")
	}
	return nil
}

// parseRow parses one result row of the validation query, in which a NULL cell counts as "".
// It returns an error if the number of cells, a count or the source index is invalid.
func (r *validationReceiver) parseRow(cells []*string) (validationRow, error) {
	firstValueCountCell := firstPartitionValueCell + len(r.job.sql.Keys)
	expectedCellCount := firstValueCountCell + len(r.result.Columns)
	if len(cells) != expectedCellCount {
		return validationRow{}, newMalformedResultError("validation query returned %d columns, expected %d",
			len(cells), expectedCellCount)
	}
	texts := make([]string, len(cells))
	numbers := make([]int64, len(cells))
	for i, cell := range cells {
		if cell != nil {
			texts[i] = *cell
		}
		isTextCell := invalidValueCell <= i && i < firstValueCountCell
		if isTextCell {
			continue
		}
		number, err := strconv.ParseInt(texts[i], 10, 64)
		if err != nil || number < 0 {
			return validationRow{}, newMalformedResultError(
				"validation query returned %s in column %d, expected a non-negative integer", fault.Quote(texts[i]), i+1)
		}
		numbers[i] = number
	}
	sourceIndex := numbers[sourceIndexCell]
	sourceCount := len(r.job.request.Input.Sources)
	if sourceIndex >= int64(sourceCount) {
		return validationRow{}, newMalformedResultError(
			"validation query returned the source index %d, expected less than %d", sourceIndex, sourceCount)
	}
	group := ddl.Group{Source: int(sourceIndex), Values: texts[firstPartitionValueCell:firstValueCountCell]}
	return validationRow{
		countedGroup: countedGroup{Group: group, rowCount: numbers[rowCountCell]},
		isHeader:     numbers[isHeaderCell] == 1,
		invalidValue: texts[invalidValueCell],
		valueCounts:  numbers[firstValueCountCell:],
	}, nil
}

// newInvalidRowError returns the error for invalidValue, which the validation query found in the named source.
// invalidValue has the form "index:text", where index is that of a column, or negative if text is a malformed line.
func (j *job) newInvalidRowError(sourceName, invalidValue string) error {
	indexText, text, _ := strings.Cut(invalidValue, ":")
	columnIndex, err := strconv.Atoi(indexText)
	if err != nil {
		return newMalformedResultError("validation query returned the invalid value %s, expected the form index:text",
			fault.Quote(invalidValue))
	}
	if columnIndex >= len(j.sql.Columns) {
		return newMalformedResultError("validation query returned the column index %d, expected less than %d",
			columnIndex, len(j.sql.Columns))
	}
	if columnIndex < 0 && j.sql.Text == nil {
		return newMalformedResultError(
			"validation query returned the column index %d, expected a non-negative one for Parquet sources", columnIndex)
	}
	if columnIndex < 0 {
		return fault.BadData("the line %s is not a row of %d cell(s) in UTF-8; "+
			"it may be short or long, or have a line break in quotes", fault.Quote(text), j.sql.Text.FieldCount).
			At(sourceName, 0).WithHint(localConversionHint + ", which reads quoted line breaks and has --rejects")
	}
	column := j.sql.Columns[columnIndex]
	isPartitionKey := slices.Contains(j.sql.Keys, ddl.JobKey{ColumnIndex: columnIndex})
	if isPartitionKey && column.Type.Kind.IsText() {
		return newPartitionValueError(sourceName, column.Name, text)
	}
	return j.newTypeMismatchError(sourceName, column, text)
}

// newPartitionValueError returns the bad-data error for a value of the partition key columnName that is empty,
// is reserved, or has a control character.
func newPartitionValueError(sourceName, columnName, value string) error {
	hint := "choose another key for --partition-by"
	if value == "" {
		hint = "add --empty-key-as-null, or " + hint
	}
	return fault.BadData("column %s has the value %s, which cannot name a partition",
		fault.Quote(columnName), fault.Quote(value)).At(sourceName, 0).WithHint("%s", hint)
}

// newTypeMismatchError returns the error for a value that the engine cannot parse losslessly as the type of column.
// It is bad data if the push creates the schema, and otherwise a conflict with the table.
func (j *job) newTypeMismatchError(sourceName string, column ddl.JobColumn, value string) error {
	newError := fault.Conflict
	hint := localConversionHint + ", which parses more formats, and add --widen"
	if j.request.IsNewSchema {
		newError = fault.BadData
		hint = "add --type " + fault.QuoteArgument(column.Name+"=string") +
			", or " + localConversionHint + ", which infers the type from every row"
	}
	return newError("column %s has the value %s, which the engine cannot read as %s unchanged",
		fault.Quote(column.Name), fault.Quote(value), column.Type).At(sourceName, 0).WithHint("%s", hint)
}
