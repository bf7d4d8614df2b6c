package upload_test

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

func TestLocationHintsLeadToValidLocations(t *testing.T) {
	for _, test := range []struct{ invalid, expectedHint, corrected string }{
		{"", "give s3://bucket/directory", "s3://bucket/directory"},
		{"s3://lake/a\nb", "give s3://bucket/directory", "s3://lake/ab"},
		{"gs://lake/t", "give s3://bucket/directory", "s3://lake/t"},
		{"s3a:///t", "write s3a://bucket/directory", "s3a://lake/t"},
		{"s3://user:secret@lake/t", "give credentials with --profile", "s3://lake/t"},
		{"s3://127.0.0.1:9000/lake/t", "address goes in --endpoint-url", "s3://lake/t"},
		{"s3://lake/a//t", "remove that segment", "s3://lake/a/t"},
		{"file://data:1/t", "with three slashes", "file:///data/t"},
	} {
		_, err := upload.ParseLocation(test.invalid)
		if hint := fault.Hint(err); !strings.Contains(hint, test.expectedHint) {
			t.Errorf("%q: error %v has the hint %q, expected %q", test.invalid, err, hint, test.expectedHint)
		}
		location, err := upload.ParseLocation(test.corrected)
		if err != nil || (!location.IsLocal() && location.String() != test.corrected) {
			t.Errorf("ParseLocation(%q) = %v, %v", test.corrected, location, err)
		}
	}
}
