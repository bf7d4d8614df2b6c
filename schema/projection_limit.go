package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
)

const (
	// maxProjectedPartitions is Athena's limit for one scan. It counts every combination of the keys' values,
	// with or without files.
	maxProjectedPartitions = 1_000_000
	// maxPropertyBytes is Glue's limit for the value of a table parameter.
	maxPropertyBytes = 512_000
)

// getProjectionKey returns the name of the table property for one projection setting of a partition column.
func getProjectionKey(column, setting string) string { return "projection." + column + "." + setting }

// countProjectedValues returns the number of values that Athena enumerates for a partition key.
func countProjectedValues(properties map[string]string, column string) float64 {
	first, last, _ := strings.Cut(properties[getProjectionKey(column, "range")], ",")
	switch properties[getProjectionKey(column, "type")] {
	case "integer":
		low, _ := strconv.ParseInt(first, 10, 64)
		high, _ := strconv.ParseInt(last, 10, 64)
		return float64(uint64(high-low)) + 1
	case "date":
		return countDates(first, last)
	}
	return float64(strings.Count(properties[getProjectionKey(column, "values")], ",") + 1)
}

// countDates returns the number of days, months or hours from first to last, inclusive.
// The unit follows from their format. It returns 1 if that is none of projectionDateFormats.
func countDates(first, last string) float64 {
	for _, dateFormat := range projectionDateFormats {
		start, startErr := time.Parse(dateFormat.layout, first)
		end, endErr := time.Parse(dateFormat.layout, last)
		if startErr != nil || endErr != nil {
			continue
		}
		hourCount := (end.Unix() - start.Unix()) / 3600 // A Duration overflows after 292 years.
		switch dateFormat.unit {
		case "HOURS":
			return float64(hourCount + 1)
		case "DAYS":
			return float64(hourCount/24 + 1)
		}
		return float64(12*(end.Year()-start.Year()) + int(end.Month()-start.Month()) + 1)
	}
	return 1
}

// countProjectedPartitions returns the number of combinations of key values that Athena enumerates for properties.
func (t Table) countProjectedPartitions(properties map[string]string) float64 {
	count := 1.0
	for _, key := range t.PartitionKeys {
		count *= countProjectedValues(properties, key.Name)
	}
	return count
}

// enumerateSparseKeys replaces ranges in properties with the lists of existing values in valuesByKey, starting with
// the sparsest key, until the projection is within maxProjectedPartitions.
func (t Table) enumerateSparseKeys(properties map[string]string, valuesByKey map[string][]string) {
	getSparsity := func(key Column) float64 {
		return countProjectedValues(properties, key.Name) / float64(len(valuesByKey[key.Name]))
	}
	keys := slices.Clone(t.PartitionKeys)
	slices.SortStableFunc(keys, func(a, b Column) int { return cmp.Compare(getSparsity(b), getSparsity(a)) })
	for _, key := range keys {
		if t.countProjectedPartitions(properties) <= maxProjectedPartitions {
			return
		}
		values := strings.Join(valuesByKey[key.Name], ",")
		if getSparsity(key) <= 1 || len(values) > maxPropertyBytes {
			continue
		}
		for _, setting := range []string{"range", "format", "interval", "interval.unit"} {
			delete(properties, getProjectionKey(key.Name, setting))
		}
		properties[getProjectionKey(key.Name, "type")] = "enum"
		properties[getProjectionKey(key.Name, "values")] = values
	}
}

// checkProjectionLimits returns an error if properties make the table exceed a limit of Athena or Glue.
func (t Table) checkProjectionLimits(properties map[string]string) error {
	for _, key := range t.PartitionKeys {
		if size := len(properties[getProjectionKey(key.Name, "values")]); size > maxPropertyBytes {
			return t.newProjectionError("the projected values of %s take %d bytes, and Glue's limit is %d",
				key.Name, size, maxPropertyBytes)
		}
	}
	// A table that is already over the limit serves only filtered queries, and an error would not change that.
	wasOverLimit := t.Projected() && t.countProjectedPartitions(t.Properties) > maxProjectedPartitions
	if count := t.countProjectedPartitions(properties); count > maxProjectedPartitions && !wasOverLimit {
		return t.newProjectionError(
			"partition projection gives %.0f combinations of the keys' values, and Athena scans at most %d partitions",
			count, maxProjectedPartitions)
	}
	return nil
}

// newProjectionError returns the bad-data error for partitions that a projection cannot declare. The hint depends on
// whether t is already projected, since such a table keeps its projection without --projection.
func (t Table) newProjectionError(format string, args ...any) error {
	if t.Projected() {
		return fault.BadData(format, args...).WithHint("the table keeps its projection, " +
			"so push these rows to another --table and --location, without --projection")
	}
	return fault.BadData(format, args...).WithHint("omit --projection")
}
