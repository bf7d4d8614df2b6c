package infer

import (
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// renameUnparsableFields returns a copy of fields in which each user-chosen name that engines cannot parse is replaced
// by a clean name, and becomes the field's header. The fields of an existing table all have a header, and keep their
// names, because the table's files use them.
func renameUnparsableFields(fields []schema.Field) []schema.Field {
	fields = slices.Clone(fields)
	usedNames := make([]string, len(fields))
	for i, field := range fields {
		usedNames[i] = field.Name
	}
	for i, field := range fields {
		if field.Header == "" && !schema.IsFieldName(field.Name) {
			fields[i].Header = field.Name
			fields[i].Name = schema.CleanFieldNames([]string{field.Name}, usedNames...)[0]
			usedNames = append(usedNames, fields[i].Name)
		}
	}
	return fields
}

// matchFields returns, for each of keys, the index of its field in fields, or -1. It matches like
// [schema.MatchHeaders], and then gives a remaining key the unmatched field whose name is its [schema.CleanFieldName].
func matchFields(fields []schema.Field, keys []string) []int {
	columns := make([]schema.Column, len(fields))
	for i, field := range fields {
		columns[i] = schema.Column{Name: field.Name, Header: field.Header}
	}
	indexes := schema.MatchHeaders(columns, keys)
	for i, key := range keys {
		if indexes[i] >= 0 || schema.IsFieldName(schema.CleanName(key)) {
			continue
		}
		name := schema.CleanFieldName(key)
		index := slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == name })
		if !slices.Contains(indexes, index) {
			indexes[i] = index
		}
	}
	return indexes
}
