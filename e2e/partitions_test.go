//go:build e2e

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestPartitionValuesWithSpecialCharacters(t *testing.T) {
	text := "id,part\n0,\n"
	expected := harness.Rows{{"0", harness.Null}}
	for i, part := range []string{"a b", "x/y", "k=v", "50%", "12:30", "../up", "Zürich", "a+b"} {
		id := strconv.Itoa(i + 1)
		text = text + id + "," + part + "\n"
		expected = append(expected, []string{id, part})
	}
	input := harness.WriteFile(t, "input.csv", text)
	for _, c := range []struct {
		name, catalog string
		reader        harness.Reader
	}{
		{"glue", "glue", harness.Trino},
		{"trino", harness.GetTrinoURL(t), harness.Trino},
		{"hive", harness.GetHiveURL(t), harness.Spark},
	} {
		t.Run(c.name, func(t *testing.T) {
			parent := harness.NewTable(t)
			table := parent
			table.Prefix += "deep/t/"
			harness.Run(t, table.BuildPushArgs(input, "--partition-by", "part", "--register", c.catalog)...)
			for _, object := range parent.ListDataFiles(t) {
				if !strings.HasPrefix(object.Name, "deep/t/part=") || strings.Count(object.Name, "/") != 3 {
					t.Errorf("%s is not in a partition's directory", object.Name)
				}
			}
			if all, inside := parent.ListObjects(t), table.ListObjects(t); len(all) != len(inside) {
				t.Errorf("some of %v are outside the location", all)
			}
			assertTableRows(t, c.reader, table, expected)
		})
	}
}

func TestThousandsOfPartitionsInBoundedMemory(t *testing.T) {
	const (
		partitionCount = 5000
		rowCount       = 3_000_000
	)
	input, err := os.Create(filepath.Join(t.TempDir(), "shuffled.csv"))
	if err != nil {
		t.Fatal(err)
	}
	w := bufio.NewWriter(input)
	random := rand.New(rand.NewPCG(1, 0))
	fmt.Fprintln(w, "id,part,copy,note")
	for id := range rowCount {
		part := random.IntN(partitionCount)
		fmt.Fprintf(w, "%d,p%d,p%d,note %016x of a row that is about a hundred bytes long: %d\n", id+1, part, part,
			random.Uint64(), id)
	}
	if err := errors.Join(w.Flush(), input.Close()); err != nil {
		t.Fatal(err)
	}

	table := harness.NewLocalTable(t)
	args := table.BuildPushArgs(input.Name(), "--partition-by", "part")
	result := harness.Start(t, []string{"GOMAXPROCS=2"}, args...).Wait(exitSuccess)
	t.Logf("peak RSS %d MB", result.PeakRSS/1e6)
	assertPeakRSSWithinLimit(t, result)
	if files, err := filepath.Glob(filepath.Join(table.Directory, "part=*",
		"*.parquet")); err != nil || len(files) != partitionCount {
		t.Errorf("%d files, expected one in each of %d partitions (%v)", len(files), partitionCount, err)
	}
	harness.AssertRowsEqual(t, table.QueryFiles(t,
		`SELECT count(*), sum(id), count(DISTINCT part), count_if(part <> "copy") FROM files`),
		harness.Rows{
			{strconv.Itoa(rowCount), strconv.Itoa(rowCount * (rowCount + 1) / 2), strconv.Itoa(partitionCount), "0"},
		})
}
