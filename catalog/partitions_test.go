package catalog_test

import (
	"testing"

	"github.com/s3hive/s3hive/catalog"
)

func TestPartitionIDIsUnique(t *testing.T) {
	valuesByID := map[string][]string{}
	for _, values := range [][]string{{}, {""}, {"", ""}, {"a", "b"}, {"b", "a"}, {"a b"}, {"a/b"}, {"a,b"}, {`a" "b`}} {
		id := catalog.FormatPartitionID(values)
		if other, exists := valuesByID[id]; exists {
			t.Errorf("%q and %q have the same ID %s", values, other, id)
		}
		valuesByID[id] = values
	}
}
