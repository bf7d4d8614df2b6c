package glue

import (
	"cmp"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

// maxDescriptionBytes is Glue's limit on the length of a table's Description.
const maxDescriptionBytes = 2048

// newTableInput returns the input that creates table, with every field that Athena, Trino, Spark or Glue jobs need.
func newTableInput(table schema.Table) *types.TableInput {
	location, _ := ddl.NormalizeS3Location(table.Location)
	input := &types.TableInput{
		Name:          &table.Name.Table,
		TableType:     new("EXTERNAL_TABLE"),
		Parameters:    map[string]string{schema.ExternalKey: "TRUE"},
		PartitionKeys: toGlueColumns(table.PartitionKeys, nil),
		StorageDescriptor: &types.StorageDescriptor{
			Columns:         toGlueColumns(table.Columns, nil),
			Location:        &location,
			NumberOfBuckets: -1,
		},
	}
	maps.Copy(input.Parameters, table.Properties)
	setComment(input, table.Comment)
	setStorage(input, table.Storage)
	return input
}

// toInput returns an input that writes e back unchanged, because UpdateTable erases every field that it is not sent.
// The caller may modify the result's Parameters, and replace the fields of its StorageDescriptor.
func (e tableEntry) toInput() *types.TableInput {
	raw := e.raw
	input := &types.TableInput{
		Name:              &e.Name.Table,
		Description:       raw.Description,
		Owner:             raw.Owner,
		Retention:         raw.Retention,
		LastAccessTime:    raw.LastAccessTime,
		LastAnalyzedTime:  raw.LastAnalyzedTime,
		TableType:         raw.TableType,
		ViewOriginalText:  raw.ViewOriginalText,
		ViewExpandedText:  raw.ViewExpandedText,
		FederatedTable:    raw.FederatedTable,
		StorageDescriptor: new(*raw.StorageDescriptor),
		PartitionKeys:     append([]types.Column{}, raw.PartitionKeys...),
		Parameters:        map[string]string{},
	}
	maps.Copy(input.Parameters, raw.Parameters)
	return input
}

// toUpdatedInput returns an input that gives e the columns, partition keys, storage, comment and properties of
// merged, and preserves all other fields. A change of columns or layout also removes the partition stamp.
func (e tableEntry) toUpdatedInput(merged schema.Table) *types.TableInput {
	input := e.toInput()
	definitionChanged := !hasSameDefinition(e.Table, merged)
	maps.DeleteFunc(input.Parameters, func(key, _ string) bool {
		// Spark prefers its own copy of the schema to the columns, and would not see the change.
		isSparkSchema := strings.HasPrefix(key, "spark.sql.sources.")
		return schema.IsProjectionKey(key) || definitionChanged && (key == catalog.PartitionStampKey || isSparkSchema)
	})
	maps.Copy(input.Parameters, merged.Properties)
	if definitionChanged {
		input.StorageDescriptor.Columns = toGlueColumns(merged.Columns, input.StorageDescriptor.Columns)
		input.PartitionKeys = toGlueColumns(merged.PartitionKeys, input.PartitionKeys)
	}
	if merged.Comment != e.Comment {
		setComment(input, merged.Comment)
	}
	if !merged.Storage.SerDe().Equal(e.Storage.SerDe()) {
		setStorage(input, merged.Storage)
	}
	return input
}

// toGlueColumns converts columns, and gives each the parameters of the column of the same name in previous.
// The result is never nil: Athena needs an empty list of partition keys, and the SDK omits a nil one.
func toGlueColumns(columns []schema.Column, previous []types.Column) []types.Column {
	parametersByName := map[string]map[string]string{}
	for _, column := range previous {
		parametersByName[strings.ToLower(aws.ToString(column.Name))] = column.Parameters
	}
	converted := make([]types.Column, len(columns))
	for i, column := range columns {
		converted[i] = types.Column{
			Name:       &column.Name,
			Type:       new(column.Type.String()),
			Comment:    toOptionalString(ddl.SanitizeColumnComment(column.Comment)),
			Parameters: parametersByName[column.Name],
		}
	}
	return converted
}

// setComment stores a non-empty comment twice in input: engines read the parameter, and the console reads Description.
func setComment(input *types.TableInput, comment string) {
	if comment == "" {
		return
	}
	input.Parameters[schema.CommentKey] = comment
	input.Description = toOptionalString(ddl.SanitizeLine(comment, maxDescriptionBytes))
}

// setStorage replaces the input and output formats, the SerDe and the storage parameters of input with those of storage.
func setStorage(input *types.TableInput, storage schema.Storage) {
	serde := storage.SerDe()
	descriptor := input.StorageDescriptor
	descriptor.InputFormat = &serde.InputFormat
	descriptor.OutputFormat = &serde.OutputFormat
	descriptor.SerdeInfo = &types.SerDeInfo{SerializationLibrary: &serde.Library, Parameters: serde.Parameters}
	maps.DeleteFunc(input.Parameters, func(key, _ string) bool { return schema.IsStorageKey(key) })
	maps.Copy(input.Parameters, serde.TableParameters)
	// Glue classifies the format "opencsv" as "csv".
	format := cmp.Or(storage.Format, schema.Parquet)
	input.Parameters[schema.ClassificationKey] = strings.TrimPrefix(string(format), "open")
}

// toOptionalString returns a pointer to text, or nil if text is empty, so that the SDK omits the field.
func toOptionalString(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
