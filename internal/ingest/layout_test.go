package ingest_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

func TestPushStoresTimestampsThatHive2Reads(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushInput(pushtest.WriteCSVFiles(t, "at\n2025-01-31 09:15:00\n"))
	kind := pushtest.ReadFirstColumnKind(t, filepath.Join(env.StoreDirectory, env.ListDataFiles()[0]))
	if kind != parquet.Int96 {
		t.Errorf("the column is stored as %s, expected INT96", kind)
	}
}

func TestValueThatRedshiftWouldTruncateIsRejected(t *testing.T) {
	maxValue := strings.Repeat("x", schema.MaxVarchar)
	oversizedValue := strings.Repeat("é", schema.MaxVarchar/2+1)
	env := pushtest.NewEnvironment(t)
	_, err := env.TryPush(pushtest.WriteCSVFiles(t, "fits,long\n"+maxValue+","+oversizedValue+"\n"),
		pushtest.WithDialect(ddl.Redshift))
	const expected = `"long" has a value of 65536 bytes`
	if !errors.Is(err, s3hive.ErrBadData) || !strings.Contains(err.Error(), expected) {
		t.Errorf("the push returned %v, expected bad data with %q", err, expected)
	}
}

func TestPartitionKeys(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	useBerlinTime := func(o *s3hive.PushOptions) { o.Input.Timezone = "Europe/Berlin" }
	env.PushRows("1.csv", "n,at 7,2025-01-31T23:30:00Z 7,NA",
		pushtest.WithPartitionBy("n", "dt=day(at)"), useBerlinTime, pushtest.UseTextFormat)
	env.PushRows("2.csv", "at 2025-03-01T23:30:00Z", pushtest.WithPartition("n=8"))
	env.AssertPushConflict("3.csv", "at 2025-03-01", "bigint", pushtest.WithPartition("n=08"))
	env.AssertPushConflict("3.csv", "n,at 1,2025-03-01", "dt=day(at)", pushtest.WithPartitionBy("dt=month(at)"))
	// ReadRows splits a timestamp in a text file into its date and its time.
	const expectedRows = "n=7/dt=2025-02-01/2025-01-31 n=7/dt=2025-02-01/23:30:00 " +
		"n=8/dt=2025-03-02/2025-03-01 n=8/dt=2025-03-02/23:30:00 " +
		"n=7/dt=" + schema.NullPartition + `/\N`
	env.AssertTableContents(expectedRows,
		"at:timestamp n:bigint dt:string 7/2025-02-01 7/"+schema.NullPartition+" 8/2025-03-02")
}
