package ingest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// partitionKey is one of a table's partition keys, and where a push takes its values from.
type partitionKey struct {
	schema.PartitionField
	// fixedValue is the value of all rows, or "" if each row gives its own.
	fixedValue string
}

// isInputColumn reports whether the key is a column of the input, and so neither fixed nor derived.
func (k partitionKey) isInputColumn() bool { return k.fixedValue == "" && k.Unit == "" }

// findKeyIndex returns the index of the key with name, or -1.
func findKeyIndex(keys []partitionKey, name string) int {
	return slices.IndexFunc(keys, func(key partitionKey) bool { return key.Name == name })
}

// findDerivedKey returns the table's derived key with name, or nil.
func findDerivedKey(metadata *table.Metadata, name string) *schema.PartitionField {
	for i, key := range metadata.DerivedKeys {
		if key.Name == name {
			return &metadata.DerivedKeys[i]
		}
	}
	return nil
}

// parseFixedKeys parses the "key=value" pairs of --partition.
func parseFixedKeys(pairs []string) ([]partitionKey, error) {
	return parsePartitionKeys(pairs, nil, "")
}

// parsePartitionKeys returns the keys of --partition, followed by those of --partition-by.
// Derived keys are computed in timezone.
func parsePartitionKeys(fixedPairs, partitionBy []string, timezone string) ([]partitionKey, error) {
	var keys []partitionKey
	for _, pair := range fixedPairs {
		name, value, _ := strings.Cut(pair, "=")
		name = schema.CleanName(name)
		if name == "" || value == "" || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, fault.Usage("--partition takes KEY=VALUE, with a value on one line (got %s)", fault.Quote(pair)).
				WithHint("write --partition dt=2025-01-31; the value for NULL is %s", schema.NullPartition)
		}
		keys = append(keys, partitionKey{PartitionField: schema.PartitionField{Name: name}, fixedValue: value})
	}
	for _, text := range partitionBy {
		field, err := schema.ParsePartitionField(text)
		if err != nil {
			return nil, err
		}
		field.Name = schema.CleanName(field.Name)
		field.Column = schema.CleanName(field.Column)
		if field.Unit != "" {
			field.Timezone = timezone
		}
		keys = append(keys, partitionKey{PartitionField: field})
	}
	for i, key := range keys {
		if findKeyIndex(keys[:i], key.Name) >= 0 {
			return nil, fault.Usage("the partition key %s is given twice", key.Name)
		}
	}
	return keys, nil
}

// resolvePartitionKeys sets l.keys to the table's keys, in its order, unless there is no table or an overwrite of all
// of it gives others.
func (l *layout) resolvePartitionKeys() error {
	partitionBy := l.request.PartitionBy
	if partitionBy == nil && l.existing == nil {
		partitionBy = l.request.pathKeys
	}
	requestedKeys, err := parsePartitionKeys(l.request.Partition, partitionBy, l.request.timezone)
	if err != nil {
		return err
	}
	if l.existing == nil || l.isNewSchema && partitionBy != nil {
		l.keys = requestedKeys
		return nil
	}
	l.keys, err = inheritPartitionKeys(l.existing, requestedKeys)
	return err
}

// inheritPartitionKeys returns the keys of existing, with the fixed values and derivations of requestedKeys.
// A requested key that the table does not have, or that cannot give its values, is a conflict.
func inheritPartitionKeys(existing *table.Metadata, requestedKeys []partitionKey) ([]partitionKey, error) {
	keys := make([]partitionKey, len(existing.PartitionKeys))
	for i, column := range existing.PartitionKeys {
		keys[i].PartitionField = schema.PartitionField{Name: column.Name, Column: column.Name}
		if derivedKey := findDerivedKey(existing, column.Name); derivedKey != nil {
			keys[i].PartitionField = *derivedKey
		}
	}
	for _, requested := range requestedKeys {
		index := findKeyIndex(keys, requested.Name)
		if index < 0 {
			return nil, newOtherKeyError(existing, requested.Name)
		}
		key := &keys[index]
		keyType := existing.PartitionKeys[index].Type
		holdsDerivedValues := keyType.Kind == schema.String || keyType.Kind == schema.Date && requested.Unit == "day"
		switch {
		case requested.fixedValue != "":
			if !isCanonicalPartitionValue(requested.fixedValue, keyType) {
				return nil, fault.Conflict("the partition key %s is %s, and %s is not such a value", key.Name, keyType, fault.Quote(requested.fixedValue)).
					WithHint("write it as in the names of the table's directories")
			}
			key.fixedValue = requested.fixedValue
		case key.Unit == requested.Unit && key.Column == requested.Column:
			// The table has this key, and keeps its time zone.
		case key.Unit == "" && holdsDerivedValues:
			*key = requested
		default:
			return nil, newOtherKeyError(existing, requested.Name)
		}
	}
	return keys, nil
}

// newOtherKeyError returns the conflict between the partition keys of existing and the requested key keyName.
func newOtherKeyError(existing *table.Metadata, keyName string) error {
	names := make([]string, len(existing.PartitionKeys))
	for i, column := range existing.PartitionKeys {
		names[i] = column.Name
		if derivedKey := findDerivedKey(existing, column.Name); derivedKey != nil {
			names[i] += "=" + derivedKey.Unit + "(" + derivedKey.Column + ")"
		}
	}
	return fault.Conflict("table %s is partitioned by %s, and the flags give another key for %s",
		existing.Name, cmp.Or(strings.Join(names, ", "), "nothing"), keyName).
		WithHint("leave the keys to the table, or push all its sources again with --mode overwrite --partition-by")
}

// isCanonicalPartitionValue reports whether text is how a directory name holds a value of keyType.
func isCanonicalPartitionValue(text string, keyType schema.Type) bool {
	switch {
	case text == schema.NullPartition:
		return true
	case keyType.Kind.IsInteger():
		bitSize := 8 << (keyType.Kind - schema.TinyInt)
		number, err := strconv.ParseInt(text, 10, bitSize)
		return err == nil && strconv.FormatInt(number, 10) == text
	case keyType.Kind == schema.Date:
		_, err := time.Parse(time.DateOnly, text)
		return err == nil
	case keyType.Kind == schema.Boolean:
		return text == "true" || text == "false"
	case keyType.Kind == schema.Varchar:
		return utf8.RuneCountInString(text) <= keyType.Length
	}
	return keyType.Kind == schema.String
}

// formatFixedPartition returns the fixed keys as a path that does not depend on their order. Source records store it.
func formatFixedPartition(keys []partitionKey) string {
	var segments []string
	for _, key := range keys {
		if key.fixedValue != "" {
			segments = append(segments, schema.FormatPartitionPath([]schema.Column{{Name: key.Name}}, []string{key.fixedValue}))
		}
	}
	slices.Sort(segments)
	return strings.Join(segments, "/")
}

// listKeyColumns returns a string column for each partition key.
func (l *layout) listKeyColumns() []schema.Column {
	columns := make([]schema.Column, len(l.keys))
	for i, key := range l.keys {
		columns[i].Name = key.Name
	}
	return columns
}

// listRowKeys returns the keys whose values each row gives, or nil if there are none.
func (l *layout) listRowKeys() []schema.PartitionField {
	var fields []schema.PartitionField
	for _, key := range l.keys {
		if key.fixedValue == "" {
			fields = append(fields, key.PartitionField)
		}
	}
	return fields
}

// getPartitionValues returns the value of each partition key for file, which has only those that its rows give.
func (l *layout) getPartitionValues(file convert.File) []string {
	values := make([]string, len(l.keys))
	rowValues := file.Partition
	for i, key := range l.keys {
		if key.fixedValue != "" {
			values[i] = key.fixedValue
			continue
		}
		values[i] = rowValues[0]
		rowValues = rowValues[1:]
	}
	return values
}

// getPartitioningHint returns the hint for a flag that needs partition keys. An append cannot give a table any.
func (l *layout) getPartitioningHint(flag string) string {
	if l.isNewSchema {
		return "add --partition-by"
	}
	return "omit " + flag + ", or push all the table's sources again with --mode overwrite --partition-by"
}
