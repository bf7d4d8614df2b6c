package sqlcatalog

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

// hiveReader is the metadataReader for Hive and Spark, which return the same metadata in different layouts.
type hiveReader struct{ server engine.Engine }

// hiveDescription is the parsed result of DESCRIBE FORMATTED.
type hiveDescription struct {
	columns       []schema.DeclaredColumn
	partitionKeys []schema.DeclaredColumn
	// attributes maps each lower-case label, such as "location", to the value of its first occurrence.
	attributes map[string]string
	serde      schema.SerDe
}

// readTable implements metadataReader.
func (h hiveReader) readTable(ctx context.Context, name schema.TableName) (schema.Declaration, bool, error) {
	quotedName := ddl.Hive.TableName(name)
	description, err := h.readDescription(ctx, quotedName)
	if err != nil {
		return schema.Declaration{}, false, err
	}
	if slices.ContainsFunc(description.columns, hasTruncatedType) {
		if _, err := h.server.Query(ctx, "SET spark.sql.debug.maxToStringFields=1000000", nil); err != nil {
			return schema.Declaration{}, false, err
		}
		description, err = h.readDescription(ctx, quotedName)
		if err != nil {
			return schema.Declaration{}, false, err
		}
	}

	// Hive's description includes the properties, so only Spark needs SHOW TBLPROPERTIES.
	// On Hive, that statement would return one row for each line of a value.
	attributes := description.attributes
	if len(description.serde.TableParameters) == 0 {
		properties, err := queryRows(ctx, h.server, "SHOW TBLPROPERTIES "+quotedName, 2)
		if err != nil {
			return schema.Declaration{}, false, err
		}
		description.serde.TableParameters["spark.sql.sources.provider"] = attributes["provider"]
		for _, row := range properties.Rows {
			description.serde.TableParameters[row[0]] = row[1]
		}
	}

	tableType := attributes["type"] + attributes["table type"] // Spark sets the first label, and Hive the second.
	bucketCount, _ := strconv.Atoi(attributes["num buckets"])
	declared := schema.Declaration{
		Location:      attributes["location"],
		Columns:       description.columns,
		PartitionKeys: description.partitionKeys,
		SerDe:         description.serde,
		Comment:       attributes["comment"],
		View:          strings.HasSuffix(tableType, "VIEW"),
		Bucketed:      bucketCount > 0,
	}
	return declared, strings.HasPrefix(tableType, "EXTERNAL"), nil
}

// hasTruncatedType reports whether Spark abbreviated the type of column, as it does for a struct with more fields
// than spark.sql.debug.maxToStringFields.
func hasTruncatedType(column schema.DeclaredColumn) bool {
	return strings.Contains(column.Type, " more field")
}

// readDescription runs DESCRIBE FORMATTED for target, which is a quoted table name with an optional partition spec.
func (h hiveReader) readDescription(ctx context.Context, target string) (hiveDescription, error) {
	result, err := queryRows(ctx, h.server, "DESCRIBE FORMATTED "+target, 3)
	if err != nil {
		return hiveDescription{}, err
	}
	return parseDescription(result.Rows), nil
}

// parseDescription parses the rows of DESCRIBE FORMATTED, in the layout of Hive or Spark.
// Each row must have at least three cells.
func parseDescription(rows [][]string) hiveDescription {
	d := hiveDescription{
		attributes: map[string]string{},
		serde:      schema.SerDe{Parameters: map[string]string{}, TableParameters: map[string]string{}},
	}
	var section, label string
	for _, row := range rows {
		first := strings.TrimSpace(row[0])
		second := strings.TrimSpace(row[1])
		third := strings.TrimSpace(row[2])
		column := schema.DeclaredColumn{Name: first, Type: second, Comment: third}
		// Hive lists parameters below their label, with the key in the second cell and the value in the third.
		isParameter := first == "" && second != ""
		switch {
		case first == "# col_name": // The header of a column list does not start a section.
		case strings.HasPrefix(first, "# "):
			section = first
		case isParameter && label == "storage desc params":
			d.serde.Parameters[second] = decodeHiveParameter(second, third)
		case isParameter && label == "table parameters":
			d.serde.TableParameters[second] = decodeHiveParameter(second, third)
		case first == "":
		case section == "":
			d.columns = append(d.columns, column)
		case section == "# Partition Information":
			d.partitionKeys = append(d.partitionKeys, column)
			// Spark lists the partition keys among the columns too.
			d.columns = slices.DeleteFunc(d.columns, func(c schema.DeclaredColumn) bool { return c.Name == first })
		default:
			label = strings.ToLower(strings.TrimSuffix(first, ":"))
			if _, exists := d.attributes[label]; !exists {
				d.attributes[label] = second
			}
		}
	}
	d.serde.Library = d.attributes["serde library"]
	d.serde.InputFormat = d.attributes["inputformat"]
	maps.Copy(d.serde.Parameters, parseSparkProperties(d.attributes["storage properties"]))
	return d
}

// sparkPropertyKeyPattern matches each key in "[key=value, key=value]", with the delimiters around it.
var sparkPropertyKeyPattern = lazy.Regexp(`(?:^\[|, )([\w.]+)=`)

// parseSparkProperties parses a list of the form "[key=value, key=value]". Spark does not escape the values,
// so each value extends to the start of the next key.
func parseSparkProperties(list string) map[string]string {
	properties := map[string]string{}
	list = strings.TrimSuffix(list, "]")
	valueEnd := len(list)
	for _, match := range slices.Backward(sparkPropertyKeyPattern().FindAllStringSubmatchIndex(list, -1)) {
		key := list[match[2]:match[3]]
		properties[key] = list[match[1]:valueEnd]
		valueEnd = match[0]
	}
	return properties
}

// decodeHiveParameter decodes the Java escapes in value, the trimmed value of the parameter key. It returns a space
// for an empty delimiter, because trimming Hive's padding also removes a delimiter that is a space.
func decodeHiveParameter(key, value string) string {
	if value == "" && (key == "field.delim" || key == "separatorChar") {
		return " "
	}
	// JSON strings have the same escapes as Java strings.
	var decoded string
	if err := json.Unmarshal([]byte(`"`+value+`"`), &decoded); err != nil {
		return value
	}
	return decoded
}

// readDatabaseLocation implements metadataReader.
func (h hiveReader) readDatabaseLocation(ctx context.Context, database string) (string, error) {
	result, err := queryRows(ctx, h.server, "DESCRIBE DATABASE "+ddl.Hive.Identifier(database), 2)
	if err != nil {
		return "", err
	}
	for _, row := range result.Rows {
		// Hive returns a single row whose third cell is the location. Spark returns a row for each label and value.
		if len(row) > 2 {
			return row[2], nil
		}
		if row[0] == "Location" {
			return row[1], nil
		}
	}
	return "", nil
}

// listPartitions implements metadataReader.
func (h hiveReader) listPartitions(ctx context.Context, table schema.Table) ([]schema.Partition, error) {
	result, err := queryRows(ctx, h.server, "SHOW PARTITIONS "+ddl.Hive.TableName(table.Name), 1)
	if err != nil {
		return nil, err
	}
	partitions := make([]schema.Partition, len(result.Rows))
	for i, row := range result.Rows {
		for directory := range strings.SplitSeq(row[0], "/") {
			_, value, _ := schema.ParsePartitionDirectory(directory)
			partitions[i].Values = append(partitions[i].Values, value)
		}
	}
	return partitions, nil
}

// fillPartitionLocations implements metadataReader with one query for each partition. It returns a conflict error
// for a partition whose SerDe or number of values does not match table.
func (h hiveReader) fillPartitionLocations(ctx context.Context, table schema.Table, partitions []schema.Partition) error {
	for i, partition := range partitions {
		if len(partition.Values) != len(table.PartitionKeys) {
			return catalog.NewSerDeMismatchError(table.Name, partition.Values)
		}
		target := ddl.Hive.TableName(table.Name) + " " + ddl.Hive.PartitionSpec(table, partition)
		description, err := h.readDescription(ctx, target)
		if err != nil {
			return err
		}
		if !matchesTableSerDe(description.serde, table.Storage.SerDe()) {
			return catalog.NewSerDeMismatchError(table.Name, partition.Values)
		}
		partitions[i].Location = normalizeFileURL(description.attributes["location"])
	}
	return nil
}

// matchesTableSerDe reports whether a partition with partitionSerDe is read in the same way as its table.
// Parameters of the table apply to all partitions, so only those that the partition sets itself are compared.
func matchesTableSerDe(partitionSerDe, tableSerDe schema.SerDe) bool {
	parameters := map[string]string{}
	maps.Copy(parameters, tableSerDe.Parameters)
	maps.Copy(parameters, partitionSerDe.Parameters)
	partitionSerDe.Parameters = parameters
	partitionSerDe.TableParameters = tableSerDe.TableParameters
	storage, err := partitionSerDe.Storage()
	return err == nil && storage.SerDe().Equal(tableSerDe)
}
