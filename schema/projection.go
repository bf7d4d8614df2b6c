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
	projectionEnabledKey = "projection.enabled"
	locationTemplateKey  = "storage.location.template"

	// maxRangeSparsity limits the ratio of an integer range's size to the number of existing values. Athena lists every
	// directory of a range, so sparser values are projected as an enum.
	maxRangeSparsity = 10
)

// projectionDateFormats holds the formats of key values that Athena can project as a date range, each as a Go time
// layout and as a Java pattern, with its interval unit.
var projectionDateFormats = []struct{ layout, pattern, unit string }{
	{"2006-01-02", "yyyy-MM-dd", "DAYS"},
	{"2006-01", "yyyy-MM", "MONTHS"},
	{"2006-01-02-15", "yyyy-MM-dd-HH", "HOURS"},
}

// IsProjectionKey reports whether a table property belongs to Athena's partition projection.
func IsProjectionKey(key string) bool {
	return key == locationTemplateKey || strings.HasPrefix(key, "projection.")
}

// Projected reports whether the table's properties enable partition projection.
func (t Table) Projected() bool { return strings.EqualFold(t.Properties[projectionEnabledKey], "true") }

// Projection returns the table properties with which Athena finds all of partitions without the catalog. They are empty
// if there are no partitions or no keys. It returns a bad-data error for a value that Athena cannot project, such as
// NULL or one that is escaped in its path, and for more combinations of values than Athena scans.
func (t Table) Projection(partitions []Partition) (map[string]string, error) {
	if len(partitions) == 0 || len(t.PartitionKeys) == 0 {
		return map[string]string{}, nil
	}
	properties := map[string]string{projectionEnabledKey: "true"}
	_, bucketAndPrefix, _ := strings.Cut(strings.TrimRight(t.Location, "/"), "://")
	template := "s3://" + bucketAndPrefix + "/"
	valuesByKey := map[string][]string{}
	for i, key := range t.PartitionKeys {
		values := make([]string, len(partitions))
		for j, partition := range partitions {
			value := partition.Values[i]
			if !isProjectable(value) {
				return nil, t.newProjectionError("partition projection cannot find the value %s of %s",
					fault.Quote(value), key.Name)
			}
			values[j] = value
		}
		slices.Sort(values)
		valuesByKey[key.Name] = slices.Compact(values)
		for name, setting := range buildProjectionSettings(key.Type.Kind, valuesByKey[key.Name]) {
			properties[getProjectionKey(key.Name, name)] = setting
		}
		template += escapePath(key.Name) + "=${" + key.Name + "}/"
	}
	properties[locationTemplateKey] = template
	t.enumerateSparseKeys(properties, valuesByKey)
	if err := t.checkProjectionLimits(properties); err != nil {
		return nil, err
	}
	return properties, nil
}

// isProjectable reports whether a projection can produce a partition value: it is not NULL, appears unescaped in its
// path, and survives a comma-separated list whose items are trimmed.
func isProjectable(value string) bool {
	return value != NullPartition && escapePath(value) == value &&
		!strings.Contains(value, ",") && strings.TrimSpace(value) == value
}

// buildProjectionSettings returns the projection settings of one key: an integer range, a date range or an enum.
// values must be distinct, sorted and not empty. For an integer kind, it sorts them numerically in the same slice.
func buildProjectionSettings(kind Kind, values []string) map[string]string {
	if kind.IsInteger() {
		parseInteger := func(text string) int64 {
			n, _ := strconv.ParseInt(text, 10, 64)
			return n
		}
		slices.SortFunc(values, func(a, b string) int { return cmp.Compare(parseInteger(a), parseInteger(b)) })
		first := values[0]
		last := values[len(values)-1]
		rangeSize := float64(parseInteger(last)) - float64(parseInteger(first))
		if rangeSize < float64(maxRangeSparsity*len(values)) {
			return map[string]string{"type": "integer", "range": first + "," + last}
		}
	}
	for _, dateFormat := range projectionDateFormats {
		isMismatch := func(value string) bool {
			date, err := time.Parse(dateFormat.layout, value)
			return err != nil || date.Format(dateFormat.layout) != value
		}
		if !slices.ContainsFunc(values, isMismatch) {
			return map[string]string{
				"type":          "date",
				"range":         values[0] + "," + values[len(values)-1],
				"format":        dateFormat.pattern,
				"interval":      "1",
				"interval.unit": dateFormat.unit,
			}
		}
	}
	return map[string]string{"type": "enum", "values": strings.Join(values, ",")}
}
