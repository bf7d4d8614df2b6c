package ddl

import (
	"maps"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const maxPropertyKeyBytes = 255

// CheckProperties returns a usage error for a property of table that no catalog can store,
// or that would make an engine misread the data files.
func CheckProperties(table schema.Table) error {
	for _, key := range slices.Sorted(maps.Keys(table.Properties)) {
		if key == "" || len(key) > maxPropertyKeyBytes || strings.ContainsFunc(key, isUnprintable) {
			return fault.Usage("%s is not a property name", fault.Quote(key)).
				WithHint("write --property name=value, with a name of 1 to %d bytes on one line", maxPropertyKeyBytes)
		}
		value := table.Properties[key]
		hint := getPropertyConflictHint(strings.ToLower(key), strings.ToLower(value), table.Storage.Format)
		if hint != "" {
			return fault.Usage("the property %s contradicts the table that s3hive writes", fault.Quote(key+"="+value)).
				WithHint("%s", hint)
		}
	}
	return nil
}

// getPropertyConflictHint returns a hint for the user if the property key=value, both in lower case, conflicts with a
// table that s3hive writes in format. It returns "" if the property is allowed.
func getPropertyConflictHint(key, value string, format schema.Format) string {
	hintUnlessValueIs := func(allowedValue, hint string) string {
		if value == allowedValue {
			return ""
		}
		return hint
	}
	const tableKindHint = "omit it: the table is a plain external one"
	switch key {
	case "comment":
		return "use --comment"
	case "location", "path":
		return "use --location"
	case "field.delim", "separatorchar":
		return "use --format csv with --output-delimiter"
	case "classification":
		if value != string(schema.Parquet) && value != string(schema.Text) {
			return hintUnlessValueIs(string(format), "omit it: s3hive sets it from --format")
		}
		return hintUnlessValueIs(string(format), "use --format "+value)
	case "skip.header.line.count", "skip.footer.line.count":
		return hintUnlessValueIs("0", "omit it: the files have no header or footer, so rows would be lost")
	case "transactional":
		return hintUnlessValueIs("false", tableKindHint)
	case "external", "table_type", "metadata_location", "storage_handler", "provider", "presto_view", "bucket_count":
		return tableKindHint
	case "columns", "columns.types", "parquet.column.index.access":
		return "omit it: the columns are declared by name"
	}
	switch {
	case strings.HasPrefix(key, "spark.sql.sources."):
		return tableKindHint
	case strings.HasPrefix(key, "serialization."), strings.HasSuffix(key, ".delim"),
		key == "quotechar", key == "escapechar", key == "timestamp.formats", key == "textinputformat.record.delimiter":
		return "omit it: s3hive sets how values are formatted and separated"
	}
	return ""
}
