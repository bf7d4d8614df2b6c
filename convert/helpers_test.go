package convert_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xitongsys/parquet-go/parquet"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// nullText represents NULL among the values that tests read back.
const nullText = "∅"

// testingT is the part of *testing.T and *testing.F that the helpers use.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

// memoryFile is an in-memory file for both convert.Source and the xitongsys reader.
type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error              { return nil }
func (memoryFile) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }
func (m memoryFile) Open(string) (source.ParquetFile, error) {
	clone := *m.Reader
	return memoryFile{&clone}, nil
}
func (memoryFile) Create(string) (source.ParquetFile, error) { return nil, errors.ErrUnsupported }

func newMemorySource(name, text string) convert.Source {
	return convert.Source{Name: name, Size: int64(len(text)), Open: func(context.Context) (convert.ReaderAtCloser, error) {
		return memoryFile{bytes.NewReader([]byte(text))}, nil
	}}
}

// memorySink keeps the content of each file.
type memorySink struct {
	files    [][]byte
	discards int
}

func (s *memorySink) Take(_ context.Context, file convert.File) error {
	data, err := os.ReadFile(file.Path)
	s.files = append(s.files, data)
	return errors.Join(err, os.Remove(file.Path))
}

func (s *memorySink) Discard(context.Context) error {
	s.files = nil
	s.discards++
	return nil
}

// conversion holds the options of one conversion in a test.
type conversion struct {
	readOptions  convert.ReadOptions
	writeOptions convert.WriteOptions
	resources    convert.Resources
}

// conversionResult is the Result of a conversion, with the files that it wrote.
type conversionResult struct {
	*convert.Result
	memorySink
}

// convertSources opens and writes the sources. It fails the test if a temp file remains afterwards.
func (conv conversion) convertSources(t testingT, sources ...convert.Source) (c conversionResult, err error) {
	t.Helper()
	conv.resources.TempDir, err = os.MkdirTemp("", "convert-test")
	if err != nil {
		t.Fatalf("%v", err)
	}
	defer func() {
		if err := os.Remove(conv.resources.TempDir); err != nil {
			t.Fatalf("temp files are left: %v", err)
		}
	}()
	in, err := convert.Open(context.Background(), sources, conv.readOptions, conv.resources)
	if err != nil {
		return c, err
	}
	c.Result, err = in.Write(context.Background(), conv.writeOptions, &c.memorySink)
	return c, errors.Join(err, in.Close())
}

// mustConvert is convertSources that fails the test on an error.
func (conv conversion) mustConvert(t testingT, sources ...convert.Source) conversionResult {
	t.Helper()
	c, err := conv.convertSources(t, sources...)
	if err != nil {
		t.Fatalf("convert: %v", err)
	}
	return c
}

// formatTypes returns the columns in the form "a:bigint b:string".
func (c conversionResult) formatTypes() string {
	var parts []string
	for _, column := range c.Columns {
		parts = append(parts, column.Name+":"+column.Type.String())
	}
	return strings.Join(parts, " ")
}

// readLeafValues returns the values of each leaf column, read with xitongsys, which shares no code with the writer.
// A nested leaf's entries are followed by their repetition and definition levels, as in "7@1,3".
func (c conversionResult) readLeafValues(t testingT) (leaves [][]string) {
	t.Helper()
	for _, data := range c.files {
		file, err := reader.NewParquetColumnReader(memoryFile{bytes.NewReader(data)}, 1)
		if err != nil {
			t.Fatalf("open Parquet: %v", err)
		}
		if leaves == nil {
			leaves = make([][]string, len(file.SchemaHandler.ValueColumns))
		}
		for i, path := range file.SchemaHandler.ValueColumns {
			if file.GetNumRows() == 0 {
				continue
			}
			values, rep, def, err := file.ReadColumnByIndex(int64(i), file.GetNumRows())
			if err != nil {
				t.Fatalf("read %s: %v", path, err)
			}
			element := file.SchemaHandler.SchemaElements[file.SchemaHandler.MapIndex[path]]
			for k, v := range values {
				text := formatParquetValue(v, element)
				if strings.Count(path, "\x01") > 1 {
					text += fmt.Sprintf("@%d,%d", rep[k], def[k])
				}
				leaves[i] = append(leaves[i], text)
			}
		}
	}
	return leaves
}

// formatValues returns the values in the form "1|2 / a|b", with one group for each leaf column.
func (c conversionResult) formatValues(t testingT) string {
	t.Helper()
	var parts []string
	for _, leaf := range c.readLeafValues(t) {
		parts = append(parts, strings.Join(leaf, "|"))
	}
	return strings.Join(parts, " / ")
}

const timestampLayout = "2006-01-02 15:04:05.999999"

// formatParquetValue formats v, a physical value of the leaf e, according to the logical type of e.
func formatParquetValue[V any](v V, e *parquet.SchemaElement) string {
	convertedType := parquet.ConvertedType(-1)
	if e.IsSetConvertedType() {
		convertedType = e.GetConvertedType()
	}
	switch v := any(v).(type) {
	case nil:
		return nullText
	case int32:
		if convertedType == parquet.ConvertedType_DATE {
			return time.Unix(int64(v)*86400, 0).UTC().Format(time.DateOnly)
		}
	case int64:
		if convertedType == parquet.ConvertedType_TIMESTAMP_MICROS {
			return time.UnixMicro(v).UTC().Format(timestampLayout)
		}
	case string:
		if e.GetType() == parquet.Type_INT96 {
			const julianDayOfEpoch = 2440588
			days := int64(binary.LittleEndian.Uint32([]byte(v[8:]))) - julianDayOfEpoch
			return time.Unix(days*86400, int64(binary.LittleEndian.Uint64([]byte(v)))).UTC().Format(timestampLayout)
		}
		if convertedType == parquet.ConvertedType_DECIMAL {
			n := new(big.Int).SetBytes([]byte(v))
			if v[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(v))))
			}
			divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(e.GetScale())), nil)
			return new(big.Rat).SetFrac(n, divisor).FloatString(int(e.GetScale()))
		}
	}
	return fmt.Sprint(v)
}

// parseTypes returns a value for ReadOptions.Types from alternating column names and type names.
func parseTypes(pairs ...string) map[string]schema.Type {
	types := map[string]schema.Type{}
	for i := 0; i < len(pairs); i += 2 {
		t, err := schema.ParseType(pairs[i+1])
		if err != nil {
			panic(err)
		}
		types[pairs[i]] = t
	}
	return types
}

// testCase is an input with its expected result.
type testCase struct {
	name    string
	file    string // the source's name; the default is in.csv
	text    string
	options convert.ReadOptions

	types, values string   // as formatTypes and formatValues return them
	warnings      []string // substrings of the warnings; nil means that there are none
	errorTexts    []string // substrings of the bad-data error and its hint; nil means success
}

// runTestCases converts each case as one split, and again in splits of a few bytes, and checks both results.
func runTestCases(t *testing.T, cases []testCase) {
	for _, e := range cases {
		t.Run(e.name, func(t *testing.T) {
			if e.file == "" {
				e.file = "in.csv"
			}
			for _, size := range []int64{0, 7} {
				c, err := conversion{readOptions: e.options, resources: convert.Resources{RangeSize: size, Workers: 3}}.
					convertSources(t, newMemorySource(e.file, e.text))
				e.assertResult(t, c, err)
			}
		})
	}
}

// assertResult fails the test unless c and err are the result that the case expects.
func (e testCase) assertResult(t *testing.T, c conversionResult, err error) {
	t.Helper()
	if e.errorTexts != nil {
		if !errors.Is(err, fault.ErrBadData) {
			t.Fatalf("got error %v, expected bad data", err)
		}
		assertContains(t, err.Error()+"\n"+fault.Hint(err), append(e.errorTexts, e.file)...)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if actual := c.formatTypes(); actual != e.types {
		t.Fatalf("types:\nactual   %s\nexpected %s", actual, e.types)
	}
	if actual := c.formatValues(t); actual != e.values {
		t.Fatalf("values:\nactual   %q\nexpected %q", actual, e.values)
	}
	if e.warnings == nil && len(c.Warnings) > 0 {
		t.Fatalf("unexpected warnings: %q", c.Warnings)
	}
	assertContains(t, strings.Join(c.Warnings, "\n"), e.warnings...)
}

func assertContains(t *testing.T, text string, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			t.Fatalf("%q is not in:\n%s", substring, text)
		}
	}
}
