package distributed

import (
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
)

func TestValidationReceiverRejectsRows(t *testing.T) {
	// The cells are the source, is_header, the row count, an invalid value, the key k, and the value counts of id and k.
	const headerRow = "0|1|1|NULL|NULL|0|0"
	for name, test := range map[string]struct {
		rows             []string
		isExistingSchema bool
		expectedKind     error
		expected         string
	}{
		"too few cells":  {rows: []string{"0|0|1|NULL|a|1"}, expected: "validation query returned 6 columns, expected 7"},
		"text as count":  {rows: []string{"0|0|x|NULL|a|1|1"}, expected: `returned "x" in column 3`},
		"negative count": {rows: []string{"0|0|1|NULL|a|-1|1"}, expected: `returned "-1" in column 6`},
		"NULL source":    {rows: []string{"NULL|0|1|NULL|a|1|1"}, expected: `"" in column 1, expected a non-negative`},
		"unknown source": {rows: []string{"1|0|1|NULL|a|1|1"}, expected: "source index 1, expected less than 1"},
		"no index":       {rows: []string{"0|0|1|abc|a|1|1"}, expected: `value "abc", expected the form index:text`},
		"unknown column": {rows: []string{"0|0|1|2:x|a|1|1"}, expected: "column index 2, expected less than 2"},
		"malformed line": {
			rows: []string{"0|0|1|-1:1,a,b|a|1|1"}, expectedKind: fault.ErrBadData,
			expected: `0.csv: the line "1,a,b" is not a row of 2 cell(s)`,
		},
		"type mismatch in new schema": {
			rows: []string{"0|0|1|0:10:30|a|1|1"}, expectedKind: fault.ErrBadData,
			expected: `"id" has the value "10:30", which the engine cannot read as bigint unchanged; ` +
				`hint: add --type id=string`,
		},
		"type mismatch in existing schema": {
			rows: []string{"0|0|1|0:1.5|a|1|1"}, isExistingSchema: true, expectedKind: fault.ErrConflict,
			expected: "and add --widen",
		},
		"empty key": {
			rows: []string{"0|0|1|1:||1|1"}, expectedKind: fault.ErrBadData,
			expected: "cannot name a partition; hint: add --empty-key-as-null",
		},
		"reserved key": {
			rows: []string{"0|0|1|1:__HIVE_DEFAULT_PARTITION__|a|1|1"}, expectedKind: fault.ErrBadData,
			expected: "cannot name a partition; hint: choose another key",
		},
		"too many partitions": {
			rows: []string{"0|0|1|NULL|a|1|1", "0|0|1|NULL|b|1|1"}, expectedKind: fault.ErrBadData,
			expected: "more than 1 partitions",
		},
		"repeated header": {
			rows: []string{headerRow, "0|0|1|NULL|a|1|1", headerRow}, expectedKind: fault.ErrUsage,
			expected: "its header on 2 lines",
		},
		"missing header": {expectedKind: fault.ErrUsage, expected: "its header on 0 lines"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "id,k\n1,a\n")
			f.partitionBy("k")
			f.request.WriteOptions.MaxPartitions = 1
			f.request.IsNewSchema = !test.isExistingSchema
			f.engine.rows[validationQuery] = test.rows
			_, err := f.convertSources()
			assertError(t, err, test.expectedKind, test.expected)
		})
	}
}

func TestValidationIgnoresInvalidValueOfHeader(t *testing.T) {
	f := newFixture(t, "id\n1\n")
	f.engine.rows[validationQuery] = []string{"0|1|1|0:id|0"}
	conversion, err := f.convertSources()
	if err != nil || conversion.Rows != 0 || len(conversion.Files) != 0 {
		t.Errorf("conversion is %+v with the error %v, expected no rows and no files", conversion, err)
	}
}

func TestValidationRejectsMalformedLineOfParquet(t *testing.T) {
	f := newFixture(t, encodeParquet(t))
	f.engine.rows[validationQuery] = []string{"0|0|1|-1:x|1"}
	_, err := f.convertSources()
	assertError(t, err, nil, "returned the column index -1, expected a non-negative one for Parquet sources")
}
