package parquet

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/format/formattest"
	"github.com/s3hive/s3hive/schema"
)

// openPandasValue opens a file with one INT64 value, which the pandas metadata describes as numpyType.
func openPandasValue(t *testing.T, numpyType string, stored int64) *Reader {
	t.Helper()
	metadata := fmt.Sprintf(`{"columns": [{"name": "v", "numpy_type": %q}]}`, numpyType)
	return openReader(t, writeValue(t, parquet.Int(64), stored, parquet.KeyValueMetadata("pandas", metadata)))
}

func TestPandasDurationsAndPeriods(t *testing.T) {
	for _, test := range []struct {
		numpyType                  string
		stored                     int64
		expectedText, expectedUnit string
	}{
		{"timedelta64[s]", 36 * 3600, "36:00:00", "duration[s]"},
		{"timedelta64[ns]", -1.5e9, "-00:00:01.500", "duration[ns]"},
		{"period[A]", 56, "2026", "period[Y-DEC]"},
		{"period[Q-DEC]", -1, "1969Q4", "period[Q-DEC]"},
		{"period[M]", 56 * 12, "2026-01", "period[M]"},
		{"period[W]", 1, "1969-12-29/1970-01-04", "period[W-SUN]"},
		{"period[B]", 2, "1970-01-05", "period[B]"},
		{"period[D]", -1, "1969-12-31", "period[D]"},
		{"period[15T]", 61, "1970-01-01 01:01", "period[min]"},
		{"period[ms]", -1, "1969-12-31 23:59:59.999", "period[ms]"},
	} {
		reader := openPandasValue(t, test.numpyType, test.stored)
		assertValue(t, reader, "string "+test.expectedText)
		assertValue(t, reader.WithoutMetadata(), fmt.Sprint("bigint ", test.stored))

		if actual := reader.SetDestination(0, Destination{Kind: schema.BigInt}); actual != test.expectedUnit {
			t.Errorf("%s: unit %q, expected %q", test.numpyType, actual, test.expectedUnit)
		}
		reader.UpdateTypes()
		assertValue(t, reader, fmt.Sprint("bigint ", test.stored))
	}
}

func TestInvalidPandasValueIsBadData(t *testing.T) {
	for numpyType, expectedMessage := range map[string]string{
		"timedelta64[ns]": "NaT",
		"period[M]":       "years 1 to 9999",
		"period[h]":       "years 1 to 9999",
	} {
		_, err := formattest.ReadTable(t.Context(), openPandasValue(t, numpyType, math.MinInt64), formattest.Options{})
		assertBadData(t, err, expectedMessage, "--type v=bigint")
	}
	_, err := formattest.ReadTable(t.Context(), openPandasValue(t, "period[C]", 1), formattest.Options{})
	assertBadData(t, err, `unsupported frequency: "C"`, "--type v=bigint")
}

func TestPandasIndexes(t *testing.T) {
	type row struct {
		A int64 `parquet:"a"`
		B int64 `parquet:"b"`
	}
	const storedRows = "[a b] [[1 2] [3 4]]"
	describeRange := func(name string, stop int) string {
		return fmt.Sprintf(`{"index_columns": [{"kind": "range", "name": %s, "start": 10, "stop": %d, "step": -3}]}`,
			name, stop)
	}
	describeIndex := func(levels, name string) string {
		return fmt.Sprintf(`{"index_columns": [%s], "columns": [{"name": %s, "field_name": "b"}]}`, levels, name)
	}
	for _, test := range []struct {
		metadata, expectedRows, expectedNote string
		expectedRole                         format.IndexRole // of the column b
	}{
		{describeRange(`"id"`, 6), "[a b id] [[1 2 10] [3 4 7]]", "", format.NotUnnamedIndex},
		{describeRange(`"id"`, 3), storedRows, "does not have the file's 2 rows", format.NotUnnamedIndex},
		{describeRange(`"a"`, 6), storedRows, "", format.NotUnnamedIndex},
		{describeRange("null", 6), storedRows, "", format.NotUnnamedIndex},
		{describeIndex(`"b"`, `"b"`), storedRows, "", format.NotUnnamedIndex},
		{describeIndex(`"b"`, "null"), storedRows, "", format.RowNumbers},
		{describeIndex(`"a", "b"`, "null"), storedRows, "", format.RowLabels},
		{"{", storedRows, "malformed", format.NotUnnamedIndex},
	} {
		reader := openReader(t, writeRows(t, []row{{1, 2}, {3, 4}}, parquet.KeyValueMetadata("pandas", test.metadata)))
		table := formattest.ReadAtSplitSizes(t, reader, formattest.Options{})
		rows := fmt.Sprint(table.Names, table.Rows)
		role := reader.GetLayout().IndexRoles[1]
		note := strings.Join(reader.GetLayout().Warnings, "\n")
		hasExpectedNote := strings.Contains(note, test.expectedNote) && (note == "") == (test.expectedNote == "")
		if rows != test.expectedRows || role != test.expectedRole || !hasExpectedNote {
			t.Errorf("actual %s, role %d, note %q; expected %+v", rows, role, note, test)
		}
	}
}
