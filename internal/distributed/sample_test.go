package distributed

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const sampleCSV = "id,k\n1,a\n"

// sampleCSVBzip2 is sampleCSV, compressed with bzip2, in hexadecimal.
const sampleCSVBzip2 = "425a6839314159265359a1fb1942000003d9000010000420002428200022193d10860284256fc5dc914e1424287ec65080"

func compressGzip(t *testing.T, text string) string {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if _, err := writer.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return compressed.String()
}

func (f *fixture) newJob() *job {
	return &job{Converter: f.converter, id: testJobID, request: f.request}
}

func TestReadSample(t *testing.T) {
	bzip2Data, err := hex.DecodeString(sampleCSVBzip2)
	if err != nil {
		t.Fatal(err)
	}
	const maxBytes = 1024
	longText := strings.Repeat("123456789\n", 200)
	for name, test := range map[string]struct{ data, expectedText, expectedExtension string }{
		"plain":                      {sampleCSV, sampleCSV, ""},
		"no final line break":        {"id\n1", "id\n1", ""},
		"partial last line":          {longText, longText[:1020], ""},
		"gzip":                       {compressGzip(t, longText), longText[:1020], ".gz"},
		"gzip with two members":      {compressGzip(t, "id\n") + compressGzip(t, "1\n"), "id\n1\n", ".gz"},
		"bzip2":                      {string(bzip2Data), sampleCSV, ".bz2"},
		"bzip2 with two streams":     {string(bzip2Data) + string(bzip2Data), sampleCSV + sampleCSV, ".bz2"},
		"Parquet":                    {encodeParquet(t), "", ".parquet"},
		"text that starts with PAR1": {"PAR1,PAR2\nx,y\n", "PAR1,PAR2\nx,y\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			sample, err := readSample(t.Context(), newSource(t, "a", test.data).Source, maxBytes, convert.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if string(sample.text) != test.expectedText || sample.extension != test.expectedExtension {
				t.Errorf("sample is %q with the extension %q, expected %q and %q",
					sample.text, sample.extension, test.expectedText, test.expectedExtension)
			}
		})
	}
}

func TestReadSampleReportsTruncatedStream(t *testing.T) {
	compressed := compressGzip(t, sampleCSV)
	src := newSource(t, "a.gz", compressed[:len(compressed)-4])
	_, err := readSample(t.Context(), src.Source, layoutSampleBytes, convert.ReadOptions{})
	if err == nil || err.Error() != "read a.gz: unexpected EOF" {
		t.Errorf("error is %v, expected an unexpected EOF", err)
	}
}

func TestInspectSourcesRejectsUnsupportedInput(t *testing.T) {
	const layoutDiffers = "1.csv: --distributed cannot read it exactly: its format, header, columns or k=v directories"
	for name, test := range map[string]struct {
		contents []string
		expected string
	}{
		"zstd":                {[]string{"\x28\xb5\x2f\xfd\x00\x00"}, "its compression is .zst, not gzip or bzip2"},
		"invalid gzip header": {[]string{"\x1f\x8b" + strings.Repeat("x", 20)}, "gzip: invalid header"},
		"Latin-1":             {[]string{"id,k\n1,\xe9\n"}, "neither Parquet nor UTF-8"},
		"NUL":                 {[]string{compressGzip(t, "id,k\n1,\x00\n")}, "neither Parquet nor UTF-8"},
		"long line":           {[]string{strings.Repeat("a", 70000)}, "its first line is longer than 65536 bytes"},
		"JSON":                {[]string{`{"id":1}`}, "it is JSON"},
		"title":               {[]string{"Report\n" + sampleCSV}, "lines above its header"},
		"delimiter directive": {[]string{"sep=,\n" + sampleCSV}, "lines above its header"},
		"column order":        {[]string{sampleCSV, "k,id\na,1\n"}, layoutDiffers},
		"header quoting":      {[]string{sampleCSV, "\"id\",k\n1,a\n"}, layoutDiffers},
		"text and Parquet":    {[]string{sampleCSV, encodeParquet(t)}, layoutDiffers},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, test.contents...)
			f.request.Input.Sources[0].Name = "0" // An extension would determine the format.
			_, err := f.newJob().inspectSources(t.Context())
			assertError(t, err, fault.ErrUsage, test.expected, "hint: omit --distributed")
		})
	}
}

func TestInspectSourcesRejectsDifferentDirectoryKeys(t *testing.T) {
	f := newFixture(t, sampleCSV, sampleCSV)
	f.request.Input.Sources[1].Constants = []convert.ConstantColumn{{Name: "region"}}
	_, err := f.newJob().inspectSources(t.Context())
	assertError(t, err, fault.ErrUsage, "k=v directories differ from those of 0.csv")
}

func TestInspectSourcesSkipsEmptySources(t *testing.T) {
	f := newFixture(t, "", sampleCSV, "\n\n", compressGzip(t, "\uFEFFid,k\r\n2,b\r\n"))
	files, err := f.newJob().inspectSources(t.Context())
	if err != nil || len(files) != 2 {
		t.Fatalf("result has %d files and the error %v, expected 2 files", len(files), err)
	}
	if files[0].index != 1 || files[0].extension != "" || files[0].headerLine != "id,k" {
		t.Errorf("first file is %+v, expected source 1 with the header line id,k", files[0])
	}
	if files[1].index != 3 || files[1].extension != ".gz" || files[1].headerLine != "id,k" {
		t.Errorf("second file is %+v, expected source 3 in gzip with the header line id,k", files[1])
	}
	if _, err := newFixture(t, "", "\n").newJob().inspectSources(t.Context()); !errors.Is(err, convert.ErrEmpty) {
		t.Errorf("error for only empty sources is %v, expected %v", err, convert.ErrEmpty)
	}
}

func TestInferColumnsSamplesSourcesEvenly(t *testing.T) {
	// A sample of 8 of 15 sources has those with an even index.
	for index, expected := range map[int]schema.Kind{
		0: schema.String, 1: schema.BigInt, 8: schema.String, 13: schema.BigInt, 14: schema.String,
	} {
		contents := slices.Repeat([]string{sampleCSV}, 15)
		contents[index] = sampleCSV + "text,a\n"
		j := newFixture(t, contents...).newJob()
		files, err := j.inspectSources(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		result, _, err := j.inferColumns(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		if actual := result.Columns[0].Type.Kind; actual != expected {
			t.Errorf("with text in source %d, the type is %s, expected %s", index, actual, expected)
		}
	}
}
