//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestAnotherModulePushesStructs(t *testing.T) {
	table := harness.NewTable(t)
	for range 2 {
		harness.RunLibraryProgram(t, table.String(), table.GetLocation(), "structs")
	}
	const asJSON = "nullif(json_format(CAST(%s AS json)), 'null')"
	columns := "order_id, postcode, weight, paid, placed_at, due, note, " +
		fmt.Sprintf(asJSON+", "+asJSON, "lines", "tags") + ", to_hex(seal)"
	assertQueryRows(t, harness.Trino, "SELECT "+columns+" FROM "+table.String(), harness.Rows{
		{
			"18446744073709551615", "007", "0.30000000000000004", "true",
			"2024-12-31 23:00:00.123456", "2025-02-01", "a\nb",
			`[{"sku":"é","price":9.90},{"sku":"","price":-0.01}]`, `{"a":1,"b":-128}`, "00FF",
		},
		{
			"0", "", "0", "false", "1970-01-01 00:00:00", harness.Null, harness.Null, harness.Null, harness.Null,
			harness.Null,
		},
	})
}

// postgresValues lists PostgreSQL literals, the Hive type of each, and the value that Trino must return. selectFormat,
// if set, is the format string of the expression that selects the column.
var postgresValues = []struct{ literal, hiveType, expected, selectFormat string }{
	{literal: "(-32768)::int2", hiveType: "smallint", expected: "-32768"},
	{literal: "2147483647::int4", hiveType: "int", expected: "2147483647"},
	{literal: "9223372036854775807::int8", hiveType: "bigint", expected: "9223372036854775807"},
	{literal: "0.1::real", hiveType: "float", expected: "true", selectFormat: "%s = REAL '0.1'"},
	{literal: "0.30000000000000004::float8", hiveType: "double", expected: "0.30000000000000004"},
	{literal: "1.234::numeric(10,3)", hiveType: "decimal(10,3)", expected: "1.234"},
	{
		literal: "-12345678901234567890123456.123456789012::numeric(38,12)", hiveType: "decimal(38,12)",
		expected: "-12345678901234567890123456.123456789012",
	},
	{literal: "1.125::numeric", hiveType: "decimal(38,3)", expected: "1.125"},
	{literal: "(1e40 + 0.5)::numeric", hiveType: "string", expected: "10000000000000000000000000000000000000000.5"},
	{literal: "NULL::numeric", hiveType: "decimal(38,0)", expected: harness.Null},
	{literal: "true", hiveType: "boolean", expected: "true"},
	{literal: "'007 é'::text", hiveType: "string", expected: "007 é"},
	{literal: "''::varchar(5)", hiveType: "string", expected: ""},
	{literal: `'\x00ff'::bytea`, hiveType: "binary", expected: "00FF", selectFormat: "to_hex(%s)"},
	{literal: "'1900-02-28'::date", hiveType: "date", expected: "1900-02-28"},
	{literal: "'2025-01-31 12:30:00.000001'::timestamp", hiveType: "timestamp", expected: "2025-01-31 12:30:00.000001"},
	{
		literal: "'2025-01-01 05:00:00.999999+05:30'::timestamptz", hiveType: "timestamp",
		expected: "2024-12-31 23:30:00.999999",
	},
	{literal: "'24:00'::time", hiveType: "string", expected: "24:00:00"},
	{literal: "'12:00+05:30:15'::timetz", hiveType: "string", expected: "12:00:00+05:30:15"},
	{literal: "'12:00+02'::timetz", hiveType: "string", expected: "12:00:00+02"},
	{literal: "'1 day 02:00'::interval", hiveType: "string", expected: "1 day 02:00:00"},
	{
		literal: "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid", hiveType: "string",
		expected: "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
	},
	{literal: `'{"a": 1}'::jsonb`, hiveType: "string", expected: `{"a": 1}`},
	{literal: "ARRAY[1, NULL]", hiveType: "string", expected: "{1,NULL}"},
	{literal: "B'0101'", hiveType: "string", expected: "0101"},
}

func TestAnotherModulePushesRowsOfPostgreSQL(t *testing.T) {
	var literals, expressions []string
	var expectedColumns string
	expected := harness.Rows{nil, nil}
	for i, v := range postgresValues {
		name := fmt.Sprint("c", i)
		literals = append(literals, v.literal+" AS "+name)
		expressions = append(expressions, fmt.Sprintf(cmp.Or(v.selectFormat, "%s"), name))
		expectedColumns += name + " " + v.hiveType + "\n"
		expected[0] = append(expected[0], v.expected)
		expected[1] = append(expected[1], harness.Null)
	}
	// The join adds a row of NULLs, and keeps each column's precision.
	query := "SELECT v.* FROM generate_series(1, 2) n LEFT JOIN (SELECT " + strings.Join(literals, ", ") + ") v ON n = 1"
	for _, driver := range []string{"pgx", "postgres"} {
		t.Run(driver, func(t *testing.T) {
			table := harness.NewTable(t)
			actual := harness.RunLibraryProgram(t, table.String(), table.GetLocation(), driver, query)
			if actual != expectedColumns {
				t.Errorf("the columns are\n%sexpected\n%s", actual, expectedColumns)
			}
			assertQueryRows(t, harness.Trino, "SELECT "+strings.Join(expressions, ", ")+" FROM "+table.String(), expected)
		})
	}
}
