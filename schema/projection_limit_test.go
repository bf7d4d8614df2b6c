package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

func TestProjectionLimits(t *testing.T) {
	generatePartitions := func(count int, format string) []schema.Partition {
		partitions := make([]schema.Partition, count)
		for i := range partitions {
			partitions[i].Values = []string{fmt.Sprintf(format, i), fmt.Sprint("b", i)}
		}
		return partitions
	}
	overLimit := map[string]string{
		"projection.enabled": "true", "projection.a.type": "integer", "projection.a.range": "0,1000000",
	}
	for name, test := range map[string]struct {
		properties map[string]string
		partitions []schema.Partition
		message    string
	}{
		"at the limit":           {nil, generatePartitions(1000, "a%d"), ""},
		"over the limit":         {nil, generatePartitions(1001, "a%d"), "1002001 combinations"},
		"already over the limit": {overLimit, generatePartitions(1001, "a%d"), ""},
		"long values":            {nil, generatePartitions(1000, "a%0600d"), "Glue's limit is 512000"},
	} {
		table := schema.Table{
			Location: "s3://b/t", PartitionKeys: []schema.Column{{Name: "a"}, {Name: "b"}}, Properties: test.properties,
		}
		_, err := table.Projection(test.partitions)
		if (err == nil) != (test.message == "") || !strings.Contains(fmt.Sprint(err), test.message) {
			t.Errorf("%s: actual %v, expected %q", name, err, test.message)
		}
	}
}

func TestProjectionKeepsDateRangeUpToTheLimit(t *testing.T) {
	for bounds, expected := range map[[2]string]string{
		{"2000-01-01", "4737-11-27"}:       "date", // 1,000,000 days
		{"2000-01-01", "4737-11-28"}:       "enum",
		{"2000-01-01-00", "2114-01-29-15"}: "date", // 1,000,000 hours
		{"2000-01-01-00", "2114-01-29-16"}: "enum",
		{"0001-01", "9999-12"}:             "date",
	} {
		table := schema.Table{Location: "s3://b/t", PartitionKeys: []schema.Column{{Name: "dt"}}}
		properties, err := table.Projection([]schema.Partition{{Values: bounds[:1]}, {Values: bounds[1:]}})
		if actual := properties["projection.dt.type"]; err != nil || actual != expected {
			t.Errorf("%v: actual %q and %v, expected %q", bounds, actual, err, expected)
		}
	}
}
