//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// runConcurrently starts all the commands before it waits for any. Each must succeed.
func runConcurrently(t *testing.T, commands [][]string) {
	t.Helper()
	var processes []*harness.Process
	for _, args := range commands {
		processes = append(processes, harness.Start(t, nil, args...))
	}
	for _, process := range processes {
		process.Wait(exitSuccess)
	}
}

func TestSixteenConcurrentPushes(t *testing.T) {
	table := harness.NewTable(t)
	columns := []string{"id", "part", "c0", "c1", "c2", "c3"}
	var commands [][]string
	var expected harness.Rows
	for i := range 12 {
		header := columns[:2]
		rows := harness.Rows{{strconv.Itoa(2 * i), "shared"}, {strconv.Itoa(2*i + 1), fmt.Sprint("p", i)}}
		extraValues := slices.Repeat([]string{harness.Null}, 4)
		if i%3 == 0 {
			header = []string{"id", "part", columns[2+i/3]}
			extraValues[i/3] = "new"
		}
		for r, row := range rows {
			expected = append(expected, slices.Concat(row, extraValues))
			rows[r] = append(row, "new")[:len(header)]
		}
		push := table.BuildPushArgs(harness.WriteFile(t, "input.csv", formatCSV(header, rows)), "--partition-by", "part",
			"--evolve", "always", "--register", "glue")
		commands = append(commands, push)
		if i < 4 { // Four of the twelve commands run twice.
			commands = append(commands, push)
		}
	}
	runConcurrently(t, commands)
	harness.AssertRowsEqual(t, harness.Trino.Select(t, table, harness.Query{Columns: columns}), expected)
	assertNoOpenUploads(t, table)
}

// In any serial order, the rows of the first push are deleted, those of the overwrite exist, and each append has
// either all of its rows or none.
func TestOverwriteRacesAppends(t *testing.T) {
	const appendCount = 6
	buildRows := func(name string) harness.Rows { return harness.Rows{{name, "a"}, {name, "b"}, {name, "c"}} }
	for _, overwriteIndex := range []int{0, appendCount / 2, appendCount} {
		t.Run(fmt.Sprintf("started after %d", overwriteIndex), func(t *testing.T) {
			table := harness.NewTable(t)
			buildArgs := func(name, mode string) []string {
				input := harness.WriteFile(t, name+".csv", formatCSV([]string{"name", "part"}, buildRows(name)))
				return table.BuildPushArgs(input, "--mode", mode, "--partition-by", "part", "--register", "glue")
			}
			harness.Run(t, buildArgs("first", "append")...)
			var commands [][]string
			for i := range appendCount {
				commands = append(commands, buildArgs(fmt.Sprint("append", i), "append"))
			}
			runConcurrently(t, slices.Insert(slices.Clone(commands), overwriteIndex, buildArgs("overwrite", "overwrite")))

			actual := harness.Trino.Select(t, table, harness.Query{})
			expected := buildRows("overwrite")
			allRows := buildRows("overwrite")
			for i := range appendCount {
				name := fmt.Sprint("append", i)
				allRows = append(allRows, buildRows(name)...)
				if slices.ContainsFunc(actual, func(row []string) bool { return row[0] == name }) {
					expected = append(expected, buildRows(name)...)
				}
			}
			t.Logf("%d appends came after the overwrite", len(expected)/3-1)
			harness.AssertRowsEqual(t, actual, expected)

			// The ledger agrees with the files: a rerun adds only the appends that were overwritten.
			runConcurrently(t, commands)
			assertTableRows(t, harness.Trino, table, allRows)
		})
	}
}
