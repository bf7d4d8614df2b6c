package ingest_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/schema"
)

// encodeParquet returns the content of a Parquet file that has rows.
func encodeParquet[T any](t *testing.T, rows ...T) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSchemaConflictHintsWork(t *testing.T) {
	type point struct {
		X int64 `parquet:"x"`
	}
	type nestedRow struct {
		A int64 `parquet:"a"`
		B point `parquet:"b"`
	}
	type binaryRow struct {
		A int64  `parquet:"a"`
		B []byte `parquet:"b"`
	}
	forceString := pushtest.WithType("a", schema.String)
	const baseCSV = "a,b\n1,x\n"
	const baseEntry = "a:bigint b:string"
	for _, test := range []struct {
		name string
		// first is the content of the file that creates the table.
		first        string
		firstOptions []pushtest.Option
		// second is the content of a file whose push is a conflict with secondOptions, and succeeds with fixOptions.
		second        string
		secondOptions []pushtest.Option
		expectedHint  string
		fixOptions    []pushtest.Option
		expectedRows  string
		expectedEntry string
	}{
		{
			name:          "type left to the table",
			first:         baseCSV,
			second:        "a,b\n2,y\n",
			secondOptions: []pushtest.Option{forceString},
			expectedHint:  "leave its type to the table",
			expectedRows:  "1,x 2,y",
			expectedEntry: baseEntry,
		},
		{
			name:          "type widened",
			first:         baseCSV,
			second:        "a,b\n02,y\n",
			secondOptions: []pushtest.Option{forceString},
			expectedHint:  "--widen",
			fixOptions:    []pushtest.Option{forceString, pushtest.EnableWiden},
			expectedRows:  "1,x 02,y",
			expectedEntry: "a:string b:string",
		},
		{
			name:          "type widened after --evolve never",
			first:         baseCSV,
			second:        "a,b\n02,y\n",
			secondOptions: []pushtest.Option{forceString, pushtest.WithEvolve("never")},
			expectedHint:  "--widen and without --evolve never",
			fixOptions:    []pushtest.Option{forceString, pushtest.EnableWiden},
			expectedRows:  "1,x 02,y",
			expectedEntry: "a:string b:string",
		},
		{
			name:          "no common column",
			first:         "a\n1\n",
			second:        "c\n2\n",
			expectedHint:  "--rename",
			fixOptions:    []pushtest.Option{pushtest.WithRename("c", "a")},
			expectedRows:  "1 2",
			expectedEntry: "a:bigint",
		},
		{
			name:          "key given",
			first:         baseCSV,
			firstOptions:  []pushtest.Option{pushtest.WithPartitionBy("b")},
			second:        "a\n2\n",
			expectedHint:  "--partition b=VALUE",
			fixOptions:    []pushtest.Option{pushtest.WithPartition("b=y")},
			expectedRows:  "b=x/1 b=y/2",
			expectedEntry: baseEntry + " x y",
		},
		{
			name:          "key renamed",
			first:         baseCSV,
			firstOptions:  []pushtest.Option{pushtest.WithPartitionBy("b")},
			second:        "a,c\n2,y\n",
			expectedHint:  "--rename",
			fixOptions:    []pushtest.Option{pushtest.WithRename("c", "b")},
			expectedRows:  "b=x/1 b=y/2",
			expectedEntry: baseEntry + " x y",
		},
		{
			name:          "rename",
			first:         baseCSV,
			second:        "a,c\n2,y\n",
			expectedHint:  "--rename c=b",
			fixOptions:    []pushtest.Option{pushtest.WithRename("c", "b")},
			expectedRows:  "1,x 2,y",
			expectedEntry: baseEntry,
		},
		{
			name:          "no rename",
			first:         baseCSV,
			second:        "a,c\n2,y\n",
			expectedHint:  "--evolve always",
			fixOptions:    []pushtest.Option{pushtest.WithEvolve("always")},
			expectedRows:  "1,x 2,,y",
			expectedEntry: baseEntry + " c:string",
		},
		{
			name:          "missing column",
			first:         baseCSV,
			second:        "a\n2\n",
			secondOptions: []pushtest.Option{pushtest.WithEvolve("never")},
			expectedHint:  "--evolve always",
			fixOptions:    []pushtest.Option{pushtest.WithEvolve("always")},
			expectedRows:  "1,x 2,",
			expectedEntry: baseEntry,
		},
		{
			name:          "new column dropped",
			first:         baseCSV,
			second:        "a,b,c\n2,y,z\n",
			secondOptions: []pushtest.Option{pushtest.WithEvolve("never")},
			expectedHint:  "--drop c",
			fixOptions:    []pushtest.Option{pushtest.WithEvolve("never"), pushtest.WithDrop("c")},
			expectedRows:  "1,x 2,y",
			expectedEntry: baseEntry,
		},
		{
			name:          "new field",
			first:         `{"a":{"x":1}}`,
			second:        `{"a":{"x":2,"y":3}}`,
			secondOptions: []pushtest.Option{pushtest.WithEvolve("never")},
			expectedHint:  "--evolve always adds them",
			fixOptions:    []pushtest.Option{pushtest.WithEvolve("always")},
			expectedRows:  "1 2,3",
			expectedEntry: "a:struct<x:bigint,y:bigint>",
		},
		{
			name:          "struct for a string",
			first:         baseCSV,
			second:        encodeParquet(t, nestedRow{2, point{3}}),
			expectedHint:  "--rename b=NAME",
			fixOptions:    []pushtest.Option{pushtest.WithRename("b", "c")},
			expectedRows:  "1,x 2,,3",
			expectedEntry: baseEntry + " c:struct<x:bigint>",
		},
		{
			name:          "binary for a string",
			first:         baseCSV,
			second:        encodeParquet(t, binaryRow{2, []byte{0xff}}),
			expectedHint:  "--rename b=NAME",
			fixOptions:    []pushtest.Option{pushtest.WithRename("b", "c")},
			expectedRows:  "1,x 2,,\xff",
			expectedEntry: baseEntry + " c:binary",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			first := pushtest.WriteFile(t, filepath.Join(env.InputDirectory, "first"), test.first)
			env.PushFiles([]string{first}, test.firstOptions...)
			second := pushtest.WriteFile(t, filepath.Join(env.InputDirectory, "second"), test.second)
			assertFileConflict(env, second, test.expectedHint, test.secondOptions...)
			env.PushFiles([]string{second}, test.fixOptions...)
			env.AssertTableContents(test.expectedRows, test.expectedEntry)
		})
	}
}

func TestRetypeHintWorks(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("first.csv", "a,b 1,")
	result := env.PushRows("second.csv", "a,b 2,5")
	pushtest.AssertWarning(t, result, "remove this source and push it with --widen --type b=bigint")
	if _, err := env.RemoveSource("second.csv"); err != nil {
		t.Fatal(err)
	}
	env.PushRows("second.csv", "a,b 2,5", pushtest.EnableWiden, pushtest.WithType("b", schema.BigInt))
	env.AssertTableContents("1, 2,5", "a:bigint b:bigint")
}
