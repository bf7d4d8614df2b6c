package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// The table parameters that are not user properties.
const (
	ExternalKey       = "EXTERNAL"       // Without it, Hive's DROP TABLE deletes the files.
	ClassificationKey = "classification" // Glue jobs select their reader by it.
	CommentKey        = "comment"
	ReservedKeyPrefix = "s3hive." // It starts the parameters in which s3hive records what it has registered.
)

// Declaration is a table as a catalog stores it, with type strings and SerDe parameters.
type Declaration struct {
	Name          TableName
	Location      string
	Columns       []DeclaredColumn
	PartitionKeys []DeclaredColumn
	SerDe         SerDe // Its TableParameters hold all parameters of the table.
	Comment       string
	View          bool
	Bucketed      bool
}

// DeclaredColumn is a column whose type is a Hive type string.
type DeclaredColumn struct{ Name, Type, Comment string }

// ParseTable converts the declaration to a [Table]. It returns a conflict error if a Table cannot express the
// declaration's table type, storage or column types.
func (d Declaration) ParseTable() (Table, error) {
	table, err := d.buildTable()
	if err != nil {
		return Table{}, fault.Conflict("table %s is in the catalog, and s3hive cannot write to it: %w", d.Name, err).
			WithHint("choose another --table")
	}
	return table, nil
}

// buildTable implements ParseTable. Its errors describe the unsupported feature without naming the table.
func (d Declaration) buildTable() (Table, error) {
	if err := d.validateTableType(); err != nil {
		return Table{}, err
	}
	table := Table{Name: d.Name, Location: d.Location, Comment: cmp.Or(d.SerDe.TableParameters[CommentKey], d.Comment)}
	var err error
	table.Storage, err = d.SerDe.Storage()
	if err != nil {
		return Table{}, err
	}
	table.Columns, err = parseColumns(d.Columns)
	if err != nil {
		return Table{}, err
	}
	table.PartitionKeys, err = parseColumns(d.PartitionKeys)
	if err != nil {
		return Table{}, err
	}
	for key, value := range d.SerDe.TableParameters {
		if !isUserProperty(key) {
			continue
		}
		if table.Properties == nil {
			table.Properties = map[string]string{}
		}
		table.Properties[key] = value
	}
	return table, nil
}

// IsStorageKey reports whether a [Storage] determines the table or SerDe parameter with this key.
func IsStorageKey(key string) bool {
	return slices.Contains([]string{
		delimiterKey, formatKey, escapeKey, nullKey, separatorKey, quoteKey, quotedEscapeKey, headerKey,
		footerKey, encodingKey, lineDelimiterKey, ClassificationKey,
	}, key)
}

// isUserProperty reports whether a table parameter belongs in Table.Properties, which excludes those that describe the
// storage or the comment, and those that s3hive, Hive or Spark maintain.
func isUserProperty(key string) bool {
	return !IsStorageKey(key) && key != ExternalKey && key != CommentKey && key != "transient_lastDdlTime" &&
		!strings.HasPrefix(key, ReservedKeyPrefix) && !strings.HasPrefix(key, "spark.sql.")
}

// parseColumns parses the type of each declared column, and converts its name to lower case.
func parseColumns(declared []DeclaredColumn) (columns []Column, err error) {
	for _, column := range declared {
		columnType, err := ParseType(column.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", fault.Quote(column.Name), err)
		}
		columns = append(columns, Column{Name: strings.ToLower(column.Name), Type: columnType, Comment: column.Comment})
	}
	return columns, nil
}

// validateTableType returns an error unless the table's rows are simply those of the files in its directories. That
// excludes views, transactional and bucketed tables, and table formats such as Iceberg or Delta.
func (d Declaration) validateTableType() error {
	parameters := d.SerDe.TableParameters
	provider := strings.ToLower(parameters["spark.sql.sources.provider"])
	if provider == "parquet" || provider == "hive" {
		provider = ""
	}
	tableType := cmp.Or(parameters["table_type"], parameters["storage_handler"], provider)
	switch {
	case d.View:
		return errors.New("it is a view or a link")
	case tableType != "":
		return fmt.Errorf("it is of the kind %s", fault.Quote(tableType))
	case strings.EqualFold(parameters["transactional"], "true"):
		return errors.New("it is transactional")
	case d.Bucketed:
		return errors.New("it is bucketed")
	}
	return nil
}
