//go:build e2e

package e2e

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/bench/shape"
	"github.com/s3hive/s3hive/e2e/harness"
)

// These are the exit codes that docs/output.md lists.
const (
	exitSuccess     = 0
	exitFailure     = 1
	exitUsage       = 2
	exitBadData     = 3
	exitConflict    = 4
	exitInterrupted = 130
)

var (
	parquetReaders = []harness.Reader{harness.PyArrow, harness.DuckDB, harness.Trino, harness.Spark, harness.Hive}
	textReaders    = []harness.Reader{harness.Trino, harness.Hive}
)

// pushToAllCatalogs pushes input to a new table, and registers it in Glue and in Spark's metastore, so that every
// reader can read it.
func pushToAllCatalogs(t *testing.T, input string, flags ...string) harness.Table {
	t.Helper()
	table := harness.NewTable(t)
	harness.RunBeeline(t, harness.Run(t, append(table.BuildPushArgs(input, flags...), "--register", "glue")...))
	return table
}

// forEachReader runs check as a subtest for each of readers.
func forEachReader(t *testing.T, readers []harness.Reader, check func(t *testing.T, reader harness.Reader)) {
	t.Helper()
	for _, reader := range readers {
		t.Run(reader.String(), func(t *testing.T) { check(t, reader) })
	}
}

// assertStderrContains runs s3hive with args. It must exit with exitCode, and its stderr must contain each fragment.
func assertStderrContains(t *testing.T, exitCode int, args []string, fragments ...string) {
	t.Helper()
	stderr := harness.Start(t, nil, args...).Wait(exitCode).Stderr
	for _, fragment := range fragments {
		if !strings.Contains(stderr, fragment) {
			t.Errorf("stderr does not contain %q:\n%s", fragment, stderr)
		}
	}
}

// forEachEngine runs check as a parallel subtest with the URL of Trino and with that of Spark.
func forEachEngine(t *testing.T, check func(t *testing.T, engineURL string)) {
	t.Helper()
	for name, engineURL := range map[string]string{"trino": harness.GetTrinoURL(t), "spark": harness.GetHiveURL(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, engineURL)
		})
	}
}

// assertTableRows checks that reader returns exactly the expected rows for all of table, in any order.
func assertTableRows(t *testing.T, reader harness.Reader, table harness.Table, expected harness.Rows) {
	t.Helper()
	harness.AssertRowsEqual(t, reader.Select(t, table, harness.Query{}), expected)
}

// sqlEngine is an engine that runs SQL statements.
type sqlEngine interface {
	Query(t *testing.T, statement string) harness.Rows
}

// assertQueryRows checks that engine returns exactly the expected rows for statement, in any order.
func assertQueryRows(t *testing.T, engine sqlEngine, statement string, expected harness.Rows) {
	t.Helper()
	harness.AssertRowsEqual(t, engine.Query(t, statement), expected)
}

// assertNoOpenUploads checks that every multipart upload under the prefix of table was completed or aborted.
func assertNoOpenUploads(t *testing.T, table harness.Table) {
	t.Helper()
	if uploadCount, partCount := table.CountOpenUploads(t); uploadCount > 0 {
		t.Errorf("%d uploads are still open, with %d parts", uploadCount, partCount)
	}
}

// assertPeakRSSWithinLimit checks the peak memory usage of a process that ran with two workers.
func assertPeakRSSWithinLimit(t *testing.T, result harness.ProcessResult) {
	t.Helper()
	const maxPeakRSS int64 = 256e6
	if result.PeakRSS > maxPeakRSS {
		t.Errorf("peak RSS is %d MB, expected at most %d", result.PeakRSS/1e6, maxPeakRSS/1e6)
	}
}

// writeMixedCSV writes a temporary CSV file of the benchmark's "mixed" shape that has at least size bytes.
// Its id column counts from 1 to rowCount.
func writeMixedCSV(t *testing.T, size int64) (path string, rowCount int64) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "large.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rowCount, err = shape.Write(file, "mixed", 1, size)
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name(), rowCount
}

// assertSequentialIDs checks on Trino that the count, maximum and sum of the id column are those of 1 to rowCount.
func assertSequentialIDs(t *testing.T, table harness.Table, rowCount int64) {
	t.Helper()
	count := strconv.FormatInt(rowCount, 10)
	sum := strconv.FormatInt(rowCount*(rowCount+1)/2, 10)
	statement := "SELECT count(id), max(id), sum(id) FROM " + table.String()
	assertQueryRows(t, harness.Trino, statement, harness.Rows{{count, count, sum}})
}

func compressGzip(t *testing.T, text string) string {
	t.Helper()
	var compressed strings.Builder
	writer := gzip.NewWriter(&compressed)
	_, err := io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return compressed.String()
}

// formatObjectCreatedEvent returns the S3 notification for a new object in the stack's bucket. key must be URL-encoded.
func formatObjectCreatedEvent(key string) string {
	const eventFormat = `{"Records":[{"eventName":"ObjectCreated:Put","s3":{"bucket":{"name":%q},"object":{"key":%q}}}]}`
	return fmt.Sprintf(eventFormat, harness.Bucket, key)
}
