//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestOldDatesAreReadWithoutRebaseOptions(t *testing.T) {
	expected := harness.Rows{
		{"1", "1500-03-01", "1500-03-01 12:00:00"},
		{"2", "1582-10-15", "1899-12-31 23:59:59.5"},
		{"3", "2026-01-31", "2026-01-31 08:30:00"},
	}
	text := "id,day,moment\n"
	for _, row := range expected {
		text += strings.Join(row, ",") + "\n"
	}
	path := harness.WriteFile(t, "dates.csv", text)

	for _, encoding := range []string{"int96", "int64"} {
		t.Run(encoding, func(t *testing.T) {
			table := pushToAllCatalogs(t, path, "--timestamps", encoding)
			forEachReader(t, []harness.Reader{
				harness.StrictSpark, harness.Spark, harness.Trino, harness.PyArrow, harness.DuckDB,
			}, func(t *testing.T, reader harness.Reader) {
				assertTableRows(t, reader, table, expected)
			})
			if encoding == "int96" {
				// Hive 2 uses the Julian calendar before 1582-10-15, whatever the footer says.
				shifted := harness.Rows{{"1", "1500-02-20", "1500-02-20 12:00:00"}, expected[1], expected[2]}
				assertTableRows(t, harness.Hive, table, shifted)
			}
		})
	}
}
