package rows

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
)

// fakeColumn is a database driver whose every query returns the one column "v" with these values.
type fakeColumn struct {
	driver.Conn      // nil; database/sql calls only the methods below
	typeName         string
	precision, scale int64
	values           []driver.Value
	nextIndex        int
}

func (c *fakeColumn) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c *fakeColumn) Driver() driver.Driver                        { return nil }
func (c *fakeColumn) Close() error                                 { return nil }
func (c *fakeColumn) Columns() []string                            { return []string{"v"} }
func (c *fakeColumn) ColumnTypeDatabaseTypeName(int) string        { return c.typeName }

// ColumnTypeScanType returns the type of the first value, as SQLite's drivers do.
func (c *fakeColumn) ColumnTypeScanType(int) reflect.Type { return reflect.TypeOf(c.values[0]) }

func (c *fakeColumn) ColumnTypePrecisionScale(int) (precision, scale int64, ok bool) {
	return c.precision, c.scale, c.precision > 0
}

func (c *fakeColumn) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return c, nil
}

func (c *fakeColumn) Next(row []driver.Value) error {
	if c.nextIndex == len(c.values) {
		return io.EOF
	}
	row[0] = c.values[c.nextIndex]
	c.nextIndex++
	return nil
}

func newFakeColumn(typeName string, values ...driver.Value) *fakeColumn {
	return &fakeColumn{typeName: typeName, values: values}
}

// readQuery queries column and reads the result. prepare, if not nil, is called with the rows first.
func readQuery(t *testing.T, column *fakeColumn, prepare func(*sql.Rows)) readResult {
	t.Helper()
	db := sql.OpenDB(column)
	rows, err := db.QueryContext(t.Context(), "SELECT v")
	if err != nil {
		t.Fatal(err)
	}
	if prepare != nil {
		prepare(rows)
	}
	stream, err := NewSQLStream(rows)
	result := readStream(t, stream, err)
	if err := errors.Join(rows.Err(), rows.Close(), db.Close()); err != nil {
		t.Error(err)
	}
	return result
}

func TestDatabaseTypesMapToColumns(t *testing.T) {
	endOfDay := time.Date(0, time.January, 2, 0, 0, 0, 0, time.UTC)
	zonedTime := time.Date(0, time.January, 1, 9, 30, 0, 5e8, time.FixedZone("", 5*3600+1800))
	for _, test := range []struct {
		column                     *fakeColumn
		expectedType, expectedRows string
	}{
		{newFakeColumn("INTEGER", nil, int64(7)), "bigint", "<NULL> | 7"},
		{newFakeColumn("REAL", 0.5, int64(2)), "double", "0.5 | 2.0"},
		{newFakeColumn("FLOAT4", 1.5), "float", "1.5"},
		{&fakeColumn{typeName: "numeric(5,2)", precision: 5, scale: 2, values: []driver.Value{"1.5"}},
			"decimal(5,2)", "1.50"},
		{newFakeColumn("NUMERIC", "1.5", "0.125"), "decimal(38,3)", "1.500 | 0.125"},
		{newFakeColumn("DATE", localMidnight, "2026-03-02"), "date", "2026-03-01 | 2026-03-02"},
		{newFakeColumn("TIMESTAMPTZ", localMidnight), "timestamp", "2026-02-28 22:00:00"},
		{newFakeColumn("TIME", endOfDay, "09:30:00"), "string", "24:00:00 | 09:30:00"},
		{newFakeColumn("TIMETZ", zonedTime, localMidnight), "string", "09:30:00.5+05:30 | 00:00:00+02"},
		{newFakeColumn("BYTEA", []byte{0xff}), "binary", "\xff"},
		{newFakeColumn("JSONB", []byte("{}")), "string", "{}"},
	} {
		actual := readQuery(t, test.column, nil)
		if expected := (readResult{columns: "v:" + test.expectedType, rows: test.expectedRows}); actual != expected {
			t.Errorf("%s: actual %+v, expected %+v", test.column.typeName, actual, expected)
		}
	}
}

func TestUnrepresentableQueryValueIsBadData(t *testing.T) {
	for expectedMessage, column := range map[string]*fakeColumn{
		"9007199254740993 does not fit double": newFakeColumn("REAL", 0.5, int64(1<<53+1)),
		`"infinity" is not a date or time`:     newFakeColumn("TIMESTAMP", localMidnight, []byte("infinity")),
	} {
		assertError(t, readQuery(t, column, nil).err, fault.ErrBadData, expectedMessage)
	}
}

func TestUnusableQueryRowsAreUsageError(t *testing.T) {
	_, err := NewSQLStream(nil)
	assertError(t, err, fault.ErrUsage, "are nil")
	for expectedMessage, prepare := range map[string]func(*sql.Rows){
		"Next was called": func(rows *sql.Rows) { rows.Next() },
		"closed":          func(rows *sql.Rows) { rows.Close() },
	} {
		assertError(t, readQuery(t, newFakeColumn("TEXT", "a"), prepare).err, fault.ErrUsage, expectedMessage)
	}
}
