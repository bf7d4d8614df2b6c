package upload_test

import (
	"encoding/json"
	"testing"

	"github.com/s3hive/s3hive/upload"
)

// Ledgers store this JSON, so it must not change.
func TestStagedJSONFormat(t *testing.T) {
	for expected, staged := range map[string]upload.Staged{
		`{"key":"a","id":"1","size":0}`: {Key: "a", ID: "1"},
		`{"key":"b","id":"2","size":9,"parts":[{"etag":"x"},{"etag":"y","crc32":"z"}]}`: {
			Key: "b", ID: "2", Size: 9, Parts: []upload.Part{{ETag: "x"}, {ETag: "y", CRC32: "z"}},
		},
	} {
		if actual, err := json.Marshal(staged); err != nil || string(actual) != expected {
			t.Errorf("Marshal returned %s and %v, expected %s", actual, err, expected)
		}
	}
}
