package distributed

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// addOutputFile stores a 4-byte file in the output staging table, and makes the engine report it with rowCount.
func (f *fixture) addOutputFile(groupIndex int, name, rowCount string) {
	key := fmt.Sprintf("%s/out/s3hive_batch=0/s3hive_group=%d/%s", testJobDirectory, groupIndex, name)
	putObject(f.t, f.store, key, "PAR1")
	f.engine.rows[outputFilesQuery] = append(f.engine.rows[outputFilesQuery], "s3a://bucket/events/"+key+"|"+rowCount)
}

func TestJobStagesOutputFiles(t *testing.T) {
	const sample = "ID,Note,k\n1,,a\n"
	f := newFixture(t, sample, "", sample)
	f.partitionBy("k")
	f.request.Input.Sources[0].Constants = []convert.ConstantColumn{{Name: "region", Value: new("eu")}}
	f.request.Input.Sources[2].Constants = []convert.ConstantColumn{{Name: "region"}}
	f.engine.rows[validationQuery] = []string{
		"2|0|5|NULL|a|5|1|5|0",
		"0|0|3|NULL|b|2|0|3|3",
		"0|1|1|NULL|NULL|0|0|0|0",
		"2|1|1|NULL|NULL|0|0|0|0",
		"0|0|2|NULL|a|2|2|2|2",
	}
	f.addOutputFile(0, "w", "2")
	f.addOutputFile(1, "x", "3")
	f.addOutputFile(2, "y", "1")
	f.addOutputFile(2, "z", "4")
	conversion, err := f.convertSources()
	if err != nil {
		t.Fatal(err)
	}

	var nullCounts []int64
	for _, column := range conversion.Columns {
		nullCounts = append(nullCounts, column.Nulls)
		if column.ParseHints.Empty {
			t.Errorf("column %s is marked as empty because of the sample", column.Name)
		}
	}
	if expected := []int64{1, 7, 0, 5}; conversion.Rows != 10 || !slices.Equal(nullCounts, expected) {
		t.Errorf("result has %d rows and the NULL counts %v, expected 10 and %v", conversion.Rows, nullCounts, expected)
	}

	var directories []string
	var runs []convert.Run
	for _, file := range conversion.Files {
		directory, _, _ := strings.Cut(file.Key, "/")
		directories = append(directories, directory)
		runs = append(runs, file.Runs...)
		if file.Size != 4 || file.Upload.Key != file.Key || !strings.HasSuffix(file.Key, ".parquet") {
			t.Errorf("file %s has the size %d and the upload %+v", file.Key, file.Size, file.Upload)
		}
	}
	if expected := []string{"a", "b", "a", "a"}; !slices.Equal(directories, expected) {
		t.Errorf("directories are %q, expected %q", directories, expected)
	}
	expectedRuns := []convert.Run{{Source: 0, Rows: 2}, {Source: 0, Rows: 3}, {Source: 2, Rows: 1}, {Source: 2, Rows: 4}}
	if !reflect.DeepEqual(runs, expectedRuns) {
		t.Errorf("runs are %+v, expected %+v", runs, expectedRuns)
	}

	sql := ddl.Job{
		Dialect:  ddl.Trino,
		Name:     schema.TableName{Database: "db", Table: "s3hive_20250101t000000z_abc_1"},
		Location: "s3://bucket/events/" + testJobDirectory,
		Sources:  []int{0, 2},
		Text:     &ddl.JobText{Delimiter: ',', FieldCount: 3, Header: "ID,Note,k"},
		Columns: []ddl.JobColumn{
			{Column: conversion.Columns[0].Column, SourceIndex: 0},
			{Column: conversion.Columns[1].Column, SourceIndex: 1},
			{Column: conversion.Columns[2].Column, SourceIndex: 2},
			{Column: conversion.Columns[3].Column, SourceIndex: -1, Constants: map[string][]int{"eu": {0}}},
		},
		Keys: []ddl.JobKey{{ColumnIndex: 2}},
	}
	createStatements, err := sql.Create()
	if err != nil {
		t.Fatal(err)
	}
	groups := []ddl.Group{
		{Source: 0, Values: []string{"a"}}, {Source: 0, Values: []string{"b"}}, {Source: 2, Values: []string{"a"}},
	}
	expectedStatements := slices.Concat(createStatements, []string{sql.FormatValidationQuery()},
		sql.GetInserts(groups), []string{sql.FormatOutputFilesQuery()}, sql.Drop())
	if !slices.Equal(f.engine.statements, expectedStatements) {
		t.Errorf("statements are\n%q\nexpected\n%q", f.engine.statements, expectedStatements)
	}
}

func TestJobRejectsUnexpectedOutput(t *testing.T) {
	const directory = "s3://bucket/events/" + testJobDirectory + "/out/s3hive_batch=0/"
	for row, expected := range map[string]string{
		"a|1|2":                             "output files query returned 3 columns, expected 2",
		"s3://other/s3hive_group=0/a|2":     "returned the file s3://other/s3hive_group=0/a, expected one in a partition",
		directory + "s3hive_group=1/a|2":    "returned the group index 1, expected less than 1",
		directory + "s3hive_group=0/a|NULL": `returned the row count "", expected an integer`,
		directory + "s3hive_group=0/a|1":    "0.csv: the engine wrote 1 rows where it had counted 2",
	} {
		f := newFixture(t, "id\n1\n")
		f.engine.rows[validationQuery] = []string{"0|1|1|NULL|0", "0|0|2|NULL|2"}
		f.engine.rows[outputFilesQuery] = []string{row}
		_, err := f.convertSources()
		assertError(t, err, nil, expected, "hint: omit --distributed")
	}
}

func TestJobChecksTimeZoneBeforeWriting(t *testing.T) {
	for offset, isAccepted := range map[string]bool{"0": true, "3600": false, "NULL": false} {
		f := newFixture(t, "time\n2025-01-31 10:00:00\n")
		f.engine.dialect = ddl.Hive
		f.engine.rows[timeZoneQuery] = []string{offset}
		f.engine.rows[validationQuery] = []string{"0|1|1|NULL|0"}
		_, err := f.convertSources()
		if isAccepted {
			if err != nil {
				t.Error(err)
			}
			continue
		}
		assertError(t, err, fault.ErrUsage, "time zone is not UTC")
		if len(f.engine.statements) != 1 {
			t.Errorf("statements are %q, expected only the time zone query", f.engine.statements)
		}
	}
}

func TestJobFailsBeforeFirstStatement(t *testing.T) {
	for expected, configure := range map[string]func(*fixture){
		"table db.events is text": func(f *fixture) { f.request.WriteOptions.Encoding = convert.HiveText },
		"invalid columns": func(f *fixture) {
			f.request.ValidateColumns = func(*convert.Result) error { return fault.Usage("invalid columns") }
		},
		"cannot derive the key dt in the zone Europe/Paris": func(f *fixture) {
			key := schema.PartitionField{Name: "dt", Column: "time", Unit: "day", Timezone: "Europe/Paris"}
			f.request.WriteOptions.PartitionBy = []schema.PartitionField{key}
		},
	} {
		f := newFixture(t, "time\n2025-01-31 10:00:00\n")
		configure(f)
		_, err := f.convertSources()
		assertError(t, err, fault.ErrUsage, expected)
		if len(f.engine.statements) > 0 {
			t.Errorf("statements are %q, expected none", f.engine.statements)
		}
	}
}

func TestJobReportsChangedSource(t *testing.T) {
	f := newFixture(t, "id\n1\n")
	f.store.copyErr = upload.ErrChanged
	_, err := f.convertSources()
	if expected := convert.NewSourceChangedError("0.csv"); err == nil || err.Error() != expected.Error() {
		t.Errorf("error is %v, expected %v", err, expected)
	}
}

func TestJobDropsTablesAfterRejectedStatement(t *testing.T) {
	f := newFixture(t, "id\n1\n")
	f.engine.errs["CREATE"] = &engine.Error{Message: "access denied"}
	_, err := f.convertSources()
	assertError(t, err, nil, "could not create a staging table: access denied", "create external tables")
	statements := f.engine.statements
	if len(statements) != 3 || !strings.HasPrefix(statements[1], "DROP") || !strings.HasPrefix(statements[2], "DROP") {
		t.Errorf("statements are %q, expected one CREATE and two DROPs", statements)
	}
}

func TestFailedCleanupKeepsLease(t *testing.T) {
	const expectedMessage = "the staging tables db.s3hive_20250101t000000z_abc_1_* or their files in " +
		"s3://bucket/events/" + testJobDirectory + " may remain: catalog is down"
	for _, jobErr := range []error{nil, errors.New("connection reset")} {
		f := newFixture(t, "id\n1\n")
		f.engine.rows[validationQuery] = []string{"0|1|1|NULL|0"}
		f.engine.errs["DROP"] = errors.New("catalog is down")
		if jobErr != nil {
			f.engine.errs[validationQuery] = jobErr
		}
		_, err := f.converter.ConvertSources(t.Context(), f.request)
		if !errors.Is(err, jobErr) {
			t.Fatalf("error is %v, expected %v", err, jobErr)
		}
		actualMessage := strings.Join(f.converter.ListWarnings(), "\n")
		if jobErr != nil {
			actualMessage += strings.TrimPrefix(err.Error(), "connection reset; ")
		}
		if actualMessage != expectedMessage {
			t.Errorf("message is %q, expected %q", actualMessage, expectedMessage)
		}
		if keys := f.listJobKeys(); !slices.Equal(keys, []string{"_s3hive/_jobs/_" + testJobID}) {
			t.Errorf("remaining keys are %q, expected only the lease", keys)
		}
	}
}
