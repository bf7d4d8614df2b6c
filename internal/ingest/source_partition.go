package ingest

import (
	"slices"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

// formatPathValues formats the values of a source's k=v directories as formatFixedPartition formats fixed keys.
func formatPathValues(constants []convert.ConstantColumn) string {
	keys := make([]partitionKey, len(constants))
	for i, constant := range constants {
		keys[i].Name = constant.Name
		keys[i].fixedValue = schema.NullPartition
		if constant.Value != nil {
			keys[i].fixedValue = *constant.Value
		}
	}
	return formatFixedPartition(keys)
}

// listPartitionPairs returns the record's fixed keys and the values of its k=v directories as sorted "key=value" pairs.
func listPartitionPairs(record table.SourceRecord) []string {
	pairs := strings.FieldsFunc(record.FixedPartition+"/"+record.PathValues, func(r rune) bool { return r == '/' })
	slices.Sort(pairs)
	return pairs
}

// FormatRecordPartition returns the record's fixed keys and the values of its k=v directories as one path.
func FormatRecordPartition(record table.SourceRecord) string {
	return strings.Join(listPartitionPairs(record), "/")
}

// hasOnlyPathHash reports whether a record has its path values only as a hash, as those of the first release do.
func hasOnlyPathHash(record table.SourceRecord) bool {
	return record.PathValuesHash != "" && record.PathValues == ""
}

// listPartitionIDs returns strings of which two records share one if they have the same partition values,
// whether --partition or a directory gave them.
func listPartitionIDs(record table.SourceRecord) []string {
	ids := []string{record.FixedPartition + "\x00" + record.PathValuesHash}
	if !hasOnlyPathHash(record) {
		ids = append(ids, FormatRecordPartition(record))
	}
	return ids
}

// hasSamePartition reports whether src and the record have the same partition values.
func (p *pushPlanner) hasSamePartition(src *pushSource, record table.SourceRecord) bool {
	ids := listPartitionIDs(p.newSourceRecord(src))
	return slices.ContainsFunc(listPartitionIDs(record), func(id string) bool { return slices.Contains(ids, id) })
}

// mayBeEarlierPush reports whether a record with the name of src may be of an earlier push of src. A path identifies a file
// however many of its directories were typed. Under an explicit source name, the directories of one must include those of the other.
func (p *pushPlanner) mayBeEarlierPush(src *pushSource, record table.SourceRecord) bool {
	switch {
	case src.explicitName == "" && record.FixedPartition == p.fixedPartition, p.hasSamePartition(src, record):
		return true
	case record.FixedPartition != p.fixedPartition:
		return false
	case hasOnlyPathHash(record):
		// The first release took no value from a directory whose key starts with an underscore.
		hasUnderscore := func(c convert.ConstantColumn) bool { return strings.HasPrefix(c.Name, "_") }
		return record.PathValuesHash == hashPathValues(slices.DeleteFunc(slices.Clone(src.Constants), hasUnderscore))
	}
	current := listPartitionPairs(p.newSourceRecord(src))
	stored := listPartitionPairs(record)
	return isSubset(current, stored) || isSubset(stored, current)
}

func isSubset(subset, superset []string) bool {
	return !slices.ContainsFunc(subset, func(item string) bool { return !slices.Contains(superset, item) })
}
