package catalog_test

import (
	"errors"
	"maps"
	"reflect"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func TestCheckLocation(t *testing.T) {
	for location, expected := range map[string]error{
		"s3://lake/t":    nil,
		"s3://lake/t/":   nil,
		"s3a://lake/t":   nil,
		"s3://lake/t2":   fault.ErrConflict,
		"s3://lake/t/p":  fault.ErrConflict,
		"file:///lake/t": fault.ErrConflict,
	} {
		err := catalog.CheckLocation(schema.Table{Location: location}, schema.Table{Location: "s3://lake/t"})
		if !errors.Is(err, expected) {
			t.Errorf("CheckLocation(%q) = %v, expected %v", location, err, expected)
		}
	}
}

func TestMergePrecedence(t *testing.T) {
	registered := schema.Table{
		Location:      "s3a://lake/t/",
		Comment:       "registered",
		Columns:       []schema.Column{{Name: "a", Comment: "registered a"}, {Name: "b"}, {Name: "dropped"}},
		PartitionKeys: []schema.Column{{Name: "p", Comment: "registered p"}},
		Properties:    map[string]string{"team": "x", "tier": "1"},
	}
	requested := schema.Table{
		Location:      "s3://lake/t",
		Columns:       []schema.Column{{Name: "a", Comment: "A"}, {Name: "b", Comment: "B"}, {Name: "added"}},
		PartitionKeys: []schema.Column{{Name: "p"}},
		Properties:    map[string]string{"tier": "2"},
	}
	expected := schema.Table{
		Location:      "s3a://lake/t/",
		Comment:       "registered",
		Columns:       []schema.Column{{Name: "a", Comment: "registered a"}, {Name: "b", Comment: "B"}, {Name: "added"}},
		PartitionKeys: []schema.Column{{Name: "p", Comment: "registered p"}},
		Properties:    map[string]string{"team": "x", "tier": "2"},
	}
	if actual := catalog.MergeTables(registered, requested); !reflect.DeepEqual(actual, expected) {
		t.Errorf("Merge returned %+v, expected %+v", actual, expected)
	}
	if requested.Columns[0].Comment != "A" || len(requested.Properties) != 1 || registered.Properties["tier"] != "1" {
		t.Errorf("Merge modified its arguments: %+v and %+v", registered, requested)
	}
	requested.Comment = "requested"
	if actual := catalog.MergeTables(registered, requested).Comment; actual != "requested" {
		t.Errorf("the table comment is %q, expected the requested one", actual)
	}
}

func TestMergeDropsObsoleteProjection(t *testing.T) {
	registered := schema.Table{
		PartitionKeys: []schema.Column{{Name: "p"}},
		Properties:    map[string]string{"team": "x", "projection.enabled": "true", "projection.p.type": "enum"},
	}
	for _, c := range []struct {
		name, keyName       string
		requested, expected map[string]string
	}{
		{"same keys", "p", nil, registered.Properties},
		{"other keys", "q", nil, map[string]string{"team": "x"}},
		{
			"new projection", "p",
			map[string]string{"projection.enabled": "false"},
			map[string]string{"team": "x", "projection.enabled": "false"},
		},
	} {
		requested := schema.Table{PartitionKeys: []schema.Column{{Name: c.keyName}}, Properties: c.requested}
		if actual := catalog.MergeTables(registered, requested).Properties; !maps.Equal(actual, c.expected) {
			t.Errorf("%s: the properties are %v, expected %v", c.name, actual, c.expected)
		}
	}
}

func TestSameLayout(t *testing.T) {
	newTable := func() schema.Table {
		return schema.Table{Storage: schema.TextStorage(";"), PartitionKeys: []schema.Column{{Name: "p"}}}
	}
	for _, c := range []struct {
		name     string
		change   func(*schema.Table)
		expected bool
	}{
		{"columns", func(table *schema.Table) { table.Columns = []schema.Column{{Name: "a"}} }, true},
		{"key comment", func(table *schema.Table) { table.PartitionKeys[0].Comment = "x" }, true},
		{"key name", func(table *schema.Table) { table.PartitionKeys[0].Name = "q" }, false},
		{"key type", func(table *schema.Table) { table.PartitionKeys[0].Type.Kind = schema.Int }, false},
		{"delimiter", func(table *schema.Table) { table.Storage.Delimiter = "|" }, false},
		{"format", func(table *schema.Table) { table.Storage = schema.Storage{Format: schema.Parquet} }, false},
	} {
		changed := newTable()
		c.change(&changed)
		if actual := catalog.SameLayout(newTable(), changed); actual != c.expected {
			t.Errorf("%s: SameLayout = %t, expected %t", c.name, actual, c.expected)
		}
	}
}
