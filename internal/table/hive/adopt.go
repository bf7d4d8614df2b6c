package hive

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// adoptCatalogEntry returns the metadata, without partitions, of a table that another tool has registered.
func (t *Table) adoptCatalogEntry() (*storedMetadata, error) {
	entry := t.config.CatalogEntry
	if entry.Projected() {
		return nil, fault.Conflict("table %s has a custom partition projection, whose directories s3hive cannot determine", t.config.Name).
			WithHint(table.OtherTableHint)
	}
	metadata := &storedMetadata{Table: entry.Table, IsAdopted: true}
	metadata.Name = t.config.Name
	metadata.Location = t.config.Location.String()
	metadata.Properties = nil // The catalog keeps its own.
	metadata.Columns = copyNamesToHeaders(metadata.Columns)
	return metadata, nil
}

// copyNamesToHeaders returns a copy of columns in which each Header is the column's Name.
func copyNamesToHeaders(columns []schema.Column) []schema.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Header = columns[i].Name
	}
	return columns
}

// adoptRegisteredPartitions adds the catalog's partitions to the metadata of an adopted table, because the tool that
// created the table may still add some. It leaves the metadata of any other table unchanged.
func (t *Table) adoptRegisteredPartitions(ctx context.Context, metadata *storedMetadata) error {
	entry := t.config.CatalogEntry
	keyCount := len(metadata.PartitionKeys)
	if !metadata.IsAdopted || keyCount == 0 || keyCount != len(entry.PartitionKeys) {
		return nil
	}
	if t.registeredPartitions == nil {
		partitions, err := t.config.Catalog.Partitions(ctx, entry.Table)
		if err != nil {
			return err
		}
		t.registeredPartitions = partitions
	}
	metadata.adoptPartitions(t.registeredPartitions, t.config.Location)
	return nil
}

// adoptDataFiles returns the metadata of another tool's Parquet files in k=v directories, or nil if the location has no
// data file. Unless origin is table.FromDataFiles, it only checks that the location is not of another table format.
func (t *Table) adoptDataFiles(ctx context.Context, origin table.MetadataOrigin) (*storedMetadata, error) {
	files, err := t.listHiveDataFiles(ctx)
	if err != nil || len(files) == 0 || origin != table.FromDataFiles {
		return nil, err
	}
	location := t.config.Location
	metadata := &storedMetadata{
		Table: schema.Table{
			Name:     t.config.Name,
			Location: location.String(),
			Storage:  schema.Storage{Format: schema.Parquet},
		},
		IsAdopted: true,
	}
	metadata.PartitionKeys, _ = schema.ParsePartitionDirectories(files[0].Key)
	var partitions []schema.Partition
	for _, file := range files {
		keys, values := schema.ParsePartitionDirectories(file.Key)
		if len(keys) != strings.Count(file.Key, "/") || !schema.HaveSameNames(keys, metadata.PartitionKeys) {
			return nil, t.newUnknownSchemaError(file.Key, "whose directories are not those of one table's partitions")
		}
		if len(keys) > 0 {
			partitions = append(
				partitions,
				schema.Partition{Values: values, Location: location.Join(path.Dir(file.Key)).String()},
			)
		}
	}
	metadata.adoptPartitions(partitions, location)
	metadata.Columns, err = t.readAdoptableColumns(ctx, files)
	if err != nil {
		return nil, err
	}
	return metadata, nil
}

// listHiveDataFiles returns the visible files of the location that are not empty, sorted by key.
// The metadata directory of another table format, such as Delta Lake, is a conflict.
func (t *Table) listHiveDataFiles(ctx context.Context) ([]upload.Object, error) {
	var files []upload.Object
	for object, err := range t.config.Store.List(ctx, "") {
		if err != nil {
			return nil, err
		}
		if owner, _, found := objkey.DetectTableFormat(object.Key); found {
			return nil, fault.Conflict("%s has the %s of %s, so it is not a plain Hive table", t.config.Location, owner.Marker, owner.Name).
				WithHint(table.OtherTableHint)
		}
		if !objkey.IsHidden(object.Key) && object.Size > 0 {
			files = append(files, object)
		}
	}
	slices.SortFunc(files, func(a, b upload.Object) int { return strings.Compare(a.Key, b.Key) })
	return files, nil
}

// readAdoptableColumns returns the columns of files, if s3hive would write the same column names into a new file.
func (t *Table) readAdoptableColumns(ctx context.Context, files []upload.Object) ([]schema.Column, error) {
	columns, err := t.config.ReadFileSchema(ctx, files)
	if badData, ok := errors.AsType[*fault.Error](err); ok && errors.Is(err, fault.ErrBadData) {
		return nil, t.newUnknownSchemaError(path.Base(badData.File), "which cannot be read as Parquet of that table")
	}
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		if column.Name != strings.ToLower(column.Header) || column.Type.HasRenamedField() {
			reason := "whose column " + fault.Quote(column.Header) + " has a name that s3hive does not write"
			return nil, t.newUnknownSchemaError(files[0].Key, reason)
		}
	}
	return columns, nil
}

// newUnknownSchemaError returns a conflict that wraps table.ErrUnknownSchema. reason is a relative clause about the file key.
func (t *Table) newUnknownSchemaError(key, reason string) error {
	return fault.Conflict("%s already holds %s, %w and %s", t.config.Location, fault.Quote(key), table.ErrUnknownSchema, reason).
		WithHint("give --register so that the catalog describes that table, replace it with --mode overwrite --force, or " + table.OtherTableHint)
}
