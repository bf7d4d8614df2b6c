package schema_test

import (
	"slices"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

func TestParsePartitionDirectories(t *testing.T) {
	for filePath, expected := range map[string]struct{ names, values []string }{
		"":                            {},
		"a.csv":                       {},
		"k=v.csv":                     {},
		"data/=v/a.csv":               {},
		"k=v/":                        {[]string{"k"}, []string{"v"}},
		"k=/a.csv":                    {[]string{"k"}, []string{""}},
		"k=a=b/a.csv":                 {[]string{"k"}, []string{"a=b"}},
		"Region=EU/a.csv":             {[]string{"region"}, []string{"EU"}},
		"k=1/k=2/a.csv":               {[]string{"k", "k"}, []string{"1", "2"}},
		"a%3Ab=x%2Fy/a.csv":           {[]string{"a:b"}, []string{"x/y"}},
		"k=100%/a.csv":                {[]string{"k"}, []string{"100%"}},
		"s3://b/y=2025/raw/m=01/a.gz": {[]string{"y", "m"}, []string{"2025", "01"}},
	} {
		var expectedKeys []schema.Column
		for _, name := range expected.names {
			expectedKeys = append(expectedKeys, schema.Column{Name: name, Type: schema.Type{Kind: schema.String}})
		}
		keys, values := schema.ParsePartitionDirectories(filePath)
		if !slices.EqualFunc(keys, expectedKeys, schema.Column.Equal) || !slices.Equal(values, expected.values) {
			t.Errorf("%q: actual %v and %q, expected %q and %q", filePath, keys, values, expected.names, expected.values)
		}
	}
}

func FuzzParsePartitionDirectoriesReversesFormat(f *testing.F) {
	f.Add("2025-01-31", schema.NullPartition)
	f.Add("../a=b", "%2F")
	f.Add("", "\x00\xff%")
	f.Fuzz(func(t *testing.T, outerValue, innerValue string) {
		expectedKeys := []schema.Column{{Name: "outer"}, {Name: "inner"}}
		expectedValues := []string{outerValue, innerValue}
		filePath := schema.FormatPartitionPath(expectedKeys, expectedValues) + "/a.parquet"
		keys, values := schema.ParsePartitionDirectories(filePath)
		if !schema.HaveSameNames(keys, expectedKeys) || !slices.Equal(values, expectedValues) {
			t.Errorf("%q: actual %v and %q, expected values %q", filePath, keys, values, expectedValues)
		}
	})
}
