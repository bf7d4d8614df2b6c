package writer

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

const (
	secondsPerHour = 3600
	secondsPerDay  = 24 * secondsPerHour
)

// maxDirectoryNameSize is the limit of common file systems for a file name, in bytes.
const maxDirectoryNameSize = 255

// boundKey is a partition key that is resolved against the schema of one pass.
type boundKey struct {
	name        string
	column      schema.Column // the column that provides the value
	leafIndex   int           // the index of that column's vector in a batch
	emptyIsNull bool

	// These are set only for a key that is derived from a date or a timestamp.
	timeLayout string
	isHourly   bool
	zone       *time.Location
}

// bindKeys resolves fields against batchSchema. It also returns the columns that the files contain, which are all
// but those that are themselves keys. It returns a usage error if a field is invalid or no column remains.
func bindKeys(
	fields []schema.PartitionField, batchSchema *Schema,
) (keys []boundKey, fileColumns []schema.Column, err error) {
	isKeyColumn := map[int]bool{}
	for _, field := range fields {
		index := field.FindColumn(batchSchema.Columns)
		if index < 0 {
			return nil, nil, newUnknownColumnError(field.Column, batchSchema)
		}
		key, err := bindKey(field, batchSchema, index)
		if err != nil {
			return nil, nil, err
		}
		if field.Unit == "" {
			if isKeyColumn[index] {
				return nil, nil, newDuplicateKeyError(key.name)
			}
			isKeyColumn[index] = true
		}
		keys = append(keys, key)
	}
	for i, c := range batchSchema.Columns {
		if !isKeyColumn[i] {
			fileColumns = append(fileColumns, c)
		}
	}
	if len(fileColumns) == 0 {
		return nil, nil, fault.Usage("--partition-by takes every column, and the files need one").
			WithHint("partition by fewer columns")
	}
	return keys, fileColumns, nil
}

// newUnknownColumnError returns the error for a partition key whose column, name, is not in batchSchema.
func newUnknownColumnError(name string, batchSchema *Schema) error {
	var columnNames []string
	for _, c := range batchSchema.Columns {
		columnNames = append(columnNames, c.Name)
	}
	return fault.Usage("--partition-by names %s, which is not a column", fault.Quote(name)).
		At(batchSchema.FirstSourceName, 0).WithHint(schema.PartitionFieldSyntaxHint).Suggest(name, columnNames...)
}

// bindKey resolves field against the column of batchSchema at columnIndex. It returns an error if that column's type
// is invalid for the key, or if a derived key has the name of a column or an unknown time zone.
func bindKey(field schema.PartitionField, batchSchema *Schema, columnIndex int) (key boundKey, err error) {
	key.column = batchSchema.Columns[columnIndex]
	for _, c := range batchSchema.Columns[:columnIndex] {
		key.leafIndex += c.Type.Leaves()
	}
	// A column without values is a string only by default. A key that is derived from it is always NULL.
	isUntyped := batchSchema.IsFinal && batchSchema.HasNoValues[columnIndex] && key.column.Type.Kind.IsText()
	if !isUntyped {
		if err := checkKeyType(field.Unit, key.column); err != nil {
			return boundKey{}, err.At(batchSchema.FirstSourceName, 0)
		}
	}
	if field.Unit == "" {
		key.name = key.column.Name
		return key, nil
	}
	if slices.ContainsFunc(batchSchema.Columns, func(c schema.Column) bool { return c.Name == field.Name }) {
		return boundKey{}, fault.Usage("--partition-by derives the key %q, and a column has that name", field.Name).
			WithHint("give the key another name, as in --partition-by '%s_%s=%s(%s)'",
				field.Name, field.Unit, field.Unit, key.column.Name)
	}
	key.name = field.Name
	key.timeLayout = field.GetTimeLayout()
	key.isHourly = field.Unit == "hour"
	key.zone, err = field.LoadTimezone()
	return key, err
}

// appendValue appends the partition value for word to dst. For a derived key, word is the number of days since
// 1970-01-01, or of hours if the key is hourly. Otherwise it is an element of column.Vector.Words.
func (k *boundKey) appendValue(dst []byte, word uint64) []byte {
	switch {
	case k.timeLayout == "":
		return value.AppendWord(dst, k.column.Type.Kind, word)
	case k.isHourly:
		return time.Unix(int64(word)*secondsPerHour, 0).UTC().AppendFormat(dst, k.timeLayout)
	}
	return time.Unix(int64(word)*secondsPerDay, 0).UTC().AppendFormat(dst, k.timeLayout)
}

// truncateTimestamp converts the UTC timestamp micros to wall-clock time in k.zone, and returns the number of whole
// days since 1970-01-01, or of whole hours if the key is hourly.
func (k *boundKey) truncateTimestamp(micros int64) int64 {
	seconds := floorDiv(micros, value.MicrosPerSecond)
	if k.zone != time.UTC {
		_, offset := time.Unix(seconds, 0).In(k.zone).Zone()
		seconds += int64(offset)
	}
	if k.isHourly {
		return floorDiv(seconds, secondsPerHour)
	}
	return floorDiv(seconds, secondsPerDay)
}

// floorDiv returns dividend / divisor, rounded towards negative infinity. divisor must be positive.
func floorDiv(dividend, divisor int64) int64 {
	if dividend < 0 {
		dividend -= divisor - 1
	}
	return dividend / divisor
}

// validateValue returns an error if the partition value text cannot be stored in a directory name and read back
// unchanged, and otherwise nil.
func (k *boundKey) validateValue(text string) *fault.Error {
	const hint = "change the value, or partition by another column"
	name := k.column.Name
	switch {
	case text == "":
		return fault.BadData("column %q has an empty string, which a partition cannot distinguish from NULL", name).
			WithHint("add --empty-key-as-null to put such rows in the partition of NULL")
	case text == schema.NullPartition:
		return fault.BadData("column %q has the text %s, which names the partition of NULL", name, text).WithHint(hint)
	case strings.ContainsFunc(text, unicode.IsControl):
		return fault.BadData("column %q has %s, and a partition's value cannot hold a control character",
			name, fault.Quote(text)).WithHint(hint)
	case k.isDirectoryNameTooLong(text):
		return fault.BadData("column %q has %s, whose partition directory name would exceed %d bytes",
			name, fault.Quote(text), maxDirectoryNameSize).WithHint(hint)
	}
	return nil
}

// isDirectoryNameTooLong reports whether the escaped "key=value" for the value text exceeds maxDirectoryNameSize.
func (k *boundKey) isDirectoryNameTooLong(text string) bool {
	// Most values are short enough even if every byte is escaped, so their name need not be built.
	const escapedByteSize = len("%2F")
	return escapedByteSize*(len(k.name)+len(text)) >= maxDirectoryNameSize &&
		len(schema.FormatPartitionPath([]schema.Column{{Name: k.name}}, []string{text})) > maxDirectoryNameSize
}
