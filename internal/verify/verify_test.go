package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/schema"
)

const bytesPerStatement = 10

var errConnection = errors.New("connection reset")

// scriptedColumn is what a scriptedEngine returns for one column. A sum of "" is NULL.
type scriptedColumn struct {
	typeName  string
	nullCount string
	checksum  string
}

// scriptedEngine responds to the statements of [ddl.Verification] with fixed types and sums.
type scriptedEngine struct {
	dialect ddl.Dialect
	// isSpark makes ddl.SparkProbe succeed.
	isSpark  bool
	rowCount string
	columns  map[string]scriptedColumn
	// editResult, if set, may modify the result of a statement, or fail it.
	editResult func(statement string, result *engine.Result) error
	statements []string
}

func (e *scriptedEngine) Dialect() ddl.Dialect { return e.dialect }

func (*scriptedEngine) Close() error { return nil }

func (e *scriptedEngine) Query(_ context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	e.statements = append(e.statements, statement)
	stats := engine.Stats{BytesScanned: bytesPerStatement}
	if statement == ddl.SparkProbe && !e.isSpark {
		return stats, &engine.Error{Message: "unknown function"}
	}
	result := e.buildResult(statement)
	if e.editResult != nil {
		if err := e.editResult(statement, &result); err != nil {
			return stats, err
		}
	}
	if destination, ok := receiver.(*engine.Result); ok {
		*destination = result
	}
	return stats, nil
}

// buildResult returns the types for a schema query, the sums for a sum query, and otherwise an empty result.
func (e *scriptedEngine) buildResult(statement string) engine.Result {
	var result engine.Result
	if isSchemaQuery(statement) {
		selectList, _, _ := strings.Cut(statement, " FROM ")
		for expression := range strings.SplitSeq(selectList, ", ") {
			result.Header = append(result.Header, engine.Column{Type: e.findColumn(expression).typeName})
		}
	}
	if isSumQuery(statement) {
		_, terms, _ := strings.Cut(statement, " FROM (SELECT ")
		var sums []string
		for {
			term, rest, found := strings.Cut(terms, fmt.Sprintf(" AS t%d", len(sums)))
			if !found {
				break
			}
			sums = append(sums, e.getSum(term))
			terms = rest
		}
		result.Rows = [][]string{sums}
	}
	return result
}

// findColumn returns the column whose quoted name occurs in expression, or the zero value.
func (e *scriptedEngine) findColumn(expression string) scriptedColumn {
	_, rest, _ := strings.Cut(strings.ReplaceAll(expression, "`", `"`), `"`)
	name, _, _ := strings.Cut(rest, `"`)
	return e.columns[name]
}

func (e *scriptedEngine) getSum(term string) string {
	switch {
	case term == "1":
		return e.rowCount
	case strings.HasSuffix(term, " IS NULL THEN 1 ELSE 0 END"):
		return e.findColumn(term).nullCount
	default:
		return e.findColumn(term).checksum
	}
}

func isSchemaQuery(statement string) bool { return strings.HasSuffix(statement, " LIMIT 0") }

func isSumQuery(statement string) bool { return strings.HasPrefix(statement, "SELECT sum(") }

// fixture is a table of 3 rows, and an engine that initially returns what is expected of it.
type fixture struct {
	table    schema.Table
	expected Expectation
	engine   *scriptedEngine
}

func newFixture(dialect ddl.Dialect) *fixture {
	return &fixture{
		table: schema.Table{
			Name:     schema.TableName{Database: "db", Table: "events"},
			Location: "s3://bucket/events/",
			Storage:  schema.Storage{Format: schema.Parquet},
			Columns: []schema.Column{
				{Name: "id", Type: schema.Type{Kind: schema.Int}},
				{Name: "name", Type: schema.Type{Kind: schema.String}},
				{Name: "time", Type: schema.Type{Kind: schema.Timestamp}},
			},
			PartitionKeys: []schema.Column{{Name: "region", Type: schema.Type{Kind: schema.String}}},
		},
		expected: Expectation{
			RowCount:      3,
			FileRowCounts: map[string]int64{"s3://bucket/events/region=eu/a.parquet": 3},
			Columns: map[string]convert.Tally{
				"id":     {Sums: []convert.Sum{{Exact: 100}}},
				"name":   {Nulls: 1, Sums: []convert.Sum{{Exact: 200}}},
				"time":   {Sums: []convert.Sum{{Exact: 300, Rounded: 301, Cut: 302}}},
				"region": {Nulls: 2, Sums: []convert.Sum{{Exact: 400}}},
			},
		},
		engine: &scriptedEngine{dialect: dialect, rowCount: "3", columns: map[string]scriptedColumn{
			"id":     {"integer", "0", "100"},
			"name":   {"varchar", "1", "200"},
			"time":   {"timestamp(6)", "0", "300"},
			"region": {"varchar", "2", "400"},
		}},
	}
}

// failStatements makes the engine return err for each statement that contains all of fragments.
func (f *fixture) failStatements(err error, fragments ...string) {
	f.engine.editResult = func(statement string, _ *engine.Result) error {
		for _, fragment := range fragments {
			if !strings.Contains(statement, fragment) {
				return nil
			}
		}
		return err
	}
}

// assertReport runs CompareTable, and compares its report with the expected mismatches and unchecked lines.
func (f *fixture) assertReport(t *testing.T, expectedMismatches []Mismatch, expectedUnchecked ...string) {
	t.Helper()
	report, err := CompareTable(t.Context(), f.engine, f.table, f.expected)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(report.Mismatches, expectedMismatches) {
		t.Errorf("mismatches are %q, expected %q", report.Mismatches, expectedMismatches)
	}
	if !slices.Equal(report.Unchecked, expectedUnchecked) {
		t.Errorf("unchecked lines are %q, expected %q", report.Unchecked, expectedUnchecked)
	}
	if expectedBytes := int64(bytesPerStatement * len(f.engine.statements)); report.BytesScanned != expectedBytes {
		t.Errorf("BytesScanned is %d, expected %d", report.BytesScanned, expectedBytes)
	}
}

func TestCompareTableReportsDifferences(t *testing.T) {
	const checksumReason = "has other values than the input"
	for name, test := range map[string]struct {
		rowCount string
		id       scriptedColumn
		expected []Mismatch
	}{
		"equal":                {"3", scriptedColumn{"integer", "0", "100"}, nil},
		"checksum of 2^64+100": {"3", scriptedColumn{"integer", "0", "18446744073709551716"}, nil},
		"checksum":             {"3", scriptedColumn{"integer", "0", "101"}, []Mismatch{{"id", checksumReason}}},
		"NULL checksum":        {"3", scriptedColumn{"integer", "0", ""}, []Mismatch{{"id", checksumReason}}},
		"NULL count goes first": {
			"3", scriptedColumn{"integer", "2", "7"}, []Mismatch{{"id", "has 2 NULLs, and the input has 0"}},
		},
		"type goes first": {
			"3", scriptedColumn{"bigint", "2", "7"}, []Mismatch{{"id", "has the type bigint, and was pushed as int"}},
		},
		"row count suppresses column sums": {
			"4", scriptedColumn{"integer", "2", "7"},
			[]Mismatch{{"", "it finds 4 rows in the pushed files, and the input has 3"}},
		},
		"NULL row count": {
			"", scriptedColumn{"integer", "", ""},
			[]Mismatch{{"", "it finds 0 rows in the pushed files, and the input has 3"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(ddl.Trino)
			f.engine.rowCount = test.rowCount
			f.engine.columns["id"] = test.id
			f.assertReport(t, test.expected)
		})
	}
}

func TestColumnMissingFromInputMustBeNull(t *testing.T) {
	f := newFixture(ddl.Trino)
	delete(f.expected.Columns, "id")
	delete(f.expected.Columns, "region")
	f.engine.columns["id"] = scriptedColumn{"integer", "3", ""}
	f.assertReport(t, []Mismatch{{"region", "has 2 NULLs, and the input has 3"}})
}

func TestMillisecondEnginesMayRoundTimestamps(t *testing.T) {
	for name, test := range map[string]struct {
		dialect    ddl.Dialect
		typeName   string
		checksum   string
		isAccepted bool
	}{
		"Athena rounds":            {ddl.Athena, "timestamp", "301", true},
		"Athena truncates":         {ddl.Athena, "timestamp", "302", true},
		"Athena has another value": {ddl.Athena, "timestamp", "303", false},
		"Trino in milliseconds":    {ddl.Trino, "timestamp(3)", "301", true},
		"Trino in microseconds":    {ddl.Trino, "timestamp(6)", "301", false},
		"Hive":                     {ddl.Hive, "timestamp", "302", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(test.dialect)
			f.engine.columns["time"] = scriptedColumn{test.typeName, "0", test.checksum}
			if test.isAccepted {
				f.assertReport(t, nil, `the microseconds of column "time", which this engine reads in milliseconds`)
			} else {
				f.assertReport(t, []Mismatch{{"time", "has other values than the input"}})
			}
		})
	}
}

func TestZeroChecksumDoesNotMatchUnsetMillisecondSums(t *testing.T) {
	f := newFixture(ddl.Athena)
	f.engine.columns["id"] = scriptedColumn{"integer", "0", "0"}
	f.assertReport(t, []Mismatch{{"id", "has other values than the input"}})
}

func TestRejectedQueryIsBisected(t *testing.T) {
	for name, fragment := range map[string]string{"schema query": " LIMIT 0", "sum query": "SELECT sum("} {
		for _, columnName := range []string{"id", "name", "time"} {
			t.Run(name+" with "+columnName, func(t *testing.T) {
				f := newFixture(ddl.Trino)
				f.failStatements(&engine.Error{Message: "bad page"}, fragment, `"`+columnName+`"`)
				// The other columns must still be compared.
				f.engine.columns["region"] = scriptedColumn{"varchar", "2", "401"}
				f.assertReport(t, []Mismatch{
					{columnName, "cannot be read: bad page"},
					{"region", "has other values than the input"},
				})
			})
		}
	}
}

func TestEngineFailuresAreErrors(t *testing.T) {
	rejection := &engine.Error{Message: "access denied"}
	for name, test := range map[string]struct {
		err      error
		fragment string
	}{
		"probe fails":           {errConnection, ddl.SparkProbe},
		"refresh is rejected":   {rejection, "REFRESH"},
		"table is missing":      {rejection, "SELECT 1 FROM"},
		"schema query fails":    {errConnection, "`region` FROM"},
		"sum query fails":       {errConnection, "crc32"},
		"row count is rejected": {rejection, "SELECT sum("},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(ddl.Hive)
			f.engine.isSpark = true
			f.failStatements(test.err, test.fragment)
			if _, err := CompareTable(t.Context(), f.engine, f.table, f.expected); !errors.Is(err, test.err) {
				t.Errorf("error is %v, expected %v", err, test.err)
			}
		})
	}
}

func TestMalformedResultsAreErrors(t *testing.T) {
	for expected, test := range map[string]struct {
		matchesStatement func(string) bool
		result           engine.Result
	}{
		"schema query returned 1 columns, expected 4": {isSchemaQuery, engine.Result{Header: make([]engine.Column, 1)}},
		"sum query returned 0 rows, expected 1":       {isSumQuery, engine.Result{}},
		"sum query returned 2 columns, expected 9":    {isSumQuery, engine.Result{Rows: [][]string{{"3", "0"}}}},
		`sum query returned "1.5" in column 2, expected a non-negative integer`: {
			isSumQuery, engine.Result{Rows: [][]string{strings.Fields("3 1.5 0 0 0 0 0 0 0")}},
		},
	} {
		f := newFixture(ddl.Trino)
		f.engine.editResult = func(statement string, result *engine.Result) error {
			if test.matchesStatement(statement) {
				*result = test.result
			}
			return nil
		}
		if _, err := CompareTable(t.Context(), f.engine, f.table, f.expected); err == nil || err.Error() != expected {
			t.Errorf("error is %v, expected %s", err, expected)
		}
	}
}

func TestStatementsFollowDetectedDialect(t *testing.T) {
	const hiveTableQuery = "SELECT 1 FROM `db`.`events` LIMIT 0"
	for name, test := range map[string]struct {
		dialect          ddl.Dialect
		isSpark          bool
		expectedPrologue []string
		expectedFilter   string
	}{
		"Trino": {ddl.Trino, false, []string{`SELECT 1 FROM "db"."events" LIMIT 0`}, `"$path" IN`},
		"Hive":  {ddl.Hive, false, []string{ddl.SparkProbe, hiveTableQuery}, "INPUT__FILE__NAME"},
		"Spark": {
			ddl.Hive, true, []string{ddl.SparkProbe, "REFRESH TABLE `db`.`events`", hiveTableQuery}, "input_file_name()",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(test.dialect)
			f.engine.isSpark = test.isSpark
			f.assertReport(t, nil)
			// The last two statements are the schema query and the sum query.
			statements := f.engine.statements
			if prologue := statements[:len(statements)-2]; !slices.Equal(prologue, test.expectedPrologue) {
				t.Errorf("first statements are %q, expected %q", prologue, test.expectedPrologue)
			}
			if sumQuery := statements[len(statements)-1]; !strings.Contains(sumQuery, test.expectedFilter) {
				t.Errorf("sum query lacks %s: %s", test.expectedFilter, sumQuery)
			}
		})
	}
}

func TestUncheckedLinesAreListedOnce(t *testing.T) {
	const sourcesLine = "2 source(s) that this push did not write"
	for dialect, expected := range map[ddl.Dialect][]string{
		ddl.Trino: {
			sourcesLine,
			"the order of the values inside nested columns, and the NULLs and empty parts among them",
		},
		ddl.Hive: {
			sourcesLine,
			`the values in the arrays and maps of column "id", which Hive's SQL cannot access`,
			`the values in the arrays and maps of column "name", which Hive's SQL cannot access`,
			`whether key "region" reads as NULL or as __HIVE_DEFAULT_PARTITION__, which Spark gives in a text table`,
		},
	} {
		f := newFixture(dialect)
		f.expected.UncheckedSourceCount = 2
		f.table.Storage = schema.TextStorage(";")
		f.table.Columns[0].Type = schema.ArrayOf(schema.Type{Kind: schema.Int})
		f.table.Columns[1].Type = schema.ArrayOf(schema.Type{Kind: schema.String})
		f.engine.columns["id"] = scriptedColumn{"array(integer)", "0", "100"}
		f.engine.columns["name"] = scriptedColumn{"array(varchar)", "1", "200"}
		f.assertReport(t, nil, expected...)
	}
}

func TestWideTableIsCheckedInBatches(t *testing.T) {
	f := newFixture(ddl.Trino)
	for i := range 600 {
		name := fmt.Sprint("extra", i)
		f.table.Columns = append(f.table.Columns, schema.Column{Name: name, Type: schema.Type{Kind: schema.Int}})
		f.engine.columns[name] = scriptedColumn{"integer", "3", ""}
	}
	f.engine.columns["extra598"] = scriptedColumn{"real", "3", ""}
	f.engine.columns["extra599"] = scriptedColumn{"integer", "3", "5"}
	f.assertReport(t, []Mismatch{
		{"extra598", "has the type real, and was pushed as int"},
		{"extra599", "has other values than the input"},
	})
	// 1 table query, 2 schema queries for 604 columns, and 7 sum queries for 1 + 2*603 terms.
	if actual := len(f.engine.statements); actual != 10 {
		t.Errorf("%d statements ran, expected 10", actual)
	}
}

func TestSumsAreAddedAcrossFileFilters(t *testing.T) {
	f := newFixture(ddl.Trino)
	f.table.Columns = f.table.Columns[:1]
	f.table.PartitionKeys = nil
	// These URLs need two filters, and the engine returns the same sums for each.
	for i := range 200 {
		f.expected.FileRowCounts[fmt.Sprintf("s3://bucket/events/%01000d", i)] = 0
	}
	f.expected.RowCount = 6
	f.engine.columns["id"] = scriptedColumn{"integer", "0", "9223372036854775858"} // 2^63 + 50
	f.assertReport(t, nil)
}

func TestParseSum(t *testing.T) {
	for text, expected := range map[string]uint64{
		"": 0, "0": 0, "19": 19, "18446744073709551615": math.MaxUint64, "36893488147419103233": 1,
	} {
		if actual, ok := parseSum(text); !ok || actual != expected {
			t.Errorf("parseSum(%q) = %d, %t, expected %d", text, actual, ok, expected)
		}
	}
	for _, text := range []string{"-1", "+1", "1.0", "1e3", "x10", " 1", "1_000"} {
		if actual, ok := parseSum(text); ok {
			t.Errorf("parseSum(%q) = %d, expected a failure", text, actual)
		}
	}
}
