package convert

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestRegistryEntriesAreCompleteAndDistinct(t *testing.T) {
	for i := range formats {
		entry := &formats[i]
		if entry.DisplayName == "" || entry.Open == nil || entry.HasUniqueMagic && entry.Detect == nil {
			t.Errorf("format %q lacks a required field", entry.Name)
		}
		if findFormat(InputFormat(entry.Name)) != entry {
			t.Errorf("two formats are named %q", entry.Name)
		}
		if err := (ReadOptions{Format: InputFormat(entry.Name)}).Validate(); err != nil {
			t.Errorf("--input-format %s: %v", entry.Name, err)
		}
		for _, extension := range entry.Extensions {
			if actual := DetectFormatByExtension("a" + strings.ToUpper(extension)); string(actual) != entry.Name {
				t.Errorf("the extension %q implies %q, expected %q", extension, actual, entry.Name)
			}
		}
	}
	if err := (ReadOptions{Format: "unknown"}).Validate(); !errors.Is(err, fault.ErrUsage) {
		t.Errorf("--input-format unknown gave %v, expected a usage error", err)
	}
}

func TestDetectContainer(t *testing.T) {
	for _, c := range []struct {
		name, fileName, head string
		options              ReadOptions
		expected             Container
		expectedError        string
	}{
		{name: "default", fileName: "a", head: "x,y\n", expected: Container{Format: FormatCSV}},
		{name: "extension", fileName: "a.NDJSON", head: "\n", expected: Container{Format: FormatJSON}},
		{name: "content overrides extension", fileName: "a.csv", head: `{"x":1}`, expected: Container{Format: FormatJSON}},
		{
			name: "option overrides content", fileName: "a.json", head: `{"x":1}`,
			options: ReadOptions{Format: FormatCSV}, expected: Container{Format: FormatCSV},
		},
		{name: "workbook", fileName: "a", head: "PK\x03\x04", expected: Container{Format: FormatXLSX}},
		{name: "Parquet", fileName: "a.csv", head: "PAR1\x15\x00", expected: Container{Format: FormatParquet}},
		{name: "header that starts with PAR1", fileName: "a", head: "PAR1,PAR2\n", expected: Container{Format: FormatCSV}},
		{name: "gzip", fileName: "a.csv", head: "\x1f\x8b\x08", expected: Container{Compression: ".gz"}},
		{name: "uncompressed with a codec extension", fileName: "a.gz", head: "x\n", expected: Container{Format: FormatCSV}},
		{name: "unsupported", fileName: "a.csv", head: "%PDF-1.7", expectedError: "a PDF"},
		{
			name: "option contradicts unique magic", fileName: "a", head: "PAR1\x15",
			options: ReadOptions{Format: FormatCSV}, expectedError: "it is Parquet, and --input-format is csv",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, err := DetectContainer(c.fileName, []byte(c.head), c.options)
			if c.expectedError == "" && (err != nil || actual != c.expected) {
				t.Errorf("got %+v and %v, expected %+v", actual, err, c.expected)
			}
			if c.expectedError != "" && (!errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), c.expectedError)) {
				t.Errorf("got %v, expected bad data with %q", err, c.expectedError)
			}
		})
	}
}

func TestSampleEvenly(t *testing.T) {
	sources := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	for _, c := range []struct {
		sourceCount, maxCount int
		expected              []int
	}{
		{0, 8, nil},
		{1, 8, []int{0}},
		{3, 8, []int{0, 1, 2}},
		{9, 1, []int{0}},
		{9, 2, []int{0, 8}},
		{9, 5, []int{0, 2, 4, 6, 8}},
	} {
		if actual := SampleEvenly(sources[:c.sourceCount], c.maxCount); !slices.Equal(actual, c.expected) {
			t.Errorf("%d of %d sources: got %v, expected %v", c.maxCount, c.sourceCount, actual, c.expected)
		}
	}
}
