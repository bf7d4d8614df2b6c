//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestPandasDurationsAndPeriodsAreText(t *testing.T) {
	data, err := os.ReadFile("../convert/testdata/pandas_s.parquet")
	if err != nil {
		t.Fatal(err)
	}
	raw := harness.NewTable(t)
	raw.PutObject(t, "a.parquet", string(data))

	table := pushToAllCatalogs(t, raw.GetLocation())
	forEachReader(t, parquetReaders, func(t *testing.T, reader harness.Reader) {
		assertTableRows(t, reader, table, harness.Rows{{"01:00:00", "2026-01"}, {"36:00:00", "2026-02"}})
	})

	result := harness.Start(t, nil,
		harness.NewTable(t).BuildPushArgs(raw.GetLocation(),
			buildDistributedFlags(harness.GetTrinoURL(t))...)...).Wait(exitUsage)
	if !strings.Contains(result.Stderr, `column "took"`) {
		t.Errorf("--distributed does not reject the duration: %s", result.Stderr)
	}
}
