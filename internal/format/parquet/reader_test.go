package parquet

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/schema"
)

const null = formattest.Null

// writeValue returns a file with one row, whose required column "v" has the type node and the physical value stored.
func writeValue(t *testing.T, node parquet.Node, stored any, options ...parquet.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	writer := parquet.NewWriter(&file, append(options, parquet.NewSchema("test", parquet.Group{"v": node}))...)
	if _, err := writer.WriteRows([]parquet.Row{{parquet.ValueOf(stored).Level(0, 0, 0)}}); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func writeRows[T any](t *testing.T, rows []T, options ...parquet.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func openReader(t *testing.T, file []byte) *Reader {
	t.Helper()
	reader, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(file))
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

// assertValue checks that reader has one column and one row. expected is the type, a space and the value.
func assertValue(t *testing.T, reader *Reader, expected string) {
	t.Helper()
	table, err := formattest.ReadTable(t.Context(), reader, formattest.Options{})
	if err != nil {
		t.Errorf("error %v, expected %q", err, expected)
		return
	}
	if actual := table.Types[0] + " " + table.Rows[0][0]; actual != expected || len(table.Rows) != 1 {
		t.Errorf("actual %q in %d rows, expected %q", actual, len(table.Rows), expected)
	}
}

// assertBadData checks that err is bad data, and that its message and its hint contain the expected texts.
func assertBadData(t *testing.T, err error, expectedMessage, expectedHint string) {
	t.Helper()
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), expectedMessage) {
		t.Errorf("error %v, expected bad data with %q", err, expectedMessage)
	}
	if hint := fault.Hint(err); !strings.Contains(hint, expectedHint) {
		t.Errorf("hint %q, expected one with %q", hint, expectedHint)
	}
}

// newInt96 returns the INT96 timestamp that is days days and nanos nanoseconds after the start of 1970.
func newInt96(days int, nanos uint64) deprecated.Int96 {
	return deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(2440588 + days)}
}

var (
	nanosNode = parquet.Timestamp(parquet.Nanosecond)
	int96Node = parquet.Leaf(parquet.Int96Type)
)

func TestReadScalarTypes(t *testing.T) {
	const uuidText = "00112233-4455-6677-8899-aabbccddeeff"
	uuid, _ := hex.DecodeString(strings.ReplaceAll(uuidText, "-", ""))
	minus2 := append(bytes.Repeat([]byte{0xff}, 19), 0xfe)
	for _, test := range []struct {
		node            parquet.Node
		stored          any
		expected        string
		needsConversion bool
	}{
		{parquet.Leaf(parquet.BooleanType), true, "boolean true", false},
		{parquet.Int(8), int32(-128), "tinyint -128", false},
		{parquet.Int(64), int64(math.MinInt64), "bigint -9223372036854775808", false},
		{parquet.Uint(8), int32(255), "smallint 255", true},
		{parquet.Uint(32), int32(-1), "bigint 4294967295", true},
		{parquet.Uint(64), int64(-1), "decimal(38,0) 18446744073709551615", true},
		{parquet.Leaf(parquet.FloatType), float32(1.5), "float 1.5", false},
		{parquet.Leaf(parquet.DoubleType), -0.25, "double -0.25", false},
		{parquet.Decimal(2, 9, parquet.Int32Type), int32(-105), "decimal(9,2) -1.05", false},
		{parquet.Decimal(1, 4, parquet.FixedLenByteArrayType(2)), []byte{0xff, 0x00}, "decimal(4,1) -25.6", false},
		{parquet.Decimal(3, 45, parquet.FixedLenByteArrayType(20)), minus2, "string -0.002", true},
		{parquet.String(), "größe", "string größe", false},
		{parquet.Enum(), "RED", "string RED", false},
		{parquet.JSON(), `{"a":1}`, `string {"a":1}`, false},
		{parquet.Leaf(parquet.ByteArrayType), []byte{0xff}, "binary \xff", false},
		{parquet.UUID(), uuid, "string " + uuidText, true},
		{parquet.Date(), int32(-1), "date 1969-12-31", false},
		{parquet.Time(parquet.Millisecond), int32(3_661_500), "string 01:01:01.5", true},
		{parquet.Time(parquet.Microsecond), int64(36 * 3600e6), "string 36:00:00", true},
		{parquet.Timestamp(parquet.Millisecond), int64(-500), "timestamp 1969-12-31 23:59:59.5", false},
		{parquet.Timestamp(parquet.Microsecond), int64(1), "timestamp 1970-01-01 00:00:00.000001", false},
		{nanosNode, int64(-1000), "timestamp 1969-12-31 23:59:59.999999", true},
		{int96Node, newInt96(31, 3600e9), "timestamp 1970-02-01 01:00:00", false},
	} {
		reader := openReader(t, writeValue(t, test.node, test.stored))
		assertValue(t, reader, test.expected)
		if actual := reader.NeedsConversion(0); actual != test.needsConversion {
			t.Errorf("%s: needs conversion is %t, expected %t", test.expected, actual, test.needsConversion)
		}
	}
}

func TestUnrepresentableValueIsBadData(t *testing.T) {
	for _, test := range []struct {
		node                          parquet.Node
		stored                        any
		expectedMessage, expectedHint string
	}{
		{nanosNode, int64(1), "finer than a microsecond", "--type v=timestamp"},
		{int96Node, newInt96(0, 1), "finer than a microsecond", "--type v=string"},
		{int96Node, newInt96(3_000_000, 0), "years 1 to 9999", "--type v=string"},
		{parquet.Timestamp(parquet.Millisecond), int64(math.MaxInt64), "years 1 to 9999", "--type v=string"},
		{parquet.Date(), int32(2_932_897), "years 1 to 9999", "--type v=string"}, // 10000-01-01
		{parquet.String(), "\xff", "not UTF-8", "--type v=binary"},
	} {
		reader := openReader(t, writeValue(t, test.node, test.stored))
		_, err := formattest.ReadTable(t.Context(), reader, formattest.Options{})
		assertBadData(t, err, test.expectedMessage, test.expectedHint)
	}
}

func TestSetDestinationChangesDecoding(t *testing.T) {
	toString := Destination{Kind: schema.String}
	toTimestamp := Destination{Kind: schema.Timestamp, IsExplicit: true}
	for _, test := range []struct {
		node        parquet.Node
		stored      any
		destination Destination
		expected    string
	}{
		{nanosNode, int64(1999), toTimestamp, "timestamp 1970-01-01 00:00:00.000001"},
		{nanosNode, int64(-1), toTimestamp, "timestamp 1969-12-31 23:59:59.999999"},
		{nanosNode, int64(math.MinInt64), toTimestamp, "timestamp 1677-09-21 00:12:43.145224"},
		{nanosNode, int64(-1), toString, "string 1969-12-31 23:59:59.999999999"},
		{nanosNode, int64(0), Destination{Kind: schema.String, MarksUTC: true}, "string 1970-01-01 00:00:00Z"},
		{int96Node, newInt96(0, 1999), toTimestamp, "timestamp 1970-01-01 00:00:00.000001"},
		{int96Node, newInt96(0, 1999), toString, "string 1970-01-01 00:00:00.000001999"},
		{parquet.Date(), int32(2_932_897), toString, "string 10000-01-01"},
		{parquet.String(), "\xff", Destination{Kind: schema.Binary}, "binary \xff"},
	} {
		reader := openReader(t, writeValue(t, test.node, test.stored))
		reader.SetDestination(0, test.destination)
		reader.UpdateTypes()
		assertValue(t, reader, test.expected)
	}
}

// Small pages and row groups make the splits start and end inside both.
func TestSplitsReturnEveryRowOnce(t *testing.T) {
	type row struct {
		ID      int64           `parquet:"id"`
		Label   *string         `parquet:"label,dict"`
		Numbers []int32         `parquet:"numbers,list"`
		Flags   map[string]bool `parquet:"flags"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rows []row
	var expected [][]string
	for id := range 300 {
		key := fmt.Sprint("k", random.IntN(3))
		flag := random.IntN(2) == 0
		next := row{ID: int64(id), Flags: map[string]bool{key: flag}}
		label := null
		if random.IntN(3) > 0 {
			label = strings.Repeat("x", random.IntN(4))
			next.Label = &label
		}
		for range random.IntN(6) {
			next.Numbers = append(next.Numbers, random.Int32())
		}
		rows = append(rows, next)
		numbers := strings.ReplaceAll(fmt.Sprint(next.Numbers), " ", ",")
		expected = append(expected, []string{fmt.Sprint(id), label, numbers, fmt.Sprintf("{%s:%t}", key, flag)})
	}
	reader := openReader(t, writeRows(t, rows, parquet.MaxRowsPerRowGroup(130), parquet.PageBufferSize(64)))
	actual := formattest.ReadAtSplitSizes(t, reader, formattest.Options{}, 1, 500, 4000)
	if !reflect.DeepEqual(actual.Rows, expected) {
		t.Errorf("actual   %q\nexpected %q", actual.Rows, expected)
	}
}

func TestTruncatedFileIsBadData(t *testing.T) {
	file := writeValue(t, parquet.Int(32), int32(1))
	for size := 1; size < len(file); size++ {
		_, err := ReadFooter("in", bytes.NewReader(file), int64(size))
		assertBadData(t, err, "in: the Parquet file is corrupt or truncated", "--input-format")
	}
	_, err := Open(t.Context(), "in", formattest.NewContent(file[:len(file)-1]))
	assertBadData(t, err, "in: the Parquet file is corrupt or truncated", "--input-format")
}

func TestReadFooterReturnsFieldsAndRowCount(t *testing.T) {
	for _, paddingSize := range []int{0, 2 * tailBufferSize} {
		padding := parquet.KeyValueMetadata("padding", strings.Repeat("x", paddingSize))
		file := writeValue(t, parquet.Uint(16), int32(1), padding)
		actual, err := ReadFooter("in", bytes.NewReader(file), int64(len(file)))
		expected := Footer{Fields: []schema.Field{{Name: "v", Type: schema.Type{Kind: schema.Int}}}, Rows: 1}
		if err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%d bytes of padding: actual %v (error %v), expected %v", paddingSize, actual, err, expected)
		}
	}
}

func TestReadFooterRejectsTypesThatEnginesMisread(t *testing.T) {
	for description, file := range map[string][]byte{
		"uint32":                          writeValue(t, parquet.Uint(32), int32(1)),
		"uint64":                          writeValue(t, parquet.Uint(64), int64(1)),
		"times of day":                    writeValue(t, parquet.Time(parquet.Microsecond), int64(1)),
		"UUIDs":                           writeValue(t, parquet.UUID(), make([]byte, 16)),
		"decimals of more than 38 digits": writeValue(t, parquet.Decimal(0, 39, parquet.ByteArrayType), []byte{1}),
	} {
		_, err := ReadFooter("in", bytes.NewReader(file), int64(len(file)))
		assertBadData(t, err, `column "v" holds `+description, "")
	}
}
