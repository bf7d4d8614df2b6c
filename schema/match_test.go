package schema_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/schema"
)

func TestMatchHeaders(t *testing.T) {
	columns := []schema.Column{{Name: "a_b", Header: "A B"}, {Name: "a_b_2", Header: "A-B"}, {Name: "id"}, {Name: "col_2"}}
	for headers, expected := range map[string][]int{
		"A-B|A B":     {1, 0},
		"a.b|a/b|a+b": {0, 1, -1},
		"a_b|A B":     {-1, 0},
		"ID||new":     {2, 3, -1},
	} {
		if actual := schema.MatchHeaders(columns, strings.Split(headers, "|")); !slices.Equal(actual, expected) {
			t.Errorf("%q gives %v, expected %v", headers, actual, expected)
		}
	}
}

func TestCleanFieldNames(t *testing.T) {
	actual := schema.CleanFieldNames([]string{"User ID", "नाम", "𠀀", "id"}, "id")
	if expected := []string{"user_id", "न_u093eम", "_u20000", "id_2"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
	for name, expected := range map[string]bool{"a b.c$": true, "名前": true, "a-b": false, "नाम": false, "𠀀": false} {
		if schema.IsFieldName(name) != expected {
			t.Errorf("IsFieldName(%q) = %t", name, !expected)
		}
	}
}
