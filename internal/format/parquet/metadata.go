package parquet

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	parquetspec "github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/schema"
)

// unitNames has the names that Arrow and NumPy give to time units.
var unitNames = map[time.Duration]string{
	time.Second:      "s",
	time.Millisecond: "ms",
	time.Microsecond: "us",
	time.Nanosecond:  "ns",
}

// applyMetadata updates the leaves and the layout from the footer entries "ARROW:schema" and "pandas", which describe
// types and indexes that the Parquet schema cannot express. It also makes each INTERVAL leaf a string.
func (r *Reader) applyMetadata() {
	arrowColumns := r.readArrowSchema()
	pandas := r.readPandasMetadata()
	pandasColumns := pandas.getColumnsByField()
	remaining := r.leaves
	for i, name := range r.layout.Header {
		columnLeaves := remaining[:r.layout.Types[i].Leaves()]
		remaining = remaining[len(columnLeaves):]
		for k := range columnLeaves {
			if columnLeaves[k].isInterval {
				columnLeaves[k].leafType = newLeafType(schema.String, unsignedInterval)
			}
		}
		// A program that changes a table leaves the pandas entry stale, so the Arrow schema takes precedence.
		if arrowLeaves := findArrowLeaves(arrowColumns, i, name); len(arrowLeaves) == len(columnLeaves) {
			for k := range columnLeaves {
				columnLeaves[k].applyArrowType(arrowLeaves[k])
			}
		} else if !r.layout.Types[i].Kind.IsNested() {
			columnLeaves[0].applyPandasType(pandasColumns[name])
		}
	}
	if len(pandas.Indexes) == 1 && pandas.Indexes[0].bounds != nil {
		r.addRangeIndex(pandas.Indexes[0].bounds)
	}
	r.UpdateTypes()
	r.layout.IndexRoles = map[int]format.IndexRole{}
	for _, index := range pandas.Indexes {
		if column, found := pandasColumns[index.fieldName]; found && column.isUnnamed() {
			r.markUnnamedIndex(index.fieldName, len(pandas.Indexes))
		}
	}
}

// readArrowSchema returns the columns of the footer entry "ARROW:schema". It returns nil if the entry is absent or
// malformed, and in the second case adds a note to the layout.
func (r *Reader) readArrowSchema() []arrowColumn {
	encoded, found := r.file.Lookup("ARROW:schema")
	if !found {
		return nil
	}
	columns, err := parseArrowSchema(encoded)
	if err != nil {
		r.addNote("the Arrow schema in the footer is malformed and is ignored, so a duration may be read as an integer")
	}
	return columns
}

// readPandasMetadata returns the footer entry "pandas". It returns empty metadata if the entry is absent or malformed,
// and in the second case adds a note to the layout.
func (r *Reader) readPandasMetadata() *pandasMetadata {
	encoded, found := r.file.Lookup("pandas")
	if !found {
		return new(pandasMetadata)
	}
	metadata := new(pandasMetadata)
	if err := json.Unmarshal([]byte(encoded), metadata); err != nil {
		r.addNote("the pandas metadata in the footer is malformed and is ignored, so only the stored columns are read")
		return new(pandasMetadata)
	}
	return metadata
}

// addNote appends text, prefixed with the file name, to the warnings in the layout.
func (r *Reader) addNote(text string) {
	r.layout.Warnings = append(r.layout.Warnings, fault.FormatLocation(r.name, 0)+text)
}

// findArrowLeaves returns the leaves of the element of columns that has name, or nil if there is none.
// It prefers the element at index, because names may repeat.
func findArrowLeaves(columns []arrowColumn, index int, name string) []arrowLeaf {
	if index >= len(columns) || columns[index].name != name {
		index = slices.IndexFunc(columns, func(c arrowColumn) bool { return c.name == name })
	}
	if index < 0 {
		return nil
	}
	return columns[index].leaves
}

// applyArrowType gives l the type that field has in the Arrow schema. It changes only a plain integer or an INTERVAL,
// since every other Parquet type already defines its values.
func (l *leafColumn) applyArrowType(field arrowLeaf) {
	isInteger := l.representation == plainValue && l.logical.Kind.IsInteger()
	isInt64 := isInteger && l.physicalType == parquetspec.Int64
	switch {
	case l.isInterval && field.tag == arrowInterval:
		l.representation = signedInterval
	case isInteger && field.extensionName == "arrow.bool8":
		l.leafType = newLeafType(schema.Boolean, integerBoolean)
	case isInt64 && field.extensionName == "pandas.period":
		var parameters struct {
			Frequency string `json:"freq"`
		}
		_ = json.Unmarshal([]byte(field.extensionMetadata), &parameters) // The decoder reports a missing frequency.
		l.setPeriodType(parameters.Frequency)
	case isInt64 && field.tag == arrowDuration:
		l.setTemporalType(newLeafType(schema.String, integerDuration), "duration", field.unit)
	case isInt64 && field.tag == arrowTimestamp:
		l.setTemporalType(newLeafType(schema.Timestamp, integerTimestamp), "timestamp", field.unit)
		l.isUTC = field.hasTimezone
	case isInt64 && field.tag == arrowDate:
		l.setTemporalType(newLeafType(schema.Date, millisecondDate), "date", time.Millisecond)
	case isInteger && field.tag == arrowTime:
		l.setTemporalType(newLeafType(schema.String, timeOfDay), "time", field.unit)
	}
}

// applyPandasType makes l a period or a duration if column has that NumPy type and l is stored accordingly.
func (l *leafColumn) applyPandasType(column pandasColumn) {
	isInt64 := l.representation == plainValue && l.logical.Kind == schema.BigInt
	if code, isPeriod := column.getTypeParameter("period"); isPeriod && isInt64 {
		l.setPeriodType(code)
	}
	unitName, isTimedelta := column.getTypeParameter("timedelta64")
	if !isTimedelta {
		return
	}
	if l.representation == timeOfDay { // fastparquet stores a timedelta as TIME.
		l.representation = numpyDuration
	}
	for unit, name := range unitNames {
		if isInt64 && name == unitName {
			l.setTemporalType(newLeafType(schema.String, numpyDuration), "duration", unit)
		}
	}
}

// setTemporalType gives l the type t, whose stored integers count unit, and sets l.storedUnit to "typeName[unit]".
func (l *leafColumn) setTemporalType(t leafType, typeName string, unit time.Duration) {
	l.leafType = t
	l.unit = unit
	l.storedUnit = fmt.Sprintf("%s[%s]", typeName, unitNames[unit])
}

// setPeriodType makes l a pandas Period with frequencyCode, such as "M", and sets l.storedUnit to "period[M]".
func (l *leafColumn) setPeriodType(frequencyCode string) {
	const maxCodeLength = 20
	l.leafType = newLeafType(schema.String, pandasPeriod)
	l.frequency = parseFrequency(frequencyCode)
	l.storedUnit = fmt.Sprintf("period[%s]", fault.Printable(schema.TruncateUTF8(l.frequency.String(), maxCodeLength)))
}

// addRangeIndex appends a bigint column with the values of bounds, if that is a RangeIndex whose name no stored column
// has. pandas stores any index of evenly spaced integers in this way. If the length of bounds differs from the file's
// row count, it adds a note instead.
func (r *Reader) addRangeIndex(bounds *pandasRange) {
	name := string(bounds.Name)
	if bounds.Kind != "range" || name == "" || name == daskUnnamedIndex || slices.Contains(r.layout.Header, name) {
		return
	}
	if rowCount := r.countRows(); !bounds.hasLength(rowCount) {
		r.addNote(fmt.Sprintf(
			"the pandas index %s is left out, because its range in the footer does not have the file's %d rows",
			fault.Quote(name), rowCount))
		return
	}
	bigint := newLeafType(schema.BigInt, plainValue)
	r.leaves = append(r.leaves, leafColumn{leafType: bigint, storedType: bigint, columnName: name, rangeIndex: bounds})
	r.layout.Header = append(r.layout.Header, name)
	r.layout.Types = append(r.layout.Types, bigint.logical)
	r.layout.NamedColumnCount++
}

// markUnnamedIndex records in the layout that the column columnName, if it exists, is an unnamed level of a pandas
// index with levelCount levels. Its role is RowNumbers if it is the only level, has integers and is not the only
// column, and otherwise RowLabels.
func (r *Reader) markUnnamedIndex(columnName string, levelCount int) {
	columnIndex := slices.Index(r.layout.Header, columnName)
	if columnIndex < 0 {
		return
	}
	role := format.RowLabels
	if levelCount == 1 && len(r.layout.Header) > 1 && r.layout.Types[columnIndex].Kind.IsInteger() {
		role = format.RowNumbers
	}
	r.layout.IndexRoles[columnIndex] = role
}
