//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestLargeFile(t *testing.T) {
	input, rowCount := writeMixedCSV(t, 1_500_000_000)

	t.Run("uploads in parts, in bounded memory", func(t *testing.T) {
		table := harness.NewTable(t)
		// Memory usage depends on the number of workers, and the limit is for two.
		args := table.BuildPushArgs(input, "--register", "glue")
		result := harness.Start(t, []string{"GOMAXPROCS=2"}, args...).Wait(exitSuccess)
		files := table.ListDataFiles(t)
		t.Logf("%d rows, peak RSS %d MB, files %v", rowCount, result.PeakRSS/1e6, files)
		assertPeakRSSWithinLimit(t, result)
		if len(files) == 0 || !regexp.MustCompile(`-\d\d+$`).MatchString(files[0].ETag) {
			t.Errorf("the first of %v was not uploaded in ten or more parts", files)
		}
		assertNoOpenUploads(t, table)
		assertSequentialIDs(t, table, rowCount)
	})

	for name, shouldInterrupt := range map[string]func(*testing.T, harness.Table, *harness.Process) bool{
		"while converting": func(_ *testing.T, _ harness.Table, p *harness.Process) bool {
			return len(p.ListTempFiles()) > 0
		},
		"with one file staged and the next uploading": func(t *testing.T, table harness.Table, _ *harness.Process) bool {
			uploadCount, partCount := table.CountOpenUploads(t)
			return uploadCount > 1 && partCount > 1
		},
	} {
		t.Run("Ctrl-C "+name, func(t *testing.T) {
			table := harness.NewTable(t)
			process := harness.Start(t, nil,
				table.BuildPushArgs(input, "--max-file-size", "64MB", "--register", "glue")...)
			process.SignalWhen(os.Interrupt, func() bool { return shouldInterrupt(t, table, process) })
			assertPushLeftNothing(t, table, process.Wait(exitInterrupted))
		})
	}
}
