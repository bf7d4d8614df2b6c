package convert_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

const twoRows = "id,name\n1,a\n2,b\n"

func compressGzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// buildZip returns a zip archive from alternating member names and contents.
func buildZip(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, _ := w.Create(members[i])
		_, _ = io.WriteString(member, members[i+1])
	}
	_ = w.Close()
	return out.String()
}

// buildCompressedFiles returns the table twoRows in each compression and archive format, by file name.
func buildCompressedFiles() map[string]string {
	encoder, _ := zstd.NewWriter(nil)
	bzipped, _ := hex.DecodeString(
		"425a6839314159265359a0307b7e000006d900001000043000362320003100d34d0403102041459746f5edf8bb9229c284850183dbf0",
	)
	return map[string]string{
		"in.csv.gz":   compressGzip(twoRows),
		"in.JSONL.GZ": compressGzip(`{"id":1,"name":"a"}{"id":2,"name":"b"}`),
		"in.csv.zst":  string(encoder.EncodeAll([]byte(twoRows), nil)),
		"in.csv.bz2":  string(bzipped),
		"in.zip": buildZip(
			"d/a.csv",
			"id,name\n1,a\n",
			"__MACOSX/._a.csv",
			"\x00",
			"b.csv.gz",
			compressGzip("name,id\nb,2\n"),
		),
	}
}

func TestCompressedFiles(t *testing.T) {
	files := buildCompressedFiles()
	files["members.csv.gz"] = compressGzip("id,name\n1,") + compressGzip("a\n2,b\n")
	files["gzip named.csv"] = compressGzip(twoRows)
	files["text named.gz"] = twoRows
	files["utf16.json"] = encodeUTF16("\ufeff"+`{"id":1,"name":"a"}{"id":2,"name":"b"}`, unicode.LittleEndian)
	for name, text := range files {
		e := testCase{name: name, file: name, text: text, types: "id:bigint name:string", values: "1|2 / a|b"}
		runTestCases(t, []testCase{e})
		c, err := conversion{}.
			convertSources(t, convert.NewReaderSource("stdin", iotest.OneByteReader(strings.NewReader(text))))
		e.assertResult(t, c, err)
	}
}

func TestCompressedFileTruncatedAtEveryOffset(t *testing.T) {
	for name, text := range buildCompressedFiles() {
		for size := range len(text) {
			_, err := conversion{}.convertSources(t, newMemorySource(name, text[:size]))
			if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s at %d bytes: got %v", name, size, err)
			}
		}
	}
}

func TestStreamErrorIsNotEOF(t *testing.T) {
	broken := errors.New("broken")
	_, err := conversion{}.
		convertSources(
			t,
			convert.NewReaderSource(
				"stdin",
				io.MultiReader(strings.NewReader(twoRows+strings.Repeat("3,c\n", 100_000)), iotest.ErrReader(broken)),
			),
		)
	if !errors.Is(err, broken) || errors.Is(err, fault.ErrBadData) {
		t.Errorf("got %v", err)
	}
}

func TestModifiedFileIsRejected(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.csv")
	writeFile := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Error(err)
		}
	}
	writeFile(twoRows)
	source, err := convert.NewFileSource(path)
	if err == nil {
		_, err = conversion{resources: convert.Resources{Progress: func(_, _ int64) { writeFile(twoRows + "3,c\n") }}}.
			convertSources(t, source)
	}
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "in.csv: the input changed") {
		t.Errorf("got %v", err)
	}
}

func TestColumnMapping(t *testing.T) {
	const text = "Order ID,Name,Note\n1,a,x\n"
	specs := []convert.ColumnSpec{
		{Source: "Name", Name: "Who"},
		{Source: "Order ID", Type: new(parseTypes("", "int")[""])},
		{Source: "missing"},
	}
	runTestCases(t, []testCase{
		{
			name:    "select",
			text:    text,
			options: convert.ReadOptions{Select: []string{"note", "Order ID"}},
			types:   "note:string order_id:bigint",
			values:  "x / 1",
		},
		{
			name: "rename and drop",
			text: text,
			options: convert.ReadOptions{
				Rename: map[string]string{"name": "note", "note": "name"},
				Drop:   []string{"order_id"},
			},
			types:  "note:string name:string",
			values: "a / x",
		},
		{
			name:    "source column",
			text:    text,
			options: convert.ReadOptions{SourceColumn: "File", Select: []string{"name"}},
			types:   "name:string file:string",
			values:  "a / in.csv",
		},
		{
			name:     "schema",
			text:     text,
			options:  convert.ReadOptions{Schema: specs},
			types:    "who:string order_id:int missing:string note:string",
			values:   "a / 1 / ∅ / x",
			warnings: []string{`no column "missing"`, `"note" is not in the schema file`},
		},
	})
	for _, options := range []convert.ReadOptions{
		{Drop: []string{"other"}}, {Select: []string{"other"}}, {Rename: map[string]string{"name": "note"}}, {SourceColumn: "name"}, {Drop: []string{"order_id", "name", "note"}},
	} {
		_, err := conversion{readOptions: options}.convertSources(t, newMemorySource("in.csv", text))
		if !errors.Is(err, fault.ErrUsage) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestUnrelatedFileIsRejected(t *testing.T) {
	_, err := conversion{}.convertSources(t, newMemorySource("a.csv", twoRows), newMemorySource("README.md", "notes\n"))
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "README.md") {
		t.Errorf("got %v", err)
	}
}

func TestSkippedRowRangesMayBeUnsorted(t *testing.T) {
	file := conversion{}.mustConvert(t, newMemorySource("in.csv", "n\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")).files[0]
	source := newMemorySource("in.parquet", string(file))
	source.SkipRanges = []convert.RowRange{
		{Start: 9, RowCount: 1},
		{Start: 4, RowCount: 2},
		{Start: 6},
		{Start: 0, RowCount: 1},
		{Start: 3, RowCount: 1},
		{},
	}
	if actual := strings.Join(conversion{}.mustConvert(t, source).readLeafValues(t)[0], " "); actual != "1 2 6 7 8" {
		t.Errorf("the remaining rows are %s", actual)
	}
}
