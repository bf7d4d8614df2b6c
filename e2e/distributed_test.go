//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/s3hive/s3hive/e2e/harness"
)

const distributedHeader = "ID,Full Name,price,ok,day,at\n"

const distributedRows = `1,"Doe, ""J""",1.5,true,2024-02-29,2025-01-31 10:00:00.123456
2,NA,NA,FALSE,"NULL",2025-01-31T10:00:00
3,"",0.30000000000000004,,,

,,,,,
-9223372036854775808,\N, 2e-7 ,none,2025-12-31,2025-01-31
5,Zürich 5" ; $1,-inf,"",#N/A,""
6,,7,true,2025-01-01,
`

// buildDistributedFlags returns the flags that convert on, and register with, the engine at engineURL.
func buildDistributedFlags(engineURL string) []string {
	return []string{"--distributed", "--engine", engineURL, "--register", engineURL}
}

// pushLocalAndDistributed pushes input to one new table locally and to another with --distributed. It checks that
// reader returns the same rows for both and that no staging data remains, and returns the second table.
func pushLocalAndDistributed(
	t *testing.T, engineURL string, reader harness.Reader, input string, flags ...string,
) harness.Table {
	t.Helper()
	localTable := harness.NewTable(t)
	table := harness.NewTable(t)
	harness.Run(t, localTable.BuildPushArgs(input, append(flags, "--register", engineURL)...)...)
	harness.Run(t, table.BuildPushArgs(input, append(flags, buildDistributedFlags(engineURL)...)...)...)
	assertTableRows(t, reader, table, reader.Select(t, localTable, harness.Query{}))
	assertNoStagingData(t, table, engineURL)
	return table
}

// assertNoStagingData checks that no job file remains under table, and no staging table in its database on the engine.
func assertNoStagingData(t *testing.T, table harness.Table, engineURL string) {
	t.Helper()
	for _, object := range table.ListObjects(t) {
		if strings.Contains(object.Name, "_jobs/") && !strings.HasSuffix(object.Name, "/") {
			t.Errorf("the job file %s was not deleted", object.Name)
		}
	}
	query := harness.Trino.Query
	if strings.HasPrefix(engineURL, "hive") {
		query = harness.Spark.Query
	}
	if names := fmt.Sprint(query(t, "SHOW TABLES IN "+table.Database)); strings.Contains(names, "s3hive_2") {
		t.Errorf("staging tables were not dropped; the tables are %s", names)
	}
}

func TestDistributedOnTrino(t *testing.T) {
	raw := harness.NewTable(t)
	engineURL := harness.GetTrinoURL(t)
	compressed := compressGzip(t, "\uFEFF"+strings.ReplaceAll(distributedHeader+"7,x,1,true,,\n", "\n", "\r\n"))
	raw.PutObject(t, "region=eu/a b+c.csv", distributedHeader+distributedRows)
	raw.PutObject(t, "region=us/deep/b.csv.gz", compressed)
	table := pushLocalAndDistributed(t, engineURL, harness.Trino, raw.GetLocation())
	assertRowCount := func(expected string) {
		t.Helper()
		assertQueryRows(t, harness.Trino, "SELECT count(*) FROM "+table.String(), harness.Rows{{expected}})
	}
	harness.Run(t, table.BuildPushArgs(raw.GetLocation(), buildDistributedFlags(engineURL)...)...)
	assertRowCount("7")
	raw.PutObject(t, "region=eu/c.csv", distributedHeader+"8,y,2,false,,\n")
	harness.Run(t, table.BuildPushArgs(raw.GetLocation(), buildDistributedFlags(engineURL)...)...)
	harness.Run(t, table.BuildPushArgs(raw.GetLocation(), "--register", engineURL)...)
	assertRowCount("8")
	harness.Run(t, table.BuildArgs("remove", "--source", raw.GetLocation()+"region=eu/a b+c.csv")...)
	assertRowCount("2")
}

func TestDistributedPartitions(t *testing.T) {
	raw := harness.NewTable(t)
	text := "id,part,at\n0,,\n1,x/y: z,2025-02-01 00:00:00\n"
	for i := range 103 {
		text += fmt.Sprintf("%d,p%d,2025-01-31 23:00:00\n", i+2, i)
	}
	raw.PutObject(t, "a.csv", text)
	pushLocalAndDistributed(t, harness.GetTrinoURL(t), harness.Trino, raw.GetLocation(), "--partition-by", "part",
		"--partition-by", "dt=day(at)")
}

func TestDistributedOnSpark(t *testing.T) {
	raw := harness.NewTable(t)
	engineURL := harness.GetHiveURL(t)
	raw.PutObject(t, "a.csv", distributedRows)
	text := pushLocalAndDistributed(t, engineURL, harness.Spark, raw.GetLocation(), "--no-header")
	pushLocalAndDistributed(t, engineURL, harness.Spark, text.GetLocation(), "--partition-by", "col_4")
}

func TestDistributedForcedTypes(t *testing.T) {
	raw := harness.NewTable(t)
	raw.PutObject(t, "a.csv", "n;price;code;f\n-128;1.50;007;0.1\n127;-99.9;-;2\n-;-;\"-\";-\n")
	raw.PutObject(t, "empty.csv", "")
	flags := []string{
		"--type", "n=tinyint", "--type", "price=decimal(4,2)", "--type", "code=varchar(3)", "--type", "f=float",
		"--null", "-",
	}
	pushLocalAndDistributed(t, harness.GetTrinoURL(t), harness.Trino, raw.GetLocation(), flags...)
	pushLocalAndDistributed(t, harness.GetHiveURL(t), harness.Spark, raw.GetLocation(), flags...)
}

func TestDistributedRejectsInvalidRows(t *testing.T) {
	// These rows exceed the sample, so that only the engine sees the last line.
	validRows := "n,x,day,note\n" + strings.Repeat("1,1.5,2025-01-31,"+strings.Repeat("a", 1000)+"\n", 1100)
	for line, expected := range map[string]string{
		"007,1,,":                    `"n" has the value "007"`,
		"1.9,1,,":                    `"n" has the value "1.9"`,
		"9223372036854775808,1,,":    `"n" has the value "9223372036854775808"`,
		"1,0.12345678901234567891,,": `"x" has the value`,
		"1,1,2023-02-30,":            `"day" has the value "2023-02-30"`,
		"1,1":                        "not a row of 4",
		"1,1,,a,b":                   "not a row of 4",
		"1,1,,\"a\n1,1,,b\"":         "not a row of 4",
		"1,1,,\xff":                  "not a row of 4",
		"1,1,,a\x01b":                "not a row of 4",
	} {
		raw := harness.NewTable(t)
		table := harness.NewTable(t)
		engineURL := harness.GetTrinoURL(t)
		raw.PutObject(t, "a.csv", validRows+line+"\n")
		args := table.BuildPushArgs(raw.GetLocation(), buildDistributedFlags(engineURL)...)
		stderr := harness.Start(t, nil, args...).Wait(exitBadData).Stderr
		if !strings.Contains(stderr, expected) {
			t.Errorf("%q: stderr does not contain %q: %s", line, expected, stderr)
		}
		if files := table.ListDataFiles(t); len(files) > 0 {
			t.Errorf("%q left %v", line, files)
		}
		assertNoStagingData(t, table, engineURL)
	}
}

func TestDistributedRejectsUnsupportedInputs(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	flags := buildDistributedFlags(harness.GetTrinoURL(t))
	raw.PutObject(t, "mixed/a.csv", "a,b\n1,2\n")
	raw.PutObject(t, "mixed/b.csv", "b,a\n3,4\n")
	raw.PutObject(t, "json/a.jsonl", `{"a":1}`)
	raw.PutObject(t, "title/a.csv", "Report\na,b\n1,2\n")
	for _, input := range []string{
		raw.GetLocation() + "mixed", raw.GetLocation() + "json", raw.GetLocation() + "title",
		harness.WriteFile(t, "a.csv", "a\n1\n"),
	} {
		stderr := harness.Start(t, nil, table.BuildPushArgs(input, flags...)...).Wait(exitUsage).Stderr
		if !strings.Contains(stderr, "omit --distributed") {
			t.Errorf("%s: stderr does not suggest a local conversion: %s", input, stderr)
		}
	}
}

func TestDistributedInterrupt(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	engineURL := harness.GetTrinoURL(t)
	raw.PutObject(t, "a.csv", distributedHeader+distributedRows)
	process := harness.Start(t, nil, table.BuildPushArgs(raw.GetLocation(), buildDistributedFlags(engineURL)...)...)
	process.SignalWhen(os.Interrupt, func() bool { return strings.Contains(fmt.Sprint(table.ListObjects(t)), "/out/") })
	process.Wait(exitInterrupted)
	if files := table.ListDataFiles(t); len(files) > 0 {
		t.Errorf("the interrupted push left the data files %v", files)
	}
	assertNoStagingData(t, table, engineURL)
}

func TestDistributedHeaderThatStartsWithParquetMagic(t *testing.T) {
	raw := harness.NewTable(t)
	raw.PutObject(t, "a.csv", "PAR1,PAR2\nx,y\n")
	table := pushLocalAndDistributed(t, harness.GetTrinoURL(t), harness.Trino, raw.GetLocation())
	assertTableRows(t, harness.Trino, table, harness.Rows{{"x", "y"}})
}

func TestDistributedWideTable(t *testing.T) {
	const columnCount = 1000
	samples := []string{"1.5", "7", "2025-01-31", "word"}
	header := make([]string, columnCount)
	row := make([]string, columnCount)
	for i := range columnCount {
		header[i] = fmt.Sprint("c", i)
		row[i] = samples[i%len(samples)]
		if i%len(samples) == 0 {
			row[i] = fmt.Sprint(i, ".5")
		}
	}
	raw := harness.NewTable(t)
	raw.PutObject(t, "a.csv", strings.Join(header, ",")+"\n"+strings.Join(row, ",")+"\n")
	pushLocalAndDistributed(t, harness.GetTrinoURL(t), harness.Trino, raw.GetLocation())
}

func TestDistributedCopiesHaveDefaultStorageClass(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	flags := buildDistributedFlags(harness.GetTrinoURL(t))
	raw.PutObject(t, "a.csv", "id,name\n1,x\n")
	target, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL_S3"))
	if err != nil {
		t.Fatal(err)
	}
	upstream := httputil.NewSingleHostReverseProxy(target)
	var copyClass, dataClass atomic.Value
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch class := r.Header.Get("X-Amz-Storage-Class"); {
		case r.Method != http.MethodPost || !r.URL.Query().Has("uploads"):
		case strings.Contains(r.URL.Path, "/_jobs/"):
			copyClass.Store(class)
		case strings.HasSuffix(r.URL.Path, ".parquet"):
			dataClass.Store(class)
		}
		upstream.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	harness.Run(t, table.BuildPushArgs(raw.GetLocation(),
		append(flags, "--storage-class", "STANDARD_IA", "--endpoint-url", proxy.URL)...)...)
	if copyClass.Load() != "" || dataClass.Load() != "STANDARD_IA" {
		t.Errorf("the copy has the class %q, and the data file %q", copyClass.Load(), dataClass.Load())
	}
}

func TestDistributedKilledRunIsCleanedUp(t *testing.T) {
	raw := harness.NewTable(t)
	table := harness.NewTable(t)
	engineURL := harness.GetTrinoURL(t)
	raw.PutObject(t, "a.csv", "id,name\n1,x\n")
	push := table.BuildPushArgs(raw.GetLocation(), buildDistributedFlags(engineURL)...)
	var jobID string
	findStagingTables := func() string {
		pattern := "s3hive_" + strings.ToLower(strings.ReplaceAll(jobID, "-", "_")) + "%"
		return fmt.Sprint(harness.Trino.Query(t, "SHOW TABLES IN "+table.Database+" LIKE '"+pattern+"'"))
	}
	process := harness.Start(t, nil, push...)
	process.SignalWhen(os.Kill, func() bool {
		_, rest, hasCopy := strings.Cut(fmt.Sprint(table.ListObjects(t)), "_jobs/2")
		jobID, _, _ = strings.Cut("2"+rest, "/")
		return hasCopy && strings.Contains(findStagingTables(), "_out")
	})
	process.KillAfter(time.Minute)

	// While the lease is valid the staging tables stay, and the table's readers do not see the copies.
	harness.Run(t, push...)
	assertTableRows(t, harness.Trino, table, harness.Rows{{"1", "x"}})
	if tables := findStagingTables(); !strings.Contains(tables, "_in") {
		t.Errorf("the staging tables are %s while their lease is valid", tables)
	}

	table.PutObject(t, "_s3hive/_jobs/_"+jobID, `{"format":1,"renewed":"2020-01-01T00:00:00Z","dialect":"trino"}`)
	harness.Run(t, push...)
	assertTableRows(t, harness.Trino, table, harness.Rows{{"1", "x"}})
	assertNoStagingData(t, table, engineURL)
}

// The copies of sources cannot have hidden file names, because the engine must read them.
func TestEnginesSkipHiddenFileNames(t *testing.T) {
	for engineURL, reader := range map[string]harness.Reader{
		harness.GetTrinoURL(t): harness.Trino,
		harness.GetHiveURL(t):  harness.Spark,
	} {
		table := harness.NewTable(t)
		harness.Run(t, table.BuildPushArgs(harness.WriteFile(t, "a.csv", "name\nvisible\n"), "--format", "csv",
			"--register", engineURL)...)
		table.PutObject(t, "_raw", "hidden\n")
		table.PutObject(t, ".raw", "hidden\n")
		assertTableRows(t, reader, table, harness.Rows{{"visible"}})
	}
}

func TestDistributedHintsResolveTheError(t *testing.T) {
	const localHint = "omit --distributed"
	// These rows fill the sample, so only the engine sees a row after them.
	sampledRows := "n,note\n" + strings.Repeat("1,"+strings.Repeat("a", 1000)+"\n", 1100)
	for name, test := range map[string]struct {
		existing, source, flags string
		exitCode                int
		hint, correctedFlags    string
		rowCount                string
	}{
		"option":        {"", "n,k\n1,a\n", "--format csv", exitUsage, localHint, "--format csv", "1"},
		"json":          {"", `{"n":1}`, "", exitUsage, localHint, "", "1"},
		"title":         {"", "Report\nn,k\n1,a\n", "", exitUsage, localHint, "", "1"},
		"decimal comma": {"", "n;k\n1,5;a\n", "", exitUsage, localHint, "", "1"},
		"line break":    {"", "n,k\n1,\"a\nb\"\n", "", exitBadData, localHint, "", "1"},
		"type": {
			"", sampledRows + "007,a\n", "", exitBadData, "add --type n=string", "--distributed --type n=string",
			"1101",
		},
		"type, local": {"", sampledRows + "007,a\n", "", exitBadData, localHint, "", "1101"},
		"existing table": {
			"n,note\n1,a\n", sampledRows + "1.5,a\n", "", exitConflict,
			localHint + " to convert on this machine, which parses more formats, and add --widen", "--widen", "1102",
		},
		"empty key": {
			"", "n,k\n1,\"\"\n2,a\n", "--partition-by k", exitBadData, "add --empty-key-as-null",
			"--distributed --partition-by k --empty-key-as-null", "2",
		},
		"invalid key": {
			"", "n,k\n1,__HIVE_DEFAULT_PARTITION__\n", "--partition-by k", exitBadData, "choose another key",
			"--distributed --partition-by n", "1",
		},
		"partitions": {
			"", "n,k\n1,a\n2,b\n", "--partition-by k --max-partitions 1", exitBadData, "raise --max-partitions",
			"--distributed --partition-by k --max-partitions 2", "2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			raw := harness.NewTable(t)
			table := harness.NewTable(t)
			engineURL := harness.GetTrinoURL(t)
			getPushArgs := func(input, flags string) []string {
				return table.BuildPushArgs(input,
					append(strings.Fields(flags), "--engine", engineURL, "--register", "glue")...)
			}
			if test.existing != "" {
				harness.Run(t, getPushArgs(harness.WriteFile(t, "existing.csv", test.existing), "")...)
			}
			raw.PutObject(t, "a", test.source)
			assertStderrContains(t, test.exitCode, getPushArgs(raw.GetLocation(), "--distributed "+test.flags), test.hint)
			harness.Run(t, getPushArgs(raw.GetLocation(), test.correctedFlags)...)
			assertQueryRows(t, harness.Trino, "SELECT count(*) FROM "+table.String(), harness.Rows{{test.rowCount}})
		})
	}
}
