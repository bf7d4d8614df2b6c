//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestQueryPrintsEachOutputFormat(t *testing.T) {
	const statement = `SELECT 12 AS n, 1.50 AS n, CAST('NaN' AS DOUBLE) AS x, true AS ok, '' AS blank, ` +
		`nullif('a', 'a') AS gap, concat('a,', chr(27)) AS word;`
	forEachEngine(t, func(t *testing.T, engineURL string) {
		for format, expected := range map[string]string{
			"csv":  "n,n,x,ok,blank,gap,word\n12,1.50,NaN,true,\"\",,\"a,\x1b\"\n",
			"json": `{"n":12,"n_2":1.50,"x":"NaN","ok":true,"blank":"","gap":null,"word":"a,\u001b"}` + "\n",
			"text": " n     n    x  ok    blank  gap   word\n" +
				"--  ----  ---  ----  -----  ----  ------\n" +
				"12  1.50  NaN  true         NULL  a,\\x1b\n",
		} {
			process := harness.Start(t, nil, "query", statement, "--engine", engineURL, "--output", format)
			result := process.Wait(exitSuccess)
			if result.Stdout != expected || !strings.HasPrefix(result.Stderr, "1 row in ") {
				t.Errorf("%s: stdout is %q and stderr is %q, expected the stdout %q", format, result.Stdout,
					result.Stderr, expected)
			}
		}
		assertStderrContains(t, exitFailure, []string{"query", "SELECT * FROM no_such_table", "--engine", engineURL},
			"error:")
	})
}

func TestQueryStreamsManyRows(t *testing.T) {
	const statement = "SELECT a, b FROM UNNEST(sequence(1, 500)) x(a), UNNEST(sequence(1, 200)) y(b)"
	lineCount := strings.Count(harness.Run(t, "query", statement, "--engine", harness.GetTrinoURL(t)), "\n")
	if lineCount != 100_002 {
		t.Errorf("the output has %d lines, expected 100002", lineCount)
	}
}

// moto runs no SQL, but it is an independent implementation of Athena's protocol.
func TestQueryReachesMotosAthena(t *testing.T) {
	resultsLocation := "s3://" + harness.Bucket + "/athena/"
	args := []string{"query", "SELECT 1", "--engine", "athena", "--results-location", resultsLocation}
	assertStderrContains(t, exitSuccess, args, "0 rows in", "scanned")
}
