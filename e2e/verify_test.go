//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

const allScalarsCSV = `id,k,flag,tiny,small,mid,single,ratio,money,dust,day,moment,word,short,raw
1,a/b:c é+%,true,-128,-32768,2147483647,0.1,NaN,-1234567890123456789012345678.0123456789,0.000000000001,0001-01-01,1969-12-31 23:59:59.999999,"é;\🐝",abc,aGk=
2,,false,127,1,0,-2.5,-0.0,0.50,0,9999-12-31,2024-02-29 10:00:00,"two
lines",,AAEC
-9223372036854775808,plain,,,,,,5e-324,,,,,,,
4,plain,true,0,0,0,1e10,-Infinity,100,-0.5,2024-01-10,2000-01-10 00:00:10.5,"",x,
`

// prepareVerifiedPush returns a new table, and the arguments that push input to it, register it, and verify it on
// the engine at engineURL. It runs nothing.
func prepareVerifiedPush(t *testing.T, engineURL, format, input string, flags ...string) (harness.Table, []string) {
	t.Helper()
	table := harness.NewTable(t)
	register := engineURL
	if strings.HasPrefix(engineURL, "trino") {
		register = "glue"
	}
	return table, table.BuildPushArgs(input,
		append(flags, "--format", format, "--register", register, "--verify", "--engine", engineURL)...)
}

func TestVerifyPassesOnEveryScalar(t *testing.T) {
	flags := []string{"--newlines", "space", "--partition", "batch=x", "--partition-by", "k,mon=month(moment)"}
	const columnTypes = "tiny=tinyint small=smallint mid=int single=float ratio=double " +
		"money=decimal(38,10) dust=decimal(20,12) day=date short=varchar(5) raw=binary"
	for pair := range strings.FieldsSeq(columnTypes) {
		flags = append(flags, "--type", pair)
	}
	forEachEngine(t, func(t *testing.T, engineURL string) {
		for _, format := range []string{"parquet", "csv"} {
			_, pushArgs := prepareVerifiedPush(t, engineURL, format, harness.WriteFile(t, "all.csv", allScalarsCSV),
				flags...)
			assertStderrContains(t, exitSuccess, pushArgs, "verified 4 rows, 17 columns in 4 files")
			assertStderrContains(t, exitSuccess, pushArgs, "in the table already", "verified 4 rows")
		}
	})
}

func TestVerifyPassesOnNestedColumns(t *testing.T) {
	const lines = `{"list":[1.5,null,2e30],"who":{"name":"é","at":"2024-01-01 00:00:00.25","tags":[["a",""],[]]},"pairs":{"a":1,"b":null},"items":[{"n":1},null]}
{"list":[],"who":null,"pairs":{}}
{"who":{"name":null}}
`
	forEachEngine(t, func(t *testing.T, engineURL string) {
		_, pushArgs := prepareVerifiedPush(t, engineURL, "parquet", harness.WriteFile(t, "nested.jsonl", lines),
			"--type", "pairs=map<string,int>")
		assertStderrContains(t, exitSuccess, pushArgs, "verified 3 rows, 4 columns", "not checked: the order")
	})
}

func TestVerifyReadsOnlyThisPushAndFindsAChangedFile(t *testing.T) {
	forEachEngine(t, func(t *testing.T, engineURL string) {
		table, pushArgs := prepareVerifiedPush(t, engineURL, "csv",
			harness.WriteFile(t, "a.csv", "id,ratio,word\n1,1e-3,a\n2,2e3,b\n"))
		assertStderrContains(t, exitSuccess, pushArgs, "verified 2 rows")
		file := table.ListDataFiles(t)[0].Name
		secondInput := harness.WriteFile(t, "b.csv", "id,ratio,word\n3,3e3,c\n")
		secondArgs := table.BuildPushArgs(secondInput, "--verify", "--engine", engineURL)
		assertStderrContains(t, exitSuccess, secondArgs, "verified 1 row,")

		table.PutObject(t, file, "1;0.0010000000000000002;a\n2;2000;\\N\n")
		assertStderrContains(t, exitFailure, pushArgs, `column "ratio" has other values`, `column "word" has 1 NULLs`)
		table.PutObject(t, file, "1;0.001;a\n")
		assertStderrContains(t, exitFailure, pushArgs, "finds 1 rows")
	})
}

func TestVerifyNamesAnAlteredColumn(t *testing.T) {
	forEachEngine(t, func(t *testing.T, engineURL string) {
		for _, format := range []string{"parquet", "csv"} {
			table, pushArgs := prepareVerifiedPush(t, engineURL, format,
				harness.WriteFile(t, "a.csv", "id,amount\n1,5\n2,7\n"))
			assertStderrContains(t, exitSuccess, pushArgs, "verified 2 rows")
			dialect := "hive"
			if engineURL == harness.GetTrinoURL(t) {
				dialect = "trino"
			}
			script := harness.Run(t, table.BuildArgs("ddl", "--dialect", dialect)...)
			typeOffset := strings.LastIndex(script, "BIGINT")
			harness.Run(t, "query", "DROP TABLE "+table.String(), "--engine", engineURL)
			harness.Run(t, "query", script[:typeOffset]+"VARCHAR(9)"+script[typeOffset+len("BIGINT"):],
				"--engine", engineURL)
			assertStderrContains(t, exitFailure, table.BuildPushArgs(pushArgs[1], "--verify", "--engine", engineURL),
				`column "amount" has the type`)
			// --register repairs a catalog entry that s3hive did not create.
			assertStderrContains(t, exitSuccess, pushArgs, "verified 2 rows")
		}
	})
}

func TestVerifySplitsAWideTable(t *testing.T) {
	var names, values []string
	for i := range 120 {
		names = append(names, fmt.Sprint("c", i))
		values = append(values, fmt.Sprint(i, "e3"))
	}
	forEachEngine(t, func(t *testing.T, engineURL string) {
		_, pushArgs := prepareVerifiedPush(t, engineURL, "parquet",
			harness.WriteFile(t, "wide.csv", strings.Join(names, ",")+"\n"+strings.Join(values, ",")+"\n"))
		assertStderrContains(t, exitSuccess, pushArgs, "verified 1 row, 120 columns")
	})
}

func TestVerifyOfSourcesThatShareAFileNeedsAllOfThem(t *testing.T) {
	second := harness.WriteFile(t, "b.csv", "id\n2\n")
	_, pushArgs := prepareVerifiedPush(t, harness.GetTrinoURL(t), "parquet", harness.WriteFile(t, "a.csv", "id\n1\n"))
	assertStderrContains(t, exitSuccess, append(pushArgs, second), "verified 2 rows")
	assertStderrContains(t, exitFailure, pushArgs, "name all the inputs that were pushed together")
	assertStderrContains(t, exitSuccess, append(pushArgs, second), "in the table already", "verified 2 rows")
}
