package convert_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
)

// fakeConnection is a database that answers every query with the given values in a column named v.
type fakeConnection struct {
	driver.Conn
	declaredType string
	scanType     reflect.Type
	values       []driver.Value
}

func (r *fakeConnection) Connect(context.Context) (driver.Conn, error) { return r, nil }
func (r *fakeConnection) Driver() driver.Driver                        { return nil }
func (r *fakeConnection) Close() error                                 { return nil }
func (r *fakeConnection) Columns() []string                            { return []string{"v"} }
func (r *fakeConnection) ColumnTypeDatabaseTypeName(int) string        { return r.declaredType }
func (r *fakeConnection) ColumnTypeScanType(int) reflect.Type          { return r.scanType }
func (r *fakeConnection) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return r, nil
}

func (r *fakeConnection) Next(row []driver.Value) error {
	if len(r.values) == 0 {
		return io.EOF
	}
	row[0] = r.values[0]
	r.values = r.values[1:]
	return nil
}

// queryFakeDatabase returns a result whose only column has the given database type name, scan type and values.
func queryFakeDatabase(t *testing.T, declaredType string, scanType reflect.Type, values ...driver.Value) *sql.Rows {
	t.Helper()
	db := sql.OpenDB(&fakeConnection{declaredType: declaredType, scanType: scanType, values: values})
	rows, err := db.QueryContext(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(rows.Close(), db.Close()) })
	return rows
}

func convertQuery(t *testing.T, rows *sql.Rows) (conversionResult, error) {
	t.Helper()
	source, stop, err := convert.NewSQLSource("query", rows)
	if err != nil {
		return conversionResult{}, err
	}
	c, err := conversion{}.convertSources(t, source)
	return c, errors.Join(err, stop())
}

var floatScanType, timeScanType = reflect.TypeFor[float64](), reflect.TypeFor[sql.NullTime]()

//nolint:rowserrcheck,sqlclosecheck // The source checks the rows, and a cleanup closes them.
func TestDriverValueTypes(t *testing.T) {
	zoned := func(offset int) time.Time { return time.Date(0, 1, 1, 12, 0, 0, 0, time.FixedZone("", offset)) }
	for rows, expected := range map[*sql.Rows]testCase{
		queryFakeDatabase(t, "INTEGER", nil, nil, int64(7)):                                  {types: "v:bigint", values: "∅|7"},
		queryFakeDatabase(t, "", floatScanType, 1.5, int64(2)):                               {types: "v:double", values: "1.5|2"},
		queryFakeDatabase(t, "DECIMAL(10,2)", floatScanType, 1234567.25):                     {types: "v:decimal(38,2)", values: "1234567.25"},
		queryFakeDatabase(t, "DATE", timeScanType, []byte("2025-01-31"), nil):                {types: "v:date", values: "2025-01-31|∅"},
		queryFakeDatabase(t, "DATETIME", timeScanType, []byte("2025-01-31 12:00:00.000001")): {types: "v:timestamp", values: "2025-01-31 12:00:00.000001"},
		queryFakeDatabase(t, "TIMETZ", timeScanType, zoned(0), zoned(-1800), zoned(3615)):    {types: "v:string", values: "12:00:00+00|12:00:00-00:30|12:00:00+01:00:15"},
	} {
		c, err := convertQuery(t, rows)
		expected.assertResult(t, c, err)
	}
}

//nolint:rowserrcheck,sqlclosecheck // The source checks the rows, and a cleanup closes them.
func TestLossyQueriesAreRejected(t *testing.T) {
	advanced := queryFakeDatabase(t, "TEXT", nil, "a", "b")
	used := queryFakeDatabase(t, "TEXT", nil)
	if !advanced.Next() || used.Next() {
		t.Fatal("the database has other rows than it was given")
	}
	for _, c := range []struct {
		rows      *sql.Rows
		kind      error
		errorText string
	}{
		{nil, fault.ErrUsage, "nil"},
		{advanced, fault.ErrUsage, "Next was called"},
		{used, fault.ErrUsage, "closed"},
		{queryFakeDatabase(t, "", floatScanType, 1.5, int64(1<<53+1)), fault.ErrBadData, "9007199254740993 does not fit"},
		{queryFakeDatabase(t, "DATE", timeScanType, []byte("0000-00-00")), fault.ErrBadData, `"0000-00-00" is not a date`},
	} {
		if _, err := convertQuery(t, c.rows); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.errorText) {
			t.Errorf("got %v, expected %v with %q", err, c.kind, c.errorText)
		}
	}
}
