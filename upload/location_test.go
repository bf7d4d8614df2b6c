package upload_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

func mustParseLocation(t *testing.T, text string) upload.Location {
	t.Helper()
	location, err := upload.ParseLocation(text)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestParseLocation(t *testing.T) {
	for text, expected := range map[string]string{
		"s3://b/x/":          "s3://b/x",
		"S3A://b/a b/50%":    "s3a://b/a b/50%",
		"s3n://b":            "s3n://b/",
		"file:///data/t/":    "file:///data/t",
		"file:/data/../t":    "file:///t",
		"file://localhost/t": "file:///t",
	} {
		if actual, err := upload.ParseLocation(text); err != nil || actual.String() != expected {
			t.Errorf("ParseLocation(%q) = %s, %v, expected %s", text, actual, err, expected)
		}
	}
}

func TestParseLocationRejectsInvalidText(t *testing.T) {
	for _, text := range []string{
		"", "gs://b/x", "s3://", "s3://b/a//c", "s3://b/../c", "s3://key:secret@b/x", "file://host/t", "a\nb", "a\xff",
	} {
		_, err := upload.ParseLocation(text)
		if !errors.Is(err, fault.ErrUsage) || strings.Contains(err.Error(), "secret") {
			t.Errorf("ParseLocation(%q) returned %v, expected a usage error without the password", text, err)
		}
	}
}

func TestS3LocationComponents(t *testing.T) {
	type components struct{ canonical, bucket, prefix, root string }
	for text, expected := range map[string]components{
		"s3://b":         {"s3://b/", "b", "", "s3://b/"},
		"s3a://b/x/y/":   {"s3://b/x/y", "b", "x/y/", "s3a://b/"},
		"s3n://Old_b/%2": {"s3://Old_b/%2", "Old_b", "%2/", "s3n://Old_b/"},
	} {
		location := mustParseLocation(t, text)
		actual := components{location.Canonical(), location.Bucket(), location.Prefix(), location.Root().String()}
		if actual != expected || location.IsLocal() {
			t.Errorf("%s has the components %+v, expected %+v", text, actual, expected)
		}
	}
}

func TestJoinStaysInsideTheLocation(t *testing.T) {
	for _, test := range []struct {
		base     string
		elements []string
		expected string
	}{
		{"s3://b/t", nil, "s3://b/t"},
		{"s3://b/t", []string{""}, "s3://b/t"},
		{"s3://b", []string{"a", "b/c/"}, "s3://b/a/b/c"},
		{"s3://b/t", []string{".."}, "s3://b/t"},
		{"s3://b/t", []string{"a/../../../c"}, "s3://b/t/c"},
		{"s3://b/t", []string{"/a"}, "s3://b/t/a"},
	} {
		if actual := mustParseLocation(t, test.base).Join(test.elements...).String(); actual != test.expected {
			t.Errorf("%s joined with %q is %s, expected %s", test.base, test.elements, actual, test.expected)
		}
	}
}

func TestContainsComparesWholeSegments(t *testing.T) {
	table := mustParseLocation(t, "s3://b/t")
	for text, expected := range map[string]bool{
		"s3a://b/t/": true, "s3://b/t/x": true, "s3://b/t2": false, "s3://b": false, "s3://c/t": false,
	} {
		if actual := table.Contains(mustParseLocation(t, text)); actual != expected {
			t.Errorf("Contains(%s) = %v, expected %v", text, actual, expected)
		}
	}
}

// FuzzParseS3Location verifies that a parsed location survives formatting, and that Join never leaves it.
func FuzzParseS3Location(f *testing.F) {
	f.Add("b/a b/50%/", "k=v/file")
	f.Add("b", "../..")
	f.Add("b/a//c", "")
	f.Add("user:secret@b/t", "/x/")
	f.Fuzz(func(t *testing.T, bucketAndPath, element string) {
		location, err := upload.ParseLocation("s3://" + bucketAndPath)
		if err != nil {
			if !errors.Is(err, fault.ErrUsage) {
				t.Fatalf("the error %v is not a usage error", err)
			}
			return
		}
		if reparsed := mustParseLocation(t, location.String()); reparsed != location {
			t.Errorf("%s was parsed again as %s", location, reparsed)
		}
		joined := location.Join(element)
		relativePath, isInside := location.RelativePath(joined)
		if !isInside || location.Join(relativePath) != joined {
			t.Errorf("%s relative to %s is %q, %v", joined, location, relativePath, isInside)
		}
	})
}
