//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

// assertPushLeftNothing checks that a failed push printed no result and left no part, object or table.
func assertPushLeftNothing(t *testing.T, table harness.Table, result harness.ProcessResult) {
	t.Helper()
	if result.Stdout != "" {
		t.Errorf("stdout is %q, expected nothing", result.Stdout)
	}
	assertNoOpenUploads(t, table)
	if objects := table.ListObjects(t); len(objects) > 0 {
		t.Errorf("the failed push left the objects %v", objects)
	}
	assertQueryRows(t, harness.Trino, "SHOW TABLES FROM "+table.Database+" LIKE '"+table.Name+"'", nil)
}

func TestFailedPush(t *testing.T) {
	// The last row is bad data, so exit code 1 shows that the failure came before the conversion.
	input := harness.WriteFile(t, "input.csv", "id,name\n"+strings.Repeat("1,a\n", 100_000)+"2,b,extra\n")
	missingBucket := strings.ReplaceAll(harness.NewUniqueName("missing"), "_", "-")
	for _, c := range []struct {
		name, bucket string
		env          []string
		exitCode     int
		message      string
	}{
		{"bad data", harness.Bucket, nil, exitBadData, "100002"},
		{"missing bucket", missingBucket, nil, exitFailure, missingBucket},
		{"wrong secret", harness.Bucket, []string{"AWS_SECRET_ACCESS_KEY=wrong"}, exitFailure, "AWS_SECRET_ACCESS_KEY"},
		{"unknown key", harness.Bucket, []string{"AWS_ACCESS_KEY_ID=unknown"}, exitFailure, "AWS_ACCESS_KEY_ID"},
		{
			"no credentials", harness.Bucket, []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}, exitFailure,
			"--profile",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := harness.NewTable(t)
			result := harness.Start(t, c.env, "push", input, "--table", table.String(),
				"--location", "s3://"+c.bucket+"/"+table.Prefix, "--register", "glue").Wait(c.exitCode)
			t.Log(result.Stderr)
			if !strings.Contains(result.Stderr, c.message) {
				t.Errorf("stderr does not mention %q", c.message)
			}
			assertPushLeftNothing(t, table, result)
		})
	}
}

func TestLocationWithOtherDataIsRejected(t *testing.T) {
	table := harness.NewTable(t)
	table.PutObject(t, "theirs.txt", "not a table\n")
	harness.Start(t, nil, table.BuildPushArgs(edgeCaseFixture.writeFile(t))...).Wait(exitConflict)
	if objects := table.ListObjects(t); len(objects) != 1 || objects[0].Name != "theirs.txt" {
		t.Errorf("the location contains %v, expected only theirs.txt", objects)
	}
}
