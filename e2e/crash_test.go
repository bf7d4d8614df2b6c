//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/s3hive/s3hive/e2e/harness"
)

// tableModel generates commands for one table, and tracks the rows that the table must have after them.
type tableModel struct {
	t               *testing.T
	table           harness.Table
	flags           []string
	sourceDirectory string
	lastID          int
	rows            []sourceRow
}

// sourceRow is an expected row, with the name of the source file that contains it.
type sourceRow struct{ source, id, price, partition string }

// preparePush writes the file source with one new row for each of partitions, adds those rows to the model,
// and returns the arguments that push the file.
func (model *tableModel) preparePush(source, price string, partitions []string, flags ...string) []string {
	var rows harness.Rows
	for _, partition := range partitions {
		model.lastID++
		id := strconv.Itoa(model.lastID)
		rows = append(rows, []string{id, price, partition})
		model.rows = append(model.rows, sourceRow{source, id, price, partition})
	}
	path := filepath.Join(model.sourceDirectory, source)
	if err := os.WriteFile(path, []byte(formatCSV([]string{"id", "price", "part"}, rows)), 0o600); err != nil {
		model.t.Fatal(err)
	}
	return model.table.BuildPushArgs(path, slices.Concat(flags, model.flags, []string{"--partition-by", "part"})...)
}

// commandKinds is the cycle of commands. The overwrite resets the type of price to bigint.
var commandKinds = []string{"overwrite", "append", "replace", "overwrite-partitions", "widen", "remove"}

// prepareCommand returns the arguments for kind, which is one of commandKinds, and applies its effect to the model.
func (model *tableModel) prepareCommand(kind string) []string {
	partitions := []string{"a", "b", "c"}
	deleteRows := func(matches func(sourceRow) bool) { model.rows = slices.DeleteFunc(model.rows, matches) }
	isFromSecondFile := func(row sourceRow) bool { return row.source == "second.csv" }
	switch kind {
	case "overwrite":
		model.rows = nil
		return model.preparePush("first.csv", "10", partitions, "--mode", kind)
	case "append":
		return model.preparePush("second.csv", "20", partitions)
	case "replace":
		deleteRows(isFromSecondFile)
		return model.preparePush("second.csv", "30", partitions[:2], "--on-conflict", kind)
	case "overwrite-partitions":
		deleteRows(func(row sourceRow) bool { return row.partition == "a" })
		return model.preparePush("fix.csv", "40", partitions[:1], "--mode", kind)
	case "widen":
		return model.preparePush("cents.csv", "50.5", partitions[1:], "--widen")
	}
	deleteRows(isFromSecondFile)
	source := filepath.Join(model.sourceDirectory, "second.csv")
	return model.table.BuildArgs("remove", append([]string{"--source", source}, model.flags...)...)
}

// getExpectedRows returns the id and the price of each row of the model.
func (model *tableModel) getExpectedRows() harness.Rows {
	var rows harness.Rows
	for _, row := range model.rows {
		rows = append(rows, []string{row.id, row.price})
	}
	return rows
}

// containsAllIDs reports whether actual has a row with the id of each expected row. The id is the first value.
func containsAllIDs(actual, expected harness.Rows) bool {
	for _, row := range expected {
		if !slices.ContainsFunc(actual, func(other []string) bool { return other[0] == row[0] }) {
			return false
		}
	}
	return true
}

func TestRerunAfterKillAtRandomTime(t *testing.T) {
	t.Run("S3", func(t *testing.T) { killAndRerun(t, harness.NewTable(t), harness.Trino, 50, "--register", "glue") })
	t.Run("local", func(t *testing.T) { killAndRerun(t, harness.NewLocalTable(t), harness.PyArrow, 6) })
}

// killAndRerun runs the cycle of commands on table, killing each after a random delay, until remainingKills processes
// have been killed. After a kill, reader must see all old rows or all new rows, and after a rerun exactly the new rows.
func killAndRerun(t *testing.T, table harness.Table, reader harness.Reader, remainingKills int, flags ...string) {
	model := &tableModel{t: t, table: table, flags: flags, sourceDirectory: t.TempDir()}
	runTimes := map[string]time.Duration{}
	for _, kind := range commandKinds {
		process := harness.Start(t, nil, model.prepareCommand(kind)...)
		start := time.Now()
		process.Wait(exitSuccess)
		runTimes[kind] = time.Since(start)
	}

	random := rand.New(rand.NewPCG(4, 0))
	killCounts := map[string]int{}
	for step := 0; remainingKills > 0; step++ {
		kind := commandKinds[step%len(commandKinds)]
		oldRows := model.getExpectedRows()
		args := model.prepareCommand(kind)
		delay := time.Duration(random.Float64() * float64(runTimes[kind]))
		if !harness.Start(t, nil, args...).KillAfter(delay) {
			runTimes[kind] = max(delay, runTimes[kind]/2) // The run time was measured under higher load.
			continue
		}
		remainingKills--
		killCounts[kind]++
		description := fmt.Sprintf("step %d, %s, killed after %s", step, kind, delay)
		ids := reader.Select(t, table, harness.Query{Columns: []string{"id"}})
		if !containsAllIDs(ids, oldRows) && !containsAllIDs(ids, model.getExpectedRows()) {
			t.Fatalf("%s: the ids %v include neither all of the old rows %v nor all of the new %v", description, ids,
				oldRows, model.getExpectedRows())
		}
		harness.Run(t, args...)
		actual := reader.Select(t, table, harness.Query{Columns: []string{"id", "price"}})
		if len(actual) != len(model.rows) || !containsAllIDs(actual, model.getExpectedRows()) {
			t.Fatalf("%s: the rerun left %v, expected %v", description, actual, model.getExpectedRows())
		}
		harness.AssertRowsEqual(t, actual, model.getExpectedRows())
	}
	t.Logf("kills %v, run times %v", killCounts, runTimes)
}
