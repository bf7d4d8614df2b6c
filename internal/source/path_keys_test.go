package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
)

// formatConstants returns "name:value" for each of constants, joined by spaces. A nil value is NULL.
func formatConstants(constants []convert.ConstantColumn) string {
	var pairs []string
	for _, constant := range constants {
		value := "NULL"
		if constant.Value != nil {
			value = *constant.Value
		}
		pairs = append(pairs, constant.Name+":"+value)
	}
	return strings.Join(pairs, " ")
}

func TestParsePathColumns(t *testing.T) {
	for filePath, expected := range map[string]string{
		"k=v.csv":                            "",
		"y=2025/raw/m=01/a.csv":              "y:2025 m:01",
		"s3://bucket/Region=EU/a.csv":        "region:EU",
		"_k=v/a.csv":                         "_k:v",
		"k=outer/j=1/K=inner/a.csv":          "j:1 k:inner",
		"1k=a/k-2=b/k 3=c/é=d/k4=e/a.csv":    "k4:e",
		"k=/a.csv":                           "k:NULL",
		"k=__HIVE_DEFAULT_PARTITION__/a.csv": "k:NULL",
		"k=10%3A30/a.csv":                    "k:10:30",
		"k=a%FFb/a.csv":                      "k:a\uFFFDb",
		"excluded=1/k=2/a.csv":               "k:2",
	} {
		if actual := formatConstants(parsePathColumns(filePath, []string{"excluded"})); actual != expected {
			t.Errorf("%s: actual %q, expected %q", filePath, actual, expected)
		}
	}
}

func TestResolveGivesEachSourceItsPathColumns(t *testing.T) {
	enterDirectoryWithFiles(t, "data/y=1/a.csv", "data/y=2/m=3/b.csv")
	input := resolveNames(t, Options{}, "data", "s3://bucket/data/y=1", "-")
	var actual []string
	for _, source := range input.Sources {
		actual = append(actual, formatConstants(source.Constants))
	}
	if expected := []string{"y:1", "y:2 m:3", "y:1", ""}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestListPathKeys(t *testing.T) {
	enterDirectoryWithFiles(t, "data/y=1/a.csv", "data/y=2/m=3/b.csv")
	for name, test := range map[string]struct {
		options  Options
		expected []string
	}{
		"no options":  {Options{}, []string{"y", "m"}},
		"fixed key":   {Options{FixedPartition: []string{"Y=9"}}, []string{"m"}},
		"dropped key": {Options{ReadOptions: convert.ReadOptions{Drop: []string{"M"}}}, []string{"y"}},
		"renamed key": {Options{ReadOptions: convert.ReadOptions{Rename: map[string]string{"y": "year"}}}, []string{"year", "m"}},
	} {
		if actual := resolveNames(t, test.options, "data").ListPathKeys(); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: actual %q, expected %q", name, actual, test.expected)
		}
	}
}
