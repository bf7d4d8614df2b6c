//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestVerifyOnAdoptedPartitionWithoutKeyInItsPath(t *testing.T) {
	table := harness.NewTable(t)
	engineURL := harness.GetHiveURL(t)
	table.PutObject(t, "2024/_SUCCESS", "")
	harness.Spark.Exec(t, fmt.Sprintf(
		"CREATE EXTERNAL TABLE %s (id bigint) PARTITIONED BY (y string) STORED AS PARQUET LOCATION '%s'",
		table, table.GetLocation()))
	harness.Spark.Exec(t, fmt.Sprintf("ALTER TABLE %s ADD PARTITION (y = 'a') LOCATION '%s/2024'", table,
		table.GetLocation()))
	pushArgs := table.BuildPushArgs(harness.WriteFile(t, "a.csv", "id\n1\n"), "--partition", "y=a",
		"--register", engineURL, "--verify", "--engine", engineURL)
	assertStderrContains(t, exitSuccess, pushArgs, "verified 1 row")
	assertStderrContains(t, exitSuccess, pushArgs, "in the table already", "verified 1 row")
	if directory := filepath.Dir(table.ListDataFiles(t)[0].Name); directory != "2024" {
		t.Errorf("the data file is in %s, expected 2024", directory)
	}
}

func TestKeyWithLeadingUnderscore(t *testing.T) {
	forEachEngine(t, func(t *testing.T, engineURL string) {
		_, pushArgs := prepareVerifiedPush(t, engineURL, "parquet", harness.WriteFile(t, "a.csv", "id,_k\n1,a\n2,b\n"),
			"--partition-by", "_k")
		assertStderrContains(t, exitSuccess, pushArgs, "verified 2 rows, 2 columns in 2 files")
	})
}

func TestIntegerKeyBecomesAStringForANull(t *testing.T) {
	forEachEngine(t, func(t *testing.T, engineURL string) {
		_, createArgs := prepareVerifiedPush(t, engineURL, "parquet", harness.WriteFile(t, "a.csv", "id,n\n1,7\n2,\n"),
			"--partition-by", "n")
		assertStderrContains(t, exitSuccess, createArgs, `key "n" is a string`, "verified 2 rows")

		table, pushArgs := prepareVerifiedPush(t, engineURL, "parquet", harness.WriteFile(t, "a.csv", "id,n\n1,7\n"),
			"--partition-by", "n")
		assertStderrContains(t, exitSuccess, pushArgs, "verified 1 row")
		pushArgs[1] = harness.WriteFile(t, "b.csv", "id,n\n2,\n")
		assertStderrContains(t, exitConflict, pushArgs, "--widen")
		assertStderrContains(t, exitSuccess, append(pushArgs, "--widen"), "verified 1 row")
		var reader harness.Reader = harness.Spark
		if engineURL == harness.GetTrinoURL(t) {
			reader = harness.Trino
		}
		assertTableRows(t, reader, table, harness.Rows{{"1", "7"}, {"2", harness.Null}})
	})
}
