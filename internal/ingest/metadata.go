package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// InferTable reads every row of input, and returns the table that a first push of it would create, without partitions.
// It uses only the Name, Location and Dialect of destination.
func InferTable(
	ctx context.Context,
	destination Destination,
	input *source.Input,
	options LayoutOptions,
) (*table.Metadata, *convert.Result, error) {
	fileLayout, err := newLayout(newLayoutRequest(options, input), nil, true)
	if err != nil {
		return nil, nil, err
	}
	result, err := input.InferSchema(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := fileLayout.writeOptions.Check(result.Schema()); err != nil {
		return nil, nil, err
	}
	return fileLayout.buildMetadata(destination, result)
}

// buildMetadata returns the table's metadata once it has the columns of a conversion. It also returns a copy of
// conversion with the types and warnings that the table adds. The partitions are those that the table keeps.
func (l *layout) buildMetadata(destination Destination, conversion *convert.Result) (*table.Metadata, *convert.Result, error) {
	var previous table.Metadata
	if l.existing != nil {
		previous = *l.existing
	}
	metadata := &table.Metadata{
		Table: schema.Table{
			Name:       destination.Name,
			Location:   destination.Location.String(),
			Storage:    l.storage,
			Comment:    previous.Comment,
			Properties: previous.Properties,
		},
		Compression: l.writeOptions.Compression,
		Timestamps:  l.writeOptions.Timestamps,
		Projection:  previous.Projection,
		Partitions:  previous.Partitions,
	}
	l.applyAnnotations(metadata)
	l.setPartitionKeys(metadata)
	for _, column := range conversion.Columns {
		if l.isNewSchema && column.Comment == "" {
			column.Comment = findColumnComment(previous.Columns, column.Name)
		}
		if err := l.addColumn(metadata, column); err != nil {
			return nil, nil, err
		}
	}

	if !schema.HaveSameNames(previous.PartitionKeys, metadata.PartitionKeys) {
		metadata.Partitions = nil
		metadata.Projection = l.request.Projection
		if previous.Projection {
			maps.DeleteFunc(metadata.Properties, func(key, _ string) bool { return schema.IsProjectionKey(key) })
		}
	}
	if metadata.Projection && len(metadata.PartitionKeys) == 0 {
		return nil, nil, fault.Usage("--projection is for a table with partitions").
			WithHint("%s", l.getPartitioningHint("--projection"))
	}

	result := *conversion
	result.Columns = slices.Clone(conversion.Columns)
	result.Warnings = slices.Clone(conversion.Warnings)
	if !destination.Location.IsLocal() { // Glue holds no local table.
		if err := l.retypeNullIntegerKeys(metadata, &result); err != nil {
			return nil, nil, err
		}
	}
	return metadata, &result, validateValueLengths(destination.Dialect, &result)
}

// applyAnnotations sets the comment, the properties and the projection of the options. metadata gets a map of its own.
func (l *layout) applyAnnotations(metadata *table.Metadata) {
	properties := map[string]string{}
	maps.Copy(properties, metadata.Properties)
	maps.Copy(properties, l.request.Properties)
	metadata.Properties = properties
	metadata.Comment = cmp.Or(l.request.Comment, metadata.Comment)
	metadata.Projection = metadata.Projection || l.request.Projection
}

// setPartitionKeys gives metadata the keys of the layout. Those of a new schema are strings until addColumn types them.
func (l *layout) setPartitionKeys(metadata *table.Metadata) {
	metadata.PartitionKeys = l.listKeyColumns()
	if !l.isNewSchema {
		copy(metadata.PartitionKeys, l.existing.PartitionKeys)
	}
	for _, key := range l.keys {
		if key.Unit != "" {
			metadata.DerivedKeys = append(metadata.DerivedKeys, key.PartitionField)
		}
	}
}

// addColumn adds a converted column to metadata, as a partition key if it is one, with its parse hints.
func (l *layout) addColumn(metadata *table.Metadata, column convert.Column) error {
	if !column.ParseHints.IsZero() {
		if metadata.ParseHints == nil {
			metadata.ParseHints = map[string]schema.ParseHints{}
		}
		metadata.ParseHints[column.Name] = column.ParseHints
	}
	keyIndex := findKeyIndex(l.keys, column.Name)
	switch {
	case keyIndex < 0:
		metadata.Columns = append(metadata.Columns, column.Column)
	case l.keys[keyIndex].isInputColumn():
		metadata.PartitionKeys[keyIndex] = column.Column
	default:
		return fault.Usage("%s is both a partition key and a column of the input", column.Name).
			WithHint("partition by the column (--partition-by %[1]s), --drop or --rename it, or give the key another name", column.Name)
	}
	return nil
}

// findColumnComment returns "" if columns has no column of that name.
func findColumnComment(columns []schema.Column, name string) string {
	if index := slices.IndexFunc(columns, func(column schema.Column) bool { return column.Name == name }); index >= 0 {
		return columns[index].Comment
	}
	return ""
}

// validateValueLengths rejects a text column whose values the engine of dialect would truncate without an error.
func validateValueLengths(dialect ddl.Dialect, result *convert.Result) error {
	if dialect != ddl.Redshift {
		return nil
	}
	for _, column := range result.Columns {
		if column.Type.Kind.IsText() && column.LongestBytes > schema.MaxVarchar {
			return fault.BadData(
				"column %s has a value of %d bytes, and Redshift truncates values to %d",
				fault.Quote(
					column.Name,
				),
				column.LongestBytes,
				schema.MaxVarchar,
			).WithHint("--drop the column, or choose another --dialect")
		}
	}
	return nil
}
