//go:build e2e

package e2e

import (
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestPushRetriesNetworkFaults(t *testing.T) {
	input, rowCount := writeMixedCSV(t, 200_000_000)

	table := harness.NewTable(t)
	proxy := harness.NewFaultProxy(t, 1)
	args := table.BuildPushArgs(input, "--compression", "none", "--max-file-size", "32MB", "--register", "glue")
	harness.Start(t, proxy.Env, args...).Wait(exitSuccess)
	requestCount, faultCount := proxy.GetRequestCounts()
	t.Logf("%d of %d requests failed", faultCount, requestCount)
	const minFaultCount = 6 // three faults, each before and after the server processes the request
	if faultCount < minFaultCount {
		t.Errorf("%d requests failed, expected at least %d to cover each kind of fault", faultCount, minFaultCount)
	}
	assertSequentialIDs(t, table, rowCount)

	localTable := harness.NewLocalTable(t)
	harness.Run(t, localTable.BuildPushArgs(input)...)
	const checksumQuery = "SELECT sum(hash(files)) FROM files"
	harness.AssertRowsEqual(t, table.QueryFiles(t, checksumQuery), localTable.QueryFiles(t, checksumQuery))
}
