package objkey_test

import (
	"testing"

	"github.com/s3hive/s3hive/internal/objkey"
)

func TestTableFormatDetection(t *testing.T) {
	for _, test := range []struct{ key, expectedName, expectedDirectory string }{
		{"_delta_log/0.json", "Delta Lake", ""},
		{"a/b/_delta_log/0.json", "Delta Lake", "a/b/"},
		{"a/.hoodie/hoodie.properties", "Hudi", "a/"},
		{"a/_spark_metadata/", "Spark streaming", "a/"},
		{"a/delta_1/_orc_acid_version", "Hive ACID", "a/delta_1/"},
		{"a/metadata/v1.metadata.json", "Iceberg", "a/"},
		{"a/metadata/rows.csv", "", ""},
		{"a/v1.metadata.json", "", ""},
		{"old_delta_log/0.json", "", ""},
	} {
		format, directory, found := objkey.DetectTableFormat(test.key)
		if format.Name != test.expectedName || directory != test.expectedDirectory || found != (format.Name != "") {
			t.Errorf("actual %q, %q, %t; expected %+v", format.Name, directory, found, test)
		}
	}
}
