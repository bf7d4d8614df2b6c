package parquet

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	thriftparquet "github.com/xitongsys/parquet-go/parquet"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// These tests read the files with xitongsys/parquet-go, which shares no code with this package.

// memoryFile is a source.ParquetFile that reads from data.
type memoryFile struct {
	source.ParquetFile // nil; a reader calls only the methods below
	data               []byte
	reader             *bytes.Reader
}

func (f memoryFile) Open(string) (source.ParquetFile, error) {
	return memoryFile{data: f.data, reader: bytes.NewReader(f.data)}, nil
}
func (f memoryFile) Read(p []byte) (int, error) { return f.reader.Read(p) }
func (f memoryFile) Seek(offset int64, whence int) (int64, error) {
	return f.reader.Seek(offset, whence)
}

// parseColumns returns one column, named c, of the type typeName.
func parseColumns(t *testing.T, typeName string) []schema.Column {
	t.Helper()
	columnType, err := schema.ParseType(typeName)
	if err != nil {
		t.Fatal(err)
	}
	return []schema.Column{{Name: "c", Type: columnType}}
}

// newBatch returns a batch of one flat column with the given values.
// Each is nil, an int, a float64 or a string. For a decimal column, an int is the unscaled value.
func newBatch(columns []schema.Column, values ...any) *column.Batch {
	batch := new(column.Batch)
	batch.Reset(column.ListLeaves(columns))
	batch.RowCount = len(values)
	v := &batch.Vectors[0]
	for _, value := range values {
		if value == nil {
			v.AppendNulls(1)
			continue
		}
		v.Def = append(v.Def, 1)
		switch value := value.(type) {
		case string:
			v.AppendBytes([]byte(value))
		case float64:
			v.Words = append(v.Words, math.Float64bits(value))
		case int:
			if v.Type.Kind == schema.Decimal {
				v.AppendDecimal(uint64(int64(value)>>63), uint64(value))
			} else {
				v.Words = append(v.Words, uint64(value))
			}
		}
	}
	return batch
}

// encodeFile returns a file and its footer. Each element of rowGroups holds the batches of one row group.
func encodeFile(t *testing.T, columns []schema.Column, options Options, rowGroups ...[]*column.Batch) ([]byte, *Footer) {
	t.Helper()
	file := bytes.NewBufferString(Magic)
	footer := NewFooter(columns, options)
	encoder := NewEncoder(options)
	var buffer []byte
	for _, batches := range rowGroups {
		encoder.BeginRowGroup(buffer, nil)
		for i, batch := range batches {
			encoder.AddBatch(batch, float64(len(batches))/float64(i+1))
		}
		group, err := encoder.FinishRowGroup()
		if err != nil {
			t.Fatal(err)
		}
		size, err := group.WriteTo(file)
		if err != nil || size != group.Metadata.TotalCompressedSize {
			t.Fatalf("WriteTo returned %d, %v, expected %d", size, err, group.Metadata.TotalCompressedSize)
		}
		footer.AddRowGroup(group.Metadata)
		buffer = group.GetBuffer()
	}
	encodedFooter, err := footer.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return append(file.Bytes(), encodedFooter...), footer
}

// openReader returns the independent reader for the Parquet file in data.
func openReader(t *testing.T, data []byte) *reader.ParquetReader {
	t.Helper()
	file, err := reader.NewParquetColumnReader(memoryFile{data: data, reader: bytes.NewReader(data)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// readLeaf returns all values, with nil for NULL, and all levels of the leaf column at index.
func readLeaf(t *testing.T, file *reader.ParquetReader, index int) (values []any, rep, def []int32) {
	t.Helper()
	values, rep, def, err := file.ReadColumnByIndex(int64(index), file.GetNumRows())
	if err != nil {
		t.Fatal(err)
	}
	return values, rep, def
}

func TestScalarTypesRoundTrip(t *testing.T) {
	for _, test := range []struct {
		typeName        string
		int96           bool
		input, expected []any
		convertedType   string
	}{
		{"boolean", false, []any{1, nil, 0}, []any{true, nil, false}, "<nil>"},
		{"tinyint", false, []any{-128, nil}, []any{int32(-128), nil}, "INT_8"},
		{"smallint", false, []any{300}, []any{int32(300)}, "INT_16"},
		{"int", false, []any{nil, nil}, []any{nil, nil}, "<nil>"},
		{"bigint", false, []any{math.MinInt32, 1}, []any{int64(math.MinInt32), int64(1)}, "<nil>"},
		{"float", false, []any{0.1}, []any{float32(0.1)}, "<nil>"},
		{"double", false, []any{0.1, math.Inf(-1)}, []any{0.1, math.Inf(-1)}, "<nil>"},
		{"date", false, []any{-1}, []any{int32(-1)}, "DATE"},
		{"timestamp", false, []any{-1}, []any{int64(-1)}, "TIMESTAMP_MICROS"},
		// 1,000 nanoseconds on the Julian day 2,440,588, and 86,399,999,999,000 on the day before.
		{"timestamp", true, []any{1, -1}, []any{
			"\xe8\x03\x00\x00\x00\x00\x00\x00\x8c\x3d\x25\x00", "\x18\xfc\x4e\x91\x94\x4e\x00\x00\x8b\x3d\x25\x00",
		}, "<nil>"},
		{"decimal(4,2)", false, []any{258, nil, -2}, []any{"\x01\x02", nil, "\xff\xfe"}, "DECIMAL"},
		{"string", false, []any{"", nil, "é"}, []any{"", nil, "é"}, "UTF8"},
		{"binary", false, []any{"\x00\xff"}, []any{"\x00\xff"}, "<nil>"},
	} {
		t.Run(test.typeName, func(t *testing.T) {
			columns := parseColumns(t, test.typeName)
			for _, repeatCount := range []int{1, 50} { // Repeated values are dictionary-encoded.
				batch := newBatch(columns, slices.Repeat(test.input, repeatCount)...)
				data, _ := encodeFile(t, columns, Options{Int96: test.int96}, []*column.Batch{batch})
				file := openReader(t, data)
				actual, _, _ := readLeaf(t, file, 0)
				if expected := slices.Repeat(test.expected, repeatCount); !slices.Equal(actual, expected) {
					t.Errorf("actual %#v, expected %#v", actual, expected)
				}
				if actual := fmt.Sprint(file.Footer.Schema[1].ConvertedType); actual != test.convertedType {
					t.Errorf("the converted type is %s, expected %s", actual, test.convertedType)
				}
			}
		})
	}
}

func TestNestedLevelsRoundTrip(t *testing.T) {
	// The rows are {"a": 1, "b": NULL}, NULL and {}.
	columns := parseColumns(t, "map<string,int>")
	batch := &column.Batch{}
	batch.Reset(column.ListLeaves(columns))
	batch.RowCount = 3
	keys := &batch.Vectors[0]
	keys.Def = []uint8{2, 2, 0, 1}
	keys.Rep = []uint8{0, 1, 0, 0}
	keys.AppendBytes([]byte("a"))
	keys.AppendBytes([]byte("b"))
	values := &batch.Vectors[1]
	values.Def = []uint8{3, 2, 0, 1}
	values.Rep = keys.Rep
	values.Words = []uint64{1}

	data, _ := encodeFile(t, columns, Options{}, []*column.Batch{batch})
	file := openReader(t, data)
	for i, expected := range []string{
		"[a b <nil> <nil>] [0 1 0 0] [2 2 0 1]",
		"[1 <nil> <nil> <nil>] [0 1 0 0] [3 2 0 1]",
	} {
		if actual := fmt.Sprint(readLeaf(t, file, i)); actual != expected {
			t.Errorf("leaf %d is %s, expected %s", i, actual, expected)
		}
	}
}

func TestBatchesRoundTripWithEveryCodec(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// Each generator returns the input and the expected output for a row of the batch at batchIndex.
	generators := []struct {
		name, typeName string
		generate       func(batchIndex int) (input, expected any)
		encodings      string
	}{
		{"booleans", "boolean", func(int) (any, any) {
			n := random.IntN(2)
			return n, n == 1
		}, "[PLAIN RLE]"},
		{"distinct integers", "bigint", func(int) (any, any) {
			n := random.Int()
			return n, int64(n)
		}, "[PLAIN RLE]"},
		{"repeated strings", "string", func(batchIndex int) (any, any) {
			text := strings.Repeat("x", random.IntN(3+10*batchIndex))
			return text, text
		}, "[PLAIN_DICTIONARY RLE]"},
		{"dictionary overflow", "string", func(batchIndex int) (any, any) {
			text := fmt.Sprint(random.Int64N(1 + int64(batchIndex/2)<<40))
			return text, text
		}, "[PLAIN_DICTIONARY PLAIN RLE]"},
	}
	for _, compression := range []string{"snappy", "zstd", "gzip", "none"} {
		for _, generator := range generators {
			t.Run(compression+"/"+generator.name, func(t *testing.T) {
				columns := parseColumns(t, generator.typeName)
				var batches []*column.Batch
				var expected []any
				for batchIndex, rowCount := range []int{1000, 3, 5000, 0, 701, 1200} {
					inputs := make([]any, rowCount)
					outputs := make([]any, rowCount)
					for row := range rowCount {
						if batchIndex != 1 && random.IntN(10) > 0 { // The second batch has only NULLs.
							inputs[row], outputs[row] = generator.generate(batchIndex)
						}
					}
					batches = append(batches, newBatch(columns, inputs...))
					expected = append(expected, outputs...)
				}
				data, _ := encodeFile(t, columns, Options{Compression: compression}, batches, batches)
				file := openReader(t, data)
				if actual, _, _ := readLeaf(t, file, 0); !slices.Equal(actual, slices.Repeat(expected, 2)) {
					t.Errorf("the %d values that were read differ from the %d written", len(actual), 2*len(expected))
				}
				chunk := file.Footer.RowGroups[1].Columns[0].MetaData
				if actual := fmt.Sprint(chunk.Encodings); actual != generator.encodings {
					t.Errorf("the encodings are %s, expected %s", actual, generator.encodings)
				}
			})
		}
	}
}

func TestVectorLargerThanOnePageRoundTrips(t *testing.T) {
	columns := parseColumns(t, "string")
	values := make([]any, 3000)
	for i := range values {
		if i%7 > 0 {
			values[i] = fmt.Sprintf("%02000d", i)
		}
	}
	data, _ := encodeFile(t, columns, Options{}, []*column.Batch{newBatch(columns, values...)})
	if actual, _, _ := readLeaf(t, openReader(t, data), 0); !slices.Equal(actual, values) {
		t.Errorf("the %d values that were read differ from the %d written", len(actual), len(values))
	}
}

func TestStatistics(t *testing.T) {
	const zero = "\x00\x00\x00\x00"
	for _, test := range []struct {
		name, typeName string
		values         []any
		bounds         []string // nil if there are none
	}{
		{"signed integers", "int", []any{3, -2, 7}, []string{"\xfe\xff\xff\xff", "\x07\x00\x00\x00"}},
		{"negative floats", "float", []any{-1.0, -2.0}, []string{"\x00\x00\x00\xc0", "\x00\x00\x80\xbf"}},
		{"positive zero", "float", []any{0.0}, []string{"\x00\x00\x00\x80", zero}},
		{"negative zero", "float", []any{math.Copysign(0, -1)}, []string{"\x00\x00\x00\x80", zero}},
		{"NaN", "double", []any{1.0, math.NaN()}, nil},
		{"INT96", "timestamp", []any{1}, nil},
		{"decimals", "decimal(4,2)", []any{1, -2, 258}, []string{"\xff\xfe", "\x01\x02"}},
		{"unsigned bytes", "string", []any{"z", "é", ""}, []string{"", "é"}},
		{"common prefix", "string", []any{"12345678b", "12345678c", "12345678a"}, []string{"12345678a", "12345678c"}},
		{"long text", "string", []any{strings.Repeat("a", 70)},
			[]string{strings.Repeat("a", 64), strings.Repeat("a", 63) + "b"}},
		{"maximum ends in the last code point", "string", []any{"a", "b" + strings.Repeat("\U0010ffff", 20)},
			[]string{"a", "c"}},
		{"long binary", "binary", []any{strings.Repeat("a", 70)}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			columns := parseColumns(t, test.typeName)
			for _, repeatCount := range []int{1, 50} { // Repeated values are dictionary-encoded.
				var batches []*column.Batch
				for _, value := range test.values {
					batches = append(batches, newBatch(columns, append(slices.Repeat([]any{value}, repeatCount), nil)...))
				}
				data, _ := encodeFile(t, columns, Options{Int96: true}, batches)
				statistics := openReader(t, data).Footer.RowGroups[0].Columns[0].MetaData.Statistics
				if actual := getBounds(statistics); !slices.Equal(actual, test.bounds) {
					t.Errorf("the bounds are %q, expected %q", actual, test.bounds)
				}
				if actual := statistics.GetNullCount(); actual != int64(len(batches)) {
					t.Errorf("the NULL count is %d, expected %d", actual, len(batches))
				}
			}
		})
	}
}

// getBounds returns the minimum and the maximum in statistics, or nil if it has neither.
func getBounds(statistics *thriftparquet.Statistics) []string {
	if !statistics.IsSetMinValue() && !statistics.IsSetMaxValue() {
		return nil
	}
	return []string{string(statistics.MinValue), string(statistics.MaxValue)}
}

func TestGetDecimalSize(t *testing.T) {
	for precision, expected := range map[int]int{1: 1, 2: 1, 3: 2, 9: 4, 10: 5, 18: 8, 19: 9, 38: 16} {
		if actual := getDecimalSize(precision); actual != expected {
			t.Errorf("getDecimalSize(%d) = %d, expected %d", precision, actual, expected)
		}
	}
}

func TestFooterIdentifiesWriter(t *testing.T) {
	data, _ := encodeFile(t, parseColumns(t, "int"), Options{})
	footer := openReader(t, data).Footer
	if actual := footer.GetCreatedBy(); actual != "s3hive version 1.0.0 (build pqout)" {
		t.Errorf("created_by is %q", actual)
	}
	entries := footer.KeyValueMetadata
	if len(entries) != 1 || entries[0].Key != "org.apache.spark.version" || entries[0].GetValue() != "3.1.0" {
		t.Errorf("the key-value metadata is %v", entries)
	}
}

func TestVerifyDetectsMismatches(t *testing.T) {
	columns := parseColumns(t, "int")
	data, footer := encodeFile(t, columns, Options{})
	withRows, _ := encodeFile(t, columns, Options{}, []*column.Batch{newBatch(columns, 1)})
	otherType, _ := encodeFile(t, parseColumns(t, "bigint"), Options{})
	nested, _ := encodeFile(t, parseColumns(t, "array<int>"), Options{})
	for _, test := range []struct {
		data     []byte
		expected string // a part of the error
	}{
		{data, "<nil>"},
		{withRows, "has 1 rows in its footer and 1 in its row groups, expected 0"},
		{otherType, `does not match the field "c"`},
		{nested, "has 4 schema elements, expected 2"},
		{[]byte(Magic), "read the footer"},
	} {
		path := filepath.Join(t.TempDir(), "file.parquet")
		if err := os.WriteFile(path, test.data, 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := footer.Verify(file); !strings.Contains(fmt.Sprint(err), test.expected) {
			t.Errorf("Verify returned %v, expected %q", err, test.expected)
		}
		file.Close()
	}
}
