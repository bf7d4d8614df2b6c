//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

var formatCases = []struct {
	name    string
	fixture csvFixture
	flags   []string
}{
	{"parquet", edgeCaseFixture.withColumn(lineBreakColumn), []string{"--format", "parquet"}},
	{"text", edgeCaseFixture, []string{"--format", "csv"}},
	{
		"text with tabs and gzip", edgeCaseFixture,
		[]string{"--format", "csv", "--output-delimiter", "tab", "--compression", "gzip"},
	},
}

func TestEdgeCaseValuesThroughBeeline(t *testing.T) {
	for _, dialect := range []string{"hive", "spark"} {
		for _, format := range formatCases {
			t.Run(dialect+"/"+format.name, func(t *testing.T) {
				table := harness.NewTable(t)
				harness.RunBeeline(t, harness.Run(t, append(table.BuildPushArgs(format.fixture.writeFile(t),
					"--dialect", dialect), format.flags...)...))
				harness.AssertRowsEqual(t, harness.Spark.Describe(t, table), format.fixture.getExpectedDescription())
				assertTableRows(t, harness.Spark, table, format.fixture.getExpectedRows())
			})
		}
	}
}

func TestEdgeCaseValuesThroughTrino(t *testing.T) {
	createFunctions := map[string]func(t *testing.T, push []string){
		"script": func(t *testing.T, push []string) {
			harness.Trino.ExecScript(t, harness.Run(t, append(push, "--dialect", "trino", "--create-database")...))
		},
		"glue": func(t *testing.T, push []string) { harness.Run(t, append(push, "--register", "glue")...) },
	}
	for name, create := range createFunctions {
		for _, format := range formatCases {
			t.Run(name+"/"+format.name, func(t *testing.T) {
				table := harness.NewTable(t)
				table.Database = harness.NewUniqueName("db")
				create(t, table.BuildPushArgs(format.fixture.writeFile(t), format.flags...))
				harness.AssertRowsEqual(t, harness.Trino.Describe(t, table),
					format.fixture.getExpectedDescription("string", "varchar", "timestamp", "timestamp(6)"))
				assertTableRows(t, harness.Trino, table, format.fixture.getExpectedRows())
			})
		}
	}
}

func TestEdgeCaseValuesThroughOtherParquetReaders(t *testing.T) {
	input := edgeCaseFixture.withColumn(lineBreakColumn)
	t.Run("int96", func(t *testing.T) {
		table := pushToAllCatalogs(t, input.writeFile(t))
		forEachReader(t, []harness.Reader{harness.PyArrow, harness.DuckDB}, func(t *testing.T, reader harness.Reader) {
			assertTableRows(t, reader, table, input.getExpectedRows())
		})
		t.Run("Hive", func(t *testing.T) {
			// Year 1 is in Hive's Julian calendar.
			assertTableRows(t, harness.Hive, table, replaceInRows(input.getExpectedRows(), "0001-01-01", "0001-01-03"))
		})
	})
	t.Run("int64", func(t *testing.T) {
		table := pushToAllCatalogs(t, input.writeFile(t), "--timestamps", "int64")
		readers := []harness.Reader{harness.PyArrow, harness.DuckDB, harness.Trino, harness.Spark}
		forEachReader(t, readers, func(t *testing.T, reader harness.Reader) {
			assertTableRows(t, reader, table, input.getExpectedRows())
		})
	})
}

func TestVarcharFitsTheLongestValue(t *testing.T) {
	table := pushToAllCatalogs(t, edgeCaseFixture.writeFile(t), "--format", "csv", "--varchar")
	forEachReader(t, textReaders, func(t *testing.T, reader harness.Reader) {
		assertTableRows(t, reader, table, edgeCaseFixture.getExpectedRows())
	})
}

func TestLineBreaksBecomeSpacesInText(t *testing.T) {
	input := harness.WriteFile(t, "input.csv", "id,note\n1,\"a\nb\"\n2,\"c\rd\"\n")
	table := pushToAllCatalogs(t, input, "--format", "csv", "--newlines", "space")
	forEachReader(t, textReaders, func(t *testing.T, reader harness.Reader) {
		assertTableRows(t, reader, table, harness.Rows{{"1", "a b"}, {"2", "c d"}})
	})
}

func TestForcedTypes(t *testing.T) {
	input := csvFixture{
		{name: "tiny", hiveType: "tinyint", values: newVerbatimValues("-128", "127", "0")},
		{name: "small", hiveType: "smallint", values: newVerbatimValues("-32768", "32767")},
		{name: "medium", hiveType: "int", values: newVerbatimValues("-2147483648", "2147483647")},
		{name: "single", hiveType: "float", values: newVerbatimValues("0.5", "-1024.25")},
		{name: "cents", hiveType: "decimal(9,2)", values: newVerbatimValues("-9999999.99", "0.01")},
		{name: "micros", hiveType: "decimal(18,6)", values: newVerbatimValues("999999999999.999999", "-0.000001")},
		{name: "code", hiveType: "varchar(3)", values: newVerbatimValues("東京都", "007")},
		{name: "answer", hiveType: "boolean", values: []cellValue{{"yes", "true"}, {"0", "false"}}},
	}
	var flags []string
	for i, c := range input {
		input[i].header = c.name
		flags = append(flags, "--type", c.name+"="+c.hiveType)
	}
	for format, readers := range map[string][]harness.Reader{"parquet": parquetReaders, "csv": textReaders} {
		t.Run(format, func(t *testing.T) {
			table := pushToAllCatalogs(t, input.writeFile(t), append(flags, "--format", format)...)
			harness.AssertRowsEqual(t, harness.Hive.Describe(t, table), input.getExpectedDescription())
			forEachReader(t, readers, func(t *testing.T, reader harness.Reader) {
				assertTableRows(t, reader, table, input.getExpectedRows())
			})
		})
	}
}

// Hive 2 counts days before 1582-10-15 in the Julian calendar, as docs/engines.md says.
func TestDatesBeforeTheGregorianCalendar(t *testing.T) {
	input := csvFixture{
		{header: "day", hiveType: "date", values: newVerbatimValues("1500-03-01", "1582-10-10", "1582-10-15")},
		{
			header: "moment", hiveType: "timestamp",
			values: newVerbatimValues("1500-03-01 12:00:00", "1582-10-10 12:00:00", "1582-10-15 12:00:00"),
		},
	}
	for _, c := range []struct {
		format       string
		exactReaders []harness.Reader
		hiveRows     harness.Rows
	}{
		{
			"parquet", []harness.Reader{harness.PyArrow, harness.DuckDB, harness.Trino, harness.Spark},
			replaceInRows(input.getExpectedRows(), "1500-03-01", "1500-02-20", "1582-10-10", "1582-09-30"),
		},
		{"csv", []harness.Reader{harness.Trino}, replaceInRows(input.getExpectedRows(), "1582-10-10", "1582-10-20")},
	} {
		t.Run(c.format, func(t *testing.T) {
			table := pushToAllCatalogs(t, input.writeFile(t), "--format", c.format)
			forEachReader(t, c.exactReaders, func(t *testing.T, reader harness.Reader) {
				assertTableRows(t, reader, table, input.getExpectedRows())
			})
			assertTableRows(t, harness.Hive, table, c.hiveRows)
		})
	}
}

// replaceInRows replaces substrings in every value of rows, in place, and returns rows. pairs alternates old and new text.
func replaceInRows(rows harness.Rows, pairs ...string) harness.Rows {
	for _, row := range rows {
		for i := range row {
			row[i] = strings.NewReplacer(pairs...).Replace(row[i])
		}
	}
	return rows
}
