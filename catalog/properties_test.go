package catalog_test

import (
	"testing"

	"github.com/s3hive/s3hive/catalog"
)

func TestIsServerProperty(t *testing.T) {
	for key, expected := range map[string]bool{
		"numFiles":              true,
		"totalSize":             true,
		"transient_lastDdlTime": true,
		"COLUMN_STATS_ACCURATE": true,
		"EXTERNAL":              true,
		"trino_version":         true,
		"last_modified_by":      true,
		"auto.purge":            true,
		"quoteChar":             true,
		"team":                  false,
		"my_numFiles":           false,
		"external.table.purge":  false,
		"projection.enabled":    false,
	} {
		if actual := catalog.IsServerProperty(key); actual != expected {
			t.Errorf("IsServerProperty(%q) = %t, expected %t", key, actual, expected)
		}
	}
}
