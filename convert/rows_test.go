package convert_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// convertStructs converts the rows as a slice and as an iterator, and fails the test if the results differ.
func convertStructs[T any](t *testing.T, conv conversion, rows ...T) (conversionResult, error) {
	t.Helper()
	convertSource := func(source convert.Source, stop func() error, err error) (conversionResult, error) {
		if err != nil {
			return conversionResult{}, err
		}
		if stop != nil {
			defer func() { _ = stop() }()
		}
		return conv.convertSources(t, source)
	}
	c, err := convertSource(convert.NewSliceSource("rows", rows))
	streamed, streamErr := convertSource(convert.NewStructSource("rows", func(yield func(T, error) bool) {
		slices.Values(rows)(func(row T) bool { return yield(row, nil) })
	}))
	if fmt.Sprint(err) != fmt.Sprint(streamErr) || err == nil &&
		!slices.EqualFunc(c.readLeafValues(t), streamed.readLeafValues(t), slices.Equal) {
		t.Errorf("a slice and an iterator differ; their errors are %v and %v", err, streamErr)
	}
	return c, err
}

// assertRowsConvert checks that the rows convert to the given types and values.
func assertRowsConvert[T any](t *testing.T, types, values string, rows ...T) {
	t.Helper()
	c, err := convertStructs(t, conversion{}, rows...)
	testCase{types: types, values: values}.assertResult(t, c, err)
}

// assertRowsRejected checks that the rows fail with an error of the given kind that contains errorText and has a hint.
func assertRowsRejected[T any](t *testing.T, kind error, errorText string, rows ...T) {
	t.Helper()
	_, err := convertStructs(t, conversion{}, rows...)
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), errorText) || fault.Hint(err) == "" {
		t.Errorf("got %v, expected %v with %q and a hint", err, kind, errorText)
	}
}

// singleColumnRow is a row whose only column is v.
type singleColumnRow[T any] struct{ V T }

var sampleTime = time.Date(2025, 1, 31, 13, 0, 0, 123456000, time.FixedZone("", 3600))

type (
	Stamp   time.Time
	Wrapped struct{ sql.NullString }
	level   int
)

func (l level) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "L%d", l), nil }

func TestGoTypes(t *testing.T) {
	type integers struct {
		A int8
		B uint8
		C int32
		D uint32
		E int
		F uint64
	}
	assertRowsConvert(
		t,
		"a:tinyint b:smallint c:int d:bigint e:bigint f:decimal(38,0)",
		"-128 / 255 / -2147483648 / 4294967295 / -9223372036854775808 / 18446744073709551615",
		integers{math.MinInt8, math.MaxUint8, math.MinInt32, math.MaxUint32, math.MinInt64, math.MaxUint64},
	)
	assertRowsConvert(
		t,
		"v:float",
		"0.1|+Inf",
		singleColumnRow[float32]{0.1},
		singleColumnRow[float32]{float32(math.Inf(1))},
	)
	assertRowsConvert(
		t,
		"v:double",
		"0.30000000000000004|NaN",
		singleColumnRow[float64]{0.30000000000000004},
		singleColumnRow[float64]{math.NaN()},
	)
	assertRowsConvert(t, "v:boolean", "true|false", singleColumnRow[bool]{true}, singleColumnRow[bool]{})
	assertRowsConvert(
		t,
		"v:string",
		"007||NA|2025-01-31",
		singleColumnRow[string]{"007"},
		singleColumnRow[string]{},
		singleColumnRow[string]{"NA"},
		singleColumnRow[string]{"2025-01-31"},
	)
	assertRowsConvert(
		t,
		"v:binary",
		"\xff||∅",
		singleColumnRow[[]byte]{[]byte{0xff}},
		singleColumnRow[[]byte]{[]byte{}},
		singleColumnRow[[]byte]{},
	)
	assertRowsConvert(t, "v:binary", "ab", singleColumnRow[[2]byte]{[2]byte{'a', 'b'}})
	assertRowsConvert(
		t,
		"v:string",
		`{"a":1}|∅`,
		singleColumnRow[json.RawMessage]{[]byte(`{"a":1}`)},
		singleColumnRow[json.RawMessage]{},
	)
	assertRowsConvert(
		t,
		"v:timestamp",
		"2025-01-31 12:00:00.123456|0001-01-01 00:00:00",
		singleColumnRow[time.Time]{sampleTime},
		singleColumnRow[time.Time]{},
	)
	assertRowsConvert(t, "v:timestamp", "2025-01-31 12:00:00.123456", singleColumnRow[Stamp]{Stamp(sampleTime)})
	assertRowsConvert(
		t,
		"v:string",
		"10.0.0.1|",
		singleColumnRow[netip.Addr]{netip.MustParseAddr("10.0.0.1")},
		singleColumnRow[netip.Addr]{},
	)
	assertRowsConvert(t, "v:string", "L2", singleColumnRow[level]{2})
	assertRowsConvert(t, "v:bigint", "0|∅", singleColumnRow[*int]{new(0)}, singleColumnRow[*int]{})
	assertRowsConvert(
		t,
		"v:timestamp",
		"∅|2025-01-31 12:00:00.123456",
		singleColumnRow[sql.NullTime]{},
		singleColumnRow[sql.NullTime]{sql.NullTime{Time: sampleTime, Valid: true}},
	)
	assertRowsConvert(
		t,
		"v:smallint",
		"∅|7",
		singleColumnRow[sql.Null[int16]]{sql.Null[int16]{V: 1}},
		singleColumnRow[sql.Null[int16]]{sql.Null[int16]{V: 7, Valid: true}},
	)
	assertRowsConvert(
		t,
		"v:string",
		"∅|x",
		singleColumnRow[Wrapped]{},
		singleColumnRow[Wrapped]{Wrapped{sql.NullString{String: "x", Valid: true}}},
	)
	assertRowsConvert(t, "v:bigint", "1", &singleColumnRow[int]{1})
	assertRowsConvert[singleColumnRow[int]](t, "v:bigint", "")
}

func TestNestedGoTypes(t *testing.T) {
	type item struct {
		SKU string
		Qty *int
	}
	assertRowsConvert(t, "v:array<struct<sku:string,qty:bigint>>", "a@0,4|∅@1,2|∅@0,1|∅@0,0 / ∅@0,3|∅@1,2|∅@0,1|∅@0,0",
		singleColumnRow[[]*item]{[]*item{{SKU: "a"}, nil}}, singleColumnRow[[]*item]{[]*item{}}, singleColumnRow[[]*item]{})
	assertRowsConvert(
		t,
		"v:array<array<bigint>>",
		"1@0,5|2@2,5|∅@1,3|∅@1,2",
		singleColumnRow[[3][]int]{[3][]int{{1, 2}, {}, nil}},
	)
	assertRowsConvert(
		t,
		"v:map<string,array<timestamp>>",
		"a@0,2|b@1,2|∅@0,1|∅@0,0 / ∅@0,2|2025-01-31 12:00:00.123456@1,5|∅@0,1|∅@0,0",
		singleColumnRow[map[string][]time.Time]{
			map[string][]time.Time{"b": {sampleTime}, "a": nil},
		},
		singleColumnRow[map[string][]time.Time]{map[string][]time.Time{}},
		singleColumnRow[map[string][]time.Time]{},
	)
	assertRowsConvert(
		t,
		"v:map<bigint,boolean>",
		"-1@0,2|2@1,2 / false@0,3|true@1,3",
		singleColumnRow[map[int]bool]{map[int]bool{2: true, -1: false}},
	)
}

func TestStructTags(t *testing.T) {
	type audit struct{ CreatedBy string }
	type Extra struct{ Note string }
	type row struct {
		audit
		*Extra
		HTTPCode, UserIDs, IDsSeen, Line2Text int
		Secret                                string    `s3hive:"-"`
		Price                                 string    `s3hive:"Unit Price,decimal(10,3)"`
		Rate                                  float64   `s3hive:",decimal(5,2)"`
		Big                                   *big.Int  `s3hive:",decimal(38,0)"`
		Day                                   time.Time `s3hive:",date"`
		At                                    time.Time `s3hive:",timestamp"`
		Level                                 level     `s3hive:",tinyint"`
		Parts                                 []string  `s3hive:",array<decimal(4,1)>"`
		hidden                                int
	}
	assertRowsConvert(
		t,
		"created_by:string note:string http_code:bigint user_ids:bigint ids_seen:bigint line2_text:bigint unit_price:decimal(10,3) rate:decimal(5,2) "+
			"big:decimal(38,0) day:date at:timestamp level:tinyint parts:array<decimal(4,1)>",
		"me / ∅ / 0 / 0 / 0 / 0 / 1.234 / 0.10 / 1267650600228229401496703205376 / 2025-01-31 / 2025-01-31 12:00:00.123456 / 3 / 1.5@0,3",
		row{
			audit:  audit{"me"},
			Secret: "s",
			Price:  "1.234",
			Rate:   0.1,
			Big:    new(big.Int).Lsh(big.NewInt(1), 100),
			Day: time.Date(
				2025,
				1,
				31,
				0,
				0,
				0,
				0,
				sampleTime.Location(),
			),
			At:     sampleTime.Add(789),
			Level:  3,
			Parts:  []string{"1.5"},
			hidden: 1,
		},
	)
}

func TestLossyGoValuesAreRejected(t *testing.T) {
	type money struct {
		V float64 `s3hive:",decimal(5,2)"`
	}
	type day[T any] struct {
		V T `s3hive:",date"`
	}
	assertRowsRejected(
		t,
		fault.ErrBadData,
		`rows: line 2: column "v": 2025-01-31T13:00:00.123456001+01:00 is finer`,
		singleColumnRow[time.Time]{sampleTime},
		singleColumnRow[time.Time]{sampleTime.Add(1)},
	)
	assertRowsRejected(t, fault.ErrBadData, "outside the years", singleColumnRow[time.Time]{sampleTime.AddDate(8000, 0, 0)})
	assertRowsRejected(t, fault.ErrBadData, "not UTF-8", singleColumnRow[[]string]{[]string{"\xff"}})
	assertRowsRejected(t, fault.ErrBadData, "line 2", money{1}, money{1.005})
	assertRowsRejected(t, fault.ErrBadData, "time of day", day[time.Time]{sampleTime})
	assertRowsRejected(t, fault.ErrBadData, "01/02/2025", day[string]{"01/02/2025"})
	assertRowsRejected(t, fault.ErrBadData, "line 2: the row is a nil pointer", &singleColumnRow[int]{}, nil)
	assertRowsRejected(t, fault.ErrBadData, "larger than the limit", singleColumnRow[[]byte]{make([]byte, 33<<20)})
}

func TestUnsupportedGoTypesAreRejected(t *testing.T) {
	type tree struct{ Children []tree }
	type duplicateFields struct{ UserID, UserId int } //nolint:revive // The test needs two fields with one column name.
	type badTag struct {
		V int `s3hive:",money"`
	}
	type wrongTag struct {
		V bool `s3hive:",date"`
	}
	type hidden struct {
		singleColumnRow[int] `s3hive:"inner"`
		ID                   int
	}
	assertRowsRejected[hidden](t, fault.ErrUsage, "not exported")
	assertRowsRejected[int](t, fault.ErrUsage, "not a struct")
	assertRowsRejected[tree](t, fault.ErrUsage, "is recursive")
	assertRowsRejected[duplicateFields](t, fault.ErrUsage, "two fields")
	assertRowsRejected[badTag](t, fault.ErrUsage, "money")
	assertRowsRejected[wrongTag](t, fault.ErrUsage, "bool cannot be date")
	assertRowsRejected[singleColumnRow[error]](t, fault.ErrUsage, `column "v": no column type holds error`)
	assertRowsRejected[singleColumnRow[map[float64]int]](t, fault.ErrUsage, "keys")
	assertRowsRejected[singleColumnRow[strings.Builder]](t, fault.ErrUsage, "no exported field")
}

// parity marshals many distinct values to the same text.
type parity int

func (p parity) MarshalText() ([]byte, error) { return fmt.Append(nil, int(p%2)), nil }

func TestMapKeysStayDistinct(t *testing.T) {
	type numbered struct {
		V map[string]int `s3hive:",map<int,int>"`
	}
	assertRowsConvert(t, "v:map<string,bigint>", "10.0.0.1@0,2|::1@1,2 / 2@0,3|1@1,3",
		singleColumnRow[map[netip.Addr]int]{map[netip.Addr]int{netip.IPv6Loopback(): 1, netip.MustParseAddr("10.0.0.1"): 2}})
	assertRowsRejected(t, fault.ErrBadData, "two keys", singleColumnRow[map[parity]int]{map[parity]int{1: 1, 2: 2, 3: 3}})
	assertRowsRejected[numbered](t, fault.ErrUsage, "cannot be map<int,int>")
	assertRowsRejected[singleColumnRow[map[struct{ A int }]int]](t, fault.ErrUsage, "keys")
	assertRowsRejected[singleColumnRow[map[any]int]](t, fault.ErrUsage, "keys")
}

// These types have the structure of pgtype's Timestamptz, Numeric and UUID.
type (
	pgTime struct {
		Time            time.Time
		Infinite, Valid bool
	}
	pgNumber struct {
		Int, Exp int
		Valid    bool
	}
	pgUUID struct {
		Bytes [16]byte
		Valid bool
	}
)

func getValueIfValid(valid bool, v driver.Value) (driver.Value, error) {
	if !valid {
		v = nil
	}
	return v, nil
}

func (p pgTime) Value() (driver.Value, error) {
	if p.Infinite {
		return "infinity", nil
	}
	return getValueIfValid(p.Valid, p.Time)
}
func (p pgNumber) Value() (driver.Value, error) {
	return getValueIfValid(p.Valid, fmt.Sprint(p.Int, "e", p.Exp))
}
func (p pgUUID) Value() (driver.Value, error) { return getValueIfValid(p.Valid, p.String()) }
func (p pgUUID) String() string               { return fmt.Sprintf("%x", p.Bytes[:2]) }

func TestDriverNullableTypesAreUnwrapped(t *testing.T) {
	type row struct {
		At    pgTime
		Price pgNumber `s3hive:",decimal(4,2)"`
		ID    pgUUID
	}
	assertRowsConvert(t, "at:timestamp price:decimal(4,2) id:string", "2025-01-31 12:00:00.123456|∅ / 1.50|∅ / ab00|∅",
		row{pgTime{Time: sampleTime, Valid: true}, pgNumber{15, -1, true}, pgUUID{[16]byte{0xab}, true}}, row{})
	assertRowsRejected(
		t,
		fault.ErrBadData,
		`column "at": "infinity" is not a date`,
		row{At: pgTime{Infinite: true, Valid: true}},
	)
}

func TestManyStructsRoundTripInOrder(t *testing.T) {
	type row struct {
		ID   int
		Name *string
		Tags []int16
	}
	r := rand.New(rand.NewPCG(1, 1))
	rows := make([]row, 60_000)
	expected := make([][]string, 3)
	for i := range rows {
		rows[i].ID = i
		expected[0] = append(expected[0], fmt.Sprint(i))
		expected[1] = append(expected[1], nullText)
		if r.IntN(4) > 0 {
			expected[1][i] = strings.Repeat("é", r.IntN(40))
			rows[i].Name = &expected[1][i]
		}
		for k := range r.IntN(3) {
			tag := int16(r.Uint32())
			rows[i].Tags = append(rows[i].Tags, tag)
			expected[2] = append(expected[2], fmt.Sprintf("%d@%d,3", tag, k))
		}
		if rows[i].Tags == nil {
			expected[2] = append(expected[2], nullText+"@0,0")
		}
	}
	for _, rangeSize := range []int64{0, 500 << 10} {
		c, err := convertStructs(t, conversion{resources: convert.Resources{RangeSize: rangeSize}}, rows...)
		if err != nil || !slices.EqualFunc(c.readLeafValues(t), expected, slices.Equal) {
			t.Errorf("in ranges of %d, the values differ from those written: %v", rangeSize, err)
		}
	}
	narrow := conversion{
		readOptions: convert.ReadOptions{Types: parseTypes("id", "smallint")},
		resources:   convert.Resources{RangeSize: 500 << 10},
	}
	_, err := convertStructs(t, narrow, rows...)
	if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "line 32769") {
		t.Errorf("got %v, expected the row of the first id past a smallint", err)
	}
}
