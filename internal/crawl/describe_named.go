package crawl

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// describeParquet sets the storage and the columns from the Parquet files, whose columns it merges by name.
func (d *tableDescription) describeParquet(files []*dataFile) error {
	d.table.Storage.Format = schema.Parquet
	indexesByName := map[string]int{}
	for _, file := range files {
		for _, column := range file.ParquetColumns {
			index, exists := indexesByName[column.Name]
			if !exists {
				indexesByName[column.Name] = len(d.table.Columns)
				d.table.Columns = append(d.table.Columns, column)
				continue
			}
			merged := &d.table.Columns[index]
			commonType, ok := mergeParquetTypes(merged.Type, column.Type)
			if !ok {
				return fmt.Errorf("the types of column %s are incompatible: %s in %s, and %s in earlier files",
					fault.Quote(column.Name), column.Type, file.Key, merged.Type)
			}
			merged.Type = commonType
		}
	}
	return checkColumnOverlap(files)
}

// mergeParquetTypes returns the narrowest type as which all engines read Parquet columns of both types a and b,
// and false if there is none. Numbers widen within their family, and structs get the fields of both.
func mergeParquetTypes(a, b schema.Type) (schema.Type, bool) {
	isFloat := func(t schema.Type) bool { return t.Kind == schema.Float || t.Kind == schema.Double }
	switch {
	case a.Equal(b):
		return a, true
	case a.Kind.IsInteger() && b.Kind.IsInteger(), isFloat(a) && isFloat(b):
		return schema.Type{Kind: max(a.Kind, b.Kind)}, true
	case a.Kind != b.Kind:
		return a, false
	case a.Kind == schema.Decimal:
		scale := max(a.Scale, b.Scale)
		precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale
		return schema.DecimalOf(precision, scale), precision <= schema.MaxPrecision
	}
	merged := a
	merged.Fields = slices.Clone(a.Fields)
	for _, field := range b.Fields {
		index := findFieldIndex(merged.Fields, field.Name)
		if index < 0 {
			merged.Fields = append(merged.Fields, field)
			continue
		}
		fieldType, ok := mergeParquetTypes(merged.Fields[index].Type, field.Type)
		if !ok {
			return a, false
		}
		merged.Fields[index].Type = fieldType
	}
	return merged, true
}

// findFieldIndex returns the index of the field with the given name, or -1.
func findFieldIndex(fields []schema.Field, name string) int {
	return slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == name })
}

// describeJSON sets the storage and the columns from the JSON Lines files, whose top-level keys it merges by name.
func (d *tableDescription) describeJSON(files []*dataFile) error {
	d.table.Storage.Format = schema.JSONLines
	var merged columnProfile
	for _, file := range files {
		merged.mergeFrom(&columnProfile{Fields: file.ColumnProfiles})
	}
	for _, field := range merged.Fields {
		if field.Name == "" || field.Name != schema.CleanName(field.Name) {
			return fmt.Errorf("the key %s cannot be the name of a column, and the SerDe finds values only by name",
				fault.Quote(field.Name))
		}
		columnType, err := field.inferJSONType()
		if err != nil {
			return fmt.Errorf("key %s: %w", fault.Quote(field.Name), err)
		}
		d.table.Columns = append(d.table.Columns, schema.Column{Name: field.Name, Type: columnType})
	}
	return checkColumnOverlap(files)
}

// checkColumnOverlap returns an error for the first of files whose column names overlap those of the earlier files in
// less than half of the smaller set. Formats that are read by name would hide such an unrelated file as NULLs.
func checkColumnOverlap(files []*dataFile) error {
	seenNames := map[string]bool{}
	for _, file := range files {
		names := file.getSortedColumnNames()
		earlierCount := len(seenNames)
		sharedCount := 0
		for _, name := range names {
			if seenNames[name] {
				sharedCount++
			}
			seenNames[name] = true
		}
		if 2*sharedCount < min(earlierCount, len(names)) {
			return fmt.Errorf("%s is unrelated to %s: most of their columns differ", file.Key, files[0].Key)
		}
	}
	return nil
}
