package rows

import (
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

// singleField is a row with the one column "v".
type singleField[T any] struct{ V T }

// yieldRows returns an iterator over rows that yields no error.
func yieldRows[T any](rows ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

// readFrames runs stream to its end and returns its frames.
func readFrames(stream *Stream) ([]byte, error) {
	defer func() { _ = stream.Stop() }()
	frames, _ := stream.Start()
	return io.ReadAll(frames)
}

// spoolStream runs stream to its end and returns the reader of its frames.
func spoolStream(stream *Stream) (format.Reader, error) {
	frames, err := readFrames(stream)
	return stream.Open(formattest.NewContent(frames)), err
}

// readResult has the columns of a source as "name:type", separated by spaces, and its rows, in which commas separate
// the values and " | " the rows. If reading failed, only err is set.
type readResult struct {
	columns, rows string
	err           error
}

// readStream returns the columns and rows of stream. createErr is the error of the function that returned stream.
func readStream(t *testing.T, stream *Stream, createErr error) readResult {
	if createErr != nil {
		return readResult{err: createErr}
	}
	reader, err := spoolStream(stream)
	if err != nil {
		return readResult{err: err}
	}
	table, err := formattest.ReadTable(t.Context(), reader, formattest.Options{})
	if err != nil {
		return readResult{err: err}
	}
	var columns, rows []string
	for i, name := range table.Names {
		columns = append(columns, name+":"+table.Types[i])
	}
	for _, row := range table.Rows {
		rows = append(rows, strings.Join(row, ","))
	}
	return readResult{columns: strings.Join(columns, " "), rows: strings.Join(rows, " | ")}
}

func readStructs[T any](t *testing.T, rows ...T) readResult {
	stream, err := NewStructStream(yieldRows(rows...))
	return readStream(t, stream, err)
}

// readValues reads one row of singleField[T] for each of values.
func readValues[T any](t *testing.T, values ...T) readResult {
	rows := make([]singleField[T], len(values))
	for i, v := range values {
		rows[i].V = v
	}
	return readStructs(t, rows...)
}

// assertError checks that err has expectedKind and a message that contains expectedMessage.
func assertError(t *testing.T, err, expectedKind error, expectedMessage string) {
	t.Helper()
	if !errors.Is(err, expectedKind) || !strings.Contains(err.Error(), expectedMessage) {
		t.Errorf("error %v, expected %q with %q", err, expectedKind, expectedMessage)
	}
}

var localMidnight = time.Date(2026, time.March, 1, 0, 0, 0, 0, time.FixedZone("", 2*3600))

func TestGoTypesMapToColumns(t *testing.T) {
	type point struct {
		X int32
		Y *string
	}
	type wrappedTime struct{ time.Time }
	type promotedFields struct {
		*point
		Z       bool   `s3hive:"renamed"`
		Omitted string `s3hive:"-"`
	}
	type taggedFields struct {
		Price   string    `s3hive:",decimal(5,2)"`
		Day     time.Time `s3hive:",date"`
		Precise time.Time `s3hive:",timestamp"`
		Count   int       `s3hive:",string"`
	}
	for _, test := range []struct {
		actual                        readResult
		expectedColumns, expectedRows string
	}{
		{readValues(t, true, false), "v:boolean", "true | false"},
		{readValues(t, "", "größe"), "v:string", " | größe"},
		{readValues[float32](t, 1.5), "v:float", "1.5"},
		{readValues(t, -0.25), "v:double", "-0.25"},
		{readValues[int8](t, -128), "v:tinyint", "-128"},
		{readValues[int16](t, -1), "v:smallint", "-1"},
		{readValues[int32](t, -1), "v:int", "-1"},
		{readValues(t, -1), "v:bigint", "-1"},
		{readValues[uint8](t, 255), "v:smallint", "255"},
		{readValues[uint16](t, 65535), "v:int", "65535"},
		{readValues[uint32](t, math.MaxUint32), "v:bigint", "4294967295"},
		{readValues[uint64](t, math.MaxUint64), "v:decimal(38,0)", "18446744073709551615"},
		{readValues(t, time.Millisecond), "v:bigint", "1000000"},
		{readValues(t, localMidnight), "v:timestamp", "2026-02-28 22:00:00"},
		{readValues(t, wrappedTime{localMidnight}), "v:timestamp", "2026-02-28 22:00:00"},
		{readValues(t, []byte{0xff}, nil), "v:binary", "\xff | <NULL>"},
		{readValues(t, [2]byte{'a', 'b'}), "v:binary", "ab"},
		{readValues(t, json.RawMessage("{}")), "v:string", "{}"},
		{readValues(t, netip.IPv6Loopback()), "v:string", "::1"},
		{readValues(t, new(7), nil), "v:bigint", "7 | <NULL>"},
		{readValues(t, sql.Null[int32]{V: 7, Valid: true}, sql.Null[int32]{V: 7}), "v:int", "7 | <NULL>"},
		{readValues(t, &point{1, new("a")}, &point{}, nil), "v:struct<x:int,y:string>",
			"{x:1,y:a} | {x:0,y:<NULL>} | <NULL>"},
		{readValues(t, [][]*int{{new(1), nil}, {}, nil}, [][]*int{}, nil), "v:array<array<bigint>>",
			"[[1,<NULL>],[],<NULL>] | [] | <NULL>"},
		{readValues(t, map[int][]bool{10: nil, 9: {true}}, map[int][]bool{}, nil), "v:map<bigint,array<boolean>>",
			"{9:[true],10:<NULL>} | {} | <NULL>"},
		{readStructs(t, promotedFields{point: &point{X: 1}}, promotedFields{Z: true}), "x:int y:string renamed:boolean",
			"1,<NULL>,false | <NULL>,<NULL>,true"},
		{readStructs(t, taggedFields{"1.5", localMidnight, time.Unix(0, 1999), 7}),
			"price:decimal(5,2) day:date precise:timestamp count:string", "1.50,2026-03-01,1970-01-01 00:00:00.000001,7"},
	} {
		if expected := (readResult{columns: test.expectedColumns, rows: test.expectedRows}); test.actual != expected {
			t.Errorf("actual %+v, expected %+v", test.actual, expected)
		}
	}
}

func TestUnsupportedTypeIsUsageError(t *testing.T) {
	type recursive struct{ Children []recursive }
	type duplicateNames struct {
		UserID int
		Owner  int `s3hive:"user_id"`
	}
	type mismatchedTag struct {
		V bool `s3hive:",date"`
	}
	type parsedKeys struct {
		V map[string]int `s3hive:",map<int,int>"`
	}
	type invalidTag struct {
		V int `s3hive:",nothing"`
	}
	for expectedMessage, actual := range map[string]readResult{
		"a row is int":                      readStructs[int](t),
		"has no exported field":             readValues[struct{}](t),
		"no column type holds chan int":     readValues[chan int](t),
		"no column type holds interface {}": readValues[[]any](t),
		"the keys of map[float64]int":       readValues[map[float64]int](t),
		"the keys of map[uintptr]int":       readValues[map[uintptr]int](t),
		"is recursive":                      readStructs[recursive](t),
		`"user_id": two fields`:             readStructs[duplicateNames](t),
		"bool cannot be date":               readStructs[mismatchedTag](t),
		"map[string]int cannot be map":      readStructs[parsedKeys](t),
		"the type in its tag":               readStructs[invalidTag](t),
	} {
		assertError(t, actual.err, fault.ErrUsage, expectedMessage)
	}
}

// lowerCaseKey is a map key whose text is not unique.
type lowerCaseKey string

func (k lowerCaseKey) MarshalText() ([]byte, error) { return []byte(strings.ToLower(string(k))), nil }

func TestUnrepresentableValueIsBadData(t *testing.T) {
	type date struct {
		V time.Time `s3hive:",date"`
	}
	type price struct {
		V string `s3hive:",decimal(5,2)"`
	}
	for expectedMessage, actual := range map[string]readResult{
		`"\xff" is not UTF-8`:         readValues(t, "a", "\xff"),
		"finer than a microsecond":    readValues(t, localMidnight, time.Unix(0, 1)),
		"outside the years 1 to 9999": readValues(t, localMidnight, localMidnight.AddDate(8000, 0, 0)),
		"has a time of day":           readStructs(t, date{localMidnight}, date{localMidnight.UTC()}),
		"1.005":                       readStructs(t, price{"1.00"}, price{"1.005"}),
		"nil pointer":                 readStructs(t, &price{"1"}, nil),
		"two keys have the same text": readValues(t, nil, map[lowerCaseKey]int{"a": 1, "A": 2}),
	} {
		assertError(t, actual.err, fault.ErrBadData, expectedMessage)
		assertError(t, actual.err, fault.ErrBadData, "line 2: ")
	}
}

func TestConvertToSnakeCase(t *testing.T) {
	for name, expected := range map[string]string{
		"ID":        "id",
		"OrderID":   "order_id",
		"HTTPCode":  "http_code",
		"UserIDs":   "user_ids",
		"APIUsage":  "api_usage",
		"Line2Text": "line2_text",
		"MaxÄpfel":  "max_äpfel",
	} {
		if actual := convertToSnakeCase(name); actual != expected {
			t.Errorf("convertToSnakeCase(%q) = %q, expected %q", name, actual, expected)
		}
	}
}
