package sqlcatalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// trinoReader is the metadataReader for Trino's Hive connector.
type trinoReader struct{ server engine.Engine }

// trinoFormats maps the supported values of Trino's table property "format" to storage formats.
var trinoFormats = map[string]schema.Format{
	"PARQUET":  schema.Parquet,
	"TEXTFILE": schema.Text,
	"CSV":      schema.QuotedText,
	"JSON":     schema.JSONLines,
}

// hiveParameterNames maps the properties of Trino's WITH clause to the names of Hive's parameters.
var hiveParameterNames = map[string]string{
	"textfile_field_separator":        "field.delim",
	"textfile_field_separator_escape": "escape.delim",
	"null_format":                     "serialization.null.format",
	"csv_separator":                   "separatorChar",
	"csv_quote":                       "quoteChar",
	"csv_escape":                      "escapeChar",
	"skip_header_line_count":          "skip.header.line.count",
	"skip_footer_line_count":          "skip.footer.line.count",
}

// readTable implements metadataReader. It returns a conflict error for any table that is not external.
func (t trinoReader) readTable(ctx context.Context, name schema.TableName) (schema.Declaration, bool, error) {
	quotedName := ddl.Trino.TableName(name)
	withClause, err := t.readWithClause(ctx, "TABLE "+quotedName)
	if err != nil {
		return schema.Declaration{}, false, t.translateShowCreateError(ctx, name, err)
	}
	declared, err := declareTrinoStorage(name, withClause)
	if err != nil {
		return schema.Declaration{}, false, err
	}

	properties, err := queryRows(ctx, t.server, "SELECT * FROM "+quoteMetadataTable(name, "$properties"), 0)
	if err != nil {
		return schema.Declaration{}, false, err
	}
	for _, row := range properties.Rows {
		for i, column := range properties.Header {
			declared.SerDe.TableParameters[column.Name] = row[i]
		}
	}

	// The cells of each row are Column, Type, Extra and Comment.
	columns, err := queryRows(ctx, t.server, "DESCRIBE "+quotedName, 4)
	if err != nil {
		return schema.Declaration{}, false, err
	}
	for _, row := range columns.Rows {
		column := schema.DeclaredColumn{Name: row[0], Type: convertToHiveType(row[1]), Comment: row[3]}
		if row[2] == "partition key" {
			declared.PartitionKeys = append(declared.PartitionKeys, column)
		} else {
			declared.Columns = append(declared.Columns, column)
		}
	}
	return declared, true, nil
}

// declareTrinoStorage returns a declaration with the location, SerDe and bucketing that withClause gives the table
// called name. It returns a conflict error for an unsupported format, or if there is no external location.
func declareTrinoStorage(name schema.TableName, withClause map[string]string) (schema.Declaration, error) {
	format, isSupported := trinoFormats[withClause["format"]]
	if !isSupported {
		return schema.Declaration{}, newUnsupportedTableError(name, "its format is "+fault.Quote(withClause["format"]))
	}
	location := withClause["external_location"]
	if location == "" {
		return schema.Declaration{}, newUnsupportedTableError(name, "it is not an external table of the Hive connector")
	}
	serde := schema.Storage{Format: format}.SerDe()
	clear(serde.Parameters)
	for trinoName, hiveName := range hiveParameterNames {
		if value, isSet := withClause[trinoName]; isSet {
			serde.Parameters[hiveName] = value
		}
	}
	return schema.Declaration{Location: location, SerDe: serde, Bucketed: withClause["bucketed_by"] != ""}, nil
}

// translateShowCreateError converts err, from SHOW CREATE TABLE for name, to a conflict error for a view or an
// unsupported table type, and to a usage error for a missing Trino catalog. It returns any other err unchanged.
func (t trinoReader) translateShowCreateError(ctx context.Context, name schema.TableName, err error) error {
	rejection, ok := errors.AsType[*engine.Error](err)
	if !ok {
		return err
	}
	if rejection.Code == "UNSUPPORTED_TABLE_TYPE" || strings.Contains(rejection.Message, "view, not a table") {
		return newUnsupportedTableError(name, rejection.Error())
	}
	if isNotFound(err) {
		// SHOW CREATE TABLE reports a missing catalog in the same way as a missing table.
		if catalogErr := t.checkCatalogExists(ctx); catalogErr != nil {
			return catalogErr
		}
	}
	return err
}

// checkCatalogExists returns a usage error if Trino reports that the catalog of the connection is missing.
// It ignores all other errors.
func (t trinoReader) checkCatalogExists(ctx context.Context) error {
	_, err := t.server.Query(ctx, "SHOW SCHEMAS LIKE ''", nil)
	if rejection, ok := errors.AsType[*engine.Error](err); ok && rejection.Code == "CATALOG_NOT_FOUND" {
		return fault.Usage("Trino: %s", rejection.Error()).
			WithHint("end the trino:// URL with the name of a Hive catalog, as SHOW CATALOGS lists it")
	}
	return nil
}

// newUnsupportedTableError returns the conflict error for a registered table that s3hive cannot write to.
func newUnsupportedTableError(name schema.TableName, reason string) error {
	return fault.Conflict("table %s is in the catalog, and s3hive cannot write to it: %s", name, reason).
		WithHint("choose another --table")
}

// quoteMetadataTable returns the quoted name of a metadata table of name. An example of suffix is "$partitions".
func quoteMetadataTable(name schema.TableName, suffix string) string {
	name.Table += suffix
	return ddl.Trino.TableName(name)
}

// readWithClause runs SHOW CREATE for target, which is TABLE or SCHEMA followed by a quoted name, and returns the
// properties of the WITH clause. It returns nil if the result has no rows.
func (t trinoReader) readWithClause(ctx context.Context, target string) (map[string]string, error) {
	result, err := queryRows(ctx, t.server, "SHOW CREATE "+target, 1)
	if err != nil || len(result.Rows) == 0 {
		return nil, err
	}
	return parseWithClause(result.Rows[0][0]), nil
}

// readDatabaseLocation implements metadataReader.
func (t trinoReader) readDatabaseLocation(ctx context.Context, database string) (string, error) {
	withClause, err := t.readWithClause(ctx, "SCHEMA "+ddl.Trino.Identifier(database))
	return withClause["location"], err
}

// listPartitions implements metadataReader.
func (t trinoReader) listPartitions(ctx context.Context, table schema.Table) ([]schema.Partition, error) {
	result, err := queryRows(ctx, t.server, "SELECT * FROM "+quoteMetadataTable(table.Name, "$partitions"), 1)
	if err != nil {
		return nil, err
	}
	partitions := make([]schema.Partition, len(result.Rows))
	for i, row := range result.Rows {
		partitions[i].Values = convertToPartitionValues(row)
	}
	return partitions, nil
}

// convertToPartitionValues returns a copy of cells with [schema.NullPartition] for each empty cell.
// An empty cell is always NULL, because no partition has an empty value.
func convertToPartitionValues(cells []string) []string {
	values := make([]string, len(cells))
	for i, cell := range cells {
		values[i] = cmp.Or(cell, schema.NullPartition)
	}
	return values
}

// fillPartitionLocations implements metadataReader. Trino has no statement that shows the location of a partition,
// so it queries the file paths of the rows. A partition without rows gets an empty location.
func (t trinoReader) fillPartitionLocations(ctx context.Context, table schema.Table, partitions []schema.Partition) error {
	quotedKeys := make([]string, len(table.PartitionKeys))
	for i, key := range table.PartitionKeys {
		quotedKeys[i] = ddl.Trino.Identifier(key.Name)
	}
	statement := fmt.Sprintf(`SELECT min("$path"), %[1]s FROM %[2]s GROUP BY %[1]s`,
		strings.Join(quotedKeys, ", "), ddl.Trino.TableName(table.Name))
	result, err := queryRows(ctx, t.server, statement, 2)
	if err != nil {
		return err
	}
	directoriesByID := map[string]string{}
	for _, row := range result.Rows {
		if directory, _, found := strings.CutLast(row[0], "/"); found {
			directoriesByID[catalog.FormatPartitionID(convertToPartitionValues(row[1:]))] = normalizeFileURL(directory)
		}
	}
	for i, partition := range partitions {
		partitions[i].Location = directoriesByID[catalog.FormatPartitionID(partition.Values)]
	}
	return nil
}
