package distributed

import (
	"bytes"
	"cmp"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func parseType(t *testing.T, text string) schema.Type {
	t.Helper()
	dataType, err := schema.ParseType(text)
	if err != nil {
		t.Fatal(err)
	}
	return dataType
}

// encodeParquet returns a Parquet file with one row, and one int column named "ID".
func encodeParquet(t *testing.T) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, []struct{ ID int32 }{{1}}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestValidateColumnSupport(t *testing.T) {
	for name, test := range map[string]struct {
		dialect          ddl.Dialect // "" means Trino
		fileType         string      // "" means a text file
		tableType        string
		decimalSeparator string
		needsConversion  bool
		isAbsent         bool
		constants        map[string][]int
		expected         string // "" means no error
	}{
		"text as double": {tableType: "double", decimalSeparator: "."},
		"text as binary": {tableType: "binary", expected: "has the type binary"},
		"text as array":  {tableType: "array<int>", expected: "has the type array<int>"},
		"decimal comma":  {tableType: "double", decimalSeparator: ",", expected: "has decimal commas"},
		"absent array":   {tableType: "array<int>", isAbsent: true},
		"constant as binary": {
			fileType: "int", tableType: "binary", isAbsent: true, constants: map[string][]int{"a": {0}},
			expected: "has the type binary",
		},
		"same nested type": {fileType: "array<int>", tableType: "array<int>"},
		"wider integer":    {fileType: "smallint", tableType: "bigint"},
		"narrower integer": {fileType: "bigint", tableType: "int", expected: "is bigint in the file and int in the table"},
		"int as double":    {fileType: "int", tableType: "double", expected: "is int in the file and double in the table"},
		"unsigned integer": {fileType: "bigint", tableType: "bigint", needsConversion: true, expected: "holds unsigned"},
		"Trino timestamp":  {fileType: "timestamp", tableType: "timestamp"},

		"Athena text timestamp": {dialect: ddl.Athena, tableType: "timestamp"},
		"Athena nested timestamp": {
			dialect: ddl.Athena, fileType: "array<struct<t:timestamp>>", tableType: "array<struct<t:timestamp>>",
			expected: "holds timestamps, which Athena truncates",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := &sourceFile{Source: newSource(t, "a", "")}
			column := ddl.JobColumn{
				Column:    schema.Column{Name: "c", Type: parseType(t, test.tableType)},
				Constants: test.constants,
			}
			if test.isAbsent {
				column.SourceIndex = -1
			}
			if test.fileType != "" {
				column.SourceColumn.Type = parseType(t, test.fileType)
				file.layout.Types = []schema.Type{column.SourceColumn.Type}
				file.layout.NeedsConversion = []bool{test.needsConversion}
			}
			var hints schema.ParseHints
			hints.DecimalSeparator = test.decimalSeparator
			err := validateColumnSupport(cmp.Or(test.dialect, ddl.Trino), file, column, hints)
			if test.expected != "" {
				assertError(t, err, fault.ErrUsage, `column "c" `+test.expected)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestGroupSourcesByConstant(t *testing.T) {
	var files []*sourceFile
	for i, value := range []*string{new("eu"), nil, new("us"), new("eu")} {
		file := &sourceFile{Source: newSource(t, "a", ""), index: 10 + i}
		file.Constants = []convert.ConstantColumn{{Name: "region", Value: value}, {Name: "day"}}
		files = append(files, file)
	}
	for name, expected := range map[string]map[string][]int{"region": {"eu": {10, 13}, "us": {12}}, "day": nil, "": nil} {
		if actual := groupSourcesByConstant(files, name); !reflect.DeepEqual(actual, expected) {
			t.Errorf("constant %q has the sources %v, expected %v", name, actual, expected)
		}
	}
}

func TestInputTableDeclaresParquetColumns(t *testing.T) {
	f := newFixture(t, encodeParquet(t))
	if _, err := f.convertSources(); err != nil {
		t.Fatal(err)
	}
	createInput := f.engine.statements[1]
	if !strings.Contains(createInput, `"id" INTEGER`) || !strings.Contains(createInput, "PARQUET") {
		t.Errorf("input table is not Parquet with the column id: %s", createInput)
	}
}
