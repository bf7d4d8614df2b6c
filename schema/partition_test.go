package schema_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func TestPartitionLocation(t *testing.T) {
	table := schema.Table{Location: "s3://b/t/", PartitionKeys: []schema.Column{{Name: "a"}, {Name: "b"}}}
	partition := schema.Partition{Values: []string{"x/y=1: é", "100%\n"}}
	if actual := table.PartitionLocation(partition); actual != "s3://b/t/a=x%2Fy%3D1%3A é/b=100%25%0A" {
		t.Errorf("default location %s", actual)
	}
	partition.Location = "s3://other/p"
	if actual := table.PartitionLocation(partition); actual != partition.Location {
		t.Errorf("explicit location %s", actual)
	}
}

func TestParsePartitionDirectory(t *testing.T) {
	for name, expected := range map[string]string{
		"k=a%2fb": "k|a/b", "k=": "k|", "k=a=b": "k|a=b", "k=5%": "k|5%", "k=%zz%4": "k|%zz%4", "=v": "", "k": "",
	} {
		key, value, ok := schema.ParsePartitionDirectory(name)
		if ok != (expected != "") || ok && key+"|"+value != expected {
			t.Errorf("%q gives %q, %q and %t, expected %q", name, key, value, ok, expected)
		}
	}
}

func FuzzPartitionPathRoundTrip(f *testing.F) {
	f.Add("k=%", "a/b%41\x7f\xff=")
	f.Fuzz(func(t *testing.T, key, value string) {
		path := schema.FormatPartitionPath([]schema.Column{{Name: key}}, []string{value})
		actualKey, actualValue, _ := schema.ParsePartitionDirectory(path)
		if actualKey != key || actualValue != value || strings.Contains(path, "/") {
			t.Errorf("%q and %q give %q, which gives %q and %q", key, value, path, actualKey, actualValue)
		}
	})
}

func TestParsePartitionField(t *testing.T) {
	for text, expected := range map[string]schema.PartitionField{
		" Region ":               {Name: "Region", Column: "Region"},
		"DT = Day( Created At )": {Name: "dt", Column: "Created At", Unit: "day"},
	} {
		if actual, err := schema.ParsePartitionField(text); err != nil || actual != expected {
			t.Errorf("%q gives %+v and %v, expected %+v", text, actual, err, expected)
		}
	}
	for _, text := range []string{"", "k=v", "k=day(c", "k=(c)", "k=day()", "=day(c)", "k=week(c)", "a b=day(c)"} {
		if _, err := schema.ParsePartitionField(text); !errors.Is(err, fault.ErrUsage) {
			t.Errorf("%q gives the error %v, expected a usage error", text, err)
		}
	}
	for _, zone := range []string{"Local", "Mars/Olympus"} {
		field := schema.PartitionField{Name: "k", Column: "c", Unit: "day", Timezone: zone}
		if err := field.Validate(); !errors.Is(err, fault.ErrUsage) {
			t.Errorf("zone %s gives the error %v, expected a usage error", zone, err)
		}
	}
}

func TestFindColumn(t *testing.T) {
	columns := []schema.Column{{Name: "a_b", Header: "x"}, {Name: "a_b_2", Header: "A B"}, {Name: "x"}}
	for name, expected := range map[string]int{"x": 2, "A B": 1, "A-B": 0, "y": -1} {
		if actual := (schema.PartitionField{Column: name}).FindColumn(columns); actual != expected {
			t.Errorf("%q is column %d, expected %d", name, actual, expected)
		}
	}
}

// projectValues returns the projection of a table with one partition key k and the given values.
func projectValues(kind schema.Kind, values ...string) (map[string]string, error) {
	key := schema.Column{Name: "k", Type: schema.Type{Kind: kind}}
	table := schema.Table{Location: "s3a://b/t/", PartitionKeys: []schema.Column{key}}
	var partitions []schema.Partition
	for _, value := range values {
		partitions = append(partitions, schema.Partition{Values: []string{value}})
	}
	return table.Projection(partitions)
}

func TestProjection(t *testing.T) {
	tests := []struct {
		kind     schema.Kind
		values   []string
		settings map[string]string
	}{
		{schema.Int, []string{"10", "9", "-1"}, map[string]string{"type": "integer", "range": "-1,10"}},
		{schema.Int, []string{"100", "9"}, map[string]string{"type": "enum", "values": "9,100"}},
		{schema.String, []string{"b", "a", "b"}, map[string]string{"type": "enum", "values": "a,b"}},
		{schema.String, []string{"2025-1", "2025-02"}, map[string]string{"type": "enum", "values": "2025-02,2025-1"}},
		{schema.String, []string{"2025-02", "2024-12"}, map[string]string{
			"type": "date", "range": "2024-12,2025-02", "format": "yyyy-MM", "interval": "1", "interval.unit": "MONTHS",
		}},
	}
	for _, test := range tests {
		expected := map[string]string{"projection.enabled": "true", "storage.location.template": "s3://b/t/k=${k}/"}
		for name, setting := range test.settings {
			expected["projection.k."+name] = setting
		}
		if actual, err := projectValues(test.kind, test.values...); err != nil || !maps.Equal(actual, expected) {
			t.Errorf("%q gives %v and %v, expected %v", test.values, actual, err, expected)
		}
	}
	for _, value := range []string{schema.NullPartition, "a/b", "a,b", " a"} {
		if _, err := projectValues(schema.String, value); !errors.Is(err, fault.ErrBadData) {
			t.Errorf("%q gives the error %v, expected bad data", value, err)
		}
	}
}
