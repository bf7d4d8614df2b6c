package convert_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
)

// Long rows are encoded 2,048 at a time, and those short pages are merged.
func TestMergedPagesRoundTrip(t *testing.T) {
	const rows = 24_000
	r := rand.New(rand.NewPCG(1, 1))
	getValueOrNull := func(value string) string { return []string{value, value, value, nullText}[r.IntN(4)] }
	var text strings.Builder
	text.WriteString("few,flag,sure,widening,overflowing,pause,padding,thinning\n")
	expected := make([][]string, 8)
	for i := range rows {
		pause := nullText
		if i < 3000 || i > 9000 {
			pause = "p"
		}
		// Plain values, whose batches are sometimes too short to be compressed alone, and sometimes longer than a page.
		thinning := nullText
		if r.IntN([]int{1, 20, 20, 1, 200}[i/2048%5]) == 0 {
			thinning = fmt.Sprint(strings.Repeat("t", 1+i/2048%2*600), i)
		}
		row := []string{
			getValueOrNull(fmt.Sprint(r.IntN(5))),
			getValueOrNull(fmt.Sprint(r.IntN(2) == 0)),
			fmt.Sprint(r.IntN(2) == 0),
			getValueOrNull(
				fmt.Sprint("w", r.IntN(1+i/50)),
			),
			fmt.Sprint(r.IntN(10) + i/8000*i),
			pause,
			strings.Repeat("x", 600),
			thinning,
		}
		for column, cell := range row {
			expected[column] = append(expected[column], cell)
		}
		text.WriteString(strings.ReplaceAll(strings.Join(row, ","), nullText, "") + "\n")
	}
	for _, compression := range []string{"snappy", "zstd", "gzip", "none"} {
		t.Run(compression, func(t *testing.T) {
			conv := conversion{
				resources:    convert.Resources{Workers: 1, RangeSize: 32 << 20},
				writeOptions: convert.WriteOptions{Compression: compression},
			}
			c := conv.mustConvert(t, newMemorySource("in.csv", text.String()))
			c.assertLeafValues(t, expected)
			file, err := parquet.OpenFile(bytes.NewReader(c.files[0]), int64(len(c.files[0])))
			if err != nil {
				t.Fatal(err)
			}
			pages := file.RowGroups()[0].ColumnChunks()[0].Pages()
			defer pages.Close()
			if page, err := pages.ReadPage(); err != nil || page.NumValues() != rows {
				t.Errorf("the first page lacks rows, or does not open: %v", err)
			}
		})
	}
}

// The columns of a wide table share blocks of memory, which the next row group uses again.
func TestWideTableRoundTrip(t *testing.T) {
	const columns, rows = 300, 9000
	r := rand.New(rand.NewPCG(2, 2))
	expected := make([][]string, columns)
	var text strings.Builder
	for i := -1; i < rows; i++ {
		row := make([]string, columns)
		for column := range row {
			if i < 0 {
				row[column] = fmt.Sprint("c", column)
				continue
			}
			row[column] = []string{"", "t"}[column%2] + fmt.Sprint(r.IntN(2+column*i/500))
			expected[column] = append(expected[column], row[column])
		}
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	conv := conversion{resources: convert.Resources{Workers: 1, RangeSize: 6 << 20}}
	conv.mustConvert(t, newMemorySource("in.csv", text.String())).assertLeafValues(t, expected)
}

// A row group of more than 32 MB is partly spilled to a temp file.
func TestSpilledRowGroupRoundTrip(t *testing.T) {
	source := rand.NewChaCha8([32]byte{3})
	randomBytes := make([]byte, 1000)
	r := rand.New(source)
	expected := make([][]string, 3)
	var text strings.Builder
	text.WriteString("long,few,id\n")
	for i := range 20_000 {
		_, _ = source.Read(randomBytes)
		row := []string{"w" + hex.EncodeToString(randomBytes), fmt.Sprint("f", r.IntN(300)), fmt.Sprint(i)}
		for column, cell := range row {
			expected[column] = append(expected[column], cell)
		}
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	conv := conversion{resources: convert.Resources{Workers: 1, RangeSize: 64 << 20}}
	c := conv.mustConvert(t, newMemorySource("in.csv", text.String()))
	c.assertLeafValues(t, expected)
	file, err := parquet.OpenFile(bytes.NewReader(c.files[0]), int64(len(c.files[0])))
	if err != nil {
		t.Fatal(err)
	}
	if size := file.Metadata().RowGroups[0].TotalCompressedSize; size < 36<<20 {
		t.Errorf("a row group of %d bytes fits in memory", size)
	}
}

func (c conversionResult) assertLeafValues(t *testing.T, expected [][]string) {
	t.Helper()
	actual := c.readLeafValues(t)
	for column := range expected {
		if !slices.Equal(actual[column], expected[column]) {
			t.Errorf("column %s has other values than were written", c.Columns[column].Name)
		}
	}
}
