//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestEveryReaderReadsEveryCodec(t *testing.T) {
	input := newSortedFixture()
	path := input.writeFile(t)
	allRows := input.getExpectedRows()
	// Selecting one row in 101 reads every page of every column.
	filter, matchingRows := input.evaluateFilter("slot", "=", "7", false)
	var expected harness.Rows
	for _, row := range matchingRows {
		expected = append(expected, allRows[row])
	}
	for flag, codec := range map[string]string{
		"snappy": "snappy",
		"zstd":   "zstd",
		"gzip":   "gzip",
		"none":   "uncompressed",
	} {
		t.Run(flag, func(t *testing.T) {
			table := pushToAllCatalogs(t, path, "--compression", flag)
			if layout := table.ReadLayout(t, nil); !slices.Contains(layout.Codecs, codec) || layout.RowGroupCount < 3 {
				t.Errorf("the layout is %+v, expected several row groups and the codec %s", layout, codec)
			}
			forEachReader(t, parquetReaders, func(t *testing.T, reader harness.Reader) {
				harness.AssertRowsEqual(t, reader.Select(t, table, harness.Query{Where: filter}), expected)
			})
		})
	}
}

func TestFiltersValidateRowGroupStatistics(t *testing.T) {
	input := newSortedFixture()
	table := pushToAllCatalogs(t, input.writeFile(t), "--max-file-size", "2MB")
	fileCount := len(table.ListDataFiles(t))
	rowGroupCount := table.ReadLayout(t, nil).RowGroupCount
	if fileCount < 2 || rowGroupCount <= fileCount {
		t.Fatalf("%d row groups in %d files; the test needs several files, and several row groups in one", rowGroupCount,
			fileCount)
	}

	for _, c := range []struct {
		column, op, value string
		skipsRowGroup     bool // the statistics must allow a reader to skip a row group
	}{
		{"signed", "<", "-34990000000000000", true},
		{"signed", "=", "-1000000000000", true},
		{"signed", ">=", "34999000000000000", true},
		{"ratio", "<=", "-8750", true},
		{"ratio", "=", "0", true},
		{"with_nan", "<", "10", false},
		{"with_nan", "=", "30001.5", true},
		{"with_nan", ">", "69990", false},
		{"money", "<", "-69990000000000000000000", true},
		{"money", "=", "-1000000000000000001.25", true},
		{"money", "=", "1000000000000000001.25", true},
		{"money", ">=", "69999000000000000000001.25", true},
		{"day", "=", "1969-12-31", true},
		{"day", ">", "2106-11-01", true},
		{"moment", "<", "1969-12-31 12:00:10", false}, // INT96 has no order, and so no statistics
		{"moment", "=", "1970-01-01 00:00:01.5", false},
		{"flag", "=", "true", true},
		{"word", "=", "a19999", true},
		{"word", "=", "é20000", true},
		{"word", "=", "\uff5e59999", true},
		{"word", ">", "🐝69990", true},
		{"long", "<=", longPrefix + "00000", false},
		{"long", "=", longPrefix + "35000", false},
		{"long", ">=", longPrefix + "69999", false},
		{"rare", ">=", "é", false},
		{"gaps", "IS NULL", "", true},
	} {
		t.Run(fmt.Sprintf("%s %s %s", c.column, c.op, c.value[max(0, len(c.value)-30):]), func(t *testing.T) {
			forEachReader(t, parquetReaders, func(t *testing.T, reader harness.Reader) {
				nanIsGreatest := reader != harness.PyArrow && reader != harness.Trino
				filter, matchingRows := input.evaluateFilter(c.column, c.op, c.value, nanIsGreatest)
				if len(matchingRows) == 0 {
					t.Fatal("the filter matches no row of the input")
				}
				var expected harness.Rows
				for _, row := range matchingRows {
					expected = append(expected, []string{strconv.Itoa(row)})
				}
				harness.AssertRowsEqual(t, reader.Select(t, table, harness.Query{Columns: []string{"id"}, Where: filter}),
					expected)

				if c.skipsRowGroup && reader == harness.PyArrow {
					if layout := table.ReadLayout(t, filter); layout.CandidateCount == layout.RowGroupCount {
						t.Errorf("the statistics exclude none of the %d row groups", layout.RowGroupCount)
					}
				}
			})
		})
	}
}
