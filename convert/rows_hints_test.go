package convert_test

import (
	"testing"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
)

// assertRowHint checks that the row is rejected, with a hint that contains the expected text.
func assertRowHint[T any](t *testing.T, row T, expected string) {
	t.Helper()
	_, err := convertStructs(t, conversion{}, row)
	assertContains(t, fault.Hint(err), expected)
}

func TestHintedStructTagsWork(t *testing.T) {
	type truncated struct {
		V time.Time `s3hive:",timestamp"`
	}
	assertRowHint(t, singleColumnRow[time.Time]{sampleTime.Add(1)}, "`s3hive:\",timestamp\"`")
	assertRowsConvert(t, "v:timestamp", "2025-01-31 12:00:00.123456", truncated{sampleTime.Add(1)})

	type omitted struct {
		ID int64
		V  error `s3hive:"-"`
	}
	assertRowHint(t, singleColumnRow[error]{}, "`s3hive:\"-\"`")
	assertRowsConvert(t, "id:bigint", "1", omitted{ID: 1})

	type cents struct {
		V float64 `s3hive:",decimal(5,2)"`
	}
	assertRowHint(t, cents{1.005}, "another type in the field's tag")
	assertRowsConvert(t, "v:double", "1.005", singleColumnRow[float64]{1.005})
}
