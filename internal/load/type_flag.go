package load

import (
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// FormatTypeFlag returns the --type flag that gives a column the type t, quoted for a shell.
// The struct fields of t may be named by their source keys, since it cleans the names.
func FormatTypeFlag(columnName string, t schema.Type) string {
	return fault.FormatFlag("--type", columnName+"="+cleanFieldNames(t).String())
}

// cleanFieldNames returns a copy of t with schema.CleanNames applied to the field names at every depth.
func cleanFieldNames(t schema.Type) schema.Type {
	keys := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		keys[i] = field.Name
	}
	t.Fields = slices.Clone(t.Fields)
	for i, name := range schema.CleanNames(keys) {
		t.Fields[i].Name = name
		t.Fields[i].Type = cleanFieldNames(t.Fields[i].Type)
	}
	return t
}
