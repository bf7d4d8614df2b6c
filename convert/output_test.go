package convert_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const edgeCaseCSV = "s,d,m,t,b\n" +
	"\"\ufeffa;b\\\",inf,-0.50,0001-01-01 00:00:00.5,true\n" +
	"\"\",1e+300,12345678901234567890.25,9999-12-31,\n" +
	"\\N,3,,,FALSE\n"

func TestTextOutput(t *testing.T) {
	for encoding, expected := range map[convert.Encoding]string{
		convert.HiveText: "\\\ufeffa\\;b\\\\;Infinity;-0.50;0001-01-01 00:00:00.5;true\n" +
			";1e+300;12345678901234567890.25;9999-12-31 00:00:00;\\N\n" +
			"\\\\N;3.0;\\N;\\N;false\n",
		convert.CSV: "s,d,m,t,b\r\n\ufeffa;b\\,Infinity,-0.50,0001-01-01 00:00:00.5,true\r\n" +
			"\"\",1e+300,12345678901234567890.25,9999-12-31 00:00:00,\r\n" +
			"\\N,3.0,,,false\r\n",
	} {
		plain := conversion{writeOptions: convert.WriteOptions{Encoding: encoding}}.
			mustConvert(t, newMemorySource("in.csv", edgeCaseCSV))
		if actual := string(plain.files[0]); actual != expected {
			t.Errorf("%s:\nactual   %q\nexpected %q", encoding, actual, expected)
		}
		compressed := conversion{
			writeOptions: convert.WriteOptions{Encoding: encoding, Compression: "gzip"},
			resources:    convert.Resources{RangeSize: 20},
		}.
			mustConvert(
				t,
				newMemorySource("in.csv", edgeCaseCSV),
			)
		gzipReader, err := gzip.NewReader(bytes.NewReader(compressed.files[0]))
		if err != nil {
			t.Fatal(err)
		}
		if actual, err := io.ReadAll(gzipReader); err != nil || string(actual) != expected {
			t.Errorf("%s with gzip: got %q, %v", encoding, actual, err)
		}
	}
}

func TestLineBreaksInATextTable(t *testing.T) {
	in := newMemorySource("in.csv", "id,note\n1,x\n2,\"a\r\nb\nc\"\n")
	_, err := conversion{writeOptions: convert.WriteOptions{Encoding: convert.HiveText}}.convertSources(t, in)
	if !errors.Is(err, fault.ErrBadData) {
		t.Fatalf("got %v, expected bad data", err)
	}
	assertContains(t, err.Error()+fault.Hint(err), "line 3", "--format parquet", "--newlines space")
	c := conversion{writeOptions: convert.WriteOptions{Encoding: convert.HiveText, Newlines: "space"}}.mustConvert(t, in)
	if actual := string(c.files[0]); actual != "1;x\n2;a b c\n" {
		t.Errorf("got %q", actual)
	}
}

func TestStatistics(t *testing.T) {
	long := strings.Repeat("é", 40)
	c := conversion{}.
		mustConvert(
			t,
			newMemorySource(
				"in.csv",
				"i,d,nan,m,s,long\n-5,0.0,1,-99999999999999999.5,\"\",a"+long+"\n7,-2.5,NaN,3,é,z"+long+"\n,,,,z,\n",
			),
		)
	file, err := parquet.OpenFile(bytes.NewReader(c.files[0]), int64(len(c.files[0])))
	if err != nil {
		t.Fatal(err)
	}
	for i, expected := range []struct {
		minValue, maxValue string
		nulls              int64
	}{
		{"\xfb\xff\xff\xff\xff\xff\xff\xff", "\x07\x00\x00\x00\x00\x00\x00\x00", 1},
		{"\x00\x00\x00\x00\x00\x00\x04\xc0", strings.Repeat("\x00", 8), 1},
		{"", "", 1},
		{strings.Repeat("\xff", 8) + "\xf2\x1f\x49\x4c\x58\x9c\x00\x05", strings.Repeat("\x00", 15) + "\x1e", 1},
		{"", "é", 0},
		{"a" + strings.Repeat("é", 31), "z" + strings.Repeat("é", 30) + "ê", 1},
	} {
		actual := file.Metadata().RowGroups[0].Columns[i].MetaData.Statistics
		if string(actual.MinValue) != expected.minValue || string(actual.MaxValue) != expected.maxValue ||
			actual.NullCount != expected.nulls {
			t.Errorf(
				"column %d: got %q to %q with %d NULLs, expected %+v",
				i,
				actual.MinValue,
				actual.MaxValue,
				actual.NullCount,
				expected,
			)
		}
	}
}

func TestHeaderWithoutRowsWritesEmptyFile(t *testing.T) {
	c := conversion{}.mustConvert(t, newMemorySource("in.csv", "a,b"))
	if c.Rows != 0 || len(c.files) != 1 || c.formatTypes() != "a:string b:string" || c.formatValues(t) != " / " {
		t.Errorf("got %d rows, %d files, %s", c.Rows, len(c.files), c.formatTypes())
	}
}

func TestCancelStopsAConversion(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	resources := convert.Resources{TempDir: t.TempDir(), RangeSize: 1000, Progress: func(int64, int64) { cancel() }}
	in, err := convert.Open(
		ctx,
		[]convert.Source{newMemorySource("in.csv", "a,b\n"+strings.Repeat("1,x\n", 100_000))},
		convert.ReadOptions{},
		resources,
	)
	if err != nil {
		t.Fatal(err)
	}
	var sink memorySink
	if _, err := in.Write(ctx, convert.WriteOptions{}, &sink); !errors.Is(err, context.Canceled) || len(sink.files) > 0 {
		t.Errorf("got %v and %d files", err, len(sink.files))
	}
}

// contextRecordingSink keeps the context of each file, as a sink does that is still uploading when Write returns.
type contextRecordingSink struct {
	memorySink
	contexts []context.Context
}

func (s *contextRecordingSink) Take(ctx context.Context, file convert.File) error {
	s.contexts = append(s.contexts, ctx)
	return s.memorySink.Take(ctx, file)
}

func TestSinkKeepsItsContextAfterTheConversion(t *testing.T) {
	source := newMemorySource("a.csv", "k,n\n"+strings.Repeat("1,2\n3,4\n", 5000))
	for _, keys := range [][]schema.PartitionField{nil, {{Name: "k", Column: "k"}}} {
		in, err := convert.Open(
			t.Context(),
			[]convert.Source{source},
			convert.ReadOptions{},
			convert.Resources{TempDir: t.TempDir()},
		)
		if err != nil {
			t.Fatal(err)
		}
		var sink contextRecordingSink
		_, err = in.Write(t.Context(), convert.WriteOptions{MaxFileSize: 1, PartitionBy: keys}, &sink)
		if err = errors.Join(err, in.Close()); err != nil || len(sink.contexts) < 2 {
			t.Fatalf("got %v and %d files", err, len(sink.contexts))
		}
		for i, ctx := range sink.contexts {
			if ctx.Err() != nil {
				t.Errorf("with the keys %v, the context of file %d has ended", keys, i)
			}
		}
	}
}
